// A real OpenID provider on loopback. Its sign-in page asks only for a subject.
import { generateKeyPairSync } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { listen } from './listening.ts';

export const CLIENT = { clientId: 'aether', clientSecret: 'a client-secret_for tests' };

const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
const LOGIN_PAGE =
  '<!doctype html><title>Provider</title><form method="post"><label>Subject <input name="sub"></label>' +
  '<button>Allow</button><button name="deny" value="1">Deny</button></form>';

export async function startOidc(redirectUris: string[]) {
  const server = createServer();
  const { port, stop } = await listen(server);
  const issuer = `http://127.0.0.1:${port}`;
  /** Claims, by subject. */
  const people = new Map<string, Record<string, unknown>>();
  const provider = new Provider(issuer, {
    clients: [
      { client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris: redirectUris },
    ],
    jwks: { keys: [key] },
    cookies: { keys: ['a cookie key for tests'] },
    claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }),
  });

  async function interact(request, response) {
    if (request.method === 'GET') return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE);
    const form = new URLSearchParams(await text(request));
    if (form.has('deny')) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const { params } = await provider.interactionDetails(request, response);
    const accountId = form.get('sub');
    const grant = new provider.Grant({ accountId, clientId: CLIENT.clientId });
    grant.addOIDCScope(params.scope);
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const answer = provider.callback();
  server.on('request', (request, response) =>
    (request.url.startsWith('/interaction/') ? interact : answer)(request, response),
  );

  /** What a fresh browser does there. Gives the path and query that it is sent back to. */
  async function visit(start: string, form: Record<string, string>) {
    const cookies: string[] = [];
    let url = new URL(start);
    while (url.origin === issuer) {
      const post = url.pathname.startsWith('/interaction/') && {
        method: 'POST',
        body: new URLSearchParams(form),
      };
      const response = await fetch(url, {
        ...post,
        redirect: 'manual',
        headers: { cookie: cookies.join('; ') },
      });
      const body = await response.text();
      if (!response.headers.has('location')) throw new Error(body);
      cookies.push(...response.headers.getSetCookie().map((cookie) => cookie.split(';')[0]));
      url = new URL(response.headers.get('location'), url);
    }
    return url.pathname + url.search;
  }

  return { issuer, people, visit, stop, settings: { issuer, ...CLIENT, scopes: 'groups' } };
}
