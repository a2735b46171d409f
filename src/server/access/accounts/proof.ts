// Addresses that are known to be their account's, and what follows from that.
import { newId } from '../../../common/ids.ts';
import type { Platform, Tx } from '../../platform/index.ts';
import { auditAccount, orgIdsOf } from './account-audit.ts';
import { endOrgCustody, evictHolders } from './custody.ts';
import { applyStaged } from './group-members.ts';

interface Proof {
  userId: string;
  /** Whether the prover also showed that the account is theirs: they are signed in to it, or have just made it. */
  holdsAccount: boolean;
}

/**
 * For an emailed link, or the word of a provider of the whole platform; never for what one org controls.
 * A first proof by someone who does not hold the account takes it from whoever did. It can be repeated.
 */
export async function recordProvenAddress(
  platform: Platform,
  tx: Tx,
  { userId, holdsAccount }: Proof,
): Promise<void> {
  const first = await tx
    .updateTable('users')
    .set({ email_proven_at: platform.now() })
    .where('id', '=', userId)
    .where('email_proven_at', 'is', null)
    .returning('email')
    .executeTakeFirst();
  if (first && !holdsAccount) await evictHolders(tx, userId);
  if (first && first.email === platform.config.platformAdminEmail) await promote(platform, tx, userId);
  for (const orgId of await orgIdsOf(tx, userId)) await applyStaged(platform, tx, { orgId, userId });
}

/** Takes an unproven address from its account, which keeps all else, so that its owner can have a new one. */
export async function releaseAddress(platform: Platform, tx: Tx, email: string): Promise<void> {
  const standIn = `${email.slice(0, email.lastIndexOf('@'))}@${newId().slice(-12)}.invalid`.toLowerCase();
  const user = await tx
    .updateTable('users')
    .set({ email: standIn })
    .where((where) => where.and({ email, platform_admin: 0 }))
    .where('email_proven_at', 'is', null)
    .returning('id')
    .executeTakeFirst();
  if (!user) return;
  await tx.deleteFrom('tickets').where('user_id', '=', user.id).execute();
  const details = { from: email, to: standIn };
  await auditAccount(platform, tx, { userId: user.id, operation: 'account.releaseAddress', details });
}

/** At start, for an address that was proven before AETHER_PLATFORM_ADMIN_EMAIL named it. */
export async function promoteConfiguredAdmin(platform: Platform): Promise<void> {
  const email = platform.config.platformAdminEmail;
  if (!email) return;
  await platform.store.transact(async (tx) => {
    const user = await tx
      .selectFrom('users')
      .select('id')
      .where((where) => where.and({ email, platform_admin: 0 }))
      .where('email_proven_at', 'is not', null)
      .executeTakeFirst();
    if (user) await promote(platform, tx, user.id);
  });
}

async function promote(platform: Platform, tx: Tx, userId: string): Promise<void> {
  await makePlatformAdmin(tx, userId);
  await auditAccount(platform, tx, { userId, operation: 'platform.promote' });
}

export async function makePlatformAdmin(tx: Tx, userId: string): Promise<void> {
  await tx.updateTable('users').set({ platform_admin: 1 }).where('id', '=', userId).execute();
  await endOrgCustody(tx, userId);
}
