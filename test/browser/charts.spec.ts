import { readFile } from 'node:fs/promises';
import { expect, photograph, test } from './fixtures.ts';
import { cellOf, openNotebook } from './notebooks.ts';

test('a chart is tried as each type, edited and saved as a picture', async ({ admin }) => {
  const { page } = admin;
  const source = `select ['Brazil', 'DE', 'USA', 'Atlantis'][i % 4 + 1] as country, ['free', 'team', 'pro'][i % 3 + 1] as plan,
  date '2024-01-01' + i::int as day, i * 10 as total from range(60) r(i)`;
  const id = await openNotebook(admin, [{ source }]);
  await admin.api.notebooks.run({ id });
  const cell = cellOf(page, 1);
  const chart = cell.getByRole('figure');
  await cell.getByRole('radio', { name: 'Chart' }).click();
  const shown = {
    Heatmap: 'Brazil',
    Donut: '17,700',
    Funnel: '100%',
    Sankey: 'team',
    Timeline: 'USA',
    Tree: 'All',
    Histogram: 'in steps of',
    Map: '“Atlantis”',
    Bar: 'Sum of total',
  };
  for (const [type, text] of Object.entries(shown)) {
    await cell.getByRole('button', { name: type, exact: true }).click();
    await expect(chart.getByRole('img', { name: `${type} chart` })).toBeVisible();
    await expect(chart).toContainText(text);
  }

  await cell.getByRole('radio', { name: 'Axes' }).click();
  await cell.getByRole('group', { name: 'Y axis' }).getByLabel('To', { exact: true }).fill('8000');
  await cell.getByRole('radio', { name: 'Style' }).click();
  await cell.getByLabel('Title').fill('Sales');
  await cell.getByLabel('Format', { exact: true }).selectOption('Currency');
  await expect(chart).toContainText('$8K');
  await expect
    .poll(async () => (await admin.api.notebooks.get({ id })).cells[0].chart)
    .toMatchObject({ type: 'bar', title: 'Sales', yAxis: { max: 8000 }, format: { style: 'currency' } });
  await photograph(page, 'chart-editor');

  const downloading = page.waitForEvent('download');
  await chart.getByRole('button', { name: 'Save as picture' }).click();
  const picture = await downloading;
  await picture.saveAs('test-results/screens/chart-picture.png');
  const bytes = await readFile(await picture.path());
  expect([picture.suggestedFilename(), bytes.toString('latin1', 1, 4), bytes.readUInt32BE(16)]).toEqual([
    'Sales.png',
    'PNG',
    2000,
  ]);
});
