// Crashes while a run is provisioned, an engine that is away, and a full disk, on real processes.
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../scripts/system-programs.js';
import { BubblewrapRuntime } from '../../src/server/sandboxes/index.ts';
import { describeOnEngine } from '../sandboxes/kinds.ts';
import { temporaryDir } from '../sandboxes/rig.ts';
import { until } from '../sandboxes/view.ts';
import { TEST_IMAGE } from '../support/engines.ts';
import { firstAdmin, via } from '../support/people.ts';
import { DIST_DIR, spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import {
  createWorkspace,
  ended,
  HOLD,
  hasSandbox,
  launchScript,
  letGo,
  printed,
  repositoryOf,
} from './launching.ts';

const WORKING = 'echo work >> work.txt; echo ready';
const COUNTED = 'echo ran >> ~/setups';

async function start(script: string, env = {}) {
  const server = await spawnServer({ env });
  onTestFinished(() => server.stop());
  const owner = await firstAdmin(server);
  const { id } = await createWorkspace(owner);
  await owner.api.setup.set({ id, script });
  return {
    server,
    owner,
    id,
    git: repositoryOf(server, id),
    launch: (agent: string) => launchScript(owner, id, agent),
    get: (run: { id: string }) => owner.api.runs.get({ id: run.id }),
    setups: () => readFileSync(join(server.dataDir, 'homes', owner.id, 'setups'), 'utf8'),
    lose: (run: { id: string }) =>
      new BubblewrapRuntime({ dataDir: server.dataDir, distDir: DIST_DIR }).stop(run.id),
  };
}

describeWith(['bubblewrap'], 'failures', () => {
  test('a server killed during set-up finds it still running, and a queued run and a message still waiting', async () => {
    const { server, owner, id, launch, get, setups, git } = await start(
      `${COUNTED}; echo before; ${HOLD}; echo after`,
    );
    await owner.api.limits.set({ id, maxRuns: 1 });
    const [run, next] = [await launch('echo "$1" > task.txt'), await launch('true')];
    await owner.api.runs.message({ id: run.id, text: 'And more' });
    await until(async () => (await get(run)).setup?.output === 'before\n');
    await server.kill();
    await server.start();
    expect([await get(run), await get(next)]).toMatchObject([{ step: { name: 'setup' } }, { queuePlace: 1 }]);

    letGo(server, run);
    letGo(server, next);
    expect(await ended(owner, run)).toMatchObject({
      state: 'completed',
      setup: { output: 'before\nafter\n' },
    });
    expect(git('show', `${run.branch}:task.txt`)).toBe('Do the work\n\nAnd more');
    expect([(await get(next)).state, setups()]).toEqual(['completed', 'ran\nran\n']);
  });

  test('a sandbox lost during set-up is not set up again unasked, and one lost at work is relaunched from there', async () => {
    const { server, owner, launch, get, setups, lose, git } = await start(`${COUNTED}; echo before; ${HOLD}`);
    const run = await launch(`${WORKING}; [ $(wc -l < work.txt) = 2 ] || sleep 600`);
    await until(async () => (await get(run)).setup?.output === 'before\n');
    await server.kill();
    await lose(run);
    await server.start();
    expect([(await ended(owner, run)).state, setups()]).toEqual(['interrupted', 'ran\n']);
    await until(() => !hasSandbox(server, run));

    letGo(server, run);
    await owner.api.runs.reopen({ id: run.id });
    await printed(owner, run, 'ready');
    await lose(run);
    expect((await ended(owner, run)).state).toBe('interrupted');
    await owner.api.runs.reopen({ id: run.id });
    expect([(await ended(owner, run)).state, setups()]).toEqual(['completed', 'ran\nran\n']);
    expect(git('log', '-2', '--format=%s', run.branch)).toBe('Do the work\nwip: Do the work');
    expect(git('show', `${run.branch}:work.txt`)).toBe('work\nwork');
  });

  test('a low disk costs published checkouts and new launches, and neither a run at work nor unpublished work', async () => {
    const { server, owner, id, launch, git } = await start('');
    const [done, stuck, working] = [
      await launch(WORKING),
      await launch(`${WORKING}; ${HOLD}`),
      await launch(`${WORKING}; ${HOLD}`),
    ];
    const lock = join(server.dataDir, 'repositories', `${id}.git/refs/heads/${stuck.branch}.lock`);
    await ended(owner, done);
    mkdirSync(dirname(lock), { recursive: true });
    writeFileSync(lock, '');
    letGo(server, stuck);
    expect((await ended(owner, stuck)).unpublished).toBe(true);
    await printed(owner, working, 'ready');
    expect(hasSandbox(server, done)).toBe(true);
    await server.kill();

    const short = await spawnServer({
      env: { AETHER_DATA_DIR: server.dataDir, AETHER_MIN_FREE_DISK: '900T' },
    });
    onTestFinished(() => short.stop());
    const later = via(short, owner);
    const refusal = { code: 'unavailable', message: expect.stringContaining('a run needs 900 TiB to start') };
    await expect(launchScript(later, id, 'true')).rejects.toMatchObject(refusal);
    await expect(later.api.runs.reopen({ id: done.id })).rejects.toMatchObject(refusal);
    await until(() => !hasSandbox(short, done));
    letGo(short, working);
    expect((await ended(later, working)).state).toBe('completed');
    await until(() => !hasSandbox(short, working));
    expect(readFileSync(join(short.dataDir, 'sandboxes', stuck.id, 'checkout/work.txt'), 'utf8')).toBe(
      'work\n',
    );
    expect(git('show', `${done.branch}:work.txt`)).toBe('work');
  });
});

/** Stands between a server and the test's own engine, and can lose a reply or everything. */
async function startRelay(engineSocket: string) {
  const relay = { socket: join(temporaryDir(), 'relay.sock'), isAway: false, refused: 0, startsToLose: 0 };
  const clients = new Set<Socket>();
  const listener = createServer((client) => {
    const engine = connect(engineSocket);
    const cut = () => [client, engine].map((socket) => socket.destroy());
    let losesReply = false;
    clients.add(client);
    for (const socket of [client, engine]) socket.on('error', cut);
    client.on('close', cut).on('data', (bytes) => {
      if (relay.isAway) {
        relay.refused++;
        return cut();
      }
      losesReply = /^POST \S+\/start /.test(bytes.toString('latin1')) && relay.startsToLose-- > 0;
      engine.write(bytes);
    });
    engine.on('end', () => client.end()).on('data', (bytes) => (losesReply ? cut() : client.write(bytes)));
  }).listen(relay.socket);
  await once(listener, 'listening');
  onTestFinished(() => {
    for (const client of clients) client.destroy();
    listener.close();
  });
  return relay;
}

describeOnEngine('docker', 'failures', (engine) => {
  test('a lost start reply leaves one container, and an engine that is away is waited for', async () => {
    const relay = await startRelay(engine().socket);
    const env = { AETHER_RUNTIME: 'docker', AETHER_DOCKER_SOCKET: relay.socket };
    const { server, owner, id, launch, get, setups, git } = await start(COUNTED, env);
    await owner.api.sandboxes.update({ id, image: TEST_IMAGE });
    await owner.api.limits.set({ id, maxRuns: 1 });
    const whileAway = async (act: () => Promise<unknown>, check: () => Promise<unknown>) => {
      Object.assign(relay, { isAway: true, refused: 0 });
      await act();
      await until(() => relay.refused >= 4);
      await check();
      relay.isAway = false;
    };

    relay.startsToLose = 1;
    const [run, next] = [await launch(`${WORKING}; ${HOLD}; exit 3`), await launch(WORKING)];
    await printed(owner, run, 'ready');
    expect([relay.startsToLose < 0, (await engine().containers()).length, setups()]).toEqual([
      true,
      1,
      'ran\n',
    ]);

    await whileAway(
      () => owner.api.limits.set({ id, maxRuns: 2 }),
      async () =>
        expect([await get(run), await get(next)]).toMatchObject([
          { state: 'running', ending: false },
          { state: 'provisioning', step: { detail: expect.stringContaining('Trying again') } },
        ]),
    );
    expect((await ended(owner, next)).state).toBe('completed');
    await whileAway(
      async () => letGo(server, run),
      async () => expect(await get(run)).toMatchObject({ state: 'running', unpublished: false }),
    );
    expect(await ended(owner, run)).toMatchObject({ state: 'failed', exitCode: 3, unpublished: false });
    expect([git('show', `${run.branch}:work.txt`), await engine().containers()]).toEqual(['work', []]);
  }, 180_000);
});

describeWith(['git', 'bubblewrap'], 'a sandbox that fails to start', () => {
  test('is tried again', async () => {
    const dir = temporaryDir();
    const real = findProgram('bubblewrap');
    const failingOnce = `#!/bin/bash
      if [[ "$*" = *--memory-mb* ]] && mkdir ${dir}/failed; then exit 1; fi
      exec ${real} "\${@/#"$0"/${real}}"`;
    writeFileSync(join(dir, 'bwrap'), failingOnce, { mode: 0o755 });
    const server = await spawnServer({ env: { PATH: `${dir}:${process.env.PATH}` } });
    onTestFinished(server.stop);
    const admin = await firstAdmin(server);
    const run = await launchScript(admin, (await createWorkspace(admin)).id, 'touch work');
    expect(await ended(admin, run)).toMatchObject({ state: 'completed', problem: null });
    expect(readdirSync(dir)).toContain('failed');
  });
});
