import type { Page } from '@playwright/test';
import { createWorkspace, launchScript } from '../runs/launching.ts';
import { share } from '../support/people.ts';
import { expect, photograph, requires, test } from './fixtures.ts';

const terminalOf = (page: Page) => page.getByRole('region', { name: 'Terminal', exact: true });
const controlOf = (page: Page) => page.getByRole('status', { name: 'Terminal status' });
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

/** Pastes or drops a file on the terminal. */
function bring(page: Page, how: 'paste' | 'drop', content: string) {
  return terminalOf(page)
    .locator('textarea')
    .evaluate(
      (target, { how, content }) => {
        const data = new DataTransfer();
        data.items.add(new File([content], 'screenshot.gif'));
        const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
        target.dispatchEvent(how === 'paste' ? new ClipboardEvent(how, init) : new DragEvent(how, init));
      },
      { how, content },
    );
}

test('a shell is shared, takes images, is searched, and is ended', async ({ admin, member }) => {
  requires('bubblewrap');
  const { page } = admin;
  const { id: workspaceId } = await createWorkspace(admin);
  const run = await launchScript(admin, workspaceId, 'echo the agent; cat', { mode: 'interactive' });
  await share(admin, run.id, member, ['view', 'steer']);
  await member.page.goto(`/runs/${run.id}`);
  await page.goto(`/runs/${run.id}`);
  await button(page, 'New shell').click();
  await expect(page).toHaveURL(/\?shell=1$/);
  await expect(controlOf(page)).toHaveText('You have control');

  await test.step('images arrive as paths, unsubmitted', async () => {
    await page.keyboard.type('cat ');
    await bring(page, 'paste', 'GIF89a pasted ');
    await expect(terminalOf(page)).toContainText(/cat \/tmp\/pasted\/\w+\.gif/);
    await bring(page, 'drop', 'GIF89a dropped\n');
    await expect(terminalOf(page)).toContainText(/\.gif \/tmp\/pasted\/\w+\.gif/);
    await bring(page, 'drop', 'not an image');
    await expect(page.getByText('That is not a PNG, JPEG, GIF or WebP image.')).toBeVisible();
    await expect(terminalOf(page)).not.toContainText('GIF89a');
    await page.keyboard.press('Enter');
    await expect(terminalOf(page)).toContainText('GIF89a pasted GIF89a dropped');
  });

  await test.step('scrollback is searched, and a link opens', async () => {
    await page.keyboard.type(`echo ${admin.url}/health''z; seq 300\n`);
    await expect(terminalOf(page)).toContainText('299');
    await page.keyboard.press('Control+Shift+F');
    await page.getByRole('searchbox').fill('healthz');
    const link = terminalOf(page).getByText(admin.url).last();
    await expect(link).toBeVisible();
    await photograph(page, 'run-shell');
    await page.getByRole('searchbox').fill('nowhere');
    await expect(page.getByText('No match')).toBeVisible();
    await page.keyboard.press('Escape');
    await page.keyboard.type(`clear; echo ${admin.url}/health''z\n`);
    const printed = terminalOf(page).getByText(`${admin.url}/healthz`, { exact: true });
    await printed.hover({ force: true });
    const [opened] = await Promise.all([page.context().waitForEvent('page'), printed.click({ force: true })]);
    await expect(opened).toHaveURL(`${admin.url}/healthz`);
    await opened.close();
  });

  await test.step('a teammate takes it over, and ends it', async () => {
    await member.page.getByRole('link', { name: 'Shell 1' }).click();
    await expect(terminalOf(member.page)).toContainText('healthz');
    await button(member.page, 'Take control').click();
    await expect(page.getByText('Second Member took control')).toBeVisible();
    await button(member.page, 'End shell 1').click();
    await expect(terminalOf(page)).toContainText('the agent');
    await expect(page.getByRole('link', { name: 'Shell 1' })).toBeHidden();
  });
});

test("a phone's key bar types what its keyboard lacks, and stays above it", async ({ admin, browser }) => {
  requires('bubblewrap');
  const script = String.raw`stty raw -echo opost; seq 100; head -c 10 | cat -vT; printf '\033[?1h<'; cat -v`;
  const run = await launchScript(admin, (await createWorkspace(admin)).id, script, { mode: 'interactive' });
  const phone = await browser.newContext({
    baseURL: admin.url,
    storageState: await admin.page.context().storageState(),
    viewport: { width: 412, height: 839 },
    hasTouch: true,
    isMobile: true,
  });
  const page = await phone.newPage();
  await page.goto(`/runs/${run.id}`);
  await expect(controlOf(page)).toHaveText('You have control');
  await expect(terminalOf(page)).toContainText('100');
  await terminalOf(page).tap();

  // An on-screen keyboard shows only as a smaller visual viewport, and types by inserting text.
  await page.evaluate(`Object.defineProperty(visualViewport, 'height', { value: 500 });
    visualViewport.dispatchEvent(new Event('resize'))`);
  const keys = page.getByRole('toolbar', { name: 'Keys' });
  await expect.poll(() => keys.evaluate((bar) => bar.getBoundingClientRect().bottom)).toBe(500);
  for (const name of ['Escape', 'Tab', 'Up', 'Ctrl']) await button(page, name).tap();
  await page.screenshot({ path: 'test-results/screens/run-keyboard-phone.png' });
  await page.keyboard.insertText('r');
  await page.keyboard.insertText('r');
  await button(page, 'Shift-Tab').tap();
  await expect(terminalOf(page)).toContainText('^[^I^[[A^Rr^[[Z<');
  await button(page, 'Up').tap();
  await expect(terminalOf(page)).toContainText('<^[OA');
  await expect(terminalOf(page).locator('textarea')).toBeFocused();

  const touch = await phone.newCDPSession(page);
  for (const [type, y] of [
    ['touchStart', 100],
    ['touchMove', 250],
    ['touchMove', 400],
  ] as const) {
    await touch.send('Input.dispatchTouchEvent', { type, touchPoints: [{ x: 200, y }] });
  }
  await expect(terminalOf(page)).not.toContainText('100');
  await phone.close();
});
