import { readFileSync } from 'node:fs';
import { type Browser, test as base, expect, type Page } from '@playwright/test';
import type { ProgramName } from '../../scripts/system-programs.js';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { lackOf } from '../support/programs.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';

export { expect };

const AXE = new URL(import.meta.resolve('axe-core/axe.min.js'));

/** Someone with a browser of their own, signed in, beside their API client. */
export interface Visitor extends Person {
  page: Page;
}

/** Each test gets a new server from the build. `admin` and `member` are two people on it. */
export const test = base.extend<{ server: SpawnedServer; admin: Visitor; member: Visitor; tidy: undefined }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = await spawnServer();
    await use(server);
    await server.stop();
  },
  // Pages that a test opened itself would go on asking a server that is gone.
  tidy: [
    async ({ browser }, use) => {
      await use(undefined);
      await Promise.all(browser.contexts().map((context) => context.close()));
    },
    { auto: true },
  ],
  baseURL: ({ server }, use) => use(server.url),
  admin: async ({ browser, server }, use) => visit(browser, await firstAdmin(server), use),
  member: async ({ browser, admin }, use) => visit(browser, await addMember(admin), use),
});

/** Call at the top of a file or a test that needs more than a browser. */
export function requires(...programs: ProgramName[]) {
  const lack = lackOf(...programs);
  test.skip(lack !== undefined, lack);
}

/** An uncaught error in the page, or a breach of its Content-Security-Policy, fails the test. */
async function visit(browser: Browser, person: Person, use: (visitor: Visitor) => Promise<void>) {
  const context = await browser.newContext({ baseURL: person.url });
  const [name, value] = person.cookie.split('=') as [string, string];
  await context.addCookies([{ name, value, url: person.url, httpOnly: true }]);
  const errors: string[] = [];
  context.on('weberror', (failure) => errors.push(String(failure.error().stack)));
  context.on('console', (message) => {
    if (/Content.Security.Policy|script-src/.test(message.text())) errors.push(message.text());
  });
  await use({ ...person, page: await context.newPage() });
  await context.close();
  expect(errors).toEqual([]);
}

/** Checks that a screen is accessible. With SCREENS=1, also saves test-results/screens/<name>-{light,dark,phone}.png. */
export async function photograph(page: Page, name: string) {
  await expectAccessible(page);
  if (!process.env.SCREENS) return;
  const desktop = page.viewportSize() ?? { width: 1280, height: 800 };
  const looks = [
    { look: 'dark', colorScheme: 'dark', size: desktop },
    { look: 'phone', colorScheme: 'light', size: { width: 412, height: 839 } },
    { look: 'light', colorScheme: 'light', size: desktop },
  ] as const;
  for (const { look, colorScheme, size } of looks) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(size);
    await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))');
    await page.screenshot({ path: `test-results/screens/${name}-${look}.png`, animations: 'disabled' });
  }
}

export async function expectAccessible(page: Page) {
  if (await page.evaluate('!window.axe')) await page.evaluate(`${readFileSync(AXE, 'utf8')}; null`);
  const serious = await page.evaluate(async () => {
    // Colours are judged where they come to rest.
    const fading = document.getAnimations().filter(({ effect }) => effect?.getTiming().iterations === 1);
    for (const animation of fading) animation.finish();
    const { violations } = await window.axe.run({ resultTypes: ['violations'], selectors: false });
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(' | ')}`);
  });
  expect(serious).toEqual([]);
}
