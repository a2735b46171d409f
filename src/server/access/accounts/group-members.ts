// The three ways into a group: by an admin's hand, by an address that was staged, and by a provider's claim.
import { newId } from '../../../common/ids.ts';
import { MAX_NAME_LENGTH } from '../../../common/operations/fields.ts';
import type { Platform, Tx } from '../../platform/index.ts';
import { recordAudit } from '../audit.ts';
import { nameKey } from '../name-key.ts';
import { recheckAccess } from '../recheck.ts';
import type { Membership } from './credentials.ts';

/** So that no sign-in fails over a group that is being deleted. */
export function lockGroups({ store }: Platform, tx: Tx, orgId: string): Promise<void> {
  return store.lock(tx, `groups:${orgId}`);
}

/** No provider takes these out again, even if one had added them. */
export async function addByHand(tx: Tx, rows: { group_id: string; user_id: string }[]): Promise<void> {
  if (rows.length === 0) return;
  await tx
    .insertInto('group_members')
    .values(rows)
    .onConflict((conflict) => conflict.columns(['group_id', 'user_id']).doUpdateSet({ synced_by: null }))
    .execute();
}

/** Gives the addresses that were members', and so were added at once. */
export async function stage(
  tx: Tx,
  { orgId, groupId: group_id }: { orgId: string; groupId: string },
  emails: string[],
): Promise<string[]> {
  const members = await tx
    .selectFrom('members')
    .innerJoin('users', 'users.id', 'user_id')
    .select(['user_id', 'email'])
    .where('org_id', '=', orgId)
    .where('email', 'in', emails)
    .execute();
  const added = members.map(({ email }) => email);
  await addByHand(
    tx,
    members.map(({ user_id }) => ({ group_id, user_id })),
  );
  await tx
    .deleteFrom('staged_members')
    .where('group_id', '=', group_id)
    .where('email', 'in', emails)
    .execute();
  const waiting = [...new Set(emails)].filter((email) => !added.includes(email));
  if (waiting.length > 0)
    await tx
      .insertInto('staged_members')
      .values(waiting.map((email) => ({ group_id, email })))
      .execute();
  return added;
}

/** Call it once the member's address can be believed. It can be repeated, and refuses nothing. */
export async function applyStaged(platform: Platform, tx: Tx, member: Membership): Promise<void> {
  await lockGroups(platform, tx, member.orgId);
  const staged = await tx
    .deleteFrom('staged_members')
    .where('email', '=', tx.selectFrom('users').select('email').where('id', '=', member.userId))
    .where('group_id', 'in', tx.selectFrom('groups').select('id').where('org_id', '=', member.orgId))
    .returning('group_id')
    .execute();
  await addByHand(
    tx,
    staged.map(({ group_id }) => ({ group_id, user_id: member.userId })),
  );
  for (const { group_id } of staged) await note(platform, tx, member, 'groups.addStagedMember', group_id);
}

/** Makes a member's groups from one provider those that its claim names. It removes only what it added. */
export async function syncGroups(
  platform: Platform,
  tx: Tx,
  member: Membership,
  claim: { providerId: string; names: string[] },
): Promise<void> {
  const { userId: user_id, orgId } = member;
  await lockGroups(platform, tx, orgId);
  const named = await groupsNamed(platform, tx, member, claim.names);
  const held = await tx
    .selectFrom('group_members')
    .innerJoin('groups', 'groups.id', 'group_id')
    .select(['group_id', 'synced_by'])
    .where((where) => where.and({ user_id, org_id: orgId }))
    .execute();
  for (const { group_id, synced_by } of held) {
    if (named.delete(group_id) || synced_by !== claim.providerId) continue;
    await tx
      .deleteFrom('group_members')
      .where((where) => where.and({ group_id, user_id }))
      .execute();
    await note(platform, tx, member, 'groups.syncRemoved', group_id);
  }
  for (const group_id of named) {
    await tx.insertInto('group_members').values({ group_id, user_id, synced_by: claim.providerId }).execute();
    await note(platform, tx, member, 'groups.syncAdded', group_id);
  }
}

/** Makes those that are missing, and adopts manual ones for good. A name that no group could have is passed over. */
async function groupsNamed(
  platform: Platform,
  tx: Tx,
  member: Membership,
  names: string[],
): Promise<Set<string>> {
  const all = await tx.selectFrom('groups').selectAll().where('org_id', '=', member.orgId).execute();
  const byKey = new Map(all.map((group) => [group.name_key, group]));
  const usable = names
    .map((name) => name.trim())
    .filter((name) => /^\P{Cc}+$/u.test(name) && name.length <= MAX_NAME_LENGTH);
  const ids = new Set<string>();
  for (const [name_key, name] of new Map(usable.map((name) => [nameKey(name), name]))) {
    const { id = newId(), source } = byKey.get(name_key) ?? {};
    if (source === 'system') continue;
    ids.add(id);
    if (source === 'sso') continue;
    if (source) await tx.updateTable('groups').set({ source: 'sso' }).where('id', '=', id).execute();
    else
      await tx
        .insertInto('groups')
        .values({ id, org_id: member.orgId, name, name_key, source: 'sso' })
        .execute();
    await note(platform, tx, member, source ? 'groups.syncAdopted' : 'groups.syncCreated', id);
  }
  return ids;
}

async function note(
  platform: Platform,
  tx: Tx,
  member: Membership,
  operation: string,
  targetId: string,
): Promise<void> {
  await recordAudit(
    tx,
    { actor: { ...member, adminMode: false }, operation, outcome: 'done', targetId },
    platform.now(),
  );
  recheckAccess(platform, tx, member.orgId);
}
