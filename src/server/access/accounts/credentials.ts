import { type Selectable, sql } from 'kysely';
import { AetherError } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import {
  type Caller,
  DAY,
  type Db,
  digestOf,
  MINUTE,
  newSecret,
  type Platform,
  type Tables,
  type Tx,
} from '../../platform/index.ts';

export type Credential = Selectable<Tables['credentials']>;
export type Membership = Pick<Caller, 'userId' | 'orgId'>;
/** Who is let in. A caller is one, so what is made from a bound sign-in is bound too. */
export type Entrant = Pick<Caller, 'userId' | 'orgId' | 'boundToOrg'> & {
  /** The name of the provider that vouches for them, for the audit. */
  provider?: string;
};

/** A sign-in ends after this long unused. */
const SESSION_IDLE_MS = 30 * DAY;
const USE_RECORDED_EVERY_MS = 5 * MINUTE;

interface NewCredential {
  kind: Credential['kind'];
  name: string;
  lifeMs?: number | undefined;
  address?: string;
}

export const SESSION: NewCredential = { kind: 'session', name: 'Browser', lifeMs: SESSION_IDLE_MS };

/** Only a digest of the secret is stored. */
export async function issueCredential(
  tx: Tx,
  member: Entrant,
  { kind, name, lifeMs, address }: NewCredential,
  now: number,
): Promise<Credential & { secret: string }> {
  const secret = `aether_${kind === 'token' ? 'tok' : 'ses'}_${newSecret()}`;
  const credential: Credential = {
    id: newId(now),
    kind,
    secret_digest: digestOf(secret),
    org_id: member.orgId,
    user_id: member.userId,
    name,
    created_at: now,
    last_used_at: null,
    expires_at: lifeMs === undefined ? null : now + lifeMs,
    admin_mode_until: 0,
    address: address ?? null,
    bound_to_org: Number(member.boundToOrg ?? false),
  };
  if (member.boundToOrg)
    await tx.updateTable('users').set({ entered_by_org: 1 }).where('id', '=', member.userId).execute();
  await tx.insertInto('credentials').values(credential).execute();
  return { ...credential, secret };
}

const CALLER_COLUMNS = [
  'members.user_id as userId',
  'members.org_id as orgId',
  'members.role',
  'members.home_folder_id as homeFolderId',
  'users.name',
  'users.email',
  'users.platform_admin as platformAdmin',
] as const;

/** A member as they would call today, for work done while they are away. Undefined once they have been removed. */
export async function callerFor(db: Db, { userId, orgId }: Membership): Promise<Caller | undefined> {
  const row = await db
    .selectFrom('members')
    .innerJoin('users', 'users.id', 'members.user_id')
    .select(CALLER_COLUMNS)
    .where('members.user_id', '=', userId)
    .where('members.org_id', '=', orgId)
    .executeTakeFirst();
  return row && { ...row, platformAdmin: row.platformAdmin === 1, adminMode: false, credentialId: null };
}

export async function authenticate(
  { store, now }: Platform,
  secret: string | undefined,
  orgSlug?: string,
): Promise<Caller> {
  if (!secret) throw signedOut('You are not signed in.');
  const row = await store.db
    .selectFrom('credentials')
    .innerJoin('users', 'users.id', 'credentials.user_id')
    .innerJoin('members', (join) =>
      join
        .onRef('members.user_id', '=', 'credentials.user_id')
        .onRef('members.org_id', '=', 'credentials.org_id'),
    )
    .innerJoin('orgs', 'orgs.id', 'credentials.org_id')
    .select('orgs.slug')
    .select(CALLER_COLUMNS)
    .select([
      'credentials.id as credentialId',
      'expires_at',
      'last_used_at',
      'admin_mode_until',
      'bound_to_org',
    ])
    .where('secret_digest', '=', digestOf(secret))
    .executeTakeFirst();
  if (!row || (row.expires_at ?? Infinity) <= now())
    throw signedOut('This sign-in or token is unknown, expired or revoked.');
  if (orgSlug !== undefined && orgSlug !== row.slug)
    throw signedOut('This sign-in or token is for another org than the one at this address.');

  const { expires_at: _, slug: __, last_used_at, admin_mode_until, bound_to_org, ...caller } = row;
  if (now() - (last_used_at ?? 0) > USE_RECORDED_EVERY_MS)
    await recordUse(store.db, caller.credentialId, now());
  return {
    ...caller,
    boundToOrg: bound_to_org === 1,
    platformAdmin: caller.platformAdmin === 1 && bound_to_org === 0,
    adminMode: caller.role === 'admin' && admin_mode_until > now(),
  };
}

async function recordUse(db: Db, id: string, now: number): Promise<void> {
  const expiresAt = sql<
    number | null
  >`case when kind = 'session' then ${now + SESSION_IDLE_MS} else expires_at end`;
  await db
    .updateTable('credentials')
    .set({ last_used_at: now, expires_at: expiresAt })
    .where('id', '=', id)
    .execute();
}

/** For what leads further than a token may: to another org, or to a token that lasts. */
export async function isInBrowser(db: Db, { credentialId, via }: Caller): Promise<boolean> {
  const row = await db
    .selectFrom('credentials')
    .select('kind')
    .where('id', '=', credentialId)
    .executeTakeFirst();
  return row?.kind === 'session' && !via;
}

function signedOut(cause: string): AetherError {
  return new AetherError('unauthenticated', cause, {
    remedy: 'Sign in, or on the command line run `aether login`.',
  });
}
