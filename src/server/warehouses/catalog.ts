// A warehouse's tables as last seen, which of them are new, and who may read each.
import { MAX_OBJECT_NAME_LENGTH, type WarehouseTable } from '../../common/operations/warehouses.ts';
import type { Db, Tx } from '../platform/index.ts';
import { inBatches } from './records.ts';

export const TABLES_SQL = `SELECT database, name FROM system.tables
  WHERE lower(database) NOT IN ('', 'system', 'information_schema') AND NOT startsWith(name, '.inner')`;

interface Named {
  database_name: string;
  table_name: string;
}

function keyOf({ database_name, table_name }: Named): string {
  return `${database_name}\0${table_name}`;
}

function isStorable(name: string): boolean {
  return name.length <= MAX_OBJECT_NAME_LENGTH && !name.includes('\0');
}

/** `found` answers `TABLES_SQL`. */
export async function saveCatalog(
  tx: Tx,
  warehouse_id: string,
  found: Record<string, string>[],
): Promise<void> {
  const rows = await tx
    .selectFrom('warehouse_tables')
    .selectAll()
    .where('warehouse_id', '=', warehouse_id)
    .execute();
  const unseen = new Map(rows.map((row) => [keyOf(row), row]));
  const added = found
    .map(({ database = '', name = '' }) => ({
      warehouse_id,
      database_name: database,
      table_name: name,
      is_reviewed: 0,
    }))
    .filter(
      (row) => isStorable(row.database_name) && isStorable(row.table_name) && !unseen.delete(keyOf(row)),
    );
  for (const batch of inBatches(added)) await tx.insertInto('warehouse_tables').values(batch).execute();
  for (const { database_name, table_name } of unseen.values()) {
    await tx
      .deleteFrom('warehouse_tables')
      .where((where) => where.and({ warehouse_id, database_name, table_name }))
      .execute();
  }
}

export async function listTables(db: Db, id: string): Promise<WarehouseTable[]> {
  const tables = new Map<string, WarehouseTable>();
  function add(row: Named, status: WarehouseTable['status']): WarehouseTable {
    const table = { database: row.database_name, table: row.table_name, status, subjectIds: [] };
    tables.set(keyOf(row), table);
    return table;
  }
  for (const row of await db
    .selectFrom('warehouse_tables')
    .selectAll()
    .where('warehouse_id', '=', id)
    .execute())
    add(row, row.is_reviewed ? 'reviewed' : 'new');
  for (const row of await db
    .selectFrom('warehouse_grants')
    .selectAll()
    .where('warehouse_id', '=', id)
    .execute())
    (tables.get(keyOf(row)) ?? add(row, 'missing')).subjectIds.push(row.subject_id);
  return [...tables].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, table]) => table);
}

/** Gives those of the names that the catalog has. */
export async function markReviewed(
  tx: Tx,
  id: string,
  database: string,
  tables: string[],
): Promise<Set<string>> {
  const rows = await tx
    .updateTable('warehouse_tables')
    .set({ is_reviewed: 1 })
    .where((where) => where.and({ warehouse_id: id, database_name: database }))
    .where('table_name', 'in', tables)
    .returning('table_name')
    .execute();
  return new Set(rows.map((row) => row.table_name));
}
