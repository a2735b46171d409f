// The official MCP client, and the steps of OAuth one at a time.
import { createHash, randomBytes } from 'node:crypto';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import type { Person } from '../support/people.ts';

export const OAUTH_ON = { AETHER_MCP_OAUTH_ENABLED: 'true' };
export const CALLBACK = 'http://127.0.0.1:4000/callback';

/** The protocol with a handshake, and the one without. */
export const ERAS = { '2025': 'legacy', '2026': { pin: '2026-07-28' } } as const;

export function newClient(era: keyof typeof ERAS = '2025') {
  return new Client({ name: 'Test Editor', version: '1' }, { versionNegotiation: { mode: ERAS[era] } });
}

export async function connect(
  { url, token }: Pick<Person, 'url' | 'token'>,
  era: keyof typeof ERAS = '2025',
  path = '/mcp',
) {
  const client = newClient(era);
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(path, url), { requestInit }));
  return client;
}

/** A tool's text. A failure is thrown. */
export async function use(client: Client, name: string, input = {}): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: input });
  const { text } = content[0] as { text: string };
  if (isError) throw new Error(text);
  return text;
}

export function ping(url: string, headers: Record<string, string>) {
  return fetch(url, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' }),
  });
}

async function post(url: string, body: string | URLSearchParams) {
  const response = await fetch(url, { method: 'POST', body });
  return { status: response.status, ...(await response.json()) };
}

export function register(url: string, metadata = {}) {
  const body = JSON.stringify({ client_name: 'Report Writer', redirect_uris: [CALLBACK], ...metadata });
  return post(`${url}/oauth/register`, body);
}

/** A newly registered app. A field that is given as '' is left out. */
export async function appFor(person: Person, metadata = {}) {
  const { url, api } = person;
  const { client_id } = await register(url, metadata);
  const code_verifier = randomBytes(32).toString('base64url');
  const send = (path: string, fields) => post(url + path, new URLSearchParams({ client_id, ...fields }));
  const app = {
    id: client_id,
    request: (fields = {}) =>
      String(
        new URLSearchParams({
          client_id,
          response_type: 'code',
          redirect_uri: CALLBACK,
          code_challenge: createHash('sha256').update(code_verifier).digest('base64url'),
          code_challenge_method: 'S256',
          resource: `${url}/mcp`,
          ...fields,
        }),
      ),
    async code(fields = {}, scopes?) {
      const request = app.request(fields);
      const answer = await api.apps.answer({
        request,
        scopes: scopes ?? ['mcp:read', 'mcp:query', 'mcp:write'],
      });
      return new URL(answer.redirectTo).searchParams.get('code');
    },
    redeem: (code, fields = {}) =>
      send('/oauth/token', { grant_type: 'authorization_code', code, code_verifier, ...fields }),
    tokens: async (fields = {}, scopes?) => app.redeem(await app.code(fields, scopes)),
    refresh: (refresh_token, fields = {}) =>
      send('/oauth/token', { grant_type: 'refresh_token', refresh_token, ...fields }),
    revoke: (token) => send('/oauth/revoke', { token }),
  };
  return app;
}
