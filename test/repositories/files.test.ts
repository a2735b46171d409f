import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { createAccess } from '../../src/server/access/index.ts';
import {
  advanceBranch,
  commitFile,
  createRepositories,
  type Repositories,
  readFile,
} from '../../src/server/repositories/index.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { Clone, pushedWorkspace, removeScratchDirs } from './clones.ts';

let server: InProcessServer;
let admin: Person;
let repositories: Repositories;

beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
  const { gate, resources } = createAccess(server.platform);
  ({ repositories } = createRepositories({ platform: server.platform, gate, resources }));
});
afterAll(async () => {
  await server.stop();
  removeScratchDirs();
});

async function seeded() {
  const pushed = await pushedWorkspace(admin, newId(), { 'docs/plan.md': 'one\n', 'a.txt': 'a\n' });
  const repository = repositories.of(pushed.id);
  const tip = await pushed.clone.git('rev-parse', 'HEAD');
  const { blob } = await readFile(repository, tip, 'docs/plan.md');
  const commit = (path: string, content: string, expectedBlob: string | null) =>
    commitFile(repositories, pushed.id, {
      branch: 'main',
      path,
      content,
      expectedBlob,
      message: `Write ${path}`,
      author: admin,
    });
  return { ...pushed, tip, blob, commit, bare: new Clone(repository.dir) };
}

test('folders are listed and files read byte for byte, whatever their names', async () => {
  const { id, clone, url } = await seeded();
  const bytes = Buffer.from([0, 255, 13, 10]);
  symlinkSync('/etc/hostname', join(clone.dir, 'link'));
  await clone.commit({ 'docs/*é,\n.bin': bytes });
  await clone.git('push', url, 'main');
  const { files, file } = admin.api.workspaces;
  const top = (await files({ id })).items.map(({ kind, path }) => `${kind} ${path}`);
  expect(top).toEqual(['folder docs', 'file a.txt', 'link link']);
  expect((await files({ id, path: 'docs/' })).items.map(({ size }) => size)).toEqual([4, 4]);
  expect(Buffer.from(await (await file({ id, path: 'docs/*é,\n.bin' })).arrayBuffer())).toEqual(bytes);
  for (const path of ['link', 'docs', 'docs/*'])
    await expect(file({ id, path })).rejects.toMatchObject({ code: 'not_found' });
  await expect(file({ id, path: '../config' })).rejects.toMatchObject({ code: 'invalid_input' });
});

test('a file is committed unless its own blob has changed, also while others commit', async () => {
  const { blob, commit, bare } = await seeded();
  const [made] = await Promise.all([commit('docs/plan.md', 'two\n', blob), commit('new/b,c.md', 'b', null)]);
  expect(await bare.git('ls-tree', '-r', '--name-only', 'main')).toBe('a.txt\ndocs/plan.md\nnew/b,c.md');
  expect(await bare.git('log', '-1', '--format=%an %s', made.commit)).toBe('First Admin Write docs/plan.md');

  await expect(commit('docs/plan.md', 'three\n', blob)).rejects.toThrow('has changed on main');
  await expect(commit('a.txt', 'other', null)).rejects.toThrow('already exists');
  await expect(commit('a.txt/b', 'other', null)).rejects.toMatchObject({ code: 'invalid_input' });
  expect(await commit('docs/plan.md', 'two\n', blob)).toMatchObject({ blob: made.blob });
  expect(await bare.git('rev-list', '--count', 'main')).toBe('3');
});

test('a branch advances only from where it is, and doing it twice is harmless', async () => {
  const { id, tip, clone, url, bare } = await seeded();
  const [first, second] = [await clone.commit({ b: '' }), await clone.commit({ c: '' })];
  await clone.git('push', url, 'main:side');
  const advance = (to: string) => advanceBranch(repositories, id, { branch: 'main', from: tip, to });
  expect(await advance(first)).toEqual({ branch: 'main', commit: first, proposed: false });
  await advance(first);
  await expect(advance(second)).rejects.toMatchObject({ code: 'conflict' });
  expect(await bare.git('rev-parse', 'main')).toBe(first);
});
