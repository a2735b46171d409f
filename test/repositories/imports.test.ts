import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { Clone, gitUrl, removeScratchDirs, scratchDir } from './clones.ts';
import { HOST_ADDRESS, startRemoteHost } from './remote-host.ts';

afterAll(removeScratchDirs);

// Every name is on loopback, so a guard that failed would reach nothing but this test's own host.
const OPEN_HOSTS = ['code.localhost', 'moved.localhost'];
const resolve = async (host: string) => {
  if (host.endsWith('.localhost')) return [HOST_ADDRESS];
  throw new Error('ENOTFOUND');
};

const PASSWORD = 'p@ss/word-for-import';
const CREDENTIALS = `reader:${encodeURIComponent(PASSWORD)}`;
const BASIC = Buffer.from(`reader:${PASSWORD}`).toString('base64');

describeOnEachStore('importing a repository', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  let source: Clone;

  beforeAll(async () => {
    server = await startTestServer({ store, resolve, env: { AETHER_ALLOWED_HOSTS: OPEN_HOSTS.join() } });
    admin = await firstAdmin(server);
    member = await addMember(admin);
    source = await Clone.withFiles({ 'a.txt': 'one\n' }, 'trunk');
    await source.commit({ 'b.txt': 'two\n' });
    for (const name of ['main', 'aether/theirs']) await source.git('branch', name);
    await source.git('tag', 'v1');
  });
  afterAll(() => server.stop());

  async function host(intercept?: Parameters<typeof startRemoteHost>[1]) {
    const remote = await startRemoteHost(source.dir, intercept);
    onTestFinished(remote.stop);
    return { ...remote, url: `http://code.localhost:${remote.port}/team/shop.git` };
  }

  const begin = (url: string, by = member) => by.api.workspaces.create({ name: newId(), url });

  async function settled({ id }: { id: string }, by = member) {
    await server.advance(0);
    return by.api.workspaces.get({ id });
  }

  test("copies branches and tags, and starts from the remote's own branch", async () => {
    const { url } = await host();
    const started = await begin(` ${url}/ `);
    expect(started).toMatchObject({ state: 'importing', remoteUrl: url });
    const workspace = await settled(started);
    expect(workspace).toMatchObject({ state: 'ready', baseBranch: 'trunk', empty: false, failure: null });
    const refs = await source.git('ls-remote', '--symref', gitUrl(member, workspace));
    expect(refs.match(/refs\/\S+/g)).toEqual([
      'refs/heads/trunk',
      'refs/heads/main',
      'refs/heads/trunk',
      'refs/tags/v1',
    ]);
  });

  test('credentials are used, and never stored in clear or returned', async () => {
    const { url } = await host(
      (request, response) =>
        request.headers.authorization !== `Basic ${BASIC}` && response.writeHead(401).end(),
    );
    const withLogin = (login: string) => url.replace('//', `//${login}@`);
    const failed = await settled(await begin(url));
    const { id } = failed;
    expect(failed).toMatchObject({
      state: 'failed',
      failure: { message: expect.stringMatching(/needs cred/) },
    });
    await expect(Clone.from(gitUrl(member, failed))).rejects.toThrow(/could not be imported/);
    const refused = await settled(await member.api.workspaces.retry({ id, url: withLogin('reader:wrong') }));
    expect(refused.failure?.message).toBe(`${url} refused the credentials.`);

    const retried = await member.api.workspaces.retry({ id, url: withLogin(CREDENTIALS) });
    const queued = await server.platform.store.db.selectFrom('jobs').selectAll().execute();
    const ready = await settled(retried);
    expect(ready).toMatchObject({ state: 'ready', remoteUrl: url, failure: null });
    await expect(member.api.workspaces.retry({ id, url })).rejects.toMatchObject({ code: 'conflict' });

    const shown = JSON.stringify([retried, queued, ready, await admin.api.audit.list({})]);
    for (const secret of ['word-for-import', BASIC]) {
      expect(shown).not.toContain(secret);
      expect(spawnSync('grep', ['-rlF', secret, server.dataDir]).status).toBe(1);
    }
  });

  test('a redirect is followed, without the credentials if it leaves their origin', async () => {
    const { url, requests } = await host(({ headers, url: path, socket }, response) => {
      const location = `http://moved.localhost:${socket.localPort}${path}`;
      return headers.host?.startsWith('code') && response.writeHead(301, { location }).end();
    });
    expect(await settled(await begin(url.replace('//', `//${CREDENTIALS}@`)))).toMatchObject({
      state: 'ready',
    });
    expect(requests.filter(({ headers }) => headers.authorization)).toHaveLength(1);
  });

  test.each([
    ['at once', 0, /private network/],
    ['after the check', 1, /error: 302/],
  ])('a redirect to a closed host %s is not followed', async (_, honestAnswers, cause) => {
    const { url, requests } = await host(({ url: path, socket }, response) => {
      const location = `http://closed.localhost:${socket.localPort}${path}`;
      return requests.length > honestAnswers && response.writeHead(302, { location }).end();
    });
    const { id, failure } = await settled(await begin(url));
    expect(failure?.message).toMatch(cause);
    expect(requests.filter(({ headers }) => headers.host?.startsWith('closed'))).toEqual([]);
    expect(existsSync(join(server.dataDir, 'repositories', `${id}.git`))).toBe(false);
  });

  test('a page that is not a repository fails with that cause', async () => {
    const { url } = await host((_, response) => response.end('<html>Sign in</html>'));
    expect((await settled(await begin(url))).failure?.message).toMatch(/No git repository was found/);
  });

  test('a bad or closed address is refused at once, and creates nothing', async () => {
    const { url, requests } = await host();
    const before = await member.api.workspaces.list({});
    for (const [address, code] of [
      [url.replace('code', 'closed'), 'address_refused'],
      [source.dir, 'address_refused'],
      [`file://${source.dir}`, 'address_refused'],
      ['https://unknown.invalid/shop.git', 'connection_failed'],
      ['git@code.localhost:team/shop.git', 'invalid_input'],
      ['ext::true', 'invalid_input'],
      ['--upload-pack=true', 'invalid_input'],
      [`${url}?token=1`, 'invalid_input'],
      [url.replace('//', '//a:100%@'), 'invalid_input'],
    ]) {
      await expect(begin(address), address).rejects.toMatchObject({ code });
    }
    expect(await member.api.workspaces.list({})).toEqual(before);
    expect(requests).toEqual([]);
  });

  test('the platform admin may copy a path on the server', async () => {
    const copied = async (dir: string) => settled(await begin(dir, admin), admin);
    expect(await copied(source.dir)).toMatchObject({ state: 'ready', baseBranch: 'trunk' });
    const blank = new Clone();
    await blank.git('init');
    expect(await copied(blank.dir)).toMatchObject({ state: 'ready', empty: true });
    const shallow = await Clone.from(`file://${source.dir}`, '--depth=1');
    expect((await copied(shallow.dir)).failure?.message).toMatch(/shallow/);
    expect((await copied(scratchDir())).failure?.message).toMatch(/not appear to be a git repository/);
  });

  test('the trash cancels an import, and a restart takes one up again', async () => {
    let stalls = true;
    const { url, requests } = await host((request) => stalls && request.method === 'POST');
    const fetches = () => requests.filter((request) => request.method === 'POST').length;
    const { id } = await begin(url);
    await expect.poll(fetches, { timeout: 20_000 }).toBe(1);
    await member.api.resources.trash({ id });
    await server.advance(0);
    await member.api.resources.restore({ id });
    expect((await settled({ id })).failure?.message).toMatch(/cancelled/);

    await member.api.workspaces.retry({ id, url });
    await expect.poll(fetches, { timeout: 20_000 }).toBe(2);
    stalls = false;
    await server.restart();
    await server.advance(60_000);
    await expect
      .poll(() => member.api.workspaces.get({ id }))
      .toMatchObject({ state: 'ready', empty: false });
  });
});
