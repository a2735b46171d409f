// What ends with a provider.
import { recheckAccess, SHARED, syncGroups } from '../access/index.ts';
import type { Caller, Platform, Tx } from '../platform/index.ts';
import type { ProviderRow } from './tables.ts';

/** Signs out of the org every browser that the provider could have signed in, but the one that asks. */
export async function endSignIns(
  platform: Platform,
  tx: Tx,
  { realm, issuer }: ProviderRow,
  { orgId, credentialId }: Pick<Caller, 'orgId' | 'credentialId'>,
): Promise<void> {
  const linked = tx
    .selectFrom('identities')
    .select('user_id')
    .where((where) => where.and({ realm, issuer }));
  await tx
    .deleteFrom('credentials')
    .where((where) => where.and({ kind: 'session', org_id: orgId, bound_to_org: Number(realm !== SHARED) }))
    .where('user_id', 'in', linked)
    .where('id', '<>', credentialId ?? '')
    .execute();
  recheckAccess(platform, tx, orgId);
}

/** No other provider may take these members out, so they would be in their groups for good. */
export async function undoGroupSync(platform: Platform, tx: Tx, providerId: string): Promise<void> {
  const members = await tx
    .selectFrom('group_members')
    .innerJoin('groups', 'groups.id', 'group_id')
    .select(['org_id as orgId', 'user_id as userId'])
    .distinct()
    .where('synced_by', '=', providerId)
    .orderBy('org_id')
    .execute();
  for (const member of members) await syncGroups(platform, tx, member, { providerId, names: [] });
}
