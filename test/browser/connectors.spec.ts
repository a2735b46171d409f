import { startMariaDb } from '../support/mariadb.ts';
import { expect, photograph, requires, test } from './fixtures.ts';
import { gridRow, openNotebook } from './notebooks.ts';

test('a MariaDB connector is added by its fields, and its cells speak its dialect', async ({ admin }) => {
  requires('mariadb');
  const { page } = admin;
  const mariadb = await startMariaDb();
  try {
    const { id: connectorId } = await admin.api.connectors.create({ name: 'Loader', url: mariadb.url });
    await admin.api.queries.execute({
      connectorId,
      sql: 'create table `order lines` as select 2.50 as `net price`',
    });
    await page.goto('/connectors');
    await page.getByRole('button', { name: 'New connector' }).click();
    await page.getByLabel('Name').fill('Shop');
    await page.getByLabel('Connection URL').fill('opensearch://search.example.com');
    await page.getByText('Fields', { exact: true }).click();
    await expect(page.getByLabel('Port')).toHaveValue('9200');
    await expect(page.getByLabel('Database', { exact: true })).toHaveCount(0);
    await page.getByLabel('Kind').selectOption('MySQL or MariaDB');
    await expect(page.getByLabel('Port')).toHaveValue('3306');
    const { hostname, port, username, password } = new URL(mariadb.url);
    const fields = { Host: hostname, Port: port, User: username, Password: password };
    for (const [label, value] of Object.entries(fields))
      await page.getByLabel(label, { exact: true }).fill(value);
    await page.getByRole('button', { name: 'Test connection' }).click();
    await expect(page.getByText(/^MariaDB \d/)).toBeVisible();
    await photograph(page, 'connector-mysql-new');
    await page.getByRole('button', { name: 'Add connector' }).click();

    await expect(page.getByRole('heading', { name: 'MySQL or MariaDB connection' })).toBeVisible();
    await page.getByRole('button', { name: 'order lines' }).click();
    await page.getByRole('button', { name: 'Query' }).click();
    const editor = page.getByRole('textbox', { name: 'SQL' });
    await expect(editor).toContainText('from shop.`order lines`');
    await editor.click();
    await page.keyboard.press('Control+End');
    await page.keyboard.type(' order by ne');
    await page.getByRole('option', { name: /net price/ }).click();
    await page.keyboard.type(' # select');
    await expect(editor).toContainText('order by `net price`');
    await expect(editor.getByText('# select', { exact: true })).toBeVisible();
    await page.keyboard.press('Control+Enter');
    await expect(gridRow(page, 1)).toHaveText(['2.50']);
    await photograph(page, 'connector-mysql-cell');

    await admin.api.queries.execute({ connectorId, sql: 'create table refunds (amount int)' });
    await admin.api.connectors.schema({ id: connectorId, refresh: true });
    await openNotebook(admin, [{ connectorId, source: 'select * from' }]);
    await editor.press('End');
    await page.keyboard.type(' refu');
    await page.getByRole('option', { name: /refunds/ }).click();
    await page.keyboard.type(' r where r.');
    await expect(page.getByRole('option', { name: /amount/ })).toBeVisible();
  } finally {
    await mariadb.stop();
  }
});
