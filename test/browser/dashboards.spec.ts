import type { Page } from '@playwright/test';
import { share } from '../support/people.ts';
import { expect, photograph, test, type Visitor } from './fixtures.ts';
import { cellOf, gridRow, openNotebook } from './notebooks.ts';

const ORDERS = `(select n as id, ['North', 'South', 'West'][n % 3 + 1] as region,
  ['North', 'South', 'West'][n % 3 + 1] || ['gate', 'field'][n % 2 + 1] as city,
  date '2024-01-01' + (n // 2)::int as day, 10 + n % 7 * 5 + n // 10 as total from range(600) t(n))`;
const IN_PLACE = 'where region in ({{region}}) and city in ({{city}})';

function widgetOf(page: Page, name: string) {
  return page.getByRole('region', { name, exact: true });
}

async function createSales({ api }: Visitor) {
  const all = { type: 'choice', allowAll: true, value: '__all__' } as const;
  const y = [{ fn: 'sum', column: 'total' }] as const;
  const { id } = await api.dashboards.create({
    name: 'Sales',
    variables: [
      { ...all, name: 'region', label: 'Region', choices: ['North', 'South', 'West'] },
      {
        ...all,
        name: 'city',
        label: 'City',
        type: 'multiple_choice',
        optionsFrom: { sql: `select distinct city from ${ORDERS} where region in ({{region}}) order by 1` },
      },
    ],
    widgets: [
      { text: '## This year\nOrders by **region**, from the shop.', layout: { x: 0, y: 0, w: 12, h: 2 } },
      { kind: 'metric', title: 'Orders', sql: `select count(*) as orders from ${ORDERS} ${IN_PLACE}` },
      {
        title: 'Revenue',
        sql: `from ${ORDERS} ${IN_PLACE}`,
        chart: { type: 'number', y, format: { style: 'currency', decimals: 0 } },
      },
      { kind: 'metric', title: 'Broken', sql: 'select * from nowhere', layout: { x: 6, y: 2, w: 6, h: 3 } },
      {
        title: 'By region',
        sql: `from ${ORDERS}`,
        chart: { type: 'bar', x: 'region', y },
        setsVariable: 'region',
      },
      {
        title: 'By month',
        sql: `from ${ORDERS} ${IN_PLACE}`,
        chart: { type: 'line', x: 'day', bucket: 'month', series: 'region', y },
      },
      { title: 'Rows', sql: `from ${ORDERS} ${IN_PLACE} order by id` },
      {
        title: 'By city',
        sql: `from ${ORDERS} ${IN_PLACE}`,
        chart: { type: 'pie', x: 'city', y },
        setsVariable: 'city',
      },
    ],
  });
  await api.dashboards.publish({ id });
  return id;
}

async function choose(page: Page, variable: string, option: string) {
  await page.getByRole('button', { name: new RegExp(`^${variable}:`) }).click();
  await page.getByRole('option', { name: option, exact: true }).click();
  await page.keyboard.press('Escape');
}

test('a viewer sets variables, by hand and by a click, and only the widgets that use them run', async ({
  admin,
  member,
}) => {
  const id = await createSales(admin);
  await admin.page.goto(`/dashboards/${id}`);
  await admin.page.getByRole('button', { name: 'Share' }).click();
  await admin.page.getByPlaceholder('Add a person or group').fill('Second');
  await admin.page.getByRole('option', { name: /Second Member/ }).click();
  await admin.page.getByLabel('Access level').selectOption('Can view with data');
  await admin.page.getByRole('dialog').getByRole('button', { name: 'Add', exact: true }).click();
  await expect(admin.page.getByPlaceholder('Add a person or group')).toBeVisible();
  await admin.page.close();

  const { page } = member;
  await page.goto(`/dashboards/${id}`);
  const orders = widgetOf(page, 'Orders').getByRole('definition');
  await expect(orders).toHaveText('600');
  await expect(widgetOf(page, 'Orders').locator('time')).toHaveText('just now');
  await expect(widgetOf(page, 'Broken').getByRole('alert')).toContainText('nowhere');
  await expect(page.getByRole('img', { name: /chart of/ }).locator('svg')).toHaveCount(3);
  await expect(page.getByRole('button', { name: /^(Publish|Move or resize)/ })).toHaveCount(0);
  await photograph(page, 'dashboard');

  const { published } = await member.api.dashboards.get({ id });
  const ran: string[] = [];
  page.on('request', (request) => {
    if (request.url().endsWith('/execute'))
      ran.push(published.widgets.find((widget) => widget.id === request.postDataJSON().widgetId).title);
  });
  await choose(page, 'City', 'Southgate');
  await expect(orders).toHaveText('100');
  expect(ran.toSorted()).toEqual(['By city', 'By month', 'Orders', 'Revenue', 'Rows']);

  // The first bar is North's, which has no such city.
  const bar = widgetOf(page, 'By region').locator('svg text', { hasText: 'North' });
  const above = { position: { x: 10, y: -60 }, force: true };
  await expect(async () => {
    await bar.hover(above);
    await expect(widgetOf(page, 'By region').locator('strong')).toHaveText('North', { timeout: 500 });
  }).toPass();
  await bar.click(above);
  await expect(orders).toHaveText('200');
  await expect(page).toHaveURL(/var-region=North/);
  await page.reload();
  await expect(gridRow(widgetOf(page, 'Rows'), 2).nth(2)).toHaveText('Northfield');
  await page.getByRole('button', { name: 'City: All' }).click();
  await expect(page.getByRole('option')).toHaveText(['All', 'Northfield', 'Northgate']);
  await photograph(page, 'dashboard-options');
  await page.keyboard.press('Escape');
  const pie = widgetOf(page, 'By city').getByRole('img', { name: /^pie/ });
  await expect(pie).toContainText('Northgate');
  const { width, height } = await pie.boundingBox();
  await pie.click({ position: { x: width / 2 + 40, y: height / 2 - 20 } });
  await expect(orders).toHaveText('100');

  for (const [item, file] of [
    ['CSV', 'By month.csv'],
    ['Save as picture', 'By month.png'],
  ]) {
    await widgetOf(page, 'By month').hover();
    await page.getByRole('button', { name: 'Actions for By month' }).click();
    const download = page.waitForEvent('download');
    await page.getByRole('menuitem', { name: item }).click();
    expect((await download).suggestedFilename()).toBe(file);
  }

  await page.emulateMedia({ colorScheme: 'dark' });
  await page.pdf({ path: 'test-results/screens/dashboard.pdf', preferCSSPageSize: true });
  await page.evaluate(`dispatchEvent(new Event('beforeprint'))`);
  await expect(page.locator('caption')).toHaveText('Rows: 100 rows');
  await page.getByRole('button', { name: 'Full screen' }).click();
  await expect(page.getByRole('heading', { name: 'Sales', level: 2 })).toBeVisible();
  await page.screenshot({ path: 'test-results/screens/dashboard-full.png' });
});

test('auto-refresh rests while the tab is hidden', async ({ admin: { api, page } }) => {
  const { id } = await api.dashboards.create({
    name: 'Live',
    widgets: [{ kind: 'metric', title: 'Chance', sql: 'select random() as chance' }],
    settings: { refresh_seconds: 60, query_cache_seconds: 0 },
  });
  await page.clock.install();
  await page.goto(`/dashboards/${id}`);
  const figure = widgetOf(page, 'Chance').getByRole('definition');
  const first = await figure.innerText();
  await page.clock.fastForward(61_000);
  await expect(figure).not.toHaveText(first);

  const second = await figure.innerText();
  const show = (state: string) =>
    page.evaluate(`Object.defineProperty(document, 'visibilityState', { value: '${state}', configurable: true });
      document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))`);
  await show('hidden');
  await page.evaluate(`{ const real = fetch; window.runs = 0;
    window.fetch = (url, init) => { runs += url.endsWith('/execute'); return real(url, init); } }`);
  await page.clock.fastForward(61_000);
  await page.clock.runFor(1000);
  expect(await page.evaluate('runs')).toBe(0);
  await show('visible');
  await expect(figure).not.toHaveText(second);
});

test('an editor builds a dashboard from a cell and from SQL, arranges it and publishes it', async ({
  admin,
}) => {
  const { api, page } = admin;
  const notebookId = await openNotebook(admin, [{ name: 'answer', source: 'select 42 as n' }]);
  await api.notebooks.run({ id: notebookId });
  await cellOf(page, 1).getByRole('button', { name: 'Add to dashboard' }).click();
  await page.getByLabel('Its name').fill('Weekly');
  await photograph(page, 'dashboard-add');
  await page.getByRole('dialog').getByRole('button', { name: 'Add', exact: true }).click();
  await page.getByRole('button', { name: 'Open', exact: true }).click();
  await expect(gridRow(widgetOf(page, 'answer'), 1)).toHaveText(['42']);
  const id = new URL(page.url()).pathname.split('/').at(-1);

  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Chart' }).click();
  const editor = page.getByRole('dialog', { name: 'Add a widget' });
  await editor.getByLabel('Title').fill('Totals');
  await editor
    .getByRole('textbox', { name: 'SQL' })
    .fill(`select city, total from ${ORDERS} where region in ({{region}})`);
  await editor.getByRole('button', { name: 'Define region' }).click();
  const variable = page.getByRole('dialog', { name: 'Add a variable' });
  await variable.getByLabel('Type').selectOption('Single choice');
  await variable.getByRole('radio', { name: 'A query' }).click();
  await variable.getByRole('textbox', { name: 'SQL' }).fill("select unnest(['North', 'South'])");
  await variable.getByRole('button', { name: 'Run' }).click();
  await expect(variable.getByText('2 rows')).toBeVisible();
  await photograph(page, 'dashboard-variable');
  await variable.getByRole('button', { name: 'Add', exact: true }).click();
  await editor.getByRole('button', { name: 'Run' }).click();
  await expect(editor.getByRole('img', { name: /^bar chart/ })).toContainText('Southgate');
  await photograph(page, 'dashboard-widget');
  await editor.getByRole('button', { name: 'Add', exact: true }).click();

  const layouts = async () => (await api.dashboards.get({ id })).draft.widgets.map(({ layout }) => layout);
  await expect(editor).toBeHidden();
  const title = await widgetOf(page, 'Totals').getByRole('heading').boundingBox();
  await page.mouse.move(title.x + 10, title.y + 5);
  await page.mouse.down();
  await page.mouse.move(title.x - 480, title.y + 20, { steps: 4 });
  await page.screenshot({ path: 'test-results/screens/dashboard-dragging.png' });
  await page.mouse.up();
  await expect.poll(layouts).toMatchObject([
    { x: 0, y: 8 },
    { x: 0, y: 0 },
  ]);
  await page.getByRole('button', { name: 'Move or resize Totals' }).focus();
  for (const key of ['ArrowDown', 'Shift+ArrowRight', 'Shift+ArrowUp']) await page.keyboard.press(key);
  await expect.poll(layouts).toMatchObject([{ y: 0 }, { y: 8, w: 7, h: 7 }]);
  await widgetOf(page, 'answer').hover();
  const card = await widgetOf(page, 'answer').boundingBox();
  await page.mouse.move(card.x + card.width - 6, card.y + card.height - 6);
  await page.mouse.down();
  await page.mouse.move(card.x + card.width / 2, card.y + card.height / 2, { steps: 2 });
  await page.mouse.up();
  await expect.poll(layouts).toMatchObject([{ w: 3, h: 4 }, { y: 4 }]);

  await page.getByRole('button', { name: 'Publish' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Publish' }).click();
  const bar = page.getByRole('region', { name: 'Draft' });
  await expect(bar).toContainText('Published');

  await api.cells.update({ id: notebookId, cellId: 'answer', source: 'select 43 as n' });
  await page.reload();
  await expect(bar).toContainText('1 unpublished change');
  await expect(gridRow(widgetOf(page, 'answer'), 1)).toHaveText(['43']);
  await photograph(page, 'dashboard-draft');
  await page.getByRole('button', { name: 'See what is published' }).click();
  await expect(gridRow(widgetOf(page, 'answer'), 1)).toHaveText(['42']);
});

test('a new dashboard gets text, a cell, an uploaded table and a variable, and a deletion is undone', async ({
  admin: { api, page },
}) => {
  await api.notebooks.create({ name: 'Shops', cells: [{ name: 'best', source: "select 'Lyon' as city" }] });
  await api.tables.upload({ name: 'visits.csv' }, { body: 'day,n\n2024-03-01,4\n2024-04-01,5\n' });
  await page.goto('/library');
  await page.getByRole('button', { name: 'New', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Dashboard' }).click();
  await expect(page.getByText('Add the first widget')).toBeVisible();
  await photograph(page, 'dashboard-empty');
  const dialog = page.getByRole('dialog');
  async function add(item: string, fill: () => Promise<unknown>) {
    await page.getByRole('region', { name: 'Draft' }).getByRole('button', { name: 'Add' }).click();
    await page.getByRole('menuitem', { name: item }).click();
    await fill();
    await dialog.getByRole('button', { name: 'Add', exact: true }).click();
    await expect(dialog).toBeHidden();
  }
  await add('Text', () => dialog.getByLabel('Markdown').fill('# Visits'));
  await add('Variable', async () => {
    await dialog.getByLabel('Name').fill('period');
    await dialog.getByLabel('Type').selectOption('Date range');
    await dialog.getByLabel('Default', { exact: true }).fill('2024-03-01..2024-03-31');
  });
  await add('Metric', async () => {
    await dialog.getByRole('radio', { name: 'Notebook cell' }).click();
    await dialog.getByLabel('Notebook', { exact: true }).selectOption('Shops');
    await dialog.getByLabel('Cell', { exact: true }).selectOption('best');
    await expect(dialog.getByRole('definition')).toHaveText('Lyon');
    await photograph(page, 'dashboard-cell');
  });
  await add('Metric', () =>
    dialog
      .getByRole('textbox', { name: 'SQL' })
      .fill('select n from visits where day between {{period.start}} and {{period.end}}'),
  );
  await expect(page.getByRole('definition')).toHaveText(['Lyon', '4']);
  await page.getByLabel('period', { exact: true }).fill('2024-01-01..2024-12-31');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('definition')).toHaveText(['Lyon', '9']);

  await widgetOf(page, 'best').hover();
  await page.getByRole('button', { name: 'Actions for best' }).click();
  await photograph(page, 'dashboard-menu');
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await expect(widgetOf(page, 'best')).toBeHidden();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.getByRole('definition')).toHaveText(['Lyon', '9']);
});

test('a pivot is added as a pivot, with the parameters of the cells that it reads', async ({ admin }) => {
  const { api, page } = admin;
  const pivot = { rows: [{ column: 'region' }], measure: { fn: 'count' } } as const;
  const id = await openNotebook(admin, [
    { name: 'early', source: `from ${ORDERS} where id < {{most}}` },
    { name: 'counts', source: 'from early', view: 'pivot', pivot },
  ]);
  await api.parameters.set({ id, name: 'most', type: 'number', value: '30' });
  await api.notebooks.run({ id });
  await cellOf(page, 2).getByRole('button', { name: 'Add to dashboard' }).click();
  await expect(page.getByLabel('Let viewers set most')).toBeChecked();
  await page.getByRole('dialog').getByRole('button', { name: 'Add', exact: true }).click();
  await page.getByRole('button', { name: 'Open', exact: true }).click();
  const counts = widgetOf(page, 'counts');
  await expect(gridRow(counts, 2)).toHaveText(['North', '10']);
  await page.getByLabel('most', { exact: true }).fill('60');
  await page.keyboard.press('Enter');
  await expect(gridRow(counts, 2)).toHaveText(['North', '20']);

  await counts.hover();
  await page.getByRole('button', { name: 'Edit counts' }).click();
  await page.getByLabel('Rows 1', { exact: true }).selectOption('city');
  await photograph(page, 'dashboard-pivot');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(gridRow(counts, 2)).toHaveText(['Northfield', '10']);
});

test('two editors who change one widget both keep their work', async ({ admin, member }) => {
  const { api, page } = admin;
  const { id } = await api.dashboards.create({
    name: 'Shared',
    widgets: [{ title: 'Count', sql: 'select 1' }],
  });
  await api.dashboards.publish({ id });
  await share(admin, id, member, ['view', 'edit']);
  await page.goto(`/dashboards/${id}`);
  await widgetOf(page, 'Count').hover();
  await page.getByRole('button', { name: 'Edit Count' }).click();
  await page.getByRole('textbox', { name: 'SQL' }).fill('select 2');
  await member.api.widgets.update({ id, widgetId: 'Count', sql: 'select 3' });
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/changed this widget.*select 3/);
  await photograph(page, 'dashboard-conflict');
  await page.getByRole('button', { name: 'Keep both' }).click();
  const sources = async () => (await api.dashboards.get({ id })).draft.widgets.map(({ sql }) => sql);
  await expect.poll(sources).toEqual(['select 3', 'select 2']);

  await page.getByRole('button', { name: 'Discard' }).click();
  await expect(page.getByRole('list', { name: 'Changes' }).getByRole('listitem')).toHaveCount(2);
  await page.getByRole('dialog').getByRole('button', { name: 'Discard' }).click();
  await expect.poll(sources).toEqual(['select 1']);
});

test('a widget is added only once it is clear which of two tables it reads', async ({ admin }) => {
  const { page, api } = admin;
  for (const [name, body] of [
    ['January', 'total\n1\n'],
    ['February', 'total\n22\n33\n'],
  ]) {
    const notebook = await api.notebooks.create({ name });
    await api.tables.upload({ name: 'sales.csv', parentId: notebook.id }, { body });
  }
  await page.goto(`/dashboards/${(await api.dashboards.create({ name: 'Sales' })).id}`);
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Table', exact: true }).click();
  const editor = page.getByRole('dialog', { name: 'Add a widget' });
  await editor.getByLabel('Title').fill('Totals');
  await editor.getByRole('textbox', { name: 'SQL' }).fill('select total from sales');
  const choice = editor.getByLabel('Which table is sales?');
  const february = choice.getByRole('option', { name: /^sales.csv in February · 2 rows/ });
  const add = editor.getByRole('button', { name: 'Add', exact: true });
  await expect(february).toBeAttached();
  await expect(add).toBeDisabled();
  await choice.selectOption(await february.getAttribute('value'));
  await add.click();
  await expect(gridRow(widgetOf(page, 'Totals'), 1)).toHaveText(['22']);
});
