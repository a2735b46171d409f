// Whose an account is. One org's admins may let someone into it only while it reaches nothing but their org.
import type { Db, Tx } from '../../platform/index.ts';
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
  await tx
    .updateTable('users')
    .set({ password_hash: null, password_bound: 0 })
    .where((where) => where.and({ id: userId, password_bound: 1 }))
    .execute();
  await tx
    .deleteFrom('credentials')
    .where((where) => where.and({ user_id: userId, bound_to_org: 1 }))
    .execute();
  await tx.deleteFrom('identities').where('user_id', '=', userId).where('realm', '<>', SHARED).execute();
}

/** Ends the password and every sign-in and token, since whoever made them may only have typed the address. */
export async function evictHolders(tx: Tx, userId: string): Promise<void> {
  await tx
    .updateTable('users')
    .set({ password_hash: null, password_bound: 0 })
    .where('id', '=', userId)
    .execute();
  await tx.deleteFrom('credentials').where('user_id', '=', userId).execute();
  await tx.deleteFrom('identities').where('user_id', '=', userId).execute();
}
