import { readFile } from 'node:fs/promises';
import { share } from '../support/people.ts';
import { createDatabase, runSql } from '../support/postgres.ts';
import { expect, photograph, requires, test } from './fixtures.ts';
import { cellOf, dropFile, dropFiles, gridRow, openNotebook, sourcesOf } from './notebooks.ts';

const REGIONS = ['North', 'South', 'East', 'West'];
const ORDERS = [
  'order_id,ordered_on,region,zip,amount,shipped',
  ...Array.from({ length: 600 }, (_, n) => {
    const day = new Date(Date.UTC(2024, 0, 1 + n)).toISOString().slice(0, 10);
    return [
      n + 1,
      day,
      REGIONS[n % 4],
      `00${100 + n}`,
      `${10 + (n % 4) * 5 + (n % 7)}.50`,
      '03/04/2024',
    ].join();
  }),
].join('\n');

test('one person drops a CSV, queries and charts it, while a second sees it all live', async ({
  admin,
  member,
}) => {
  const { page } = admin;
  await page.goto('/library');
  await page.getByRole('button', { name: 'New', exact: true }).first().click();
  await page.getByRole('menuitem', { name: 'Notebook' }).click();
  await expect(page.getByRole('textbox', { name: 'SQL' })).toBeFocused();
  await photograph(page, 'notebook-new');
  await share(admin, page.url().split('/').at(-1), member, ['view', 'edit', 'run']);
  await member.page.goto(page.url());

  await dropFile(cellOf(page, 1), 'Orders 2024.csv', ORDERS);
  for (const person of [admin, member]) {
    await expect(gridRow(cellOf(person.page, 1), 1)).toHaveText([
      '1',
      '2024-01-01',
      'North',
      '00100',
      '10.50',
      '03/04/2024',
    ]);
  }
  await expect(page.getByText('About Orders 2024.csv')).toBeVisible();
  await photograph(page, 'notebook-dropped');
  await page.getByRole('button', { name: 'File settings' }).click();
  await page.getByLabel('Dates like').selectOption('Day first');
  await expect(gridRow(page.getByRole('dialog'), 1)).toContainText(['2024-04-03']);
  await photograph(page, 'table-settings');
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
  await page.getByRole('button', { name: 'Run 1 stale' }).click();
  await expect(gridRow(cellOf(page, 1), 1)).toContainText(['2024-04-03']);

  await page.getByRole('button', { name: 'Add SQL cell' }).click();
  await page.keyboard.type('select region, sum(amount) as total from ord');
  await expect(page.getByRole('option', { name: /orders_2024/ })).toBeVisible();
  await page.keyboard.press('Tab');
  await page.keyboard.type(' group by reg');
  await expect(page.getByRole('option', { name: /region/ })).toBeVisible();
  await photograph(page, 'notebook-completion');
  await page.keyboard.press('Tab');
  await page.keyboard.type(' order by 2 desc');
  const theirs = cellOf(member.page, 2);
  await expect(theirs).toContainText('from orders_2024 group by region order by 2 desc');
  await expect(theirs.getByText('First Admin')).toBeVisible();
  await page.keyboard.press('Control+Enter');
  await expect(gridRow(theirs, 1)).toContainText(['West']);
  await photograph(member.page, 'notebook-second-person');

  await cellOf(page, 2).getByRole('radio', { name: 'Chart' }).click();
  await expect(theirs.getByRole('img', { name: 'bar chart of total by region' })).toContainText('West');
  await cellOf(page, 2).scrollIntoViewIfNeeded();
  await photograph(page, 'notebook-chart');
  await page.getByRole('button', { name: 'Pie' }).click();
  await expect(theirs.getByRole('img', { name: /^pie chart/ })).toContainText('%');
});

test("undo takes back only one's own typing", async ({ admin, member }) => {
  const id = await openNotebook(admin, [{ source: 'select 1' }]);
  await share(admin, id, member, ['view', 'edit']);
  await member.page.goto(admin.page.url());
  await admin.page.getByRole('textbox', { name: 'SQL' }).click();
  await admin.page.keyboard.type(' + 2');
  await expect(cellOf(member.page, 1)).toContainText('+ 2');
  await member.page.getByRole('textbox', { name: 'SQL' }).click();
  await member.page.keyboard.type(' + 3');
  await expect(cellOf(admin.page, 1)).toContainText('+ 3');
  await expect(async () => {
    await admin.page.keyboard.press('Control+z');
    expect(await sourcesOf(admin, id)).toEqual(['select 1 + 3']);
  }).toPass();
});

test("Jupyter's keys add, move, delete, restore and run cells, and a handle drags them", async ({
  admin,
}) => {
  const { page } = admin;
  const id = await openNotebook(admin, [{ source: 'select 1' }, { source: 'select 2' }]);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const become = (...sources) => expect.poll(() => sourcesOf(admin, id)).toEqual(sources);
  await cellOf(page, 1).getByRole('textbox', { name: 'SQL' }).click();
  await press('Shift+Enter');
  await expect(cellOf(page, 2)).toBeFocused();
  await expect(gridRow(cellOf(page, 1), 1)).toHaveText(['1']);

  await press('a', 'm', 'Enter');
  await page.keyboard.type('# Notes');
  await press('Escape', 'Control+Shift+ArrowUp');
  await become('# Notes', 'select 1', 'select 2');
  await expect(page.getByRole('heading', { name: 'Notes' })).toBeVisible();

  await press('j', 'd', 'd');
  await become('# Notes', 'select 2');
  await press('z');
  await become('# Notes', 'select 1', 'select 2');
  await expect(gridRow(cellOf(page, 2), 1)).toHaveText(['1']);

  await cellOf(page, 3).hover();
  await cellOf(page, 3)
    .getByTitle('Drag to move')
    .dragTo(cellOf(page, 2), { targetPosition: { x: 200, y: 5 } });
  await become('# Notes', 'select 2', 'select 1');

  await cellOf(page, 3).getByRole('button', { name: 'Cell actions' }).click();
  await page.getByRole('menuitem', { name: 'Query this result' }).click();
  await expect(cellOf(page, 4).getByRole('textbox', { name: 'SQL' })).toBeFocused();
  await press('Control+Enter');
  await expect(gridRow(cellOf(page, 4), 1)).toHaveText(['1']);
});

test('the grid scrolls, sorts, searches, copies and exports a million exact rows', async ({ admin }) => {
  const { page } = admin;
  const source = `select 9007199254740993 + n as big, n::int as n, nullif('=row ' || n, '=row 1') as note
from range(1000000) t(n)`;
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  let pages = 0;
  page.on('request', (request) => (pages += Number(request.url().endsWith('/rows'))));
  await openNotebook(admin, [{ source }]);
  await page.getByRole('button', { name: 'Run all' }).click();
  await expect(page.getByText('Cut at the row limit')).toBeVisible();
  await cellOf(page, 1).getByRole('button', { name: 'Limit 100,000' }).click();
  await page.getByRole('menuitemradio', { name: 'All rows' }).click();
  await page.getByRole('button', { name: 'Run 1 stale' }).click();
  await expect(page.getByText('1,000,000 rows')).toBeVisible();

  const grid = page.getByRole('grid', { name: 'Result' });
  await expect(grid).toHaveAttribute('aria-rowcount', '1000001');
  await expect(gridRow(grid, 2)).toHaveText(['9007199254740994', '1', 'NULL']);
  await grid.evaluate((element) => element.scrollTo({ top: element.scrollHeight }));
  await expect(gridRow(grid, 1_000_000)).toHaveText(['9007199255740992', '999999', '=row 999999']);
  await grid.hover();
  await page.mouse.wheel(0, -280);
  await expect(gridRow(grid, 999_981).first()).toBeInViewport();
  expect(await grid.getByRole('row').count()).toBeLessThan(14);
  expect(pages).toBeLessThan(8);

  await grid.getByRole('columnheader', { name: 'big' }).click();
  await expect(grid.getByRole('columnheader', { name: 'big' })).toHaveAttribute('aria-sort', 'ascending');
  await grid.getByRole('columnheader', { name: 'big' }).click();
  await expect(gridRow(grid, 1)).toContainText(['9007199255740992']);
  await gridRow(grid, 1).first().click();
  await gridRow(grid, 2)
    .last()
    .click({ modifiers: ['Shift'] });
  expect(
    await gridRow(grid, 1).evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth)),
  ).toEqual([]);
  await photograph(page, 'notebook-grid');
  await page.keyboard.press('Control+c');
  await expect(page.getByText('Copied 2 rows')).toBeVisible();
  expect(await page.evaluate('navigator.clipboard.readText()')).toBe(
    "9007199255740992\t999999\t'=row 999999\n9007199255740991\t999998\t'=row 999998",
  );

  await page.getByRole('button', { name: 'Search rows' }).click();
  await page.keyboard.type('row 4242');
  await expect(page.getByText('111 rows with “row 4242”')).toBeVisible();
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  const saving = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'CSV' }).click();
  const lines = (await readFile(await (await saving).path(), 'utf8')).trim().split('\r\n');
  expect([lines.length, lines[1]]).toEqual([112, "9007199255165292,424299,'=row 424299"]);
});

test.describe('in Los Angeles', () => {
  test.use({ timezoneId: 'America/Los_Angeles' });

  test("charts keep their dates, and people's text stays text", async ({ admin }) => {
    const { page } = admin;
    const markup = '<img src=x onerror=alert(1)>';
    const y = [{ fn: 'sum', column: 'n' }];
    const chart = (source, settings) => ({ source, view: 'chart', chart: { y, ...settings } });
    const months = `select date '2024-01-01' + to_months(m) as month, region, 40 + m * r + (m * 7 + r * 13) % 9 as n
from range(12) t(m), (values ('North', 1), ('South', 2), ('East', 3)) v(region, r)`;
    const id = await openNotebook(admin, [
      {
        kind: 'markdown',
        source: `# Charts\n${markup} ![pixel](/pixel.png) [run](javascript:alert(1)) **bold**`,
      },
      chart(`select '${markup}' as label, 9007199254740993 as n`, { type: 'bar', x: 'label' }),
      chart("select date '2024-03-01' as day, 1 as n", { type: 'line', x: 'day' }),
      { source: months, name: 'months', view: 'chart' },
      chart('from months', { type: 'area', x: 'month', series: 'region', stacked: true, title: 'Orders' }),
      chart('from months', { type: 'bar', x: 'month', bucket: 'quarter', series: 'region' }),
      chart('from months', { type: 'bar', x: 'region', horizontal: true }),
      chart('from months', { type: 'pie', x: 'region' }),
      chart('select sin(n) * n as x, cos(n) * n as n from range(400) t(n)', { type: 'scatter', x: 'x' }),
      chart('from months', { type: 'number' }),
    ]);
    await admin.api.notebooks.run({ id });
    expect(await page.evaluate('new Date(0).getHours()')).toBe(16);
    await expect(cellOf(page, 1)).toContainText(`${markup} pixel run bold`);
    await expect(cellOf(page, 1).getByRole('link')).toHaveText(['pixel']);
    await cellOf(page, 2)
      .getByRole('img', { name: /^bar chart/ })
      .hover();
    await expect(cellOf(page, 2).getByRole('figure').locator('strong')).toHaveText(markup);
    await expect(cellOf(page, 2).getByText('9,007,199,254,740,993')).toBeVisible();
    await expect(page.locator('main img')).toHaveCount(0);
    await cellOf(page, 3)
      .getByRole('img', { name: /^line chart/ })
      .hover();
    await expect(cellOf(page, 3).getByRole('figure').locator('strong')).toHaveText('2024-03-01');

    await page.setViewportSize({ width: 1280, height: 4700 });
    await expect(page.getByRole('img', { name: / chart of / })).toHaveCount(8);
    await expect(cellOf(page, 10).getByRole('definition')).toHaveText(/^1,9\d\d$/);
    await photograph(page, 'notebook-charts');
  });
});

test('a PostgreSQL connector is added, browsed and queried, and its errors and slow queries are dealt with', async ({
  admin,
  member,
}) => {
  requires('postgres');
  const { page } = admin;
  const url = await createDatabase();
  await runSql(
    url,
    `create table "Orders" as select 1 as id, 2.50 as amount; create view totals as table "Orders"`,
  );
  await page.goto('/connectors');
  await page.getByRole('button', { name: 'New connector' }).click();
  await page.getByLabel('Name').fill('Shop');
  await page.getByLabel('Connection URL').fill(url.replace('test-password', 'wrong'));
  await page.getByRole('button', { name: 'Test connection' }).click();
  await expect(page.getByRole('alert')).toContainText(/password/i);
  await page.getByLabel('Connection URL').fill(url);
  await page.getByRole('button', { name: 'Test connection' }).click();
  await expect(page.getByText('Connected as postgres')).toBeVisible();
  await photograph(page, 'connector-new');
  await page.getByRole('button', { name: 'Add connector' }).click();

  await page.getByRole('button', { name: 'Edit', exact: true }).click();
  await page.getByLabel('Read-only').check();
  await photograph(page, 'connector-edit');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Refused', { exact: true })).toBeVisible();
  await page.getByRole('button', { name: 'Orders' }).click();
  await expect(page.getByRole('list', { name: 'Columns' })).toContainText('amount');
  await photograph(page, 'connector');
  await page.getByRole('button', { name: 'Query' }).first().click();
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await expect(gridRow(page, 1)).toHaveText(['1', '2.50']);

  await page.getByRole('button', { name: 'Add SQL cell' }).click();
  await page.keyboard.type('select amont from tot');
  await page.getByRole('option', { name: /totals/ }).click();
  await page.keyboard.press('Alt+Enter');
  await expect(page.getByRole('alert')).toContainText('column "amont" does not exist');
  await expect(page.locator('.cm-fault')).toHaveText('amont');
  await page.keyboard.type('select pg_sleep(600)');
  await page.keyboard.press('Control+Enter');

  await share(admin, page.url().split('/').at(-1), member, ['view', 'run']);
  await member.page.goto(page.url());
  await expect(member.page.getByText('Running for First Admin')).toBeVisible();
  await expect(member.page.getByRole('img', { name: /may not use/ })).toHaveCount(2);
  await expect(member.page.getByRole('button', { name: 'Add SQL cell' })).toHaveCount(0);
  await expect(gridRow(member.page, 1)).toHaveText(['1', '2.50']);
  await photograph(page, 'notebook-running');
  await photograph(member.page, 'notebook-read-only');
  await page.getByRole('button', { name: 'Stop', exact: true }).click();
  await expect(member.page.getByText('Stopped.')).toBeVisible();

  await page.goto('/connectors');
  await expect(page.getByRole('link', { name: 'Shop' })).toBeVisible();
  await photograph(page, 'connectors');
});

test('a long notebook fetches rows only for the cells that come into view', async ({ admin }) => {
  const { page } = admin;
  const id = await openNotebook(
    admin,
    Array.from({ length: 40 }, (_, n) => ({ source: `from range(${n}, 100)` })),
  );
  await admin.api.notebooks.run({ id });
  await page.reload();
  await expect(gridRow(cellOf(page, 1), 1)).toHaveText(['0']);
  expect(await page.getByRole('grid').count()).toBeLessThan(8);
  await page.getByText('from range(39, 100)').scrollIntoViewIfNeeded();
  await expect(gridRow(cellOf(page, 40), 1)).toHaveText(['39']);
});

test('a cell that is run while the server is away says so, and does not run later', async ({
  admin,
  server,
}) => {
  const { page } = admin;
  const id = await openNotebook(admin, [{ source: 'select 1' }]);
  await page.getByRole('textbox', { name: 'SQL' }).click();
  await server.kill();
  await page.keyboard.type(' + 1');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByText('The cell was not run')).toBeVisible({ timeout: 30_000 });
  await server.start();
  await expect.poll(() => sourcesOf(admin, id)).toEqual(['select 1 + 1']);
  expect((await admin.api.notebooks.outputs({ id })).items).toEqual([]);
  await page.keyboard.press('Control+Enter');
  await expect(gridRow(page, 1)).toHaveText(['2']);
});

test('a CSV dropped on the Library becomes a notebook, and one that cannot be read says why', async ({
  admin,
}) => {
  const { page } = admin;
  await page.goto('/library');
  await dropFile(page.getByRole('heading', { level: 2 }).last(), 'Prices.csv', 'zip;price\r\n00417;3,50\r\n');
  await expect(gridRow(page, 1)).toHaveText(['00417', '3.50']);
  await dropFile(cellOf(page, 1), 'Empty.csv', '');
  await expect(page.getByRole('alert')).toContainText('Empty.csv was not added');
  await photograph(page, 'notebook-upload-failed');
});

test('files imported together share a notebook, where they can be joined', async ({ admin }) => {
  const { page, api } = admin;
  await page.goto('/library');
  await dropFiles(page.getByRole('heading', { level: 2 }).last(), {
    'Albums.csv': 'id,artist\n1,7\n',
    'Artists.csv': 'id,name\n7,Queen\n',
  });
  await expect(page).toHaveTitle('Albums and 1 more · Aether');
  await expect(cellOf(page, 2)).toContainText('Queen');
  const [{ id }, ...others] = (await api.resources.list({ types: ['notebook'] })).items;
  expect(others).toEqual([]);
  const cell = await api.cells.add({
    id,
    source: 'select name from albums join artists on artist = artists.id',
  });
  const { items } = await api.notebooks.run({ id, cellIds: [cell.id] });
  expect(items).toMatchObject([{ state: 'succeeded', result: { rowCount: 1 } }]);
});
