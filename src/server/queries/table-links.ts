// The names that tables have in a notebook or folder. A link gives a table a name in one more notebook, and
// no one any access: each query still reads only the tables that its member may view.
import { AetherError, notFound } from '../../common/errors.ts';
import type { Table } from '../../common/operations/tables.ts';
import { sqlNameOf } from '../../common/sql/names.ts';
import type { Db, Platform, Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';

/** By the tables' ids. */
export async function linkedNames(db: Db, notebookId: string): Promise<Map<string, string>> {
  const links = await db
    .selectFrom('table_links')
    .selectAll()
    .where('notebook_id', '=', notebookId)
    .execute();
  return new Map(links.map((link) => [link.table_id, link.sql_name]));
}

async function namesIn(db: Db, parentId: string): Promise<string[]> {
  const own = await db
    .selectFrom('resources')
    .select('name')
    .where('type', '=', 'table')
    .where('trashed_at', 'is', null)
    .where('parent_id', '=', parentId)
    .execute();
  return [...own.map(({ name }) => sqlNameOf(name)), ...(await linkedNames(db, parentId)).values()];
}

/** Renaming, moving or restoring a table can give it the name of another, and SQL must not pick one by chance. */
export async function refuseAmbiguous(db: Db, notebookId: string, name: string): Promise<void> {
  if ((await namesIn(db, notebookId)).filter((other) => other === name).length < 2) return;
  throw new AetherError('conflict', `Not run, because more than one table here is named ${name}.`, {
    remedy: 'Rename or remove all but one of them.',
  });
}

/** `sales`, or `sales_2` if that is taken in the parent. It stays free until the transaction ends. */
export async function freeName(
  { store }: Platform,
  tx: Tx,
  wanted: string,
  parentId: string,
): Promise<string> {
  await store.lock(tx, `tables:${parentId}`);
  const taken = new Set(await namesIn(tx, parentId));
  const base = sqlNameOf(wanted);
  let name = base;
  for (let copy = 2; taken.has(name); copy += 1) name = `${base}_${copy}`;
  return name;
}

export async function linkTable(
  { platform, resources }: Parts,
  tx: Tx,
  table: Table,
  notebookId: string,
): Promise<Table> {
  if (table.parentId === notebookId) return table;
  const free = await freeName(platform, tx, table.name, notebookId);
  const linked = (await linkedNames(tx, notebookId)).get(table.id);
  if (linked) return { ...table, sqlName: linked };
  await tx
    .insertInto('table_links')
    .values({ notebook_id: notebookId, table_id: table.id, sql_name: free })
    .execute();
  await resources.touch(tx, notebookId);
  return { ...table, sqlName: free };
}

export async function unlinkTable(
  { resources }: Parts,
  tx: Tx,
  tableId: string,
  notebookId: string,
): Promise<void> {
  const { numDeletedRows } = await tx
    .deleteFrom('table_links')
    .where((where) => where.and({ notebook_id: notebookId, table_id: tableId }))
    .executeTakeFirst();
  if (numDeletedRows === 0n) throw notFound('linked table');
  await resources.touch(tx, notebookId);
}

/** For names that a member's SQL has no table for: one that is linked is refused, which is no fault of the query. */
export async function refuseLinked(db: Db, notebookId: string, names: Set<string>): Promise<void> {
  const name = [...(await linkedNames(db, notebookId)).values()].find((linked) => names.has(linked));
  if (name === undefined) return;
  throw new AetherError(
    'forbidden',
    `Not run, because the table ${name} is not shared with you, or is in the trash.`,
    {
      remedy: 'Ask its owner to share or restore it.',
    },
  );
}

/** Has the notebooks that use these tables look at them again. */
export async function signalLinked({ resources }: Parts, tx: Tx, tableIds: string[]): Promise<void> {
  const links = await tx
    .selectFrom('table_links')
    .select('notebook_id')
    .distinct()
    .where('table_id', 'in', tableIds)
    .orderBy('notebook_id')
    .execute();
  for (const link of links) await resources.signal(tx, link.notebook_id);
}
