import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createAccess } from '../../src/server/access/index.ts';
import { createRepositories, Repository } from '../../src/server/repositories/index.ts';
import { addMember, addOutsider, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { Clone, gitUrl, pushedWorkspace, removeScratchDirs } from './clones.ts';

afterAll(removeScratchDirs);

describeOnEachStore('workspaces served to git', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  const repositoryOf = (id: string) => new Repository(join(server.dataDir, 'repositories', `${id}.git`));
  const pushesTo = async (targetId: string) =>
    (await admin.api.audit.list({ targetId, operation: 'git.push' })).items;

  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  test('the base branch follows the first push, and a clone checks it out', async () => {
    const workspace = await admin.api.workspaces.create({ name: 'First push' });
    const { id } = workspace;
    const url = gitUrl(admin, workspace);
    expect(workspace).toMatchObject({ state: 'ready', empty: true, remoteUrl: null });
    expect((await admin.api.workspaces.branches({ id })).items).toEqual([]);
    expect((await admin.api.workspaces.commits({ id })).items).toEqual([]);
    await Promise.all([Clone.from(url), Clone.from(url), Clone.from(url)]);

    const clone = await Clone.withFiles({ 'a.txt': 'one\n' }, 'trunk');
    await clone.git('push', url, 'trunk', 'trunk:refs/tags/v1');
    await clone.git('push', url, 'trunk:main');
    expect(await admin.api.workspaces.get({ id })).toMatchObject({ baseBranch: 'trunk', empty: false });
    for (const version of [0, 2]) {
      const copy = await Clone.from(url, '--config', `protocol.version=${version}`);
      expect(await copy.git('branch', '--show-current')).toBe('trunk');
      expect(await copy.git('show', 'v1:a.txt')).toBe('one');
    }
    await expect(clone.git('push', url, ':trunk')).rejects.toThrow(/current branch/);

    await admin.api.workspaces.update({ id, baseBranch: 'main' });
    expect(await (await Clone.from(url)).git('branch', '--show-current')).toBe('main');
    await expect(admin.api.workspaces.update({ id, baseBranch: 'nope' })).rejects.toThrow(/no branch named/);
  });

  test('cloning needs view and pushing needs push, and every push is audited', async () => {
    const { id, workspace, clone } = await pushedWorkspace(admin, 'Guarded');
    const url = gitUrl(member, workspace);
    await expect(Clone.from(server.url + workspace.clonePath)).rejects.toThrow(/could not read Username/);
    await expect(Clone.from(gitUrl({ ...admin, token: 'wrong' }, workspace))).rejects.toThrow(
      /personal tokens/,
    );
    await expect(Clone.from(gitUrl(await addOutsider(admin), workspace))).rejects.toThrow(
      /no such workspace/,
    );
    await expect(Clone.from(url)).rejects.toThrow(/no such workspace/);

    await share(admin, id, member, ['view']);
    const copy = await Clone.from(url);
    const to = await copy.commit({ 'b.txt': 'two\n' });
    await expect(copy.git('push')).rejects.toThrow(/needs the push permission/);
    await share(admin, id, member, ['view', 'push']);
    await copy.git('push');

    const refs = [{ ref: 'refs/heads/main', from: await clone.git('rev-parse', 'HEAD'), to }];
    expect(await pushesTo(id)).toMatchObject([
      { outcome: 'done', actor: { id: member.id }, details: { refs } },
      { outcome: 'refused', actor: { id: member.id } },
      { outcome: 'done', actor: { id: admin.id } },
    ]);
  });

  test('run branches can be fetched but not pushed over, and holds are not even seen', async () => {
    const { id, clone, url } = await pushedWorkspace(admin, 'Reserved');
    const base = await clone.git('rev-parse', 'HEAD');
    const repository = repositoryOf(id);
    await repository.hold('run1', base);
    await repository.acceptPack({ branch: 'aether/fix', commit: base, pack: await clone.pack(base, base) });
    const before = await new Clone(repository.dir).git('show-ref');
    expect(await clone.git('ls-remote', url)).not.toContain('holds');
    await clone.git('fetch', url, 'aether/fix:aether/fix');
    await clone.git('push', '--all', url);

    await clone.commit({ 'b.txt': 'two\n' });
    for (const ref of ['heads/aether/fix', 'heads/aether/new', 'heads/Aether/fix', 'aether/holds/run1']) {
      await expect(clone.git('push', '--force', url, `HEAD:refs/${ref}`)).rejects.toThrow(/belong to runs/);
    }
    await expect(clone.git('push', url, ':aether/fix')).rejects.toThrow(/belong to runs/);
    expect(await new Clone(repository.dir).git('show-ref')).toBe(before);
    expect((await pushesTo(id))[0]).toMatchObject({ outcome: 'refused', details: { count: 1 } });
    await expect(admin.api.workspaces.update({ id, baseBranch: 'aether/fix' })).rejects.toThrow(
      /run's branch/,
    );
  });

  test('large pushes, compressed fetches, and shallow and partial clones arrive whole', async () => {
    const big = randomBytes(6_000_000);
    const { clone, url } = await pushedWorkspace(admin, 'Large', { 'big.bin': big });
    // Git compresses a request that wants this many commits.
    for (let n = 0; n < 30; n++) await clone.git('branch', `topic-${n}`, await clone.commit({ n: `${n}` }));
    await clone.git('push', '--all', url);
    for (const options of [[], ['--depth=1'], ['--filter=blob:none']]) {
      const copy = await Clone.from(url, ...options);
      expect((await copy.bytes(['show', 'HEAD:big.bin'])).equals(big)).toBe(true);
    }
  });

  test('a dangerous tree is refused, and an old untidy commit is not', async () => {
    const { clone, url } = await pushedWorkspace(admin, 'Checked');
    const write = async (args: string[], text: string) => (await clone.bytes(args, text)).toString().trim();
    const tree = await write(
      ['mktree'],
      `100644 blob ${await clone.git('rev-parse', 'HEAD:README.md')}\t.git\n`,
    );
    const bad = await clone.git('commit-tree', '-m', 'Bad', tree);
    await expect(clone.git('push', url, `${bad}:refs/heads/bad`)).rejects.toThrow(/hasDotgit/);

    const who = 'Old Tool <old@example.com> 1313584730 +051800';
    const text = `tree ${await clone.git('rev-parse', 'HEAD^{tree}')}\nauthor ${who}\ncommitter ${who}\n\nOld\n`;
    const old = await write(['hash-object', '-t', 'commit', '-w', '--literally', '--stdin'], text);
    await clone.git('push', url, `${old}:refs/heads/old`);
    expect(await clone.git('ls-remote', '--heads', url)).toMatch(
      /^\w+\trefs\/heads\/main\n\w+\trefs\/heads\/old$/,
    );
  });

  test('a request that is not from git gets a 4xx that says so', async () => {
    const { workspace } = await pushedWorkspace(admin, 'Malformed');
    const send = async (path: string, body?: string | Buffer, encoding = 'identity') => {
      const headers = { authorization: `Bearer ${admin.token}`, 'content-encoding': encoding };
      const method = body === undefined ? 'GET' : 'POST';
      const response = await fetch(server.url + workspace.clonePath + path, { method, headers, body });
      return `${response.status} ${await response.text()}`;
    };
    expect(await send('/info/refs')).toMatch(/^400 .*git's protocol/);
    expect(await send('/HEAD')).toMatch(/^404 /);
    expect(await send('/git-upload-pack', 'nonsense')).toMatch(/^422 .*protocol error/);
    expect(await send('/git-upload-pack', 'not gzip', 'gzip')).toMatch(/^400 /);
    expect(await send('/git-upload-pack', gzipSync(Buffer.alloc(40_000_000)), 'gzip')).toMatch(/^413 /);
    for (const body of ['', 'nonsense', '0009hello0000', '00ffshort']) {
      expect(await send('/git-receive-pack', body)).toMatch(/^400 .*git's protocol/);
    }
  });

  test('branches and commits are listed in pages', async () => {
    const { id, clone, url } = await pushedWorkspace(admin, 'History');
    await clone.git('switch', '--create', 'a/修复');
    await clone.commit({ 'b.txt': 'two\n' }, '--second\n\nWith a body');
    const tip = await clone.commit({ 'c.txt': 'three\n' }, 'Third');
    await clone.git('push', url, 'HEAD');

    const { workspaces } = admin.api;
    expect((await workspaces.branches({ id })).items).toMatchObject([
      { name: 'main', kind: 'base' },
      { name: 'a/修复', kind: 'other', commit: { id: tip, subject: 'Third', author: 'First Member' } },
    ]);
    const first = await workspaces.commits({ id, branch: 'a/修复', limit: 2 });
    expect(first.items.map((commit) => commit.subject)).toEqual(['Third', '--second']);
    const rest = await workspaces.commits({
      id,
      branch: 'a/修复',
      limit: 2,
      cursor: first.nextCursor as string,
    });
    expect(rest).toMatchObject({ items: [{ subject: 'Start' }], nextCursor: null });
    await expect(workspaces.commits({ id, branch: 'a' })).rejects.toMatchObject({ code: 'not_found' });
    await expect(workspaces.commits({ id, branch: '--all' })).rejects.toMatchObject({
      code: 'invalid_input',
    });
    await expect(workspaces.branches({ id, cursor: 'x' })).rejects.toMatchObject({ code: 'invalid_input' });
  });

  test("one owner's workspaces have distinct names", async () => {
    await admin.api.workspaces.create({ name: 'Twin' });
    await expect(admin.api.workspaces.create({ name: 'twin' })).rejects.toMatchObject({ code: 'conflict' });
    await member.api.workspaces.create({ name: 'Twin' });
  });

  test('the trash keeps a repository, and purging removes it', async () => {
    const { id, url } = await pushedWorkspace(admin, 'Doomed');
    await admin.api.resources.trash({ id });
    await expect(Clone.from(url)).rejects.toThrow(/in the trash/);
    await admin.api.resources.restore({ id });
    await Clone.from(url);
    await admin.api.resources.trash({ id });
    await admin.api.resources.purge({ id });
    await server.advance(0);
    expect(readdirSync(join(server.dataDir, 'repositories')).filter((name) => name.includes(id))).toEqual([]);
  });

  test('a first push that a crash kept from being recorded is found at the next start', async () => {
    const workspace = await admin.api.workspaces.create({ name: 'Crashed' });
    const clone = await Clone.withFiles({ 'a.txt': 'one\n' }, 'trunk');
    await clone.git('ls-remote', gitUrl(admin, workspace));
    await clone.git('push', repositoryOf(workspace.id).dir, 'trunk');
    await server.restart();
    const { items } = await admin.api.workspaces.list({}).catch(() => admin.api.workspaces.list({}));
    expect(items.find(({ id }) => id === workspace.id)).toMatchObject({ empty: false, baseBranch: 'trunk' });
  });

  test('a workspace can be made from files', async () => {
    const { platform } = server;
    const { gate, resources } = createAccess(platform);
    const call = { caller: await gate.authenticate(admin.token), transact: platform.store.transact };
    const files = [
      { path: 'docs/a "b" é.md', content: 'done\né' },
      { path: 'run.sh', content: '', executable: true },
    ];
    const { repositories } = createRepositories({ platform, gate, resources });
    const workspace = await repositories.createFromFiles(call, { name: 'Seeded', message: 'Begin', files });
    expect(workspace).toMatchObject({ empty: false, baseBranch: 'main' });
    const copy = await Clone.from(gitUrl(admin, workspace));
    expect(await copy.git('log', '--format=%s by %an')).toBe('Begin by First Admin');
    expect(await copy.git('show', `HEAD:${files[0].path}`)).toBe('done\né');
    expect(await copy.git('ls-tree', 'HEAD', 'run.sh')).toMatch(/^100755/);
    expect(existsSync(join(copy.dir, files[0].path))).toBe(true);
  });
});
