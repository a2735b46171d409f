// From a finished run to the base branch, on a real server with real sandboxes.
import { execSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { pushedWorkspace, removeScratchDirs, scratchDir } from '../repositories/clones.ts';
import { HOST_ADDRESS, startRemoteHost } from '../repositories/remote-host.ts';
import { until } from '../sandboxes/view.ts';
import { addMember, firstAdmin, type Person, share, socketOf } from '../support/people.ts';
import { type InProcessServer, spawnServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { ended, HOLD, launchScript, letGo, logsOf, printed, repositoryOf } from './launching.ts';

afterAll(removeScratchDirs);

/** An agent that does `first`, and when it is resumed does `later`, with the commit that its message names as `$new`. */
const twice = (first: string, later: string) =>
  `if test -e ~/began-$AETHER_RUN_ID; then new=$(grep -oE '[0-9a-f]{40}' <<< "$1" | tail -1); ${later}
  else touch ~/began-$AETHER_RUN_ID; ${first}; fi`;

function world(store: 'sqlite' | 'postgres') {
  const here = {} as { server: InProcessServer; owner: Person };
  beforeAll(async () => {
    here.server = await startTestServer({ store });
    here.owner = await firstAdmin(here.server);
  });
  afterAll(() => here.server.stop());

  return async function shop() {
    const { server, owner } = here;
    const { id, clone, url } = await pushedWorkspace(owner, newId(), { 'a.txt': 'one\n' });
    return {
      ...here,
      id,
      clone,
      url,
      runs: owner.api.runs,
      git: repositoryOf(server, id),
      finish: async (script: string) => ended(owner, await launchScript(owner, id, script)),
      stateOf: async (run: { id: string }) => (await owner.api.runs.get({ id: run.id })).state,
      changedBy: async (run: { id: string }) =>
        (await owner.api.runs.diff({ id: run.id })).files.map(({ path }) => path),
      async push(files: Record<string, string>) {
        const commit = await clone.commit(files);
        await clone.git('push', url, 'main');
        return commit;
      },
    };
  };
}

describeOnEachStore(
  'merging a run',
  (store) => {
    const shop = world(store);

    test('merges and squashes that race each land once, on a base that has moved', async () => {
      const { runs, finish, push, git, stateOf } = await shop();
      const [first, second] = await Promise.all([
        finish('echo b > b'),
        finish('echo c > c; git add c; git commit -qm Own'),
      ]);
      await push({ 'later.txt': 'later\n' });
      expect(await runs.mergeability({ id: first.id })).toMatchObject({
        state: 'clean',
        branch: 'main',
        behind: 1,
        stats: { files: 1, additions: 1, deletions: 0 },
      });
      await expect(runs.merge({ id: first.id, commit: first.baseCommit })).rejects.toThrow('has gone on');

      const squash = () => runs.merge({ id: second.id, method: 'squash', message: 'Add c' });
      const [merged] = await Promise.all([
        runs.merge({ id: first.id }),
        Promise.allSettled([squash(), squash()]),
      ]);
      expect(git('ls-tree', '--name-only', 'main')).toBe('a.txt\nb\nc\nlater.txt');
      expect(git('rev-parse', `${merged.commit}^2`)).toBe(first.commit);
      const subjects = git('log', '--format=%s', 'main').split('\n').sort();
      expect(subjects).toEqual(['Add c', 'Change files', 'Do the work', 'Merge: Do the work', 'Start']);
      expect([await stateOf(first), await stateOf(second)]).toEqual(['merged', 'merged']);
      await expect(runs.merge({ id: first.id })).rejects.toThrow('merged already');
    });
  },
  ['bubblewrap'],
);

describeWith(['bubblewrap'], "a run's work", () => {
  const shop = world('sqlite');

  test('is merged when it reaches the base by a push, unless there was none', async () => {
    const { runs, finish, clone, url, stateOf } = await shop();
    const [run, idle] = await Promise.all([finish('echo b > b'), finish('true')]);
    await clone.git('pull', url, run.branch);
    await clone.git('push', url, 'main');
    expect([await stateOf(run), await stateOf(idle)]).toEqual(['merged', 'completed']);
    await expect(runs.merge({ id: idle.id })).rejects.toThrow('nothing to merge');
  });

  test('is merged when the base gains it by a squash made elsewhere, but not by a part of it', async () => {
    const { finish, push, stateOf } = await shop();
    const whole = await finish('echo b > b');
    const partial = await finish('echo b > b; echo c > c');
    await push({ b: 'b\n', 'other.txt': 'other\n' });
    await until(async () => (await stateOf(whole)) === 'merged');
    expect(await stateOf(partial)).toBe('completed');
  });

  test('is proposed to a mirrored base, and merged when the remote takes it', async () => {
    const { owner, id, runs, finish, clone, url, git, stateOf } = await shop();
    await owner.api.mirrors.set({ id, url: clone.dir });
    const upstream = await clone.commit({ 'upstream.txt': '' });
    await clone.git('tag', '--annotate', '--message', 'First', 'v1');
    const run = await finish('git describe > version');
    expect([run.baseCommit, git('show', `${run.commit}:version`)]).toEqual([upstream, 'v1']);

    const proposal = await runs.merge({ id: run.id, method: 'squash' });
    expect(await runs.merge({ id: run.id, method: 'squash' })).toEqual({ ...proposal, proposed: true });
    expect([git('rev-parse', 'main'), await stateOf(run)]).toEqual([upstream, 'completed']);
    expect(await runs.mergeability({ id: run.id })).toMatchObject({
      mirrored: true,
      proposal: proposal.branch,
    });
    await clone.git('pull', url, proposal.branch);
    await owner.api.mirrors.fetch({ id });
    expect(await stateOf(run)).toBe('merged');
  });

  test('starts though the remote never answers, and says so', async () => {
    const { owner, id, clone, finish } = await shop();
    let answers = true;
    const host = await startRemoteHost(clone.dir, () => !answers);
    onTestFinished(host.stop);
    await owner.api.mirrors.set({ id, url: `http://${HOST_ADDRESS}:${host.port}/shop.git` });
    answers = false;
    expect((await finish('true')).notices).toEqual([expect.stringContaining('slow to answer')]);
  });

  test('that conflicts is updated from the base, and is then compared and merged with the new one', async () => {
    const { owner, runs, finish, push, git, changedBy } = await shop();
    const first = await finish(twice('echo ours > a.txt', 'git merge $new; echo both > a.txt'));
    const { id } = first;
    await expect(runs.updateFromBase({ id })).rejects.toThrow('every commit of main');
    const base = await push({ 'a.txt': 'theirs\n', 'other.txt': 'other\n' });
    expect(await runs.mergeability({ id })).toMatchObject({ state: 'conflict', conflicts: ['a.txt'] });
    await expect(runs.merge({ id })).rejects.toThrow('conflicts with main in a.txt');

    expect((await runs.updateFromBase({ id })).text).toContain('Expect conflicts in a.txt');
    const second = await ended(owner, first);
    expect(second).toMatchObject({ baseCommit: base, stats: { files: 1 }, notices: [] });
    expect(git('log', '-1', '--format=%P', second.branch)).toBe(`${first.commit} ${base}`);
    expect(await changedBy(second)).toEqual(['a.txt']);
    await runs.merge({ id, method: 'squash' });
    expect([git('show', 'main:a.txt'), git('show', 'main:other.txt')]).toEqual(['both', 'other']);
  });

  test.each([
    ['ignores the new base', 'true', 'conflict'],
    [
      'merges it on a branch that it leaves',
      'git switch -c try; git merge -X ours --no-edit $new; git switch -',
      'conflict',
    ],
    ['leaves conflict markers', 'git merge $new; true', 'conflict'],
    ['rebases onto it', 'git rebase -X theirs $new', 'clean'],
  ])('never undoes the base when its agent %s', async (_, later, state) => {
    const { owner, runs, finish, push, changedBy } = await shop();
    const run = await finish(twice('echo ours > a.txt', later));
    await push({ 'a.txt': 'theirs\n', 'other.txt': 'other\n' });
    await runs.updateFromBase({ id: run.id });
    expect(await ended(owner, run)).toMatchObject({ state: 'completed' });
    expect(await changedBy(run)).toEqual(['a.txt']);
    expect(await runs.mergeability({ id: run.id })).toMatchObject({ state });
  });

  test('is pushed to those who look, and follows a base that a live agent merges', async () => {
    const { server, owner, id, runs, push, changedBy } = await shop();
    const script = `echo ready; ${HOLD}; echo b > b; read -r; git merge -q origin/main; echo c > c; sleep 600`;
    const run = await launchScript(owner, id, script, { mode: 'interactive' });
    await printed(owner, run, 'ready');
    const socket = socketOf(owner, `/runs/${run.id}/changes`);
    onTestFinished(() => socket.terminate());
    let shown: string[] = [];
    let looking = Promise.resolve();
    socket.on('message', () => {
      looking = looking.then(async () => {
        shown = await changedBy(run);
      });
    });
    await once(socket, 'open');
    letGo(server, run);
    await until(() => shown.join() === 'b');
    const base = await push({ 'other.txt': 'other\n' });
    await runs.updateFromBase({ id: run.id });
    await until(() => shown.join() === 'b,c');
    socket.terminate();
    await looking;
    const only = async (...paths: string[]) =>
      (await runs.diff({ id: run.id, paths })).files.map(({ path }) => path);
    expect(await Promise.all([only('c'), only('b'), only('*')])).toEqual([['c'], ['b'], []]);
    await expect(runs.merge({ id: run.id })).rejects.toThrow('not on its branch yet');
    expect(await runs.close({ id: run.id })).toMatchObject({ baseCommit: base });
    expect(await only('c')).toEqual(['c']);
  });

  test('takes a review as one message, goes on from its commit, and credits the reviewer', async () => {
    const { owner, runs, finish, git, changedBy } = await shop();
    const first = await finish(
      twice('echo b > b', 'echo "$1"; git reset -q --hard HEAD~; echo c > c; git add c; git commit -qm Redo'),
    );
    const reviewer = await addMember(owner);
    await share(owner, first.id, reviewer, ['view', 'steer']);
    const comments = [
      { path: 'b', line: 1, endLine: 2, quote: 'b\nmore', text: 'Name it c' },
      { path: 'a.txt', line: 1, side: 'old', text: 'Keep this' },
    ] as const;
    await reviewer.api.runs.review({ id: first.id, summary: 'Nearly there', comments: [...comments] });
    const second = await ended(owner, first);
    expect(await logsOf(owner, second)).toContain(
      'Nearly there\n\n1. b, lines 1-2:\n> b\n> more\n\nName it c\n\n2. a.txt, line 1 before your changes:\n\nKeep this',
    );
    expect((await runs.messages({ id: first.id })).items).toHaveLength(1);
    expect(git('rev-parse', `${second.commit}^1`)).toBe(first.commit);
    expect(await changedBy(second)).toEqual(['c']);
    expect(git('log', '-1', '--format=%an|%(trailers:key=Co-authored-by,valueonly)', second.branch)).toBe(
      `First Admin|Second Member <${reviewer.email}>`,
    );
  });
});

describeWith(['bubblewrap'], 'a server that is killed while it merges', () => {
  test('leaves the run and the branch in agreement, whether or not the branch had moved', async () => {
    // A git that kills the server which started it, at the moment that a file names.
    const bin = scratchDir();
    const shim = `#!/bin/sh
      case "$1 $2" in "update-ref refs/heads/main") moment=$(cat ${bin}/moment) ;; esac
      test "$moment" = before || ${execSync('command -v git', { encoding: 'utf8' }).trim()} "$@" || exit
      test -z "$moment" || kill -9 $PPID`;
    writeFileSync(join(bin, 'git'), shim, { mode: 0o755 });
    const server = await spawnServer({ env: { PATH: `${bin}:${process.env.PATH}` } });
    onTestFinished(server.stop);
    const owner = await firstAdmin(server);
    const workspace = await pushedWorkspace(owner, 'Shop', { a: '' });
    const { id } = await ended(owner, await launchScript(owner, workspace.id, 'echo b > b'));

    for (const [moment, state, files] of [
      ['before', 'completed', 'a'],
      ['after', 'merged', 'a\nb'],
    ]) {
      writeFileSync(join(bin, 'moment'), moment);
      await expect(owner.api.runs.merge({ id, method: 'squash' })).rejects.toThrow();
      await server.kill();
      await server.start();
      const tree = repositoryOf(server, workspace.id)('ls-tree', '--name-only', 'main');
      expect([(await owner.api.runs.get({ id })).state, tree]).toEqual([state, files]);
    }
  });
});
