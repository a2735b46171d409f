// Members whom an admin has removed. No domain or list lets them join again by itself.
import type { Db } from '../platform/index.ts';
import type { Parts } from './parts.ts';

export function watchRemovals({ resources }: Parts): void {
  resources.onMemberRemoved(async (tx, { userId, orgId, email }) => {
    await tx
      .insertInto('sso_leavers')
      .values({ user_id: userId, org_id: orgId, email })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  });
}

/** The address counts too, since its owner can start a new account with it. */
export async function orgsLeftBy(db: Db, userId: string, email: string): Promise<string[]> {
  const rows = await db
    .selectFrom('sso_leavers')
    .select('org_id')
    .where((where) => where.or({ user_id: userId, email }))
    .execute();
  return rows.map(({ org_id }) => org_id);
}
