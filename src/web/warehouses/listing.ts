import type { WarehouseTable } from '../../common/operations/warehouses.ts';

/** How many tables are drawn at first, and added by "Show more". */
export const PAGE = 100;

export function byDatabase(tables: WarehouseTable[]): [string, WarehouseTable[]][] {
  const groups = new Map<string, WarehouseTable[]>(tables.map(({ database }) => [database, []]));
  for (const table of tables) groups.get(table.database)?.push(table);
  return [...groups];
}
