// Dynamic registration (RFC 7591). Anyone may register, and gains nothing until a member allows them.
import * as z from 'zod';
import { newId } from '../../../common/ids.ts';
import { type Db, HOUR, type Platform, spend } from '../../platform/index.ts';
import { clientName } from '../client-name.ts';
import { isRedirectUri } from './addresses.ts';
import { refusal } from './refusal.ts';

export const GRANT_TYPES = ['authorization_code', 'refresh_token'];

const REGISTRATIONS_AN_HOUR = 60;

/** Of clients that nobody has allowed. Past it the oldest go, so a flood cannot shut registration. */
const MOST_WAITING = 2000;

const redirectUris = z.array(z.string().max(1000).refine(isRedirectUri)).min(1).max(10);

export interface Client {
  id: string;
  name: string;
  redirectUris: string[];
}

/** Every client is public, whatever it asks for: PKCE protects its code, and rotation its refresh token. */
export async function registerClient(
  { store, counters, now }: Platform,
  metadata: { client_name?: unknown; redirect_uris?: unknown },
  address: string,
): Promise<object> {
  const uris = redirectUris.safeParse(metadata.redirect_uris).data;
  if (!uris) {
    throw refusal(
      'invalid_redirect_uri',
      "Give 1 to 10 redirect_uris without a fragment: https, http on localhost, or the app's own scheme.",
    );
  }
  const key = `oauth-register:${address}`;
  await spend(counters, { key, most: REGISTRATIONS_AN_HOUR, windowMs: HOUR, of: 'registrations' });

  const client = { id: newId(now()), name: clientName(metadata.client_name), created_at: now() };
  await store.transact(async (tx) => {
    await tx
      .insertInto('oauth_clients')
      .values({ ...client, redirect_uris: JSON.stringify(uris) })
      .execute();
    const newest = tx
      .selectFrom('oauth_clients')
      .select('id')
      .where('allowed_at', 'is', null)
      .orderBy('id', 'desc')
      .limit(MOST_WAITING);
    await tx
      .deleteFrom('oauth_clients')
      .where('allowed_at', 'is', null)
      .where('id', 'not in', newest)
      .execute();
  });
  return {
    client_id: client.id,
    client_id_issued_at: Math.floor(client.created_at / 1000),
    client_name: client.name,
    redirect_uris: uris,
    token_endpoint_auth_method: 'none',
    grant_types: GRANT_TYPES,
    response_types: ['code'],
  };
}

export async function findClient(db: Db, id: string): Promise<Client> {
  const row = await db
    .selectFrom('oauth_clients')
    .selectAll()
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() =>
      refusal(
        'invalid_client',
        'This app is not registered here. Remove the server from it and add it again.',
      ),
    );
  return { id, name: row.name, redirectUris: JSON.parse(row.redirect_uris) };
}
