import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { reportDiverted } from '../../src/server/repositories/proposal-push.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { Clone, gitUrl, pushedWorkspace, removeScratchDirs } from './clones.ts';
import { HOST_ADDRESS, startRemoteHost } from './remote-host.ts';

afterAll(removeScratchDirs);

const MINUTE = 60_000;
const PASSWORD = 'a-token-for-the-mirror';
const BASIC = Buffer.from(`reader:${PASSWORD}`).toString('base64');

test('a client that cannot be told of another ref is not told that the base has moved', async () => {
  const diversion = { asked: 'refs/heads/main', ref: 'refs/heads/elsewhere', commit: '1'.repeat(40) };
  const answer = Readable.from([Buffer.from('000eunpack ok\n001cok refs/heads/elsewhere\n0000')]);
  expect(await text(reportDiverted(answer, diversion, ['report-status']))).toMatch(
    /^000eunpack ok\n....ng refs\/heads\/main .* are on elsewhere.\n0000$/,
  );
});

describeOnEachStore('a mirrored workspace', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let owner: Person;

  beforeAll(async () => {
    const env = { AETHER_ALLOWED_HOSTS: 'code.localhost' };
    server = await startTestServer({ store, resolve: async () => [HOST_ADDRESS], env });
    admin = await firstAdmin(server);
    owner = await addMember(admin);
  });
  afterAll(() => server.stop());

  async function mirrored(intercept?: Parameters<typeof startRemoteHost>[1]) {
    const source = await Clone.withFiles({ 'a.txt': 'one\n' });
    const host = await startRemoteHost(source.dir, intercept);
    const url = `http://reader:${PASSWORD}@code.localhost:${host.port}/shop.git`;
    const workspace = await owner.api.workspaces.create({ name: newId(), url, mirror: true });
    const { id } = workspace;
    onTestFinished(async () => {
      await owner.api.mirrors.stop({ id });
      host.stop();
    });
    await server.advance(0);
    const tips = async () => {
      const { items } = await owner.api.workspaces.branches({ id });
      return Object.fromEntries(items.map(({ name, commit }) => [name, commit.id]));
    };
    return { id, source, host, tips, url: gitUrl(owner, workspace) };
  }

  test('takes fast-forwards, branches and tags on its timer, with credentials that stay sealed', async () => {
    const { id, source, host, tips, url } = await mirrored();
    const second = await source.commit({ 'b.txt': 'two\n' });
    for (const name of ['feature', 'aether/theirs']) await source.git('branch', name);
    await source.git('tag', 'v1');
    await server.advance(2 * MINUTE);
    expect((await tips()).main).not.toBe(second);
    await server.advance(4 * MINUTE);
    expect(await tips()).toEqual({ main: second, feature: second });
    expect((await source.git('ls-remote', url)).match(/refs\/\S+/g)).toEqual([
      'refs/heads/feature',
      'refs/heads/main',
      'refs/tags/v1',
    ]);

    expect(host.requests.at(-1)?.headers.authorization).toBe(`Basic ${BASIC}`);
    const mirror = await owner.api.mirrors.get({ id });
    expect(mirror).toMatchObject({ state: 'current', fetching: false, intervalMinutes: 5 });
    const { db } = server.platform.store;
    const tables = ['workspace_mirrors', 'workspaces', 'jobs'] as const;
    const rows = await Promise.all(tables.map((table) => db.selectFrom(table).selectAll().execute()));
    expect(JSON.stringify([mirror, rows, await admin.api.audit.list({})])).not.toMatch(
      RegExp(`${PASSWORD}|${BASIC}`),
    );
  });

  test('a file that is saved on the base is proposed', async () => {
    const { id, tips } = await mirrored();
    const { main } = await tips();
    const { commit } = await owner.api.files.upload({ workspaceId: id, path: 'b.txt' }, { body: 'two' });
    expect(commit).toMatchObject({ proposed: true });
    expect(await tips()).toEqual({ main, [commit.branch]: commit.id });
  });

  test('a rewrite waits for an admin, who sees what would be lost, and nothing is', async () => {
    const { id, source, tips } = await mirrored();
    const old = await source.commit({ 'b.txt': 'two\n' }, 'To be dropped');
    await source.git('branch', 'feature');
    await owner.api.mirrors.fetch({ id });
    await source.git('reset', '--hard', 'HEAD~');
    const commit = await source.commit({ 'c.txt': 'three\n' });
    await source.git('branch', '--force', 'feature');

    expect(await owner.api.mirrors.fetch({ id })).toMatchObject({
      state: 'rewritten',
      rewrite: { commit, lostCount: 1, gainedCount: 1, lost: [{ subject: 'To be dropped' }] },
    });
    expect(await tips()).toEqual({ main: old, feature: old });
    expect((await owner.api.inbox.list({})).items[0]).toMatchObject({ kind: 'mirror_rewritten' });

    await share(owner, id, admin, ['view', 'push']);
    await expect(admin.api.mirrors.accept({ id, commit })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(owner.api.mirrors.accept({ id, commit: old })).rejects.toMatchObject({ code: 'conflict' });
    const { state, keptOn } = await owner.api.mirrors.accept({ id, commit });
    expect(state).toBe('current');
    expect(await tips()).toEqual({ main: commit, feature: old, [keptOn]: old });
  });

  test('a push to the base becomes a proposal branch, and git says so', async () => {
    const { id, tips, url } = await mirrored();
    const { main } = await tips();
    const clone = await Clone.from(url);
    const commit = await clone.commit({ 'mine.txt': 'mine\n' });
    const proposal = `aether-proposals/main-${commit.slice(0, 10)}`;
    for (const _ of ['first', 'again']) {
      const told = await clone.said('push', 'origin', 'main', 'main:side');
      expect(told).toContain(`main follows a remote, so it has not moved. Your commits are on ${proposal}.`);
    }
    expect(await tips()).toEqual({ main, side: commit, [proposal]: commit });
    expect(await clone.git('rev-parse', 'origin/main')).toBe(main);
    await expect(clone.git('push', 'origin', ':main')).rejects.toThrow();

    await owner.api.mirrors.stop({ id });
    await clone.git('push', 'origin', 'main');
    expect((await tips()).main).toBe(commit);
  });

  test('each fetch passes the guard, and a failure is shown until one succeeds', async () => {
    let movedTo = '';
    const { id, host } = await mirrored(
      (_, response) => movedTo && response.writeHead(302, { location: movedTo }).end(),
    );
    movedTo = `http://closed.localhost:${host.port}/shop.git/info/refs`;
    await expect(owner.api.mirrors.fetch({ id })).rejects.toThrow('closed.localhost');
    expect(host.requests.map(({ headers }) => headers.host).join()).not.toContain('closed');
    expect(await owner.api.mirrors.get({ id })).toMatchObject({ state: 'failed' });
    movedTo = '';
    expect(await owner.api.mirrors.fetch({ id })).toMatchObject({ state: 'current', failure: null });
  });

  test('a workspace with commits of its own keeps them when it begins to follow a remote', async () => {
    const { id, clone, url } = await pushedWorkspace(admin, newId());
    await expect(admin.api.mirrors.fetch({ id })).rejects.toThrow('follows no remote');
    const source = await Clone.from(clone.dir);
    await clone.commit({ 'ours.txt': '' });
    await clone.git('push', url, 'main');
    await admin.api.mirrors.set({ id, url: source.dir, intervalMinutes: 60 });
    expect(await admin.api.mirrors.fetch({ id })).toMatchObject({
      intervalMinutes: 60,
      rewrite: { lostCount: 1, gainedCount: 0 },
    });
    await source.git('branch', '--move', 'trunk');
    await expect(admin.api.mirrors.fetch({ id })).rejects.toThrow('no branch named "main"');
  });
});
