// A server of its own, and one way to time an action through each interface.
import type { Browser, Page } from '@playwright/test';
import { connect, use } from '../../test/mcp/clients.ts';
import { aether } from '../../test/support/cli.ts';
import { firstAdmin } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { timed } from '../measure.ts';

const QUIET_MS = 150;
/** What a press starts may go on in the server, which the page hears of only a few times a second. */
const QUIET_AFTER_PRESS_MS = 500;

/** How an action is taken through each interface that has it. */
export interface Ways {
  web?: Visit;
  REST?: () => unknown;
  CLI?: string[];
  MCP?: [tool: string, input?: object];
}

interface Visit {
  path: string;
  /** Text that the page has once it is done. */
  shows: string;
  /** A button to press once the page is open. The time then counts from the press. */
  press?: string;
}

export interface Feature {
  /** What the size counts. */
  of: string;
  usual: number;
  /** Makes an input of this size, and gives the actions on it by name. */
  prepare(site: Site, size: number): Promise<Record<string, Ways>>;
}

export type Site = Awaited<ReturnType<typeof openSite>>;

export async function openSite(browser: Browser) {
  const server = await spawnServer();
  const admin = await firstAdmin(server);
  const page = await browser.newPage({ baseURL: server.url, viewport: { width: 1440, height: 900 } });
  const [name, value] = admin.cookie.split('=') as [string, string];
  await page.context().addCookies([{ name, value, url: server.url }]);
  await page.addInitScript(WATCH_WORK);
  const closing: (() => Promise<unknown>)[] = [server.stop];
  return { server, admin, api: admin.api, page, mcp: await connect(admin), closing };
}

/** `settled(text)` gives the moment of the page's last change, answer or long task, once it has that text and is quiet. */
const WATCH_WORK = `{
  let [last, waiting] = [0, 0];
  const note = (at = performance.now()) => (last = Math.max(last, at));
  new MutationObserver(() => note()).observe(document, { subtree: true, childList: true });
  new PerformanceObserver((tasks) => tasks.getEntries().forEach((task) => note(task.startTime + task.duration)))
    .observe({ type: 'longtask' });
  const send = fetch;
  window.fetch = (...request) => (waiting++, send(...request).finally(() => (waiting--, note())));
  window.settled = async (text, quietMs = ${QUIET_MS}) => {
    for (const deadline = note() + 180000; performance.now() < deadline; ) {
      await new Promise((resolve) => setTimeout(resolve, 25));
      const isQuiet = waiting === 0 && performance.now() - last > quietMs;
      if (isQuiet && document.body.textContent.includes(text)) return last;
    }
    throw new Error(location.href + ' did not come to rest with the text ' + text);
  };
}`;

async function timeVisit(page: Page, { path, shows, press }: Visit): Promise<number> {
  const settled = `settled(${JSON.stringify(shows)}, ${press ? QUIET_AFTER_PRESS_MS : QUIET_MS})`;
  await page.goto(path, { waitUntil: 'commit' });
  let pressedAt = 0;
  if (press) {
    const button = await page.getByRole('button', { name: press, exact: true }).elementHandle();
    await page.evaluate('settled("")');
    pressedAt = await button.evaluate((element) => {
      const now = performance.now();
      element.click();
      return now;
    });
  }
  const time = (await page.evaluate<number>(settled)) - pressedAt;
  // Or it would go on following changes while the next thing is timed.
  await page.goto('about:blank');
  return time;
}

/** In milliseconds. A failure is thrown. */
export function timeWay(site: Site, way: keyof Ways, { web, REST, CLI, MCP }: Ways): Promise<number> {
  if (way === 'web') return timeVisit(site.page, web);
  return timed(async () => {
    if (way === 'MCP') return use(site.mcp, ...MCP);
    if (way === 'CLI') {
      const { code, stderr } = await aether(CLI, { as: site.admin });
      if (code !== 0) throw new Error(stderr);
      return;
    }
    const answer = await REST();
    if (answer instanceof Response) await answer.arrayBuffer();
  });
}
