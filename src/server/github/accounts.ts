// A member's connected account. Its token and key leave this file only inside what uses them.
import { AetherError } from '../../common/errors.ts';
import type { GitHubStatus } from '../../common/operations/github.ts';
import { gitIdentityOf, homeIdOf, type Membership } from '../access/index.ts';
import { iso, type Tx } from '../platform/index.ts';
import { GitHubApi } from './api.ts';
import type { Parts } from './parts.ts';
import { readSigningKey, type SigningKey } from './signing-key.ts';
import type { AccountRow, LoginRow } from './tables.ts';

export interface Account {
  login: string;
  api: GitHubApi;
  /** The header for git over HTTP. */
  authorization: string;
  key(): Promise<SigningKey>;
}

export interface NewAccount {
  login: string;
  token: string;
  privateKey: string;
  fingerprint: string;
  emails: string[] | null;
}

type Store = Pick<Parts, 'platform' | 'site'>;

const ownerOf = (homeId: string): string => `github:${homeId}`;

export async function readAccount(
  { platform, site }: Store,
  member: Membership,
): Promise<AccountRow | undefined> {
  const homeId = await homeIdOf(platform.store.db, member);
  return platform.store.db
    .selectFrom('github_accounts')
    .selectAll()
    .where((where) => where.and({ home_id: homeId, host: site.host }))
    .executeTakeFirst();
}

export async function readLogin({ platform }: Store, member: Membership): Promise<LoginRow | undefined> {
  return platform.store.db
    .selectFrom('github_logins')
    .selectAll()
    .where('home_id', '=', await homeIdOf(platform.store.db, member))
    .executeTakeFirst();
}

export async function saveAccount(
  { platform: { secrets, now }, site }: Store,
  tx: Tx,
  member: Membership,
  { login, token, privateKey, fingerprint, emails }: NewAccount,
): Promise<void> {
  const homeId = await homeIdOf(tx, member);
  const fields = {
    host: site.host,
    login,
    sealed_token: secrets.seal(token, ownerOf(homeId)),
    sealed_key: secrets.seal(privateKey, ownerOf(homeId)),
    fingerprint,
    emails: emails && JSON.stringify(emails),
    connected_at: now(),
    limited_until: 0,
  };
  await tx
    .insertInto('github_accounts')
    .values({ home_id: homeId, ...fields })
    .onConflict((conflict) => conflict.column('home_id').doUpdateSet(fields))
    .execute();
}

function accountOf(parts: Store, row: AccountRow, signal: AbortSignal): Account {
  const { secrets, store } = parts.platform;
  const owner = ownerOf(row.home_id);
  const token = secrets.open(row.sealed_token, owner);
  const onLimited = (until: number): Promise<unknown> =>
    store.db
      .updateTable('github_accounts')
      .set({ limited_until: until })
      .where('home_id', '=', row.home_id)
      .execute();
  return {
    login: row.login,
    api: new GitHubApi(parts, { token, signal, limitedUntil: row.limited_until, onLimited }),
    authorization: `Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`,
    key: () => readSigningKey(secrets.open(row.sealed_key, owner)),
  };
}

export async function ownAccount(parts: Store, member: Membership, signal: AbortSignal): Promise<Account> {
  const row = await readAccount(parts, member);
  if (row) return accountOf(parts, row, signal);
  throw new AetherError('conflict', 'You have not connected GitHub.', {
    remedy: 'Connect it in Settings, or with `aether github connect`.',
  });
}

/** For what goes on in a workspace while the member is away. That ends when they disconnect, or leave its org. */
export async function absentAccount(
  parts: Store,
  { userId, workspaceId }: { userId: string; workspaceId: string },
  signal = new AbortController().signal,
): Promise<Account | undefined> {
  const membership = await parts.platform.store.db
    .selectFrom('members')
    .innerJoin('resources', 'resources.org_id', 'members.org_id')
    .select(['members.user_id as userId', 'members.org_id as orgId'])
    .where((where) => where.and({ 'members.user_id': userId, 'resources.id': workspaceId }))
    .executeTakeFirst();
  const row = membership && (await readAccount(parts, membership));
  return row && accountOf(parts, row, signal);
}

export async function showStatus(parts: Store, member: Membership): Promise<GitHubStatus> {
  const { site, platform } = parts;
  // In this order, since a login ends in the transaction that saves its account.
  const login = await readLogin(parts, member);
  const row = await readAccount(parts, member);
  const { email } = await gitIdentityOf(platform.store.db, member);
  const emails: string[] | null = JSON.parse(row?.emails ?? 'null');
  const warning = {
    message: `${email} is not a verified address of ${row?.login}, so GitHub will show your commits as unverified.`,
    remedy: `Commit as ${emails?.[0]}, or verify it at ${site.url}/settings/emails and connect again.`,
  };
  return {
    host: site.host,
    account: row
      ? {
          login: row.login,
          url: `${site.url}/${row.login}`,
          fingerprint: row.fingerprint,
          connectedAt: iso(row.connected_at),
        }
      : null,
    device:
      login && !login.failure ? { code: login.code, url: login.url, expiresAt: iso(login.expires_at) } : null,
    failure: JSON.parse(login?.failure ?? 'null'),
    warning: emails && !emails.some((own) => own.toLowerCase() === email.toLowerCase()) ? warning : null,
  };
}
