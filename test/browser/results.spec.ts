import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { expect, photograph, test } from './fixtures.ts';
import { gridRow, openNotebook } from './notebooks.ts';

const SALES = `select ['north', 'south', 'east', null][n % 4 + 1] as region, date '2024-01-01' + (n % 90)::int as day,
  n % 60 as shop, n * 0.01 as amount, ('{"id": ' || (9007199254740993 + n) || ', "tags": ["a", "b"]}')::json as details
from range(200000) t(n)`;

async function exportedLines(page: Page) {
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  const saving = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'CSV' }).click();
  const download = await saving;
  expect(download.suggestedFilename()).toContain('(cut short)');
  return (await readFile(await download.path(), 'utf8')).trim().split('\r\n');
}

test('a result is inspected, summarised, filtered and pivoted, and its exports follow', async ({ admin }) => {
  const { page } = admin;
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await openNotebook(admin, [{ source: SALES }]);
  await page.getByRole('button', { name: 'Run all' }).click();
  const grid = page.getByRole('grid', { name: 'Result' });

  await gridRow(grid, 1).nth(4).dblclick();
  await expect(page.getByRole('dialog')).toContainText('"id": 9007199254740993');
  await page.getByRole('button', { name: 'Row below' }).click();
  await expect(page.getByRole('dialog')).toContainText('"id": 9007199254740994');
  await photograph(page, 'result-inspector');
  await page.getByRole('button', { name: 'Close' }).last().click();

  await gridRow(grid, 1).first().click();
  await page.keyboard.press('Home');
  await page.keyboard.press('f');
  await page.getByRole('checkbox', { name: 'south' }).check();
  await page.getByRole('checkbox', { name: 'NULL' }).check();
  await expect(page.getByText('50,000 of 100,000 rows')).toBeVisible();
  await photograph(page, 'result-values');
  await page.keyboard.press('Escape');
  await expect(grid).toBeFocused();

  await page.getByRole('button', { name: 'Filter and summarise amount' }).click();
  const panel = page.getByRole('dialog', { name: 'Column amount' });
  await expect(panel).toContainText('Sum25000000.00');
  await expect(panel).toContainText('Cut at the row limit');
  await panel.getByLabel('Value').fill('lots');
  await page.keyboard.press('Enter');
  await expect(panel.getByRole('alert')).toContainText('cannot be compared');
  await photograph(page, 'result-summary');
  await panel.getByLabel('Value').fill('999.96');
  await page.keyboard.press('Enter');
  await expect(page.getByText('2 of 100,000 rows')).toBeVisible();
  await gridRow(grid, 1).nth(3).click();
  await page.keyboard.press('Shift+ArrowDown');
  await page.keyboard.press('Control+c');
  await expect.poll(() => page.evaluate('navigator.clipboard.readText()')).toBe('amount\n999.97\n999.99');
  expect(await exportedLines(page)).toHaveLength(3);

  await page.getByRole('button', { name: 'Remove filter: amount is at least 999.96' }).click();
  await page.getByRole('radio', { name: 'Pivot' }).click();
  await page.getByLabel('Columns', { exact: true }).selectOption({ label: 'day' });
  const pivot = page.getByRole('grid', { name: 'Pivot' });
  await expect(pivot.getByRole('columnheader')).toHaveText([
    'region',
    '2024-01-01',
    '2024-02-01',
    '2024-03-01',
    'Total',
  ]);
  await expect(gridRow(pivot, 1).last()).toHaveText('25000000.00');
  await photograph(page, 'result-pivot');
  expect((await exportedLines(page)).map((line) => line.replace(/,.*,/, ' '))).toEqual([
    'region Total',
    'south 12499750.00',
    ' 12500250.00',
    'Total 25000000.00',
  ]);

  await page.getByLabel('Columns', { exact: true }).selectOption({ label: 'shop' });
  await page.getByRole('button', { name: /^Remove filter: region/ }).click();
  await expect(page.getByText('“(10 more)” measures the rest together')).toBeVisible();
  await page.reload();
  await expect(page.getByText('“(10 more)” measures the rest together')).toBeVisible();
});
