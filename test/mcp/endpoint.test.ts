import { join } from 'node:path';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadOutsideCatalog } from '../../src/server/tools/index.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { DIST_DIR, type InProcessServer, startPair, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { connect, newClient, ping, use } from './clients.ts';

const ENDLESS = 'select sum(hash(range)) from range(100000000000000)';
const KEPT_NAMES =
  'execute_sql explore_schema list_connectors list_notebooks create_cell update_cell run_cell list_documents read_document create_document';

let server: InProcessServer;
let admin: Person;
let member: Person;
beforeAll(async () => {
  server = await startTestServer({ env: { AETHER_AGENT: 'off' } });
  admin = await firstAdmin(server);
  member = await addMember(admin);
});
afterAll(() => server.stop());

async function overStdio({ url, token }: Pick<Person, 'url' | 'token'>, era) {
  const client = newClient(era);
  const env = { AETHER_URL: url, AETHER_TOKEN: token, AETHER_CONFIG_DIR: '/nonexistent' };
  const args = [join(DIST_DIR, 'aether.js'), 'mcp'];
  onTestFinished(() => client.close());
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
  return client;
}

/** Starts a cell that would never end, and gives up on the call. */
async function expectCancelled(client, { api }: Person, id: string) {
  const stop = new AbortController();
  const endless = { name: 'create_cell', arguments: { notebook_id: id, source: ENDLESS } };
  const call = client.callTool(endless, { signal: stop.signal }).catch(() => 'given up');
  const states = async () => (await api.notebooks.outputs({ id })).items.map(({ state }) => state);
  await vi.waitFor(async () => expect(await states()).toContain('running'), { timeout: 30_000 });
  stop.abort();
  expect(await call).toBe('given up');
  await vi.waitFor(async () => expect(await states()).toContain('cancelled'), { timeout: 30_000 });
}

test('the catalog is small and described, keeps the names that clients use, and approves nothing', async () => {
  const { tools } = await (await connect(member)).listTools();
  const names = tools.map(({ name }) => name);
  expect(names).toEqual([...new Set((await loadOutsideCatalog()).map(({ name }) => name))]);
  expect(names.length).toBeLessThanOrEqual(60);
  expect(names).toEqual(expect.arrayContaining(KEPT_NAMES.split(' ')));
  expect(names.filter((name) => /approve|deliver/.test(name))).toEqual([]);
  for (const { name, title, description } of tools) {
    expect(name).toMatch(/^[a-z]+(_[a-z]+)*$/);
    expect(title?.length, name).toBeGreaterThan(3);
    expect(description?.length, name).toBeGreaterThan(25);
  }
  const hints = Object.fromEntries(
    tools.map(({ name, annotations }) => [name, [annotations?.readOnlyHint, annotations?.destructiveHint]]),
  );
  expect(hints).toMatchObject({
    execute_sql: [true, false],
    create_cell: [false, false],
    create_document: [false, false],
    update_cell: [false, true],
    execute_write_sql: [false, true],
    share_resource: [false, true],
  });
});

describe.each([
  ['HTTP', '2025', (person, era) => connect(person, era, '/api/v1/mcp')],
  ['HTTP', '2026', connect],
  ['stdio', '2025', overStdio],
  ['stdio', '2026', overStdio],
] as const)('over %s, in the protocol of %s', (_, era, open) => {
  test('a client edits a notebook under its own name, and cancels a running cell', async () => {
    const client = await open(member, era);
    expect(client.getInstructions()).toContain('explore_schema');
    const made = await client.callTool({ name: 'create_notebook', arguments: { name: 'Sales' } });
    const { id } = JSON.parse(made.content[0].text);
    expect(made.content[1].text).toContain(`${server.url}/notebooks/${id}`);
    expect(await use(client, 'create_cell', { notebook_id: id, source: 'select 6 * 7' })).toContain('[42]');
    const [entry] = (await admin.api.audit.list({ operation: 'cells.add', targetId: id })).items;
    expect(entry).toMatchObject({ actor: { id: member.id }, via: { name: 'Test Editor (MCP)' } });

    await expectCancelled(client, member, id);
  });
});

test('bad arguments and what the member may not see are results; an unknown tool is an error', async () => {
  const client = await connect(member);
  const { id } = await admin.api.notebooks.create({ name: 'Private' });
  await expect(use(client, 'read_notebook', { notebook: id })).rejects.toThrow('notebook_id');
  await expect(use(client, 'read_notebook', { notebook_id: id })).rejects.toThrow(/notebook/);
  await expect(client.callTool({ name: 'approve_plan' })).rejects.toMatchObject({ code: -32602 });
});

test('admin mode does not reach a client', async () => {
  const { id } = await member.api.notebooks.create({ name: 'Mine' });
  await admin.api.auth.setAdminMode({ on: true });
  await admin.api.notebooks.get({ id });
  await expect(use(await connect(admin), 'read_notebook', { notebook_id: id })).rejects.toThrow(/notebook/);
  await admin.api.auth.setAdminMode({ on: false });
});

test("a browser's sign-in and another site's page are refused", async () => {
  const statusWith = async (headers) => (await ping(`${server.url}/mcp`, headers)).status;
  const authorization = `Bearer ${member.token}`;
  expect(await statusWith({ authorization })).toBe(200);
  expect(await statusWith({ authorization, origin: 'https://elsewhere.example' })).toBe(403);
  expect(await statusWith({ cookie: member.cookie })).toBe(401);
  expect(await statusWith({ authorization: `Bearer ${member.cookie.split('=')[1]}` })).toBe(401);
  expect((await fetch(`${server.url}/mcp`, { headers: { authorization } })).status).toBe(405);
});

test('with OAuth off, nothing points at it and none of its routes answers', async () => {
  expect((await ping(`${server.url}/mcp`, {})).headers.get('www-authenticate')).toBe('Bearer realm="Aether"');
  const routes = [
    'GET /.well-known/oauth-protected-resource/mcp',
    'GET /.well-known/oauth-authorization-server',
    'GET /oauth/authorize',
    'GET /oauth/consent',
    'POST /oauth/register',
    'POST /oauth/token',
    'POST /oauth/revoke',
  ];
  for (const [method, path] of routes.map((route) => route.split(' ')))
    expect((await fetch(server.url + path, { method })).status, path).toBe(404);
  await expect(member.api.apps.answer({ request: '', scopes: [] })).rejects.toMatchObject({ status: 404 });
});

test('SQL stops at the ceiling, whatever the call asks for', async () => {
  const strict = await startTestServer({ env: { AETHER_MCP_SQL_TIMEOUT_MS: '1000' } });
  onTestFinished(() => strict.stop());
  const client = await connect(await firstAdmin(strict));
  const calls = [{}, { timeout_ms: 60_000 }].map((more) =>
    expect(use(client, 'execute_sql', { sql: ENDLESS, ...more })).rejects.toThrow('timed out after 1 s'),
  );
  await Promise.all(calls);
});

test('`aether mcp` says how to log in and why a call was refused, and ends with its input', async () => {
  expect(await aether(['mcp'], { env: { AETHER_URL: server.url } })).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('aether login'),
  });
  expect(await aether(['mcp'], { as: member })).toMatchObject({ code: 0, stdout: '' });
  await expect(overStdio({ url: server.url, token: 'aether_tok_old' }, '2025')).rejects.toThrow(
    'aether login',
  );
  const tooLarge = { name: 'Notes', markdown: 'x'.repeat(9e6) };
  await expect(use(await overStdio(member, '2025'), 'create_document', tooLarge)).rejects.toThrow(
    /answered 413.*8 MiB/,
  );
});

describeWith(['postgres', 'redis'], 'two replicas', () => {
  test('take turns at one client, and one cancels the call that the other runs', async () => {
    const pair = await startPair(startTestServer);
    onTestFinished(() => pair.stop());
    const owner = await firstAdmin(pair.first.setupLink ? pair.first : pair.second);
    let requests = 0;
    const transport = new StreamableHTTPClientTransport(new URL('/mcp', owner.url), {
      requestInit: { headers: { authorization: `Bearer ${owner.token}` } },
      fetch: (_, init) => fetch(`${(requests++ % 2 ? pair.first : pair.second).url}/mcp`, init),
    });
    const client = newClient();
    await client.connect(transport);
    const { id } = JSON.parse(await use(client, 'create_notebook', { name: 'Sales' }));
    expect(await use(client, 'list_notebooks')).toContain(id);
    await expectCancelled(client, owner, id);
  });
});
