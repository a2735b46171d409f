// What is particular to container engines: images, the way through exec, and runs through the whole product.
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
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
} from '../runs/launching.ts';
import { aether } from '../support/cli.ts';
import { TEST_IMAGE, type TestEngine } from '../support/engines.ts';
import { firstAdmin } from '../support/people.ts';
import { spawnServer } from '../support/servers.ts';
import { describeOnEngine, dockerKind } from './kinds.ts';
import { createRig, soon, temporaryDir } from './rig.ts';
import { until } from './view.ts';

/** A server that is left to choose its runtime, and finds the test's engine. */
async function setUp(engine: TestEngine, settings = {}) {
  const env = {
    AETHER_RUNTIME: '',
    AETHER_DOCKER_SOCKET: engine.socket,
    AETHER_BASE_IMAGE: TEST_IMAGE,
    AETHER_LOG_LEVEL: 'silent',
    AETHER_CHECKOUT_TTL_HOURS: '0',
    ...settings,
  };
  const server = await spawnServer({ env });
  onTestFinished(() => server.stop());
  const owner = await firstAdmin(server);
  const { id } = await createWorkspace(owner);
  return {
    server,
    owner,
    git: repositoryOf(server, id),
    configure: (changes: object) => owner.api.sandboxes.update({ id, ...changes }),
    launch: (script: string, more = {}) => launchScript(owner, id, script, more),
  };
}

async function namesOn(engine: TestEngine) {
  return (await engine.containers()).flatMap(({ Names }) => Names).join();
}

function onEitherEngine(engine: () => TestEngine) {
  test('a run is launched, typed in, compared and closed, across a killed server', async () => {
    const { server, owner, git, configure, launch } = await setUp(engine());
    expect(await configure({ image: TEST_IMAGE })).toMatchObject({ runtime: 'docker' });
    const script = `echo before; ${HOLD}; echo meanwhile; touch ~/mark; read -r line; echo $line > new.txt; echo saved; cat`;
    const run = await launch(script, { mode: 'interactive' });
    await printed(owner, run, 'before');
    expect(await namesOn(engine())).toContain(run.id);
    await server.kill();
    letGo(server, run);
    await until(() => existsSync(join(server.dataDir, 'homes', owner.id, 'mark')));
    await server.start();

    const terminal = await openTerminal(owner, run);
    terminal.type('after\r');
    await until(() => terminal.text() === 'before\nmeanwhile\nafter\nsaved');
    expect((await owner.api.runs.diff({ id: run.id })).stats.files).toBe(1);
    // What the workspace names by now has no part in publishing.
    await configure({ image: null });
    expect(await owner.api.runs.close({ id: run.id })).toMatchObject({ state: 'completed' });
    expect(git('show', `${run.branch}:new.txt`)).toBe('after');
    await until(async () => !hasSandbox(server, run) && !(await namesOn(engine())).includes(run.id));
  });

  test("orphans are removed, with or without files, and another server's are left alone", async () => {
    const { server } = await setUp(engine());
    await server.kill();
    const kind = dockerKind(engine);
    const other = await (await createRig({ kind })).launch('sleep 600');
    const ids = [newId(), newId()];
    for (const id of ids) await kind.create(server.dataDir).start({ ...other.spec, id, homeOf: null });
    rmSync(join(server.dataDir, 'sandboxes', ids[1]), { recursive: true });
    await server.start();
    await until(async () => !(await namesOn(engine())).match(ids.join('|')));
    expect(await other.supervisor.ask('memory', {}, soon())).toEqual({ ranOut: false });
  });

  test('the standard image is built once for launches at the same time, which show its progress', async () => {
    // Stand-ins for the package managers. The build waits for the test, at a server of the test's own.
    let release = (_?: unknown) => {};
    const released = new Promise((resolve) => {
      release = resolve;
    });
    let builds = 0;
    const gate = createServer((_, response) => {
      builds++;
      void released.then(() => response.end());
    });
    await once(gate.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void gate.close().closeAllConnections());
    const base = await engine().derive('aether-base:slow', {
      'apt-get': `test $1 = update || { echo Unpacking gh; node -e 'fetch("http://127.0.0.1:${gate.address().port}")'; }`,
      npm: 'true',
    });
    const { owner, launch } = await setUp(engine(), { AETHER_BASE_IMAGE: base });
    const runs = [await launch('echo hello'), await launch('echo hello')];
    const givenUp = await launch('echo hello');
    const waiting = aether(['wait', runs[0].id], { as: owner });
    const line = 'Building the standard image, step 3 of 4: Unpacking gh';
    for (const { id } of runs)
      await until(async () => (await owner.api.runs.get({ id })).step?.detail === line);
    expect((await owner.api.runs.kill({ id: givenUp.id })).state).toBe('interrupted');
    release();
    for (const run of runs)
      expect([(await ended(owner, run)).state, await logsOf(owner, run)]).toEqual(['completed', 'hello\n']);
    expect([builds, (await waiting).code]).toEqual([1, 0]);
  });

  test('a build that fails names its cause', async () => {
    const baseImage = await engine().derive('aether-base:offline', {
      'apt-get': 'echo "E: Unable to locate package gh" >&2; exit 100',
    });
    const rig = await createRig({ kind: dockerKind(engine, { baseImage }) });
    await expect(rig.launch('true', { settings: { image: null } })).rejects.toMatchObject({
      message: 'The standard image could not be built: E: Unable to locate package gh.',
      remedy: expect.stringContaining('AETHER_BASE_IMAGE'),
    });
  });

  test('in a virtual machine, the image has the native module and the stream goes over exec', async () => {
    const rig = await createRig({ kind: dockerKind(engine, { isVirtual: true }) });
    const agent = await rig.launch('ls /aether/lib; head -c 3000000 /dev/urandom > big.bin');
    expect(await agent.output()).toBe('start.cjs  supervisor.mjs\n');
    await agent.publish();
    expect(rig.git('cat-file', '-s', 'aether/work:big.bin')).toBe('3000000');
    await rig.runtime.stop(agent.id);
    expect(await rig.runtime.connect(agent.id)).toBeNull();
    await expect(rig.launch('true', { outbound: true, settings: { network: 'allowlist' } })).rejects.toThrow(
      /cannot be enforced/,
    );
  });
}

describeOnEngine('podman', 'an engine', onEitherEngine);

describeOnEngine('docker', 'an engine', (engine) => {
  onEitherEngine(engine);

  test('an image that lacks something is refused, with what it lacks', async () => {
    const rig = await createRig({ kind: dockerKind(engine) });
    for (const [program, complaint] of [
      ['git', /it has no git/],
      ['node', /it has no node/],
      ['sh', /\/bin\/sh/],
    ] as const) {
      const image = await engine().derive(`aether-without:${program}`, { [program]: null });
      await expect(rig.launch('true', { settings: { image } })).rejects.toMatchObject({
        message: expect.stringMatching(complaint),
        remedy: expect.stringContaining('An image needs'),
      });
    }
  });

  test('an image that its registry lacks is named', async () => {
    const registry = createServer((_, response) => response.writeHead(404).end());
    await once(registry.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void registry.close().closeAllConnections());
    const image = `127.0.0.1:${registry.address().port}/tools`;
    const rig = await createRig({ kind: dockerKind(engine) });
    await expect(rig.launch('true', { settings: { image } })).rejects.toThrow(
      `The image ${image} could not be pulled`,
    );
  });

  test("a link in place of the supervisor's socket is not followed, and the supervisor is still reached", async () => {
    const decoy = createServer();
    const path = join(temporaryDir(), 'decoy.sock');
    await once(decoy.listen(path), 'listening');
    onTestFinished(() => void decoy.close());
    const rig = await createRig({ kind: dockerKind(engine) });
    const agent = await rig.launch(`ln -sf ${path} /aether/link/supervisor.sock; echo swapped`);
    await agent.exited();
    expect(await agent.recording()).toBe('swapped\n');
  });

  test('runs end on the runtime that started them, and outlast an engine that is away', async () => {
    const { server, owner, git, configure, launch } = await setUp(engine());
    const script = `echo work > work.txt; echo ready; ${HOLD}`;
    await engine().halt();
    const onBubblewrap = await launch(script);
    await printed(owner, onBubblewrap, 'ready');
    await engine().start();
    await configure({ image: TEST_IMAGE });
    const onDocker = await launch(script);
    await printed(owner, onDocker, 'ready');
    expect(await namesOn(engine())).toMatch(new RegExp(`^[^,]*${onDocker.id}$`));

    await server.kill();
    await engine().halt();
    await server.start();
    for (const run of [onDocker, onBubblewrap]) letGo(server, run);
    expect((await ended(owner, onBubblewrap)).state).toBe('completed');
    await until(async () => (await owner.api.runs.get({ id: onDocker.id })).ending);
    await engine().start();
    expect((await ended(owner, onDocker)).state).toBe('completed');
    expect(git('show', `${onDocker.branch}:work.txt`)).toBe('work');
  });

  test('a container that is deleted leaves an interrupted run with its work', async () => {
    const { owner, git, configure, launch } = await setUp(engine());
    await configure({ image: TEST_IMAGE });
    const run = await launch('echo work > work.txt; echo ready; sleep 600');
    await printed(owner, run, 'ready');
    const { Id } = (await engine().containers()).find(({ Names }) => Names[0].endsWith(run.id));
    await engine().api.bytes(`DELETE /containers/${Id}`, { query: { force: '1' } });
    expect((await ended(owner, run)).state).toBe('interrupted');
    expect(git('show', `${run.branch}:work.txt`)).toBe('work');
  });

  test('the doctor names the engine', async () => {
    const env = { AETHER_DOCKER_SOCKET: engine().socket, AETHER_DATA_DIR: temporaryDir() };
    const { code, stdout } = await aether(['doctor'], { env });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^ok +runtime +Runs use Docker \d/m)]);
  });
});
