import type { Page } from '@playwright/test';
import { expect, test } from './fixtures.ts';
import { inspect, rowOf } from './shell-screens.ts';

async function drop(page: Page, files: Record<string, string>) {
  const dataTransfer = await page.evaluateHandle((contents) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(contents)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.getByRole('heading', { level: 1 }).dispatchEvent('dragover', { dataTransfer });
  await expect(page.getByText('Drop to import')).toBeVisible();
  await page.getByRole('heading', { level: 1 }).dispatchEvent('drop', { dataTransfer });
}

test('dropped files are imported, and one that cannot be costs only itself', async ({
  admin: { page, api },
}) => {
  const { id } = await api.folders.create({ name: 'Plans' });
  await page.goto(`/folders/${id}`);
  await expect(page.getByText('This folder is empty')).toBeVisible();
  await drop(page, { 'Launch.md': 'First.\n', 'photo.heic': 'not text', 'Pricing.MD': 'Second.\n' });
  const failures = page.getByRole('dialog', { name: '1 file could not be imported' });
  await expect(failures).toContainText(/photo\.heic.*\.md/);
  await inspect(page, 'import-failures');
  await failures.getByRole('button', { name: 'Done' }).click();
  await expect(page.getByRole('table').getByRole('link')).toHaveText(['Launch', 'Pricing']);

  const choosing = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'New', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Import files' }).click();
  await (await choosing).setFiles({
    name: 'Hiring.md',
    mimeType: 'text/markdown',
    buffer: Buffer.from('Third.\n'),
  });
  await expect(page).toHaveTitle('Hiring · Aether');
  await expect(page.getByRole('navigation', { name: 'Breadcrumb' })).toContainText('Plans');
});

test('one click adds the sample, and its guide leads to the three steps', async ({ admin: { page } }) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'Add a sample' }).click();
  const guide = page.getByRole('region', { name: 'Sample guide' });
  await expect(guide).toBeVisible({ timeout: 60_000 });
  await expect(rowOf(page, 'First Admin')).toHaveCount(3);
  await inspect(page, 'library-guide');

  for (const [step, section] of [
    ['notebook', 'notebooks'],
    ['plan', 'documents'],
    ['workspace', 'workspaces'],
  ]) {
    await guide.getByRole('link', { name: `Open the ${step}` }).click();
    await expect(page).toHaveURL(new RegExp(`/${section}/`));
    await expect(page.getByRole('button', { name: 'Share' })).toBeVisible();
    await page.goBack();
  }

  await page.getByRole('button', { name: 'Dismiss the guide' }).click();
  await page.reload();
  await expect(page.getByRole('table', { name: 'Recent' })).toBeVisible();
  await expect(guide).toBeHidden();
});
