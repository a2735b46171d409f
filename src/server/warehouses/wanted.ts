// What ClickHouse should have, by the store, and the record of how far it has.
import { type Db, digestOf, newSecret, type Platform, type Tx } from '../platform/index.ts';
import { type Grant, keyOf, type Wanted } from './diff.ts';
import { roleName, userName } from './names.ts';
import { digestOfGroups, groupsByMember, inBatches, passwordOwner, type WarehouseRow } from './records.ts';

export interface Intent {
  wanted: Wanted;
  /** The keys of all the grants that Aether has made, or is about to. */
  made: Set<string>;
  /** The members who must wait, each with what their `applied_groups` will be. */
  waiting: Map<string, string>;
}

/** Whether someone has joined or left the org, or a group, since the warehouse was last reconciled. */
export async function haveMembersChanged(db: Db, { id, org_id }: WarehouseRow): Promise<boolean> {
  const groups = await groupsByMember(db, org_id);
  const users = await db.selectFrom('warehouse_users').selectAll().where('warehouse_id', '=', id).execute();
  return (
    users.length !== groups.size ||
    users.some((user) => user.applied_groups !== digestOfGroups(groups.get(user.user_id) ?? []))
  );
}

/** Stores all that must be known before the first statement is sent, since the server may die after any of them. */
export async function recordIntent(platform: Platform, tx: Tx, row: WarehouseRow): Promise<Intent> {
  const { id, org_id } = row;
  await forgetLeavers(tx, row);
  const groupsOf = await groupsByMember(tx, org_id);
  const { users, waiting } = await prepareUsers(platform, tx, id, groupsOf);
  const groups = await tx
    .selectFrom('groups')
    .select(['id', 'source'])
    .where('org_id', '=', org_id)
    .execute();
  const roles = groups.map((group) => ({ name: roleName(id, group), subjectId: group.id }));
  const names = new Map([...users, ...roles].map(({ subjectId, name }) => [subjectId, name]));

  const grants: Grant[] = [];
  for (const [userId, groupIds] of groupsOf) {
    for (const role of groupIds.flatMap((groupId) => names.get(groupId) ?? []))
      grants.push({ grantee: userName(id, userId), role });
  }
  for (const grant of await tx
    .selectFrom('warehouse_grants')
    .selectAll()
    .where('warehouse_id', '=', id)
    .execute()) {
    const grantee = names.get(grant.subject_id);
    if (grantee) grants.push({ grantee, database: grant.database_name, table: grant.table_name });
  }

  const ledger = await tx
    .selectFrom('warehouse_ledgers')
    .select('made')
    .where('warehouse_id', '=', id)
    .executeTakeFirst();
  const made = new Set<string>([...JSON.parse(ledger?.made ?? '[]'), ...grants.map(keyOf)]);
  await saveLedger(tx, id, made);
  return { wanted: { users, roles, grants }, made, waiting };
}

export async function recordApplied(tx: Tx, id: string, { wanted, waiting }: Intent): Promise<void> {
  await saveLedger(tx, id, wanted.grants.map(keyOf));
  for (const [user_id, applied_groups] of waiting) {
    await tx
      .updateTable('warehouse_users')
      .set({ applied_groups })
      .where((where) => where.and({ warehouse_id: id, user_id }))
      .execute();
  }
}

async function saveLedger(tx: Tx, warehouse_id: string, keys: Iterable<string>): Promise<void> {
  const made = JSON.stringify([...keys]);
  await tx
    .insertInto('warehouse_ledgers')
    .values({ warehouse_id, made })
    .onConflict((conflict) => conflict.column('warehouse_id').doUpdateSet({ made }))
    .execute();
}

/** Someone who comes back starts with nothing. */
async function forgetLeavers(tx: Tx, { id, org_id }: WarehouseRow): Promise<void> {
  const members = tx.selectFrom('members').select('user_id').where('org_id', '=', org_id);
  const groups = tx.selectFrom('groups').select('id').where('org_id', '=', org_id);
  for (const table of ['warehouse_users', 'warehouse_choices'] as const)
    await tx.deleteFrom(table).where('warehouse_id', '=', id).where('user_id', 'not in', members).execute();
  await tx
    .deleteFrom('warehouse_grants')
    .where('warehouse_id', '=', id)
    .where('subject_id', 'not in', members)
    .where('subject_id', 'not in', groups)
    .execute();
}

async function prepareUsers(
  { secrets }: Platform,
  tx: Tx,
  warehouse_id: string,
  groupsOf: Map<string, string[]>,
): Promise<{ users: Wanted['users']; waiting: Intent['waiting'] }> {
  const rows = await tx
    .selectFrom('warehouse_users')
    .selectAll()
    .where('warehouse_id', '=', warehouse_id)
    .execute();
  const known = new Map(rows.map((user) => [user.user_id, user]));
  const users: Wanted['users'] = [];
  const waiting: Intent['waiting'] = new Map();
  const changed: typeof rows = [];
  for (const [user_id, groupIds] of groupsOf) {
    const owner = passwordOwner(warehouse_id, user_id);
    const { sealed_password = secrets.seal(newSecret(), owner), applied_groups } = known.get(user_id) ?? {};
    const groups = digestOfGroups(groupIds);
    if (applied_groups !== groups) {
      waiting.set(user_id, groups);
      changed.push({ warehouse_id, user_id, sealed_password, applied_groups: null });
    }
    users.push({
      name: userName(warehouse_id, user_id),
      subjectId: user_id,
      passwordHash: digestOf(secrets.open(sealed_password, owner)),
      mustSetPassword: !applied_groups,
    });
  }
  for (const batch of inBatches(changed)) {
    await tx
      .insertInto('warehouse_users')
      .values(batch)
      .onConflict((conflict) =>
        conflict.columns(['warehouse_id', 'user_id']).doUpdateSet({ applied_groups: null }),
      )
      .execute();
  }
  return { users, waiting };
}
