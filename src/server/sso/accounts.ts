// Which account a person at a provider is, and whether that provider may open it.
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Claim } from '../../common/operations/sso.ts';
import {
  addMember,
  applyStaged,
  createUser,
  evictHolders,
  isGovernedBy,
  recordProvenAddress,
  releaseAddress,
  SHARED,
  spendInviteTo,
} from '../access/index.ts';
import type { Db, Platform, Tx } from '../platform/index.ts';
import { type Person, vouchedAddressOf } from './protocol.ts';
import type { ProviderRow } from './tables.ts';

export interface Visitor {
  provider: ProviderRow;
  person: Person;
  /** What they chose, if an account has their address unproven. */
  claim?: Claim | undefined;
}

export interface Account {
  userId: string;
  email: string;
  /** Latest joined first. */
  orgIds: string[];
  /** Whether only an unproven address ties it to the visitor, so that someone else may be holding it. */
  isContested: boolean;
}

const LINK_IT = 'Sign in another way, and link this provider in Settings, under Profile.';

/** Undefined for someone who needs a new one. Throws if the account that they would be is closed to this provider. */
export async function accountOf(db: Db, visitor: Visitor): Promise<Account | undefined> {
  const { provider, person } = visitor;
  const linkedId = await linkedUserId(db, visitor);
  const user = await db
    .selectFrom('users')
    .selectAll()
    .where((where) => (linkedId ? where('id', '=', linkedId) : where('email', '=', person.email ?? '')))
    .executeTakeFirst();
  if (!user) return undefined;
  const { id: userId, email } = user;
  const orgIds = await orgIdsLatestFirst(db, userId);
  const isShared = provider.realm === SHARED;
  if (!isShared) {
    const isKnown = linkedId !== undefined || orgIds.includes(provider.realm);
    if (!isKnown || !(await isGovernedBy(db, { userId, orgId: provider.realm }))) throw ungoverned(provider);
  }
  if (linkedId) return { userId, email, orgIds, isContested: false };

  if (!person.verified)
    throw refusal(`${email} has an account, and ${provider.name} does not vouch that the address is yours.`);
  const isContested = user.email_proven_at === null;
  if (isContested && user.platform_admin) throw refusal(`${email} is a platform admin's unproven address.`);
  // An address can be given to someone else. An org's provider proves none, so there the link is what tells.
  if (!(isShared && isContested) && (await hasIdentityAt(db, provider, userId)))
    throw refusal(`${email} is linked to another identity at ${provider.name}.`);
  return isContested && visitor.claim === 'address' ? undefined : { userId, email, orgIds, isContested };
}

function refusal(cause: string): AetherError {
  return new AetherError('forbidden', cause, { remedy: LINK_IT });
}

export function ungoverned({ name }: ProviderRow): AetherError {
  return new AetherError(
    'forbidden',
    `${name} belongs to one org, and this account is not that org's alone.`,
    {
      remedy:
        'A platform admin, or a member of another org, signs in with a password or a shared provider. Someone in no org needs an invite link.',
    },
  );
}

async function orgIdsLatestFirst(db: Db, userId: string): Promise<string[]> {
  const rows = await db
    .selectFrom('members')
    .select('org_id')
    .where('user_id', '=', userId)
    .orderBy('joined_at', 'desc')
    .execute();
  return rows.map(({ org_id }) => org_id);
}

export async function linkedUserId(db: Db, { provider, person }: Visitor): Promise<string | undefined> {
  const row = await db
    .selectFrom('identities')
    .select('user_id')
    .where((where) => where.and({ realm: provider.realm, issuer: provider.issuer, subject: person.subject }))
    .executeTakeFirst();
  return row?.user_id;
}

export async function hasIdentityAt(
  db: Db,
  { realm, issuer }: ProviderRow,
  userId: string,
): Promise<boolean> {
  const row = await db
    .selectFrom('identities')
    .select('id')
    .where((where) => where.and({ realm, issuer, user_id: userId }))
    .executeTakeFirst();
  return row !== undefined;
}

/** Ties the visitor's identity to the account, and proves its address if the provider's word can. */
export async function attach(
  platform: Platform,
  tx: Tx,
  { provider, person }: Visitor,
  { userId, email, isContested }: Omit<Account, 'orgIds'>,
): Promise<void> {
  const { realm, issuer } = provider;
  if (isContested) await evictHolders(tx, userId);
  if (person.verified && person.email === email) {
    if (realm === SHARED) await recordProvenAddress(platform, tx, { userId, holdsAccount: true });
    else await applyStaged(platform, tx, { userId, orgId: realm });
  }
  const seen = { provider_name: provider.name, label: person.label, last_used_at: platform.now() };
  await tx
    .insertInto('identities')
    .values({ id: newId(), realm, issuer, subject: person.subject, user_id: userId, ...seen })
    .onConflict((conflict) => conflict.columns(['realm', 'issuer', 'subject']).doUpdateSet(seen))
    .execute();
}

/** Makes the visitor a member of the org, with a new account if they have none. Gives their user id. */
export async function enrol(
  platform: Platform,
  tx: Tx,
  visitor: Visitor,
  { account, orgId }: { account: Account | undefined; orgId: string },
): Promise<string> {
  const { name, verified } = visitor.person;
  const email = account?.email ?? addressOf(visitor);
  if (!account && visitor.claim === 'address' && verified) await releaseAddress(platform, tx, email);
  const userId =
    account?.userId ?? (await createUser(tx, { name, email, passwordHash: null }, platform.now()));
  if (!account?.orgIds.includes(orgId)) {
    const invitee = vouchedAddressOf(visitor.person);
    const role = invitee && (await spendInviteTo(tx, { email: invitee, orgId }, platform.now()));
    await addMember(tx, { userId, orgId, role: role || 'member' }, platform.now());
  }
  await attach(platform, tx, visitor, { userId, email, isContested: account?.isContested ?? false });
  return userId;
}

export function addressOf({ provider, person }: Visitor): string {
  if (person.email) return person.email;
  throw new AetherError('forbidden', `${provider.name} gave no email address for you.`, {
    remedy: 'Add and verify one there, or ask its admin to release it to Aether.',
  });
}
