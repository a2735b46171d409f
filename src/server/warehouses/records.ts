import type { Selectable } from 'kysely';
import type { Warehouse } from '../../common/operations/warehouses.ts';
import { type Db, digestOf, type Platform, type Tables, type Tx } from '../platform/index.ts';

export type WarehouseRow = Selectable<Tables['warehouses']>;

/** Few enough for the parameters of one statement, on either store. */
const BATCH = 500;

export function inBatches<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, index) =>
    items.slice(index * BATCH, (index + 1) * BATCH),
  );
}

export function readWarehouse(db: Db, id: string): Promise<WarehouseRow | undefined> {
  return db.selectFrom('warehouses').selectAll().where('id', '=', id).executeTakeFirst();
}

export function stateOf({ config }: Platform, row: WarehouseRow): Warehouse['state'] {
  if (!config.chTablePermissions) return 'off';
  if (row.problem !== null) return 'failed';
  if (row.drift !== null) return 'drift';
  return row.applied_generation === row.generation ? 'ready' : 'pending';
}

/** From this commit on, no server runs a query or uses a cached result until ClickHouse has caught up. */
export async function raiseGeneration(tx: Tx, id: string): Promise<void> {
  await tx
    .updateTable('warehouses')
    .set((row) => ({ generation: row('generation', '+', 1) }))
    .where('id', '=', id)
    .execute();
}

/** The ids of each member's groups, for the whole org or for one member. */
export async function groupsByMember(db: Db, orgId: string, userId?: string): Promise<Map<string, string[]>> {
  const rows = await db
    .selectFrom('members')
    .innerJoin('group_members', 'group_members.user_id', 'members.user_id')
    .innerJoin('groups', (join) => join.onRef('groups.id', '=', 'group_id').on('groups.org_id', '=', orgId))
    .select(['members.user_id', 'group_id'])
    .where((where) => where.and({ 'members.org_id': orgId, 'members.user_id': userId }))
    .execute();
  const groups = new Map<string, string[]>();
  for (const { user_id, group_id } of rows) groups.set(user_id, [...(groups.get(user_id) ?? []), group_id]);
  return groups;
}

export function digestOfGroups(groupIds: string[]): string {
  return digestOf(groupIds.toSorted().join());
}

export function passwordOwner(warehouseId: string, userId: string): string {
  return `warehouse:${warehouseId}:${userId}`;
}

/** Whether its members' chats, among other things, may hold personal results. */
export async function hasHadWarehouse(db: Db, orgId: string): Promise<boolean> {
  const row = await db
    .selectFrom('warehouse_orgs')
    .selectAll()
    .where('org_id', '=', orgId)
    .executeTakeFirst();
  return row !== undefined;
}
