import { share } from '../support/people.ts';
import { spawnServer } from '../support/servers.ts';
import { ENABLED, openClickHouse } from '../warehouses/rig.ts';
import { test as base, expect, requires } from './fixtures.ts';
import { inspect } from './shell-screens.ts';

requires('chdb');

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = await spawnServer({ env: ENABLED });
    await use(server);
    await server.stop();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  clickhouse: async ({}, use) => {
    const clickhouse = await openClickHouse({ isStandIn: true });
    await use(clickhouse);
    await clickhouse.stop();
  },
});

test('an admin makes a warehouse, grants tables and removes drift, and a member queries it', async ({
  admin,
  member,
  clickhouse,
}) => {
  test.slow();
  const { page, api } = admin;
  for (const table of ['customers', 'orders', 'salaries'])
    await clickhouse.sql(`create table shop.${table} engine = Memory as select 4711 as total`);
  const connectors = [];
  for (const name of ['Provisioner', 'Analytics', 'Reporting'])
    connectors.push(await api.connectors.create({ name, url: clickhouse.url }));
  for (const { id } of connectors.slice(1)) await share(admin, id, member, ['view', 'use']);
  await api.groups.create({ name: 'Analysts' });

  await page.goto('/settings/warehouses');
  await page.getByRole('button', { name: 'New warehouse' }).click();
  await page.getByLabel('Name').fill('Main');
  await page.getByLabel('Provisioner').selectOption('Provisioner');
  await page.getByRole('button', { name: 'Create' }).click();
  for (const name of ['Analytics', 'Reporting']) {
    await page.getByRole('button', { name: 'Add a service' }).click();
    await page.getByLabel('Connector').selectOption(name);
    await page.getByRole('button', { name: 'Add', exact: true }).click();
    await expect(page.getByRole('link', { name })).toBeVisible();
  }
  await inspect(page, 'warehouse-services');

  await page.getByRole('tab', { name: 'New tables 3' }).click();
  await page.getByRole('button', { name: 'Grant shop.customers to' }).click();
  await page.getByRole('menuitem', { name: 'Everyone' }).click();
  await expect(page.getByRole('tab', { name: 'New tables 2' })).toBeVisible();
  await inspect(page, 'warehouse-new-tables');

  await page.getByRole('tab', { name: 'Grants' }).click();
  await expect(page.getByLabel('Everyone may read shop.customers')).toBeChecked();
  await page.getByRole('button', { name: 'Add a member' }).click();
  await page.getByRole('menuitem', { name: 'Second Member' }).click();
  await page.getByLabel('Second Member may read shop.orders').click();
  await expect(page.getByRole('tab', { name: 'New tables 1' })).toBeVisible();

  const [{ user }] = (await member.api.warehouses.list({})).items;
  await clickhouse.sql(`grant insert on shop.* to ${user}`);
  await page.getByRole('button', { name: 'Check now' }).click();
  await expect(page.getByRole('list', { name: 'Drift' })).toContainText(
    /Second Member .* INSERT ON `shop`.\*/,
  );
  await inspect(page, 'warehouse-drift');
  await page.getByRole('button', { name: 'Remove them' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.getByText('Ready')).toBeVisible();

  const connectorId = connectors[1].id;
  await member.page.goto(`/connectors/${connectorId}`);
  await member.page.getByLabel('Run my queries on').selectOption('Reporting');
  await expect(member.page.getByText('orders')).toBeVisible();
  await expect(member.page.getByText('salaries')).toBeHidden();
  await inspect(member.page, 'warehouse-connector');
  const notebook = await member.api.notebooks.create({
    name: 'Orders',
    cells: [{ source: 'select * from orders', connectorId }],
  });
  await member.api.notebooks.run({ id: notebook.id });
  await member.page.goto(`/notebooks/${notebook.id}`);
  await expect(member.page.getByText('Only you')).toBeVisible();
});
