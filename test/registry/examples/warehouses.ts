import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { operations } from '../../../src/common/operations/index.ts';
import { listen } from '../../support/listening.ts';
import { example } from '../example.ts';

const { warehouses } = operations;

/** What answers there is not ClickHouse, so each warehouse has failed, and none outlives its test. */
async function connectorOf({ admin }) {
  const { port, stop } = await listen(createServer((_, response) => response.writeHead(404).end()));
  onTestFinished(stop);
  onTestFinished(async () => {
    for (const { id } of (await admin.api.warehouses.list({})).items)
      await admin.api.warehouses.delete({ id, force: true });
  });
  const address = `clickhouse://127.0.0.1:${port}?secure=false`;
  return (await admin.api.connectors.create({ name: crypto.randomUUID(), url: address })).id;
}

async function warehouseOf(world) {
  const { admin, server } = world;
  const provisionerId = await connectorOf(world);
  const { id } = await admin.api.warehouses.create({ name: crypto.randomUUID(), provisionerId });
  await server.platform.store.db
    .insertInto('warehouse_tables')
    .values({ warehouse_id: id, database_name: 'shop', table_name: 'orders', is_reviewed: 0 })
    .execute();
  return id;
}

async function withService(world) {
  const input = { id: await warehouseOf(world), connectorId: await connectorOf(world) };
  await world.admin.api.warehouses.addService(input);
  return input;
}

const asAdmin = (operation, more = (_) => ({})) =>
  example(operation, async (world) => ({
    input: { id: await warehouseOf(world), ...(await more(world)) },
    allowed: 'orgAdmin',
  }));

const TABLES = { database: 'shop', tables: ['orders'] };

export const examples = [
  example(warehouses.create, async (world) => ({
    input: { name: 'Main', provisionerId: await connectorOf(world) },
    allowed: 'owner',
  })),
  example(warehouses.list, async () => ({ input: {}, allowed: 'member' })),
  example(warehouses.get, async (world) => ({ input: { id: await warehouseOf(world) }, allowed: 'owner' })),
  asAdmin(warehouses.update, () => ({ allowProvisionerQueries: true })),
  asAdmin(warehouses.delete, () => ({ force: true })),
  asAdmin(warehouses.addService, async (world) => ({ connectorId: await connectorOf(world) })),
  example(warehouses.removeService, async (world) => ({
    input: await withService(world),
    allowed: 'orgAdmin',
  })),
  example(warehouses.chooseService, async (world) => {
    const input = await withService(world);
    return { input, allowed: [{ id: input.connectorId, actions: ['view', 'use'] }] };
  }),
  asAdmin(warehouses.reconcile),
  asAdmin(warehouses.tables),
  asAdmin(warehouses.grant, ({ member }) => ({ ...TABLES, subjectId: member.id })),
  asAdmin(warehouses.revoke, ({ member }) => ({ ...TABLES, subjectId: member.id })),
  asAdmin(warehouses.dismiss, () => TABLES),
];
