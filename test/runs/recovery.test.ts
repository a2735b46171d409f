// Servers and sandboxes that die, as real processes.
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { BubblewrapRuntime, Supervisor } from '../../src/server/sandboxes/index.ts';
import { findLabelled, labelOf } from '../../src/server/sandboxes/labels.ts';
import { soon, temporaryDir } from '../sandboxes/rig.ts';
import { until } from '../sandboxes/view.ts';
import { firstAdmin, via } from '../support/people.ts';
import { DIST_DIR, type ServerOptions, spawnServer, startPair, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import {
  createWorkspace,
  ended,
  HOLD,
  hasSandbox,
  launchScript,
  letGo,
  logsOf,
  openTerminal,
  printed,
  repositoryOf,
} from './launching.ts';

const WORKING = 'echo work > work.txt; echo ready';

async function setUp(options?: ServerOptions) {
  const server = await spawnServer({ ...options, env: { AETHER_CHECKOUT_TTL_HOURS: '0', ...options?.env } });
  onTestFinished(() => server.stop());
  const owner = await firstAdmin(server);
  const { id } = await createWorkspace(owner);
  return {
    server,
    owner,
    workspaceId: id,
    git: repositoryOf(server, id),
    runtime: new BubblewrapRuntime({ dataDir: server.dataDir, distDir: DIST_DIR }),
    launch: (script: string, more = {}) => launchScript(owner, id, script, more),
    processesOf: (name: string) => findLabelled(labelOf(realpathSync(server.dataDir), name)),
  };
}

describeWith(['bubblewrap'], 'when the server is killed', () => {
  test('the agent and the proxy keep working, and the terminal has missed nothing', async () => {
    const { server, owner, launch, processesOf } = await setUp();
    const script = `echo before; ${HOLD}; echo meanwhile; echo done > ~/mark; read -r line; echo "got $line"`;
    const run = await launch(script, { mode: 'interactive' });
    await printed(owner, run, 'before');
    const proxy = processesOf('proxy');
    await server.kill();
    letGo(server, run);
    await until(() => existsSync(join(server.dataDir, 'homes', owner.id, 'mark')));

    await server.start();
    const terminal = await openTerminal(owner, run);
    terminal.type('after\r');
    await terminal.closed;
    expect(terminal.text()).toBe('before\nmeanwhile\nafter\ngot after');
    expect((await ended(owner, run)).state).toBe('completed');
    expect([proxy.length, processesOf('proxy')]).toEqual([1, proxy]);
  });

  test('and the sandbox too, the run is interrupted and its branch has the unsaved file', async () => {
    const { server, owner, launch, runtime, git } = await setUp();
    const run = await launch(`${WORKING}; sleep 600`);
    await printed(owner, run, 'ready');
    await server.kill();
    await runtime.stop(run.id);
    await server.start();
    expect(await ended(owner, run)).toMatchObject({ state: 'interrupted', exitCode: null });
    expect(git('log', '-1', '--format=%s', '--name-only', run.branch)).toBe('wip: Do the work\n\nwork.txt');
    expect(await logsOf(owner, run)).toBe('ready\n');
  });

  test('an agent that finished meanwhile has completed, even if its sandbox was then lost', async () => {
    const { server, owner, launch, runtime } = await setUp();
    const run = await launch(`${WORKING}; ${HOLD}`);
    await printed(owner, run, 'ready');
    await server.kill();
    letGo(server, run);
    await new Supervisor(runtime, run.id).ask('wait', {}, soon());
    await runtime.stop(run.id);
    await server.start();
    expect(await ended(owner, run)).toMatchObject({ state: 'completed', exitCode: 0, stats: { files: 1 } });
  });

  test('a checkout that is gone, as after a restore, is not published as the deletion of every file', async () => {
    const { server, owner, launch, runtime, git } = await setUp();
    const run = await launch(`${WORKING}; sleep 600`);
    await printed(owner, run, 'ready');
    await server.kill();
    await runtime.remove(run.id);
    await server.start();
    expect(await ended(owner, run)).toMatchObject({
      state: 'interrupted',
      problem: { message: expect.stringContaining('checkout is gone') },
      stats: { files: 0 },
    });
    expect(git('show', `${run.branch}:readme.txt`)).toBe('one');
  });

  test('at any moment of a run, the agent runs once, its work is published, and no sandbox stays', async () => {
    const { server, owner, launch, runtime, git } = await setUp();
    const runs = [];
    for (const ms of [0, 20, 50, 90, 130, 170, 210, 260, 320, 400]) {
      runs.push(await launch('echo ran >> ~/$AETHER_RUN_ID; echo work >> work.txt'));
      await delay(ms);
      await server.kill();
      await server.start();
      await ended(owner, runs.at(-1));
    }
    for (const run of runs) {
      expect(await owner.api.runs.get({ id: run.id })).toMatchObject({ state: 'completed', notices: [] });
      expect(git('show', `${run.branch}:work.txt`)).toBe('work');
      expect(readFileSync(join(server.dataDir, 'homes', owner.id, run.id), 'utf8')).toBe('ran\n');
    }
    await until(async () => (await runtime.list()).length === 0);
  }, 180_000);

  test('a sandbox that no run knows of is removed', async () => {
    const { server, runtime, processesOf } = await setUp();
    await server.kill();
    const id = newId();
    await runtime.start({ id, objectsDir: '/usr/share', homeOf: null, outbound: false });
    expect(processesOf(id)).not.toEqual([]);
    await server.start();
    await until(() => !hasSandbox(server, { id }));
    expect(processesOf(id)).toEqual([]);
  });
});

describeWith(['bubblewrap'], 'a living server', () => {
  test('notices a lost sandbox at once', async () => {
    const { owner, launch, runtime } = await setUp();
    const run = await launch(`${WORKING}; sleep 600`);
    await printed(owner, run, 'ready');
    await runtime.stop(run.id);
    expect(await ended(owner, run)).toMatchObject({ state: 'interrupted', stats: { files: 1 } });
    expect((await owner.api.inbox.list({})).items).toMatchObject([{ kind: 'run_failed' }]);
  });

  test('keeps a checkout that it cannot publish, until closing succeeds or the work is discarded', async () => {
    const { server, owner, launch, workspaceId, git, processesOf } = await setUp();
    const runs = [await launch(`${WORKING}; ${HOLD}`), await launch(`${WORKING}; ${HOLD}`)];
    const locks = runs.map((run) =>
      join(server.dataDir, 'repositories', `${workspaceId}.git/refs/heads/${run.branch}.lock`),
    );
    mkdirSync(dirname(locks[0]), { recursive: true });
    for (const lock of locks) writeFileSync(lock, '');
    for (const run of runs) {
      await printed(owner, run, 'ready');
      letGo(server, run);
      expect(await ended(owner, run)).toMatchObject({ state: 'failed', unpublished: true, commit: null });
      expect([processesOf(run.id), await logsOf(owner, run)]).toEqual([[], 'ready\n']);
    }
    const [kept, discarded] = runs;
    await owner.api.resources.trash({ id: kept.id });
    await expect(owner.api.resources.purge({ id: kept.id })).rejects.toMatchObject({ code: 'conflict' });
    await owner.api.resources.restore({ id: kept.id });
    await server.kill();
    await server.start();

    rmSync(locks[0]);
    expect(await owner.api.runs.close({ id: kept.id })).toMatchObject({
      state: 'completed',
      unpublished: false,
      notices: [],
    });
    expect(git('show', `${kept.branch}:work.txt`)).toBe('work');
    expect((await owner.api.runs.kill({ id: discarded.id, discard: true })).state).toBe('abandoned');
    await until(() => !hasSandbox(server, kept) && !hasSandbox(server, discarded));
  });

  test('starts without bubblewrap, and a launch gives the remedy', async () => {
    const programs = temporaryDir();
    symlinkSync('/usr/bin/git', join(programs, 'git'));
    const { owner, launch } = await setUp({ env: { PATH: programs } });
    await expect(launch('true')).rejects.toMatchObject({
      code: 'unavailable',
      remedy: expect.stringContaining('apt-get install bubblewrap'),
    });
    expect((await owner.api.runs.list({})).items).toEqual([]);
  });
});

describeWith(['bubblewrap', 'postgres', 'redis'], 'of two servers', () => {
  test("each serves the other's run after a restart, and can close it", async () => {
    const { first, second, stop } = await startPair(startTestServer);
    onTestFinished(stop);
    const owner = via(first, await firstAdmin(first).catch(() => firstAdmin(second)));
    const run = await launchScript(owner, (await createWorkspace(owner)).id, `${WORKING}; sleep 600`);
    await printed(owner, run, 'ready');
    await Promise.all([first.restart(), second.restart()]);
    const elsewhere = via(second, owner);
    expect((await elsewhere.api.runs.diff({ id: run.id })).files).toHaveLength(1);
    expect(await elsewhere.api.runs.close({ id: run.id })).toMatchObject({
      state: 'completed',
      stats: { files: 1 },
    });
  });
});
