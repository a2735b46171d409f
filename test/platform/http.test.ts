import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { allOperations } from '../../src/common/operations/contract.ts';
import { operations } from '../../src/common/operations/index.ts';
import { firstAdmin, PASSWORD, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';

let server: InProcessServer;
let admin: Person;
beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
});
afterAll(() => server.stop());

async function send(method: string, path: string, init: RequestInit = {}) {
  const headers = init.headers ?? { authorization: `Bearer ${admin.token}` };
  const response = await fetch(`${server.url}/api/v1${path}`, { method, duplex: 'half', ...init, headers });
  return { status: response.status, ...(await response.json()).error };
}

test.each([
  ['a JSON array', '[]', 'must be a JSON object'],
  ['a missing field', '{}', 'name: is required'],
  ['a misspelt field', '{"name":"A","folder":"x"}', '"folder"'],
  ['a blank name', '{"name":"  "}', 'name: must not be empty'],
  ['a name of two lines', '{"name":"a\\nb"}', 'name: must be one line'],
  ['a NUL', '{"name":"A","folderId":"\\u0000"}', 'folderId: must not contain a NUL'],
  ['half a character', '{"name":"a\\ud83d"}', 'name: must not contain half of a surrogate pair'],
])('%s is named as the fault', async (_, body, cause) => {
  expect(await send('POST', '/folders', { body })).toMatchObject({
    status: 400,
    code: 'invalid_input',
    message: expect.stringContaining(cause),
  });
});

test.each(['limit=many', 'limit=0', 'types=spreadsheet', 'cursor=nonsense', 'cursor=WyJhIl0', 'colour=red'])(
  '?%s is refused',
  async (query) => {
    expect(await send('GET', `/resources?${query}`)).toMatchObject({ status: 400, code: 'invalid_input' });
  },
);

test('a body that is not UTF-8 is refused, not stored with its letters replaced', async () => {
  const text = '{"name":"Café"}';
  expect(await send('POST', '/folders', { body: Buffer.from(text, 'latin1') })).toMatchObject({
    code: 'malformed_json',
    message: expect.stringContaining('not UTF-8'),
  });
  expect(await send('POST', '/folders', { body: '\uFEFF{"name":"Café 😀"}' })).toEqual({ status: 200 });
});

test('a field in the query string of an operation with a body is refused, not ignored', async () => {
  expect(await send('POST', '/folders?folderId=any', { body: '{"name":"A"}' })).toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining('folderId'),
  });
});

test('an oversized body is refused even if it does not state its length', async () => {
  const body = new Blob([`{"name":"${'x'.repeat(2 ** 21)}"}`]).stream();
  expect(await send('POST', '/folders', { body })).toMatchObject({ status: 413, code: 'too_large' });
});

test('a call that offers to upgrade to HTTP/2 is answered like any other', async () => {
  const headers = { authorization: `Bearer ${admin.token}`, connection: 'Upgrade', upgrade: 'h2c' };
  const call = request(`${server.url}/api/v1/folders`, { method: 'POST', headers }).end('{"name":"Offered"}');
  expect(await json((await once(call, 'response'))[0])).toMatchObject({ name: 'Offered' });
});

test('an unknown route and a wrong method answer in JSON', async () => {
  expect(await send('GET', '/nothing')).toMatchObject({ status: 404, code: 'not_found' });
  expect(await send('PUT', '/folders')).toMatchObject({ status: 405, code: 'method_not_allowed' });
  expect(await send('GET', '/resources/%E0%A4%A')).toMatchObject({ status: 404, code: 'not_found' });
});

test("another site's page can neither write nor open a socket with the cookie", async () => {
  const from = (origin: string) => ({ cookie: admin.cookie, origin });
  const body = '{"name":"A"}';
  expect(await send('POST', '/folders', { body, headers: from('http://elsewhere.test') })).toMatchObject({
    status: 403,
    code: 'cross_origin',
  });
  expect(await send('POST', '/folders', { body, headers: from(server.url) })).toEqual({ status: 200 });
  const socket = new WebSocket(`${server.url}/api/v1/socket/resources/${admin.homeFolderId}`, {
    headers: from('http://elsewhere.test'),
  });
  expect((await once(socket, 'close'))[0]).toBe(4403);
});

test("the sign-in cookie is out of scripts' reach", async () => {
  const body = JSON.stringify({ email: admin.email, password: PASSWORD });
  const response = await fetch(`${server.url}/api/v1/auth/sign-in`, { method: 'POST', body });
  expect(response.headers.get('set-cookie')).toMatch(/HttpOnly.*SameSite=Lax/);
});

test('every address of the app gets its page, under a strict policy, and a missing asset does not', async () => {
  const page = await fetch(`${server.url}/documents/any`);
  expect(page.headers.get('content-security-policy')).toContain("default-src 'self'");
  expect(page.headers.get('cache-control')).toBe('no-cache');
  const script = (await page.text()).match(/\/assets\/\S+\.js/)?.[0];
  const asset = await fetch(server.url + script);
  expect(Object.fromEntries(asset.headers)).toMatchObject({
    'content-encoding': 'gzip',
    'cache-control': expect.stringContaining('immutable'),
  });
  expect((await fetch(`${server.url}/assets/gone.js`)).status).toBe(404);
});

test('the OpenAPI document describes every operation, and each path parameter', async () => {
  const { paths } = await (await fetch(`${server.url}/swagger.json`)).json();
  const described = Object.entries(paths).flatMap(([path, methods]) =>
    Object.values(methods).map((operation) => ({ path, ...operation })),
  );
  expect(described.map((operation) => operation.operationId).sort()).toEqual(
    allOperations(operations)
      .map(({ name }) => name)
      .sort(),
  );
  for (const { path, parameters } of described) {
    const inPath = parameters.filter((parameter) => parameter.in === 'path').map(({ name }) => `{${name}}`);
    expect(inPath.sort()).toEqual((path.match(/\{\w+\}/g) ?? []).sort());
  }
});
