// Grants and their secrets. The gate knows nothing of these tables, so a token from here opens MCP and nothing else.
import type { Selectable } from 'kysely';
import { newId } from '../../../common/ids.ts';
import { type Scope, scopesIn } from '../../../common/mcp/scopes.ts';
import { callerFor } from '../../access/index.ts';
import {
  type Caller,
  DAY,
  digestOf,
  HOUR,
  MINUTE,
  newSecret,
  type Platform,
  type Tables,
  type Tx,
} from '../../platform/index.ts';
import type { Authorization } from './authorization.ts';

type Kind = Tables['oauth_secrets']['kind'];

export const LIFE_MS: Record<Kind, number> = { code: 5 * MINUTE, access: HOUR, refresh: 30 * DAY };

const USE_RECORDED_EVERY_MS = 5 * MINUTE;

/** A grant, as one of its secrets shows it: `scopes` are that secret's. */
export type Grant = Selectable<Tables['oauth_grants']> & { name: string; kind: Kind };

export async function issueSecret(
  tx: Tx,
  { id, scopes }: Pick<Grant, 'id' | 'scopes'>,
  kind: Kind,
  now: number,
): Promise<string> {
  const secret = `aether_${kind}_${newSecret()}`;
  await tx
    .insertInto('oauth_secrets')
    .values({ digest: digestOf(secret), grant_id: id, kind, scopes, expires_at: now + LIFE_MS[kind] })
    .execute();
  return secret;
}

/** Gives the grant's code. */
export async function createGrant(
  tx: Tx,
  caller: Caller,
  allowed: Authorization,
  now: number,
): Promise<string> {
  const grant = {
    id: newId(now),
    client_id: allowed.client.id,
    org_id: caller.orgId,
    user_id: caller.userId,
    scopes: allowed.scopes.join(' '),
    audience: allowed.audience,
    redirect_uri: allowed.redirectUri,
    code_challenge: allowed.codeChallenge,
    created_at: now,
    expires_at: now + LIFE_MS.code,
  };
  await tx.updateTable('oauth_clients').set({ allowed_at: now }).where('id', '=', grant.client_id).execute();
  await tx.insertInto('oauth_grants').values(grant).execute();
  return issueSecret(tx, grant, 'code', now);
}

/** Finds it by a secret that has not expired, spent or not. */
export function grantOf({ store, now }: Platform, secret: string): Promise<Grant | undefined> {
  return store.db
    .selectFrom('oauth_secrets as secret')
    .innerJoin('oauth_grants as granted', 'granted.id', 'secret.grant_id')
    .innerJoin('oauth_clients as client', 'client.id', 'granted.client_id')
    .select(['granted.id', 'client_id', 'org_id', 'user_id', 'audience', 'redirect_uri', 'code_challenge'])
    .select([
      'granted.created_at',
      'last_used_at',
      'secret.expires_at',
      'secret.scopes',
      'kind',
      'client.name',
    ])
    .where('digest', '=', digestOf(secret))
    .where('secret.expires_at', '>', now())
    .executeTakeFirst();
}

/** Whom an access token stands for, if it is good at this address. */
export async function holderOf(
  platform: Platform,
  token: string,
  { origin, path }: { origin: string; path: string },
): Promise<{ caller: Caller; scopes: Scope[]; accessId: string; appName: string } | undefined> {
  const { store, now } = platform;
  const grant = await grantOf(platform, token);
  if (grant?.kind !== 'access' || ![origin, origin + path].includes(grant.audience)) return undefined;
  if (now() - (grant.last_used_at ?? 0) > USE_RECORDED_EVERY_MS)
    await store.db
      .updateTable('oauth_grants')
      .set({ last_used_at: now() })
      .where('id', '=', grant.id)
      .execute();
  const caller = await callerFor(store.db, { userId: grant.user_id, orgId: grant.org_id });
  return caller && { caller, scopes: scopesIn(grant.scopes), accessId: grant.id, appName: grant.name };
}
