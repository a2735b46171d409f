// What is particular to container engines: images, the way through exec, and runs through the whole product.
import { once } from 'node:events';
import { existsSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { OutboundProxy } from '../../src/server/sandboxes/index.ts';
import { ACP_COMMAND, acpFiles, needing, wordsOf } from '../agents/scripted.ts';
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
import { createRig, DIST_DIR, soon, temporaryDir } from './rig.ts';
import { until } from './view.ts';

/** A server that is left to choose its runtime, and finds the test's engine. */
async function setUp(engine: TestEngine, settings = {}, files?: Record<string, string>) {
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
  const { id } = await createWorkspace(owner, files);
  return {
    server,
    owner,
    id,
    git: repositoryOf(server, id),
    configure: (changes: object) => owner.api.sandboxes.update({ id, ...changes }),
    launch: (script: string, more = {}) => launchScript(owner, id, script, more),
  };
}

async function startOrigin() {
  const origin = createServer((_, response) => response.end('from outside\n'));
  await once(origin.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void origin.close().closeAllConnections());
  return `http://127.0.0.1:${origin.address().port}/`;
}

/** A script's line that prints what the proxy answers for a URL. */
function fetching(url: string) {
  return `node -e 'http.get(process.env.HTTP_PROXY, { path: "${url}" }, (answer) => answer.pipe(process.stdout))'`;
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
    const line = 'Building the standard image (first run only), step 3 of 4: Unpacking gh';
    for (const { id } of runs)
      await until(async () => (await owner.api.runs.get({ id })).step?.detail === line);
    expect((await owner.api.runs.kill({ id: givenUp.id })).state).toBe('interrupted');
    release();
    for (const run of runs)
      expect([(await ended(owner, run)).state, await logsOf(owner, run)]).toEqual(['completed', 'hello\n']);
    expect([builds, (await waiting).code]).toEqual([1, 0]);
  });

  test('in a virtual machine, the image has the native module and the stream goes over exec', async () => {
    const rig = await createRig({ kind: dockerKind(engine, { isVirtual: true }) });
    const agent = await rig.launch(
      'test -e /aether/lib/node_modules || echo none lent; head -c 3000000 /dev/urandom > big.bin',
    );
    expect(await agent.output()).toBe('none lent\n');
    await agent.publish();
    expect(rig.git('cat-file', '-s', 'aether/work:big.bin')).toBe('3000000');
    await rig.runtime.stop(agent.id);
    expect(await rig.runtime.connect(agent.id)).toBeNull();
  });

  test('in a virtual machine, the only way out is a proxy in a container', async () => {
    const rig = await createRig({ kind: dockerKind(engine, { isVirtual: true }) });
    const script = `until test -e ~/go; do sleep 0.05; done; node -p 'Object.keys(os.networkInterfaces()).join()'; ${fetching(await startOrigin())}`;
    const agents = [
      await rig.launch(script, { outbound: true }),
      await rig.launch(script, {
        outbound: true,
        settings: { network: 'allowlist', allowlist: ['example.com'] },
      }),
    ];
    await new OutboundProxy({
      dataDir: rig.dataDir,
      distDir: DIST_DIR,
      allowedHosts: ['127.0.0.1'],
    }).ensure();
    writeFileSync(join(rig.dataDir, 'homes/owner/go'), '');
    expect(await Promise.all(agents.map((agent) => agent.output()))).toEqual([
      'lo\nfrom outside\n',
      expect.stringContaining("not on this workspace's allowlist"),
    ]);
  });
}

describeOnEngine('podman', 'an engine', onEitherEngine);

describeOnEngine('docker', 'an engine', (engine) => {
  onEitherEngine(engine);

  test('a build that fails names its cause', async () => {
    const baseImage = await engine().derive('aether-base:offline', {
      'apt-get': 'echo Reading lists; echo "E: Unable to locate package gh" >&2; exit 100',
    });
    const rig = await createRig({ kind: dockerKind(engine, { baseImage }) });
    await expect(rig.launch('true', { settings: { image: null } })).rejects.toMatchObject({
      message: 'The standard image could not be built: E: Unable to locate package gh.',
      remedy: expect.stringContaining('AETHER_BASE_IMAGE'),
    });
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

  test('an image that lacks something is refused, with what it lacks', async () => {
    const rig = await createRig({ kind: dockerKind(engine) });
    for (const [program, complaint] of [
      ['git', /it has no git/],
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
    await configure({ image: TEST_IMAGE });
    const onDocker = await launch(script);
    await printed(owner, onDocker, 'ready');

    await server.kill();
    await engine().halt();
    await server.start();
    await configure({ image: null });
    const onBubblewrap = await launch(script);
    await printed(owner, onBubblewrap, 'ready');
    for (const run of [onDocker, onBubblewrap]) letGo(server, run);
    expect((await ended(owner, onBubblewrap)).state).toBe('completed');
    await until(async () => (await owner.api.runs.get({ id: onDocker.id })).ending);
    await engine().start();
    expect((await ended(owner, onDocker)).state).toBe('completed');
    expect(git('show', `${onDocker.branch}:work.txt`)).toBe('work');
  });

  test('an installation that has run on bubblewrap stays on it when Docker comes', async () => {
    const socket = join(temporaryDir(), 'engine.sock');
    const { server, owner, configure, launch } = await setUp(engine(), { AETHER_DOCKER_SOCKET: socket });
    expect((await ended(owner, await launch('true'))).state).toBe('completed');
    symlinkSync(engine().socket, socket);
    expect(await configure({})).toMatchObject({ runtime: 'bubblewrap' });
    const env = { AETHER_DOCKER_SOCKET: socket, AETHER_DATA_DIR: server.dataDir };
    expect((await aether(['doctor'], { env })).stdout).toContain('Runs use bubblewrap, as earlier ones did');
  });

  test('an enhanced run has its set-up, the proxy, shells and images, and is resumed', async () => {
    const {
      owner,
      id: workspaceId,
      git,
      configure,
    } = await setUp(engine(), { AETHER_ALLOWED_HOSTS: '127.0.0.1' }, acpFiles());
    await configure({ image: TEST_IMAGE });
    await owner.api.setup.set({ id: workspaceId, script: fetching(await startOrigin()) });
    const agent = await owner.api.agents.create({ name: 'Scripted', enhanced: ACP_COMMAND });
    const run = await owner.api.runs.create({ workspaceId, agentId: agent.id, task: 'Cap discounts' });
    const { id } = run;
    expect((await needing(owner, run, 'permission')).setup?.output).toBe('from outside\n');
    await owner.api.runs.answer({ id, option: 'allow' });
    await needing(owner, run, 'input');

    const { path } = await owner.api.terminals.uploadImage({ id }, { body: Buffer.from('GIF89a') });
    const shell = await openTerminal(owner, run, (await owner.api.terminals.openShell({ id })).shell);
    shell.type(`cp ${path} pasted.gif; echo co''pied\r`);
    await shell.shows('copied');
    expect(await owner.api.runs.close({ id })).toMatchObject({ cost: 0.25, stats: { files: 2 } });
    expect(git('show', `${run.branch}:pasted.gif`)).toBe('GIF89a');
    await owner.api.runs.message({ id, text: 'Again' });
    await until(async () => (await wordsOf(owner, run)).endsWith('Resumed: Again'));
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
