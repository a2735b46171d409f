// An invite that names an address is also taken up by whoever a provider says has that address.
import type { Role } from '../../../common/operations/accounts.ts';
import type { Db, Tx } from '../../platform/index.ts';

export async function orgsInviting(db: Db, email: string, now: number): Promise<string[]> {
  const rows = await db
    .selectFrom('invites')
    .select('org_id')
    .where('email', '=', email)
    .where('expires_at', '>', now)
    .whereRef('uses', '<', 'max_uses')
    .execute();
  return rows.flatMap(({ org_id }) => org_id ?? []);
}

/** Uses up all of them, and gives the latest one's role. */
export async function spendInviteTo(
  tx: Tx,
  { email, orgId }: { email: string; orgId: string },
  now: number,
): Promise<Role | undefined> {
  const spent = await tx
    .updateTable('invites')
    .set(({ ref }) => ({ uses: ref('max_uses') }))
    .where((where) => where.and({ email, org_id: orgId }))
    .where('expires_at', '>', now)
    .whereRef('uses', '<', 'max_uses')
    .returning(['role', 'created_at'])
    .execute();
  return spent.sort((a, b) => b.created_at - a.created_at)[0]?.role;
}
