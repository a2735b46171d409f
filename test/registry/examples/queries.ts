import type { Action } from '../../../src/common/access/actions.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { createDatabase } from '../../support/postgres.ts';
import { example, type World } from '../example.ts';

const { connectors, tables, queries, results } = operations;
const body = 'city,amount\nOslo,1.50\n';
const OFFLINE = 'postgres://reader:secret@127.0.0.2/shop';

const granted = (id: string, ...actions: Action[]) => [{ id, actions: ['view' as const, ...actions] }];

async function onConnector({ admin }: World, url: string, ...actions: Action[]) {
  const { id } = await admin.api.connectors.create({ name: crypto.randomUUID(), url });
  return { input: { id }, allowed: granted(id, ...actions) };
}

async function onTable({ admin }: World, ...actions: Action[]) {
  const { id } = await admin.api.tables.upload({ name: 'sales.csv' }, { body });
  return { input: { id }, allowed: granted(id, ...actions) };
}

async function onResult<More>({ admin }: World, more?: More) {
  const { id, resultId } = await admin.api.tables.upload({ name: 'sales.csv' }, { body });
  return { input: { id: resultId, ...(more as More) }, allowed: granted(id) };
}

async function folderOf({ admin }: World) {
  return (await admin.api.folders.create({ name: 'Data' })).id;
}

export const examples = [
  // Any member may add a connector, but only the platform admin one on this machine.
  example(connectors.create, async () => ({
    input: { name: crypto.randomUUID(), url: OFFLINE },
    allowed: 'platformAdmin',
  })),
  example(connectors.list, async () => ({ input: {}, allowed: 'member' })),
  example(connectors.get, (world) => onConnector(world, OFFLINE)),
  example(connectors.update, async (world) => {
    const { input, allowed } = await onConnector(world, OFFLINE, 'edit');
    return { input: { ...input, readOnly: true }, allowed };
  }),
  example(connectors.test, async (world) => onConnector(world, await createDatabase(), 'use')),
  example(connectors.schema, async (world) => onConnector(world, await createDatabase(), 'use')),

  example(tables.upload, async (world) => {
    const parentId = await folderOf(world);
    return { input: { name: 'sales.csv', parentId }, body, allowed: granted(parentId, 'edit') };
  }),
  example(tables.list, async (world) => {
    const parentId = await folderOf(world);
    return { input: { parentId }, allowed: granted(parentId) };
  }),
  example(tables.get, (world) => onTable(world)),
  example(tables.replace, async (world) => ({ ...(await onTable(world, 'edit')), body })),
  example(tables.configure, (world) => onTable(world, 'edit')),
  example(tables.link, async (world) => {
    const { input, allowed } = await onTable(world);
    const { id: notebookId } = await world.admin.api.notebooks.create({ name: 'Sales' });
    return { input: { ...input, notebookId }, allowed: [...allowed, ...granted(notebookId, 'edit')] };
  }),
  example(tables.unlink, async (world) => {
    const { input } = await onTable(world);
    const { id: notebookId } = await world.admin.api.notebooks.create({ name: 'Sales' });
    await world.admin.api.tables.link({ ...input, notebookId });
    return { input: { ...input, notebookId }, allowed: granted(notebookId, 'edit') };
  }),
  example(operations.orgs.resultLimit, async () => ({ input: {}, allowed: 'member' })),
  example(operations.orgs.setResultLimit, async () => ({ input: { mebibytes: 10 }, allowed: 'orgAdmin' })),
  example(tables.download, (world) => onTable(world)),

  example(queries.execute, async (world) => {
    const { input, allowed } = await onTable(world);
    return { input: { sql: 'select * from sales', tables: { sales: input.id } }, allowed };
  }),
  example(queries.execute, async (world) => {
    const { input, allowed } = await onConnector(world, await createDatabase(), 'use');
    return { input: { sql: 'select 1', connectorId: input.id }, allowed };
  }),
  example(queries.cancel, async () => ({ input: { queryId: 'mine' }, allowed: 'member' })),

  example(results.upload, async () => ({ input: {}, body, allowed: 'member' })),
  example(results.get, (world) => onResult(world)),
  example(results.rows, (world) => onResult(world)),
  example(results.aggregate, (world) => onResult(world, { measures: [{ fn: 'count' as const }] })),
  example(results.summarize, (world) => onResult(world, { column: 0 })),
  example(results.pivot, (world) =>
    onResult(world, { rows: [{ column: 0 }], measure: { fn: 'count' as const } }),
  ),
  example(results.export, (world) => onResult(world)),
  example(results.delete, async ({ admin }) => {
    const { result } = await admin.api.queries.execute({ sql: 'select 1' });
    return { input: { id: result.id }, allowed: 'owner' };
  }),
];
