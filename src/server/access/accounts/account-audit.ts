// What happens to an account concerns every org that it is in.
import type { Db, Platform, Tx } from '../../platform/index.ts';
import { recordAudit } from '../audit.ts';
import { recheckAccess } from '../recheck.ts';

export async function orgIdsOf(db: Db, userId: string): Promise<string[]> {
  const rows = await db
    .selectFrom('members')
    .select('org_id')
    .where('user_id', '=', userId)
    .orderBy('org_id')
    .execute();
  return rows.map(({ org_id }) => org_id);
}

/** Tells each of the account's orgs, and has their sockets check whom they still serve. */
export async function auditAccount(
  platform: Platform,
  tx: Tx,
  { userId, ...entry }: { userId: string; operation: string; details?: Record<string, unknown> },
): Promise<void> {
  for (const orgId of await orgIdsOf(tx, userId)) {
    const actor = { orgId, userId, adminMode: false };
    await recordAudit(tx, { ...entry, actor, outcome: 'done', targetId: userId }, platform.now());
    recheckAccess(platform, tx, orgId);
  }
}
