// The token and revocation endpoints.
import { createHash } from 'node:crypto';
import { scopesIn } from '../../../common/mcp/scopes.ts';
import { digestOf, HOUR, MINUTE, spend, type Tx } from '../../platform/index.ts';
import type { McpParts } from '../parts.ts';
import { audienceOf } from './addresses.ts';
import { findClient } from './clients.ts';
import { type Grant, grantOf, issueSecret, LIFE_MS } from './grants.ts';
import { refusal, requiredIn } from './refusal.ts';

type Form = Map<string, string>;

const EXCHANGES_AN_HOUR = 120;
const VERIFIER = /^[\w.~-]{43,128}$/;

/**
 * Clients refresh once for each call that meets a 401, and from each of their windows, all with the same token. Only
 * a later reuse is a sign of theft.
 */
const REFRESH_GRACE_MS = 2 * MINUTE;

const EXCHANGED = new Map([
  ['authorization_code', { kind: 'code', field: 'code' }],
  ['refresh_token', { kind: 'refresh', field: 'refresh_token' }],
]);

/** Trades a code or a refresh token for new tokens. */
export async function exchange(parts: McpParts, form: Form, origin: string): Promise<object> {
  const { store, counters, now } = parts.platform;
  const exchanged = EXCHANGED.get(requiredIn(form, 'grant_type'));
  if (!exchanged) throw refusal('unsupported_grant_type', 'Use authorization_code or refresh_token.');
  const client = await findClient(store.db, requiredIn(form, 'client_id'));
  const secret = requiredIn(form, exchanged.field);
  const grant = await grantOf(parts.platform, secret);
  if (grant?.kind !== exchanged.kind || grant.client_id !== client.id)
    throw refusal('invalid_grant', `The ${exchanged.field} is unknown, expired or revoked.`);

  if (grant.kind === 'code') checkRedemption(grant, form);
  const audience = audienceOf(form.get('resource') ?? grant.audience, origin);
  if (!audience || ![origin, audience].includes(grant.audience))
    throw refusal('invalid_target', `This access was given for ${grant.audience}.`);
  const scopes = scopesIn(form.get('scope') ?? grant.scopes)
    .filter((scope) => scopesIn(grant.scopes).includes(scope))
    .join(' ');
  if (!scopes) throw refusal('invalid_scope', `This access was given for ${grant.scopes}.`);
  const key = `oauth-exchange:${grant.id}`;
  await spend(counters, { key, most: EXCHANGES_AN_HOUR, windowMs: HOUR, of: 'requests for a token' });

  const tokens = await store.transact(async (tx) => {
    if (!(await useUp(tx, grant, secret, now())))
      return end(parts, tx, grant, `its ${exchanged.field} was reused`);
    return {
      access_token: await issueSecret(tx, { id: grant.id, scopes }, 'access', now()),
      refresh_token: await issueSecret(tx, grant, 'refresh', now()),
    };
  });
  if (!tokens)
    throw refusal('invalid_grant', `The ${exchanged.field} was used before, so this access has ended.`);
  return { ...tokens, token_type: 'Bearer', expires_in: LIFE_MS.access / 1000, scope: scopes };
}

function checkRedemption(grant: Grant, form: Form): void {
  const verifier = requiredIn(form, 'code_verifier');
  const challenge = createHash('sha256').update(verifier).digest('base64url');
  if (!VERIFIER.test(verifier) || challenge !== grant.code_challenge)
    throw refusal('invalid_grant', 'The code_verifier does not match the challenge.');
  if ((form.get('redirect_uri') ?? grant.redirect_uri) !== grant.redirect_uri)
    throw refusal('invalid_grant', 'The redirect_uri is not the one that the code was sent to.');
}

/** False if it was spent before. The grant's row is written first, so that its exchanges and its end take turns. */
async function useUp(tx: Tx, grant: Grant, secret: string, now: number): Promise<boolean> {
  await tx
    .updateTable('oauth_grants')
    .set({ last_used_at: now, expires_at: now + LIFE_MS.refresh })
    .where('id', '=', grant.id)
    .execute();
  const digest = digestOf(secret);
  const row = await tx
    .selectFrom('oauth_secrets')
    .select('spent_at')
    .where('digest', '=', digest)
    .executeTakeFirst();
  if (!row) return false;
  if (row.spent_at !== null) return grant.kind === 'refresh' && now - row.spent_at < REFRESH_GRACE_MS;
  await tx.updateTable('oauth_secrets').set({ spent_at: now }).where('digest', '=', digest).execute();
  return true;
}

async function end({ gate }: McpParts, tx: Tx, grant: Grant, because: string): Promise<undefined> {
  const ended = await tx
    .deleteFrom('oauth_grants')
    .where('id', '=', grant.id)
    .returning('id')
    .executeTakeFirst();
  if (!ended) return;
  const { name, user_id: userId, org_id: orgId } = grant;
  await gate.audit(tx, {
    actor: { userId, orgId, adminMode: false, via: { name: `${name} (MCP)` } },
    operation: 'apps.revoke',
    outcome: 'done',
    targetId: grant.id,
    details: { name, because },
  });
}

/** Either token ends its whole grant. An unknown one is no error (RFC 7009). */
export async function revoke(parts: McpParts, form: Form): Promise<void> {
  const clientId = requiredIn(form, 'client_id');
  const grant = await grantOf(parts.platform, requiredIn(form, 'token'));
  if (!grant) return;
  if (grant.client_id !== clientId) throw refusal('invalid_grant', 'The token belongs to another client.');
  await parts.platform.store.transact((tx) => end(parts, tx, grant, 'the app signed out'));
}
