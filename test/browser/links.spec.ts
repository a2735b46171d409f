import { createServer } from 'node:http';
import { image, notebookWithResults } from '../links/visiting.ts';
import { expect, photograph, test } from './fixtures.ts';

const SALES = `select ['North', 'South', 'East'][n % 3 + 1] as region, n as orders\nfrom range(300) rows (n)`;
const CHART = { type: 'bar', title: 'Orders by region', x: 'region', y: [{ fn: 'sum', column: 'orders' }] };

/** A browser that is not signed in. Nothing that it is refused, and no error, goes unnoticed. */
async function stranger(browser) {
  const page = await (await browser.newContext()).newPage();
  const faults: string[] = [];
  const sent: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => sent.push(request.url().split('#')[0], request.headers().referer ?? ''));
  return { page, faults, sent };
}

test('an admin allows links, and a stranger reads a notebook until its link is revoked', async ({
  admin,
  browser,
}) => {
  const { id } = await notebookWithResults(admin, [
    { source: SALES },
    { source: SALES, hideSource: true, view: 'chart', chart: CHART },
    { source: SALES, hideSource: true, view: 'pivot' },
  ]);
  const { name } = await admin.api.attachments.upload({ id }, { body: image() });
  await admin.api.cells.add({ id, kind: 'markdown', source: '# Orders\nAs of **this week**.', index: 0 });
  await admin.api.cells.add({ id, kind: 'markdown', source: `![Logo](attachment:${name})` });
  const { page } = admin;
  await page.goto(`/notebooks/${id}`);
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await page.getByRole('link', { name: 'Allow them' }).click();
  await page.getByRole('switch', { name: 'Allow public links' }).click();
  await expect.poll(() => admin.api.links.policy({})).toEqual({ allowed: true });
  await page.goBack();
  await page.getByRole('button', { name: 'Share', exact: true }).click();
  await page.getByRole('button', { name: 'New public link' }).click();
  await page.getByLabel('Expires').selectOption('In a week');
  await photograph(page, 'links-new');
  await page.getByRole('button', { name: 'Create link' }).click();
  const url = await page.getByRole('figure', { name: 'public link' }).innerText();
  await page.getByRole('dialog', { name: 'Your public link' }).getByRole('button', { name: 'Done' }).click();
  await expect(page.getByText('Public', { exact: true })).toBeVisible();
  await photograph(page, 'links-share');

  const visitor = await stranger(browser);
  await visitor.page.goto(url);
  const grid = visitor.page.getByRole('grid', { name: 'Result' });
  await grid.getByText('orders').click();
  await grid.getByText('orders').click();
  await expect(grid.getByRole('gridcell', { name: '299', exact: true })).toBeVisible();
  await expect(visitor.page.getByRole('img', { name: /bar chart/ })).toBeVisible();
  await expect(visitor.page.getByRole('grid', { name: 'Pivot' })).toContainText('44850');
  await expect(visitor.page.getByAltText('Logo')).toHaveJSProperty('naturalWidth', 192);
  await photograph(visitor.page, 'links-notebook');
  expect(visitor.faults).toEqual([]);
  expect(visitor.sent.join()).not.toContain(new URL(url).hash.slice(1));

  await page.goto('/settings/links');
  await page.getByRole('link', { name: 'Figures' }).hover();
  await photograph(page, 'links-settings');
  await page.getByRole('button', { name: 'Revoke the link to “Figures”' }).click();
  await page.getByRole('button', { name: 'Revoke', exact: true }).click();
  await expect(page.getByText('Nothing is public')).toBeVisible();
  await visitor.page.reload();
  await expect(visitor.page.getByText('This link does not work')).toBeVisible();
  await photograph(visitor.page, 'links-dead');
});

test('a stranger reads a document, and another site frames a chart but no page', async ({
  admin,
  browser,
}) => {
  const { api } = admin;
  await api.links.setPolicy({ allowed: true });
  const notebook = await notebookWithResults(admin, [
    { source: SALES, name: 'sales', view: 'chart', chart: CHART },
  ]);
  const { id } = await api.documents.create({ name: 'Pricing plan' });
  const { name } = await api.attachments.upload({ id }, { body: image() });
  const markdown = `## Why\n\n> [!NOTE]\n> Orders grow as $x^2$.\n\n\`\`\`sql\nselect 1\n\`\`\`\n\n- [x] Ask\n\n## How\n\n![Logo](attachment:${name})`;
  await api.blocks.rewrite({ id, markdown, revision: (await api.blocks.list({ id })).revision });
  await api.questions.ask({
    id,
    prompt: 'When do we start?',
    options: [{ label: 'May' }, { label: 'June' }],
  });
  await api.evidence.pin({ id, notebookId: notebook.id, cellId: 'sales' });
  const [link, embed] = [
    await api.links.create({ id }),
    await api.links.create({ id: notebook.id, chart: 'sales' }),
  ];

  const { page, faults } = await stranger(browser);
  await page.goto(link.url);
  await expect(page.getByText('Question: When do we start?')).toBeVisible();
  await expect(page.getByAltText('Logo')).toHaveJSProperty('naturalWidth', 192);
  const evidence = page.getByRole('region', { name: 'Evidence: Orders by region' });
  await expect(evidence.getByRole('img', { name: /bar chart/ })).toBeVisible();
  await page.setViewportSize({ width: 1280, height: 1300 });
  await photograph(page, 'links-document');
  expect(faults).toEqual([]);

  const frames = [embed.url, link.url.replace('/public', '/embed'), link.url];
  const site = createServer((_, response) => {
    response.setHeader('content-type', 'text/html');
    response.end(frames.map((url) => `<iframe src="${url}" width="600" height="320"></iframe>`).join(''));
  });
  await new Promise((listening) => site.listen(0, '127.0.0.1', listening));
  try {
    await page.goto(`http://localhost:${site.address().port}`);
    const frame = (index) => page.locator('iframe').nth(index).contentFrame();
    await expect(frame(0).getByRole('img', { name: /bar chart/ })).toBeVisible();
    await expect(frame(1).getByText('Only a chart can be embedded')).toBeVisible();
    await expect.poll(() => faults.join()).toContain("frame-ancestors 'none'");
  } finally {
    site.close().closeAllConnections();
  }
  await page.goto(embed.url);
  await expect(page.getByRole('img', { name: /bar chart/ })).toBeVisible();
  await photograph(page, 'links-embed');
});

test('a stranger sets a variable of a live dashboard, and sees a widget embedded', async ({
  admin,
  browser,
}) => {
  const { api } = admin;
  await api.links.setPolicy({ allowed: true });
  const sql = `select * from (${SALES}) where region in ({{region}})`;
  const optionsFrom = { sql: `select distinct region from (${SALES}) order by 1` };
  const { id } = await api.dashboards.create({
    name: 'Sales',
    settings: { public_live: true },
    variables: [
      { name: 'region', label: 'Region', type: 'choice', allowAll: true, value: '__all__', optionsFrom },
    ],
    widgets: [
      { kind: 'text', text: 'Orders **so far**.' },
      { kind: 'metric', title: 'Lines', sql, chart: { type: 'number', y: [{ fn: 'count' }] } },
      { kind: 'metric', title: 'Broken', sql: 'select * from missing' },
      { kind: 'chart', title: 'By region', sql },
      { kind: 'table', title: 'Orders', sql },
    ],
  });
  await api.dashboards.publish({ id });
  const { page } = await stranger(browser);
  await page.goto((await api.links.create({ id })).url);
  const widget = (name) => page.getByRole('region', { name, exact: true });
  await expect(widget('Lines')).toContainText('300');
  await expect(widget('Broken')).toContainText('This could not be loaded.');
  await expect(widget('By region').getByRole('img', { name: /bar chart/ })).toBeVisible();
  await expect(widget('Orders').getByRole('gridcell', { name: 'South' }).first()).toBeVisible();
  await photograph(page, 'links-dashboard');
  await page.getByRole('button', { name: 'Region: All' }).click();
  await page.getByRole('option', { name: 'North' }).click();
  await expect(widget('Lines')).toContainText('100');
  await page.reload();
  await expect(widget('Lines')).toContainText('100');

  await admin.page.goto(`/dashboards/${id}`);
  await admin.page.getByRole('button', { name: 'Share', exact: true }).click();
  await admin.page.getByRole('button', { name: 'New public link' }).click();
  await admin.page.getByLabel('Shows').selectOption('By region');
  await admin.page.getByRole('button', { name: 'Create link' }).click();
  const code = await admin.page.getByRole('figure', { name: 'embed code' }).innerText();
  await photograph(admin.page, 'links-made');
  await page.goto(/src="(.+?)"/.exec(code)[1]);
  await expect(page.getByRole('img', { name: /bar chart/ })).toBeVisible();
});
