// An authorization request. A faulty one is shown to the person and never sent back: anyone can register an
// address, so a redirect that nobody chose would lend them this server's name (RFC 9700, section 4.11.2).
import { SCOPES, type Scope, scopesIn } from '../../../common/mcp/scopes.ts';
import type { Db } from '../../platform/index.ts';
import { audienceOf, matchesRedirect } from './addresses.ts';
import { type Client, findClient } from './clients.ts';
import { parametersOf, refusal, requiredIn } from './refusal.ts';

const S256_CHALLENGE = /^[\w-]{43}$/;

export interface Authorization {
  client: Client;
  redirectUri: string;
  codeChallenge: string;
  audience: string;
  scopes: Scope[];
  state: string | undefined;
}

export async function readAuthorization(db: Db, query: string, origin: string): Promise<Authorization> {
  const parameters = parametersOf(query);
  const client = await findClient(db, requiredIn(parameters, 'client_id'));

  const onlyUri = client.redirectUris.length === 1 ? client.redirectUris[0] : undefined;
  const redirectUri = parameters.get('redirect_uri') ?? onlyUri ?? '';
  if (!client.redirectUris.some((registered) => matchesRedirect(registered, redirectUri)))
    throw refusal('invalid_request', 'The redirect_uri is not one that this app registered.');
  if (parameters.get('response_type') !== 'code')
    throw refusal('invalid_request', 'The response_type must be code.');

  const codeChallenge = parameters.get('code_challenge') ?? '';
  if (parameters.get('code_challenge_method') !== 'S256' || !S256_CHALLENGE.test(codeChallenge))
    throw refusal('invalid_request', 'The app must use PKCE, with the method S256.');

  const audience = audienceOf(parameters.get('resource') ?? origin, origin);
  if (!audience) throw refusal('invalid_target', `The resource is not the MCP endpoint of ${origin}.`);

  const scopes = scopesIn(parameters.get('scope') ?? SCOPES.join(' '));
  if (scopes.length === 0) throw refusal('invalid_scope', `The app asks for none of ${SCOPES.join(', ')}.`);
  return { client, redirectUri, codeChallenge, audience, scopes, state: parameters.get('state') };
}

/** `iss` lets a client that uses several servers tell which one answered (RFC 9207). */
export function redirectOf(
  { redirectUri, state }: Authorization,
  issuer: string,
  outcome: { code: string } | { error: 'access_denied' },
): string {
  const query = new URLSearchParams({ ...outcome, ...(state && { state }), iss: issuer });
  return `${redirectUri}${redirectUri.includes('?') ? '&' : '?'}${query}`;
}
