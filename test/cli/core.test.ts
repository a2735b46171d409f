import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { secretOf } from '../support/accounts.ts';
import { aether } from '../support/cli.ts';
import { listen } from '../support/listening.ts';
import { addMember, clientOf, firstAdmin, joinBy, PASSWORD, type Person } from '../support/people.ts';
import { freePort, scratchDir } from '../support/processes.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';

let server: InProcessServer;
let admin: Person;
const configDir = scratchDir('config');
beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
});
afterAll(async () => {
  await server.stop();
  rmSync(configDir, { recursive: true });
});

const asAdmin = (...args: string[]) => aether(args, { as: admin });

describe('derived commands', () => {
  test('list notebooks, and name the part of a JSON option that is at fault', async () => {
    await admin.api.notebooks.create({
      name: 'Listed',
      cells: [{ name: 'totals', source: 'select 1 as n' }],
    });
    expect((await asAdmin('notebooks', 'list')).stdout).toContain('Listed');
    expect((await asAdmin('documents', 'list')).stdout).not.toContain('Listed');
    const chart = (settings: object) =>
      asAdmin('cells', 'update', 'Listed', 'totals', '--view', 'chart', '--chart', JSON.stringify(settings));
    expect((await chart({ type: 'bar', y: 'n' })).stderr).toContain('chart.y: must be a list');
    expect(await chart({ type: 'bar', x: 'n', y: [{ fn: 'sum', column: 'n' }] })).toMatchObject({ code: 0 });
    expect((await asAdmin('audit', 'set-retention', '10')).stderr).toContain('days: must be at least 30');
  });

  test('take names for ids, and print the answer with --json', async () => {
    const outer = JSON.parse((await asAdmin('folders', 'create', 'Reports', '--json')).stdout);
    const inner = JSON.parse(
      (await asAdmin('--json', 'folders', 'create', 'Weekly', '--folder', 'reports')).stdout,
    );
    expect(inner.parentId).toBe(outer.id);
    expect(await asAdmin('resources', 'trash', 'Weekly')).toMatchObject({ code: 0, stdout: '' });
    await asAdmin('resources', 'restore', 'Weekly');
    expect((await asAdmin('resources', 'list', '--parent', 'Reports')).stdout).toMatch(
      /^ID +TYPE +NAME.*\n\w+ +folder +Weekly +First Admin/,
    );
  });

  test('keep a list aligned and narrow, whatever its names', async () => {
    const { id } = await admin.api.folders.create({ name: 'Widths' });
    for (const name of ['x'.repeat(200), '修复']) await admin.api.folders.create({ name, folderId: id });
    const { stdout } = await asAdmin('resources', 'list', '--parent', id);
    expect(stdout).toContain(`${'x'.repeat(71)}…  First Admin`);
    expect(stdout).toContain(`修复${' '.repeat(68)}  First Admin`);
  });

  test("warn once of a server of another release, and not of one's own", async () => {
    const other = await listen(
      createServer((_, answer) => answer.setHeader('aether-version', '9.0.0').end('{"items":[]}')),
    );
    const { stderr } = await aether(['members', 'remove', 'x'], {
      as: { url: `http://127.0.0.1:${other.port}`, token: 't' },
    });
    await other.stop();
    expect(stderr.match(/the server is 9\.0\.0/g)).toHaveLength(1);
    expect((await asAdmin('members', 'list')).stderr).toBe('');
  });

  test('never guess between two things of one name', async () => {
    const twins = [
      await admin.api.folders.create({ name: 'Twin' }),
      await admin.api.folders.create({ name: 'Twin' }),
    ];
    const { code, stderr } = await asAdmin('resources', 'trash', 'Twin');
    expect(code).toBe(1);
    for (const { id } of twins) expect(stderr).toContain(id);
  });

  test('exit 2 for bad usage, and 1 with cause and remedy for a failure', async () => {
    for (const args of [['nonsense'], ['folders', 'create'], ['resources', 'list', '--limit', 'many']]) {
      expect(await asAdmin(...args)).toMatchObject({ code: 2, stdout: '' });
    }
    const away = await aether(['members', 'list'], {
      as: { url: `http://127.0.0.1:${await freePort()}`, token: 'any' },
    });
    expect(away).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/did not answer\.\nCheck that Aether is running/),
    });
  });
});

test('sharing is granted by name, and says who lost by it', async () => {
  const member = await addMember(admin);
  await admin.api.folders.create({ name: 'Shared' });
  await asAdmin('sharing', 'grant', 'Shared', 'Everyone', 'edit');
  const { stdout, stderr } = await asAdmin('sharing', 'grant', 'Shared', member.email, 'view');
  expect(stdout).toMatch(/Second Member +\S+ +view +Second Member/);
  expect(stderr).toBe('Second Member lost comment, edit.\n');
  const byLevel = await asAdmin('sharing', 'grant', 'Shared', member.email, 'can-edit');
  expect(byLevel.stdout).toMatch(/Second Member +\S+ +view, comment, edit, run +Second Member/);
  expect(await asAdmin('sharing', 'grant', 'Shared', member.email, 'Collaborator')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Give one of "Can view", "Can comment"'),
  });
  const revoked = await asAdmin('sharing', 'revoke', 'Shared', member.email);
  expect(revoked.stdout).toMatch(/Second Member +\S+ +view, comment, edit +Everyone/);
  expect(revoked.stderr).toBe('Second Member lost run.\n');
});

test('a saved login is private, goes to its own server only, and is revoked by logging out', async () => {
  const env = { AETHER_CONFIG_DIR: configDir };
  expect(await aether(['auth', 'me'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('aether login'),
  });
  await aether(['login', `${server.url}/`, '--email', admin.email, '--password-stdin'], {
    env,
    stdin: `${PASSWORD}\n`,
  });
  const file = join(configDir, 'login.json');
  const { token } = JSON.parse(readFileSync(file, 'utf8'));
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await aether(['auth', 'me'], { env })).stdout).toContain(admin.email);

  const elsewhere = await aether(['auth', 'me'], {
    env: { ...env, AETHER_URL: `http://127.0.0.1:${await freePort()}` },
  });
  expect(elsewhere.stderr).toContain('not logged in');
  await aether(['logout'], { env });
  await expect(clientOf(server.url, token).auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
});

test('someone in two orgs logs in to the one that they name', async () => {
  const { name, email, api } = await addMember(admin, 'Two Orgs');
  await joinBy((await admin.api.orgs.create({ name: 'Elsewhere' })).link, { name, email });
  const login = (...args: string[]) =>
    aether(['login', server.url, '--email', email, '--password-stdin', ...args], {
      env: { AETHER_CONFIG_DIR: configDir },
      stdin: PASSWORD,
    });
  expect((await login()).stderr).toMatch(/in Elsewhere\.\nFor Example, log in with --org/);
  expect((await login('--org', 'example')).stderr).toContain('in Example.');
  expect(await login('--org', 'Nowhere')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Elsewhere'),
  });
  expect((await api.tokens.list({})).items).toHaveLength(2);
});

test("an account is named by its address, which another's name cannot take, and an org by its slug", async () => {
  const member = await addMember(admin);
  await addMember(admin, member.email);
  const { stdout } = await asAdmin('platform', 'reset-link', member.email, '--json');
  const secret = secretOf(JSON.parse(stdout));
  expect(await clientOf(server.url).account.inspectLink({ secret })).toEqual({ email: member.email });
  const owned = await member.api.notebooks.create({ name: 'Owned' });
  expect((await asAdmin('members', 'holdings', member.email)).stdout).toContain(owned.type);
  expect((await asAdmin('platform', 'set-slug', 'example', 'renamed')).code).toBe(0);
});

test('recover makes no data where there is none', async () => {
  const data = join(configDir, 'mistyped');
  expect((await aether(['recover', admin.email, '--data', data])).stderr).toContain('no Aether data');
  expect(existsSync(data)).toBe(false);
});

test('an option that may be left out keeps its help', async () => {
  expect((await aether(['cells', 'add', '--help'])).stdout).toMatch(/--row-limit <n> +The most rows kept/);
});

describe('a wrong address or token', () => {
  test.each([
    [308, { location: 'https://aether.example.com/' }, 'redirects to https://aether.example.com/'],
    [200, { 'content-type': 'text/html' }, 'not as Aether does'],
  ])('that answers %i is explained', async (status, headers, said) => {
    const other = await listen(createServer((_, response) => response.writeHead(status, headers).end('<p>')));
    const as = { url: `http://127.0.0.1:${other.port}`, token: 'any' };
    expect((await aether(['groups', 'list'], { as }).finally(other.stop)).stderr).toContain(said);
  });

  test('is not taken for a server that is down', async () => {
    const errorOf = async (change) =>
      (await aether(['groups', 'list'], { as: { ...admin, ...change } })).stderr;
    expect(await errorOf({ url: admin.url.replace('http', 'https') })).toContain('does not speak HTTPS');
    expect(await errorOf({ token: `“${admin.token}”` })).toContain('without quotes');
  });
});

test('the MCP relay ends quietly when its client leaves during a call', async () => {
  const stdin = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/list' })}\n`;
  expect(await aether(['mcp'], { as: admin, stdin })).toMatchObject({ code: 0, stderr: '' });
});
