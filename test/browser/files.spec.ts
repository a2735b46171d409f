import { mkdirSync, writeFileSync } from 'node:fs';
import type { Locator, Page } from '@playwright/test';
import { filesOf } from '../files/places.ts';
import { createWorkspace, launchScript } from '../runs/launching.ts';
import { share } from '../support/people.ts';
import { expect, photograph, requires, test } from './fixtures.ts';

requires('git', 'bubblewrap');

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const PRICES = `// Prices are in cents.
export const MAX_DISCOUNT = 25;

export function priceOf(item: Item, discount: number): number {
  if (discount > MAX_DISCOUNT) throw new Error('That is too much.');
  return Math.round(item.cents * (1 - discount / 100));
}
`;

const row = (page: Page, name: string) => page.getByRole('treeitem', { name, exact: true });
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const editor = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });

/** As from the desktop, which is the only way to hand a page a folder. */
async function dropOn(target: Locator, files: string[]) {
  const browser = await target.page().context().newCDPSession(target.page());
  const { x, y } = await target.boundingBox();
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await browser.send('Input.dispatchDragEvent', { type, x: x + 50, y: y + 10, data });
}

async function append(page: Page, path: string, text: string) {
  await editor(page, path).press('ControlOrMeta+End');
  await page.keyboard.type(text);
}

test('a refused save keeps its draft through a reload, and is combined with the other change', async ({
  admin,
}) => {
  const { page } = admin;
  const files = filesOf(admin);
  const original = `\ufeff${PRICES.replaceAll('\n', '\r\n')}`;
  const stored = async () =>
    Buffer.from(await (await files.download('src/prices.ts')).arrayBuffer()).toString();
  await files.put('src/prices.ts', original);
  await files.put('.env', 'KEY=1');
  await page.goto('/environment/files');
  await row(page, 'src').press('ArrowRight');
  await expect(row(page, 'prices.ts')).toBeVisible();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  const otherTab = await page.context().newPage();
  await otherTab.goto('/environment/files?file=src/prices.ts');
  await expect(editor(otherTab, 'src/prices.ts')).toContainText('MAX_DISCOUNT');
  await append(page, 'src/prices.ts', '// Mine');
  await expect(editor(otherTab, 'src/prices.ts')).toContainText('// Mine');
  await otherTab.close();
  await page.keyboard.press('Enter');

  await files.put('src/prices.ts', original.replace('cents.', 'pence.'), { overwrite: true });
  await page.keyboard.press('ControlOrMeta+s');
  await expect(page.getByText('This file has changed since you opened it.')).toBeVisible();
  await page.keyboard.type('// Last');
  await page.reload();
  await expect(editor(page, 'src/prices.ts')).toContainText('// Mine// Last');
  await expect(row(page, 'prices.ts, unsaved')).toBeVisible();
  await photograph(page, 'files-conflict');

  await button(page, 'Review…').click();
  await expect(page.getByRole('dialog')).toContainText('// Mine');
  await photograph(page, 'files-merge');
  await button(page, 'Combine').click();
  await button(page, 'Save').click();
  await expect(row(page, 'prices.ts')).toBeVisible();
  expect(await stored()).toBe(`${original.replace('cents.', 'pence.')}// Mine\r\n// Last`);

  await row(page, '.env, locked').click();
  await expect(page.getByText('This file is locked')).toBeVisible();
});

test("a run's files are uploaded, dragged, renamed and deleted, and a draft outlasts the run", async ({
  admin,
}) => {
  const { page } = admin;
  const workspace = await createWorkspace(admin, { 'src/prices.ts': PRICES, 'notes.txt': 'one\n' });
  const run = await launchScript(admin, workspace.id, 'sleep 300');
  const files = filesOf(admin, { runId: run.id });
  await page.goto(`/runs/${run.id}`);
  await page.getByRole('tab', { name: 'Files' }).click();

  const choosing = page.waitForEvent('filechooser');
  await button(page, 'Upload files').click();
  await (await choosing).setFiles([
    { name: 'pixel.png', mimeType: 'image/png', buffer: Buffer.from(PIXEL, 'base64') },
    { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('café', 'latin1') },
  ]);
  await button(page, 'Replace').click();
  await expect(page.getByText('Uploaded 2 files')).toBeVisible();
  await row(page, 'notes.txt').click();
  await expect(page.getByText('This file is not UTF-8 text')).toBeVisible();
  await row(page, 'pixel.png').click();
  await expect(page.getByRole('img', { name: 'pixel.png' })).toHaveJSProperty('naturalWidth', 1);

  await row(page, 'pixel.png').dragTo(row(page, 'src'));
  await expect(page.getByRole('img', { name: 'src/pixel.png' })).toBeVisible();
  const desktop = test.info().outputPath('desktop');
  mkdirSync(`${desktop}/assets/deep`, { recursive: true });
  for (const path of ['dropped.txt', 'assets/deep/inner.txt']) writeFileSync(`${desktop}/${path}`, 'dropped');
  await dropOn(row(page, 'prices.ts'), [`${desktop}/dropped.txt`, `${desktop}/assets`]);
  await row(page, 'dropped.txt').click();
  await append(page, 'src/dropped.txt', ' and edited');
  await row(page, 'dropped.txt, unsaved').press('F2');
  await page.keyboard.type('renamed\n');
  await expect(editor(page, 'src/renamed.txt')).toHaveText('dropped and edited');

  await row(page, 'notes.txt').click({ button: 'right' });
  await expect(page.getByRole('menu')).toBeVisible();
  await page.screenshot({ path: 'test-results/screens/files-menu.png' });
  await page.getByRole('menuitem', { name: 'Delete…' }).click();
  await button(page, 'Delete').click();
  await expect(row(page, 'notes.txt')).toBeHidden();
  expect(await files.text('src/assets/deep/inner.txt')).toBe('dropped');
  expect(await files.names('src')).toEqual([
    'src/assets',
    'src/pixel.png',
    'src/prices.ts',
    'src/renamed.txt',
  ]);

  await admin.api.runs.close({ id: run.id });
  await page.goto(`/runs/${run.id}`);
  await page.getByRole('tab', { name: 'Files' }).click();
  await button(page, 'src/renamed.txt').click();
  await expect(button(page, 'Download my version')).toBeVisible();
  await expect(editor(page, 'src/renamed.txt')).toHaveText('dropped and edited');
  await photograph(page, 'files-ended');
});

test('a new file on a branch is one commit, and a viewer is offered no change', async ({ admin, member }) => {
  const { page } = admin;
  const { id } = await createWorkspace(admin, {
    'src/prices.ts': PRICES,
    'README.md': '# Shop\n',
    'src/[price].ts': '',
  });
  await page.goto(`/workspaces/${id}?view=files`);
  await button(page, 'Find a file or text').click();
  const found = page.getByRole('dialog').getByRole('option');
  await page.keyboard.type('[price]');
  await expect(found).toHaveText(['[price].tssrc']);
  await page.getByRole('dialog').getByRole('combobox').fill('price');
  await expect(found).toHaveCount(4);
  await photograph(page, 'files-search');
  await found.filter({ hasText: 'src/prices.ts:4' }).click();
  await expect(page.locator('.cm-activeLineGutter')).toHaveText('4');
  await editor(page, 'src/prices.ts').press('ControlOrMeta+f');
  await page.keyboard.type('discount');
  await photograph(page, 'files-branch');
  await button(page, 'New file').click();
  await page.keyboard.type('taxes.json\n');
  await append(page, 'src/taxes.json', '[20]');
  await page.keyboard.press('ControlOrMeta+s');
  await page.getByLabel('Message').fill('List the taxes');
  await page.keyboard.press('Enter');
  await expect(row(page, 'taxes.json')).toBeVisible();
  const { items } = await admin.api.workspaces.commits({ id });
  expect([items.length, items[0]?.subject]).toEqual([2, 'List the taxes']);

  await share(admin, id, member, ['view']);
  await member.page.setViewportSize({ width: 412, height: 839 });
  await member.page.goto(`/workspaces/${id}?view=files`);
  await row(member.page, 'src').click();
  await expect(row(member.page, 'taxes.json')).toBeVisible();
  await member.page.screenshot({ path: 'test-results/screens/files-tree-phone.png' });
  await row(member.page, 'taxes.json').click();
  await append(member.page, 'src/taxes.json', 'refused');
  await expect(editor(member.page, 'src/taxes.json')).toHaveText('[20]');
  await expect(button(member.page, 'Commit…')).toBeHidden();
  await button(member.page, 'All files').click();
  await expect(row(member.page, 'README.md')).toBeVisible();
  await expect(button(member.page, 'New file')).toBeHidden();
});
