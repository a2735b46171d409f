// Whom each org lets in through a provider.
import { AetherError } from '../../common/errors.ts';
import type { Admission, ProviderKind } from '../../common/operations/sso.ts';
import type { Db, Tx } from '../platform/index.ts';
import { isAtDomain, type Person } from './protocol.ts';
import type { ProviderRow } from './tables.ts';

/** An org that has a provider on. */
export interface Door extends Admission {
  org: { id: string; name: string };
}

const RULES_OF: Record<ProviderKind, (keyof Admission)[]> = {
  oidc: ['enabled', 'approval', 'domains', 'syncGroups'],
  github: ['enabled', 'approval', 'domains', 'githubUsers', 'githubOrgs'],
  tailscale: ['enabled', 'approval'],
};

export async function admissionOf(db: Db, provider: ProviderRow, orgId: string): Promise<Admission> {
  const row = await db
    .selectFrom('sso_admissions')
    .select(['enabled', 'rules'])
    .where((where) => where.and({ provider_id: provider.id, org_id: orgId }))
    .executeTakeFirst();
  if (row) return { enabled: row.enabled === 1, ...JSON.parse(row.rules) };
  const approval = provider.kind === 'tailscale';
  return { enabled: false, domains: [], githubUsers: [], githubOrgs: [], approval, syncGroups: false };
}

export async function changeAdmission(
  tx: Tx,
  provider: ProviderRow,
  orgId: string,
  change: Partial<Admission>,
): Promise<Admission> {
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  const stray = given.find(([rule]) => !RULES_OF[provider.kind].includes(rule as keyof Admission));
  if (stray) throw new AetherError('invalid_input', `${stray[0]}: does not apply to this kind of provider.`);
  const admission = { ...(await admissionOf(tx, provider, orgId)), ...Object.fromEntries(given) };
  const { enabled, ...rules } = admission;
  const values = { enabled: Number(enabled), rules: JSON.stringify(rules) };
  await tx
    .insertInto('sso_admissions')
    .values({ provider_id: provider.id, org_id: orgId, ...values })
    .onConflict((conflict) => conflict.columns(['provider_id', 'org_id']).doUpdateSet(values))
    .execute();
  return admission;
}

export async function doorsOf(db: Db, providerId: string): Promise<Door[]> {
  const rows = await db
    .selectFrom('sso_admissions')
    .innerJoin('orgs', 'orgs.id', 'org_id')
    .select(['orgs.id', 'orgs.name', 'rules'])
    .where((where) => where.and({ provider_id: providerId, enabled: 1 }))
    .orderBy('orgs.id')
    .execute();
  return rows.map(({ rules, ...org }) => ({ ...JSON.parse(rules), enabled: true, org }));
}

/** The providers that are on in an org, or without one in any. */
export function providersOn(db: Db, orgId?: string): Promise<ProviderRow[]> {
  const on = db.selectFrom('sso_admissions').select('provider_id').where('enabled', '=', 1);
  return db
    .selectFrom('sso_providers')
    .selectAll()
    .where('id', 'in', orgId ? on.where('org_id', '=', orgId) : on)
    .orderBy('name_key')
    .execute();
}

/** Whether they join without being approved. */
export function welcomes(door: Admission, { email, verified, github }: Person): boolean {
  if (github && door.githubUsers.includes(github.login)) return true;
  if (github?.orgs.some((org) => door.githubOrgs.includes(org))) return true;
  return verified && email !== undefined && isAtDomain(email, door.domains);
}

/** GitHub's lists hold for members too, so that leaving the organisation there closes this way in. */
export function bars(door: Admission, person: Person): boolean {
  return door.githubUsers.length + door.githubOrgs.length > 0 && !welcomes(door, person);
}
