// What becomes of a visitor whom a provider has identified. Nothing here writes.
import { AetherError } from '../../common/errors.ts';
import { orgsInviting } from '../access/index.ts';
import type { Db } from '../platform/index.ts';
import { type Account, accountOf, addressOf, type Visitor } from './accounts.ts';
import { bars, type Door, doorsOf, welcomes } from './admissions.ts';
import type { Intent } from './attempts.ts';
import { orgsLeftBy } from './leavers.ts';
import { vouchedAddressOf } from './protocol.ts';
import type { ProviderRow } from './tables.ts';

export type Verdict =
  | { outcome: 'signed_in'; org: Door['org']; account: Account | undefined }
  | { outcome: 'waiting'; org: Door['org'] }
  | { outcome: 'choose_org'; orgs: Door['org'][] }
  | { outcome: 'address_unproven'; email: string; orgs: Door['org'][] };

/** The orgs that a sign-in could lead to. Throws if there is none. */
export async function openDoors(db: Db, provider: ProviderRow, orgId: string | undefined): Promise<Door[]> {
  const doors = (await doorsOf(db, provider.id)).filter(({ org }) => !orgId || org.id === orgId);
  if (doors.length > 0) return doors;
  throw new AetherError('forbidden', `${provider.name} is turned off.`, {
    remedy: 'Sign in another way, or ask an admin to turn it on.',
  });
}

export async function judge(db: Db, visitor: Visitor, intent: Intent, now: number): Promise<Verdict> {
  const { provider, person } = visitor;
  const doors = (await openDoors(db, provider, intent.orgId)).filter((door) => !bars(door, person));
  if (doors.length === 0) throw unlisted(visitor);
  const account = await accountOf(db, visitor);
  const [home] = account?.orgIds.flatMap((id) => doors.filter(({ org }) => org.id === id)) ?? [];
  const invited = await orgsInviting(db, vouchedAddressOf(person) ?? '', now);
  const left = await orgsLeftBy(db, account?.userId ?? '', person.email ?? '');
  // Whom an admin has removed, only an admin lets back in.
  const admits = (door: Door): boolean =>
    invited.includes(door.org.id) || (welcomes(door, person) && !left.includes(door.org.id));
  const open = home
    ? [home]
    : doors.filter((door) => door.approval || welcomes(door, person) || admits(door));
  const [door] = open;
  if (!door) throw stranger(visitor);
  // Any org can claim any domain, so nobody joins one that they have not seen named.
  if (!home && !intent.orgId) return { outcome: 'choose_org', orgs: open.map(({ org }) => org) };
  if (account?.isContested && !visitor.claim)
    return { outcome: 'address_unproven', email: account.email, orgs: await orgsOf(db, account) };
  const { org } = door;
  return home || admits(door) ? { outcome: 'signed_in', org, account } : { outcome: 'waiting', org };
}

function orgsOf(db: Db, { userId }: Account): Promise<Door['org'][]> {
  return db
    .selectFrom('orgs')
    .innerJoin('members', 'org_id', 'id')
    .select(['id', 'name'])
    .where('user_id', '=', userId)
    .orderBy('joined_at')
    .execute();
}

function unlisted({ person }: Visitor): AetherError {
  return new AetherError(
    'forbidden',
    `${person.label} is not among the GitHub users or organisations admitted.`,
    {
      remedy:
        'Ask an admin to list you. If your organisation is listed, one of its owners must approve the app.',
    },
  );
}

function stranger(visitor: Visitor): AetherError {
  const { provider, person } = visitor;
  const email = addressOf(visitor);
  if (person.verified)
    return new AetherError('forbidden', `${email} is not a member here, and cannot join by its domain.`, {
      remedy: 'Ask an admin to invite this address.',
    });
  return new AetherError(
    'forbidden',
    `${email} is not a member here, and ${provider.name} has not verified it.`,
    {
      remedy: 'Verify the address there, or ask an admin for an invite link.',
    },
  );
}
