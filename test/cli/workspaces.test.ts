import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findProgram } from '../../scripts/system-programs.js';
import { Clone, gitUrl, removeScratchDirs, scratchDir } from '../repositories/clones.ts';
import { HOST_ADDRESS, startRemoteHost } from '../repositories/remote-host.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';

let server: InProcessServer;
let admin: Person;

beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
});
afterAll(async () => {
  await server.stop();
  removeScratchDirs();
});

const add = (name: string, source: string, options = {}) =>
  aether(['workspace', 'add', name, source, '--json'], { as: admin, ...options });

function writeScript(path: string, body: string) {
  writeFileSync(path, `#!/bin/sh\n${body}\n`);
  chmodSync(path, 0o755);
}

async function everythingKept() {
  await server.advance(0);
  const dir = join(server.dataDir, 'repositories');
  mkdirSync(dir, { recursive: true });
  const lists = (['all', 'trash'] as const).map((view) => admin.api.resources.list({ view }));
  return [readdirSync(dir), ...(await Promise.all(lists))];
}

test('a path uploads the branches and tags of a clone, and leaves the clone as it was', async () => {
  const clone = await Clone.withFiles({ 'a.txt': 'one\n' });
  await clone.git('tag', 'v1');
  await clone.git('branch', 'aether/pulled-earlier');
  await clone.git('switch', '--create', 'develop');
  writeFileSync(join(clone.dir, 'draft.txt'), 'not committed');
  writeScript(join(clone.dir, '.git/hooks/pre-push'), 'exit 1');
  const config = await clone.git('config', '--list');

  const bin = scratchDir();
  writeScript(join(bin, 'git'), `echo "$@" >> ${bin}/calls; exec ${findProgram('git')} "$@"`);
  const added = await add('Shop', '.', { cwd: clone.dir, env: { PATH: `${bin}:${process.env.PATH}` } });

  expect(added).toMatchObject({ code: 0, stderr: expect.stringMatching(/not committed.*from develop/s) });
  const workspace = JSON.parse(added.stdout);
  expect(workspace).toMatchObject({ name: 'Shop', baseBranch: 'develop', empty: false });
  const refs = await clone.git('ls-remote', gitUrl(admin, workspace));
  expect(refs.match(/refs\/\S+/g)).toEqual(['refs/heads/develop', 'refs/heads/main', 'refs/tags/v1']);
  expect(await clone.git('config', '--list')).toBe(config);
  const calls = readFileSync(join(bin, 'calls'), 'utf8');
  expect(calls).toContain(' push ');
  expect(calls).not.toContain(admin.token);
  expect(await add('Shop', clone.dir)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already have'),
  });
});

test('what cannot be uploaded is refused with its cause, and nothing is left behind', async () => {
  const whole = await Clone.withFiles({ 'src/a.txt': 'one\n' });
  await whole.commit({ 'b.txt': 'two\n' });
  const empty = new Clone();
  await empty.git('init');
  const detached = await Clone.from(whole.dir);
  await detached.git('switch', '--detach');
  const damaged = await Clone.from(whole.dir);
  const entry = `100644 blob ${await damaged.git('rev-parse', 'HEAD:b.txt')}\t.git\n`;
  const tree = (await damaged.bytes(['mktree'], entry)).toString().trim();
  await damaged.git('branch', 'bad', await damaged.git('commit-tree', '-m', 'Bad', tree));

  const before = await everythingKept();
  for (const [source, cause] of [
    [join(whole.dir, 'nowhere'), /does not exist/],
    [scratchDir(), /is not a git repository/],
    [join(whole.dir, 'src'), /inside a repository/],
    [empty.dir, /no commits/],
    [detached.dir, /detached.*git switch/s],
    [(await Clone.from(`file://${whole.dir}`, '--depth=1')).dir, /shallow.*--unshallow/s],
    [damaged.dir, /hasDotgit.*no workspace was added/s],
    ['git@example.com:team/shop.git', /SSH/],
    [`file://${scratchDir()}`, /could not copy/],
  ] as const) {
    expect(await add('Refused', source)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(cause),
    });
  }
  expect(await everythingKept()).toEqual(before);
});

test('an address has the server copy the repository, and waits for it', async () => {
  const host = await startRemoteHost((await Clone.withFiles({ 'a.txt': 'one\n' }, 'trunk')).dir);
  const added = await add('Copied', `http://reader:secret@${HOST_ADDRESS}:${host.port}/shop.git`).finally(
    host.stop,
  );
  expect(JSON.parse(added.stdout)).toMatchObject({ state: 'ready', baseBranch: 'trunk' });
  expect(added.stdout + added.stderr).not.toContain('secret');
});

test('an interrupted upload leaves nothing behind', async () => {
  const clone = await Clone.withFiles({ 'a.txt': 'one\n' });
  const bin = scratchDir();
  const interruptsPush = 'case "$*" in *" push "*) kill -INT $PPID; exec sleep 30;; esac';
  writeScript(join(bin, 'git'), `${interruptsPush}; exec ${findProgram('git')} "$@"`);
  const before = await everythingKept();
  const added = await add('Interrupted', clone.dir, { env: { PATH: `${bin}:${process.env.PATH}` } });
  expect(added).toMatchObject({ code: 1, stderr: expect.stringContaining('Interrupted') });
  expect(await everythingKept()).toEqual(before);
});
