import { expect, photograph, test } from './fixtures.ts';
import { cellOf, dropFile, gridRow, openNotebook } from './notebooks.ts';

test('a table is retyped on its page, used in a notebook, and replaced', async ({ admin }) => {
  const { api, page } = admin;
  const body = '{"orders": [{"zip": "00417", "amount": 3.5, "tags": ["new"]}], "notes": [{"text": "a"}]}';
  const { id } = await api.tables.upload({ name: 'Orders.json' }, { body });
  await page.goto('/library?view=tables');
  await page.getByRole('link', { name: 'orders' }).click();
  await page.getByLabel('Type of amount').selectOption('Integer');
  await expect(page.getByRole('alert')).toContainText('"3.5" on row 1');
  await photograph(page, 'table-page');
  await page.getByLabel('Type of zip').selectOption('Integer');
  await expect(gridRow(page, 1)).toHaveText(['417', '3.5', '["new"]']);

  await openNotebook(admin, [{}]);
  await page.getByRole('button', { name: 'Add a table' }).click();
  await page.getByRole('menuitem', { name: 'Use a table' }).click();
  await expect(page.getByRole('button', { name: 'Use orders' })).toBeVisible();
  await photograph(page, 'table-link');
  await page.getByRole('button', { name: 'Use orders' }).click();
  await expect(gridRow(cellOf(page, 1), 1)).toContainText(['417']);
  await api.tables.replace({ id }, { body: '[{"zip": "00900"}]' });
  await page.getByRole('button', { name: 'Run 1 stale' }).click();
  await expect(gridRow(cellOf(page, 1), 1)).toHaveText(['900']);

  await dropFile(cellOf(page, 1), 'Wide.csv', 'a,b\n1,2\n3,4\n5,6,7\n');
  await page.getByRole('button', { name: 'Choose settings' }).click();
  await page.getByLabel('Separator').selectOption('Semicolon');
  await photograph(page, 'table-retry');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(gridRow(cellOf(page, 2), 3)).toHaveText(['5,6,7']);

  await page.goto('/settings/org');
  await page.getByLabel('Limit in MiB').fill('256');
  await page.getByRole('button', { name: 'Set limit' }).click();
  await expect(page.getByText('Result limit saved')).toBeVisible();
  await photograph(page, 'result-limit');
  expect((await api.orgs.resultLimit({})).maxBytes).toBe(256 * 1024 ** 2);
});

test('a file that needs a setting is dropped on the Library, replaced, and queried anew', async ({
  admin,
}) => {
  const { page } = admin;
  await page.goto('/library');
  await dropFile(page.getByRole('heading', { name: 'Library' }), 'Left.csv', 'a,b\n1,2\n3,4\n5,6,7\n');
  await expect(page.getByLabel('Separator')).toBeVisible();
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('Importing Left.csv')).toBeHidden();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByRole('link', { name: 'Left' })).toBeHidden();

  await dropFile(page.getByRole('heading', { name: 'Library' }), 'Wide.csv', 'a,b\n1,2\n3,4\n5,6,7\n');
  await page.getByLabel('Separator').selectOption('Semicolon');
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(gridRow(page, 3)).toHaveText(['5,6,7']);

  await page.goto('/library?view=tables');
  await page.getByRole('link', { name: 'wide', exact: true }).click();
  const choosing = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Replace the file' }).click();
  await (await choosing).setFiles({
    name: 'New.csv',
    mimeType: 'text/csv',
    buffer: Buffer.from('a;b\n8;9\n'),
  });
  await expect(page.getByText('1 row from New.csv')).toBeVisible();
  await page.getByRole('button', { name: 'Query in a new notebook' }).click();
  await expect(gridRow(cellOf(page, 1), 1)).toHaveText(['8', '9']);
});
