import { once } from 'node:events';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/server/platform/index.ts';
import { addMember, clientOf, firstAdmin, type Person, socketOf } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { appFor, CALLBACK, connect, newClient, OAUTH_ON, ping, register, use } from './clients.ts';

const INVALID_GRANT = { status: 400, error: 'invalid_grant' };

describeOnEachStore(
  'OAuth',
  (store) => {
    let server: InProcessServer;
    let admin: Person;
    let member: Person;
    beforeAll(async () => {
      server = await startTestServer({ store, env: OAUTH_ON });
      admin = await firstAdmin(server);
      member = await addMember(admin);
    });
    afterAll(() => server.stop());

    const statusOf = async (token: string, path = '/mcp') =>
      (await ping(server.url + path, { authorization: `Bearer ${token}` })).status;

    test.each(['/mcp', '/api/v1/mcp'])(
      'the challenge at %s leads to the authorization server',
      async (path) => {
        const challenge = (await ping(server.url + path, {})).headers.get('www-authenticate');
        const metadata = await (await fetch(challenge.match(/resource_metadata="(.*?)"/)[1])).json();
        expect(metadata).toMatchObject({ resource: server.url + path, authorization_servers: [server.url] });
        expect(
          await (await fetch(`${server.url}/.well-known/oauth-authorization-server`)).json(),
        ).toMatchObject({
          issuer: server.url,
          code_challenge_methods_supported: ['S256'],
        });
      },
    );

    test('registration takes safe return addresses only, and tidies the name', async () => {
      for (const uri of ['https://app.example/back', 'http://[::1]/back', 'cursor://editor/back'])
        expect(await register(server.url, { redirect_uris: [uri] }), uri).toMatchObject({ status: 201 });
      const unsafe = [
        'http://app.example/back',
        'http://localhost.app.example/',
        'http://localhost@app.example/',
        'https://app.example/#back',
        'JavaScript:alert(1)',
        ' javascript:alert(1)',
        'data:text/html,x',
        '/back',
      ];
      for (const redirect_uris of [...unsafe.map((uri) => [uri]), [], Array(11).fill(CALLBACK), CALLBACK])
        expect(await register(server.url, { redirect_uris })).toMatchObject({
          error: 'invalid_redirect_uri',
        });
      expect((await register(server.url, { client_name: 'Two\n\u202elines' })).client_name).toBe('Two lines');
      expect(await register(server.url, { logo_uri: 'x'.repeat(20_000) })).toMatchObject({ status: 400 });
    });

    test('a request needs S256, this server as its resource, and a registered address but for a loopback port', async () => {
      const app = await appFor(member, { redirect_uris: [CALLBACK, 'https://app.example/back'] });
      const faults = {
        redirect_uri: [
          '',
          `${CALLBACK}/more`,
          'http://localhost:4000/callback',
          'https://app.example:8/back',
        ],
        code_challenge_method: ['plain', ''],
        code_challenge: ['', 'short'],
        response_type: ['token'],
        resource: ['https://elsewhere.example/mcp', `${server.url}/api/v1`],
        scope: ['everything'],
        client_id: ['unknown', '\0'],
      };
      for (const [field, values] of Object.entries(faults))
        for (const value of values)
          await expect(app.code({ [field]: value }), `${field}=${value}`).rejects.toMatchObject({
            status: 400,
          });
      const redirect_uri = 'http://127.0.0.1:51234/callback';
      expect(await app.redeem(await app.code({ redirect_uri }), { redirect_uri })).toMatchObject({
        status: 200,
      });
    });

    test('denial goes back with the state; another site and a token that expires cannot consent', async () => {
      const request = (await appFor(member)).request({ state: 'a&b' });
      const { redirectTo } = await member.api.apps.answer({ request, scopes: [] });
      expect(Object.fromEntries(new URL(redirectTo).searchParams)).toEqual({
        error: 'access_denied',
        state: 'a&b',
        iss: server.url,
      });
      const input = { request, scopes: ['mcp:read' as const] };
      const headers = { cookie: member.cookie, origin: 'https://elsewhere.example' };
      const body = JSON.stringify(input);
      expect(
        (await fetch(`${server.url}/api/v1/apps/answer`, { method: 'POST', headers, body })).status,
      ).toBe(403);
      const { token } = await member.api.tokens.create({ name: 'Brief', expiresInDays: 1 });
      await expect(clientOf(server.url, token).apps.answer(input)).rejects.toMatchObject({ status: 403 });
    });

    test('a code needs its verifier, client and address; used twice, it takes its tokens with it', async () => {
      const app = await appFor(member);
      const code = await app.code();
      const { client_id } = await register(server.url);
      for (const wrong of [
        { code_verifier: 'x'.repeat(43) },
        { client_id },
        { redirect_uri: `${CALLBACK}2` },
      ])
        expect(await app.redeem(code, wrong)).toMatchObject(INVALID_GRANT);
      expect(await app.refresh(code)).toMatchObject(INVALID_GRANT);
      expect(await app.redeem(code, { resource: `${server.url}/api/v1/mcp` })).toMatchObject({
        error: 'invalid_target',
      });
      const { access_token } = await app.redeem(code);
      expect(await statusOf(access_token)).toBe(200);
      expect(await app.redeem(code)).toMatchObject(INVALID_GRANT);
      expect(await statusOf(access_token)).toBe(401);
    });

    test('refresh tokens rotate, and reusing one later ends the family', async () => {
      const app = await appFor(member);
      const first = await app.tokens();
      const second = await app.refresh(first.refresh_token);
      expect(await statusOf(second.access_token)).toBe(200);
      const stored = await server.platform.store.db.selectFrom('oauth_secrets').selectAll().execute();
      expect(JSON.stringify(stored)).not.toContain('aether_');

      await server.advance(MINUTE);
      expect(await app.refresh(first.refresh_token)).toMatchObject({ status: 200 });
      await server.advance(MINUTE);
      expect(await app.refresh(first.refresh_token)).toMatchObject(INVALID_GRANT);
      expect(await statusOf(second.access_token)).toBe(401);
      expect(await app.refresh(second.refresh_token)).toMatchObject(INVALID_GRANT);
      const [entry] = (await admin.api.audit.list({ operation: 'apps.revoke' })).items;
      expect(entry.details).toEqual({ name: 'Report Writer', because: 'its refresh_token was reused' });
    });

    test('the official client stays connected when several of its calls meet an expired token', async () => {
      const app = await appFor(member);
      const tokens = { ...(await app.tokens()), issuer: server.url };
      const authProvider = {
        redirectUrl: CALLBACK,
        clientMetadata: { redirect_uris: [CALLBACK] },
        clientInformation: () => ({ client_id: app.id, issuer: server.url }),
        tokens: () => tokens,
        saveTokens: (fresh) => Object.assign(tokens, fresh),
      };
      const client = newClient();
      await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', server.url), { authProvider }));
      await server.advance(HOUR);
      await Promise.all([1, 2, 3].map(() => use(client, 'list_notebooks')));
      expect(await statusOf(tokens.access_token)).toBe(200);
    });

    test('an access token opens its audience and nothing else', async () => {
      const app = await appFor(admin);
      const { access_token: token, refresh_token } = await app.tokens();
      expect(await statusOf(token, '/api/v1/mcp')).toBe(401);
      expect(await statusOf(refresh_token)).toBe(401);
      const unbound = await app.tokens({ resource: '' });
      expect(await statusOf(unbound.access_token, '/api/v1/mcp')).toBe(200);
      const refreshFor = (resource) => app.refresh(unbound.refresh_token, { resource });
      expect(await refreshFor('https://elsewhere.example/mcp')).toMatchObject({ error: 'invalid_target' });
      expect(await refreshFor(`${server.url}/mcp`)).toMatchObject({ status: 200 });
      await expect(clientOf(server.url, token).auth.me({})).rejects.toMatchObject({ status: 401 });

      const { clonePath } = await admin.api.workspaces.create({ name: 'Shop' });
      const headers = { authorization: `Bearer ${token}` };
      const refs = await fetch(`${server.url}${clonePath}/info/refs?service=git-upload-pack`, { headers });
      expect(refs.status).toBe(401);
      const socket = socketOf({ url: server.url, token }, `/resources/${admin.homeFolderId}`);
      expect(await once(socket, 'close').then(([code]) => String(code), String)).toContain('401');
    });

    test.each([
      [['mcp:read'], ['list_notebooks']],
      [['mcp:query'], ['execute_sql']],
      [['mcp:write'], ['create_notebook']],
      [
        ['mcp:query', 'mcp:write'],
        ['execute_sql', 'execute_write_sql', 'create_notebook', 'create_cell'],
      ],
    ])('%j narrows the list and the call alike', async (scopes, allowed) => {
      const { access_token: token, scope } = await (await appFor(member)).tokens({}, scopes);
      expect(scope).toBe(scopes.join(' '));
      const client = await connect({ url: server.url, token });
      const listed = (await client.listTools()).tools.map(({ name }) => name);
      for (const name of [
        'list_notebooks',
        'execute_sql',
        'execute_write_sql',
        'create_notebook',
        'create_cell',
      ]) {
        const isRefused = /did not allow/.test(await use(client, name).catch(String));
        expect([listed.includes(name), !isRefused], name).toEqual(Array(2).fill(allowed.includes(name)));
      }
    });

    test('neither consent nor a refresh gives more than was asked for and allowed', async () => {
      const app = await appFor(member);
      const { scope, refresh_token } = await app.tokens({ scope: 'mcp:read offline_access' });
      expect(scope).toBe('mcp:read');
      expect(await app.refresh(refresh_token, { scope: 'mcp:write' })).toMatchObject({
        error: 'invalid_scope',
      });
      expect(await app.refresh(refresh_token, { scope: 'mcp:read mcp:write' })).toMatchObject({
        scope: 'mcp:read',
      });
    });

    test('access ends when the app signs out, the member disconnects it, or the member is removed', async () => {
      const leaver = await addMember(admin, 'Third Member');
      const app = await appFor(leaver);
      const endings = [
        ({ refresh_token }) => app.revoke(refresh_token),
        async () => leaver.api.apps.revoke({ id: (await leaver.api.apps.list({})).items[0].id }),
        () => admin.api.members.remove({ id: leaver.id }),
      ];
      for (const end of endings) {
        const tokens = await app.tokens();
        expect((await leaver.api.apps.list({})).items).toMatchObject([{ name: 'Report Writer' }]);
        await end(tokens);
        expect(await statusOf(tokens.access_token)).toBe(401);
        expect(await app.refresh(tokens.refresh_token)).toMatchObject(INVALID_GRANT);
      }
    });

    test('a code lasts minutes, an access token an hour, and an unused refresh token 30 days', async () => {
      const app = await appFor(member);
      const [code, first] = [await app.code(), await app.tokens()];
      await server.advance(6 * MINUTE);
      expect(await app.redeem(code)).toMatchObject(INVALID_GRANT);
      await server.advance(HOUR);
      expect(await statusOf(first.access_token)).toBe(401);
      await server.advance(29 * DAY);
      const second = await app.refresh(first.refresh_token);
      await server.advance(29 * DAY);
      const third = await app.refresh(second.refresh_token);
      expect(await statusOf(third.access_token)).toBe(200);
      await server.advance(31 * DAY);
      expect(await app.refresh(third.refresh_token)).toMatchObject(INVALID_GRANT);
      expect(await server.platform.store.db.selectFrom('oauth_secrets').selectAll().execute()).toEqual([]);
    });
  },
  ['git'],
);

test('registration is rate-limited', async () => {
  const server = await startTestServer({ env: OAUTH_ON });
  onTestFinished(() => server.stop());
  const answers = await Promise.all(Array.from({ length: 61 }, () => register(server.url)));
  expect(answers.filter(({ status }) => status !== 201)).toMatchObject([{ status: 429 }]);
});
