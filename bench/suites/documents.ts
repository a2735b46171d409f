import { chromium, type Page } from '@playwright/test';
import { findProgram } from '../../scripts/system-programs.js';
import { firstAdmin, type Person } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, medianTime } from '../measure.ts';
import { planOf } from '../plans.ts';

const TRIES = 5;

/** Runs in the page before its own scripts. A message posted from an animation frame arrives after the paint. */
const STOPWATCH = `
  const afterPaint = (done) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done(performance.now());
    port2.postMessage(0);
  });
  window.opened = new Promise((done) => new MutationObserver((_, observer) => {
    if (!document.querySelector('.ProseMirror')) return;
    observer.disconnect();
    afterPaint(done);
  }).observe(document, { childList: true, subtree: true }));
  window.keystrokes = [];
  addEventListener('keydown', (event) => afterPaint((now) => keystrokes.push(now - event.timeStamp)), true);
`;

export async function inBrowser<Result>(
  person: Person,
  use: (page: Page) => Promise<Result>,
): Promise<Result> {
  const browser = await chromium.launch({ executablePath: findProgram('chromium'), args: ['--disable-gpu'] });
  const page = await browser.newPage({ baseURL: person.url });
  const [name = '', value = ''] = person.cookie.split('=');
  await page.context().addCookies([{ name, value, url: person.url }]);
  await page.addInitScript(STOPWATCH);
  return use(page).finally(() => browser.close());
}

/** The median times of opening a document, and of a keystroke in it once all of it is drawn. */
async function timeEditor(
  page: Page,
  id: string,
  tries: number,
): Promise<{ opening: number; keystroke: number }> {
  const openings: number[] = [];
  for (let attempt = 0; attempt < tries; attempt++) {
    await page.goto(`/documents/${id}`);
    openings.push(await page.evaluate('opened'));
  }
  await page.locator('[data-kind="blank"]').last().waitFor({ state: 'detached', timeout: 120_000 });
  await page
    .locator('.ProseMirror > p')
    .nth(98)
    .click({ position: { x: 2, y: 8 } });
  await page.keyboard.type('Some words that are typed in a long plan. ', { delay: 70 });
  return { opening: median(openings), keystroke: median(await page.evaluate<number[]>('keystrokes')) };
}

async function measureEditor(page: Page, planId: string, largestId: string): Promise<Measure[]> {
  const plan = await timeEditor(page, planId, TRIES);
  const largest = await timeEditor(page, largestId, 1);
  return [
    { name: 'Open a 172 KB document, page load to paint', value: plan.opening, unit: 'ms', target: 500 },
    { name: 'A keystroke in it, to paint', value: plan.keystroke, unit: 'ms', target: 16 },
    { name: 'Open a 2 MB document, page load to paint', value: largest.opening, unit: 'ms', target: 3000 },
    { name: 'A keystroke in that, to paint', value: largest.keystroke, unit: 'ms', target: 100 },
  ];
}

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  return measureAs(await firstAdmin(server)).finally(() => server.stop());
}

async function measureAs(admin: Person): Promise<Measure[]> {
  const { documents } = admin.api;
  const [plan, largest] = [planOf(172_000), planOf(2_000_000)];
  const { id } = await documents.import({}, { body: plan });
  const exporting = await medianTime(TRIES, async () => (await documents.export({ id })).text());
  const importing = await medianTime(TRIES, () => documents.import({}, { body: plan }));
  const { id: largestId } = await documents.import({}, { body: largest });
  const importingLargest = await medianTime(1, () => documents.import({}, { body: largest }));
  const editor = await inBrowser(admin, (page) => measureEditor(page, id, largestId));
  return [
    { name: 'Import 172 KB of Markdown', value: importing, unit: 'ms', target: 200 },
    { name: 'Import 2 MB of Markdown', value: importingLargest, unit: 'ms', target: 2400 },
    { name: 'Export 172 KB of Markdown', value: exporting, unit: 'ms', target: 100 },
    ...editor,
  ];
}
