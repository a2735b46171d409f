// Whose an account is. One org's admins may let someone into it only while it reaches nothing but their org.
import { PERSONAL_ACTIONS } from '../../../common/access/actions.ts';
import type { Db, Tx } from '../../platform/index.ts';
import { bitsOf, EVERY_ACTION } from '../rule.ts';
import type { Membership } from './credentials.ts';
import { SHARED } from './identities.ts';

/** Whether the account is in no other org and is no platform admin's. Ask before every bound sign-in. */
export async function isGovernedBy(db: Db, { userId, orgId }: Membership): Promise<boolean> {
  const elsewhere = db
    .selectFrom('members')
    .select('org_id')
    .where('user_id', '=', userId)
    .where('org_id', '<>', orgId);
  const user = await db
    .selectFrom('users')
    .select('id')
    .where((where) => where.and({ id: userId, platform_admin: 0 }))
    .where(({ not, exists }) => not(exists(elsewhere)))
    .executeTakeFirst();
  return user !== undefined;
}

/** The account has outgrown one org: every way in that the org's admins could have had ends. */
export async function endOrgCustody(tx: Tx, userId: string): Promise<void> {
  const user = tx.updateTable('users').where('id', '=', userId);
  await user.set(NO_PASSWORD).where('password_org_id', 'is not', null).execute();
  await tx
    .deleteFrom('credentials')
    .where((where) => where.and({ user_id: userId, bound_to_org: 1 }))
    .execute();
  await tx.deleteFrom('identities').where('user_id', '=', userId).where('realm', '<>', SHARED).execute();
  await tx
    .deleteFrom('tickets')
    .where((where) => where.and({ user_id: userId, kind: 'org_reset' }))
    .execute();
  const entered = await user.set({ entered_by_org: 0 }).where('entered_by_org', '=', 1).executeTakeFirst();
  if (entered.numUpdatedRows > 0n) await endGivenAccess(tx, userId);
}

/** Ends every way in, since whoever made them may only have typed the address. */
export async function evictHolders(tx: Tx, userId: string): Promise<void> {
  await tx.updateTable('users').set(NO_PASSWORD).where('id', '=', userId).execute();
  await tx.deleteFrom('credentials').where('user_id', '=', userId).execute();
  await tx.deleteFrom('identities').where('user_id', '=', userId).execute();
  await tx.deleteFrom('tickets').where('user_id', '=', userId).execute();
  await endGivenAccess(tx, userId);
}

const NO_PASSWORD = { password_hash: null, password_org_id: null };

/** The ways into the account or its home that a sign-in can make, and that are not rows of `credentials`. */
async function endGivenAccess(tx: Tx, userId: string): Promise<void> {
  for (const table of ['ssh_keys', 'oauth_grants'] as const)
    await tx.deleteFrom(table).where('user_id', '=', userId).execute();
  await tx.deleteFrom('agent_loans').where('lender_id', '=', userId).execute();
  await tx.deleteFrom('standing_steerers').where('owner_id', '=', userId).execute();
  const runs = tx
    .selectFrom('resources')
    .select('id')
    .where((where) => where.and({ type: 'run', owner_id: userId }));
  await tx
    .updateTable('grants')
    .set((entry) => ({ actions: entry('actions', '&', EVERY_ACTION & ~bitsOf(PERSONAL_ACTIONS)) }))
    .where('resource_id', 'in', runs)
    .where('subject_id', '<>', userId)
    .execute();
}
