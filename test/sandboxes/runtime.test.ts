// What every runtime must do, tried on the real thing.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { BubblewrapRuntime, Supervisor } from '../../src/server/sandboxes/index.ts';
import { findLabelled, labelOf } from '../../src/server/sandboxes/labels.ts';
import { POD_PROCESSES } from '../support/cluster.ts';
import { describeOnCluster, describeOnEachRuntime, podKind, type RuntimeKind } from './kinds.ts';
import { createRig, DIST_DIR, soon, temporaryDir } from './rig.ts';

/** The host's view of the processes that have this argument. */
function processesWith(argument: string) {
  return findLabelled(argument).map((pid) => readFileSync(`/proc/${pid}/status`, 'utf8'));
}

/** A length of sleep that no other process on the host has. */
const uniqueSeconds = () => `600.${Math.floor(Math.random() * 1e12)}`;

describeOnEachRuntime('a sandbox', contract);
describeOnCluster('a sandbox', (cluster) => contract(podKind(cluster)));

function contract(kind: RuntimeKind) {
  test('is not root on the host, and has no capability', async () => {
    const seconds = uniqueSeconds();
    await (await createRig({ kind })).launch(`sleep ${seconds}`);
    const [status] = await vi.waitUntil(
      () => processesWith(seconds).length > 0 && processesWith(seconds),
      20_000,
    );
    expect(status).toMatch(/^Uid:(\t[1-9]\d*){4}$/m);
    expect(status).toMatch(/^Gid:(\t[1-9]\d*){4}$/m);
    expect(status).toMatch(/^CapEff:\t0+$/m);
    expect(status).toMatch(/^NoNewPrivs:\t1$/m);
  });

  test("sees neither the data directory, the server's environment nor the host's /tmp", async () => {
    vi.stubEnv('AETHER_TEST_SECRET', 'do-not-show');
    onTestFinished(() => void vi.unstubAllEnvs());
    const rig = await createRig({ kind });
    const agent = await rig.launch(`
      test -e ${rig.dataDir} || echo no data
      echo "tmp: $(ls -A /tmp)."
      cat /proc/*/environ 2>/dev/null | grep -c do-not-show
      test -e /etc/shadow || echo no shadow
      echo "$(whoami) $HOME $PWD"
      readlink /proc/$$/fd/* | grep -v -e /dev/pts/ -e /dev/null -e pipe:`);
    expect(await agent.output()).toBe('no data\ntmp: .\n0\nno shadow\nagent /home/agent /workspace\n');
  });

  test('writes only to its checkout, home, /tmp and state, under a path too long for a socket', async () => {
    const dataDir = join(temporaryDir(), 'a very long name '.repeat(10), 'données');
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const folders =
      '/ /usr /etc /aether /aether/objects /aether/lib /workspace /home/agent /tmp /aether/state';
    const agent = await (await createRig({ kind, dataDir })).launch(
      `for d in ${folders}; do touch $d/x 2>/dev/null && echo $d; done`,
    );
    expect(await agent.output()).toBe('/workspace\n/home/agent\n/tmp\n/aether/state\n');
  });

  if (!kind.isPod)
    test("has no network but its loopback, where the proxy's port is open before the agent starts", async () => {
      const script = `: >/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:} && node -p 'Object.keys(os.networkInterfaces()).join()'`;
      const agent = await (await createRig({ kind })).launch(script, { outbound: true });
      expect(await agent.output()).toBe('lo\n');
    });

  test("keeps a member's home from run to run, and from other members", async () => {
    const rig = await createRig({ kind });
    await (await rig.launch('echo kept > ~/login; echo mine > /tmp/note')).exited();
    expect(await (await rig.launch('cat ~/login; ls /tmp')).output()).toBe('kept\n');
    expect(await (await rig.launch('ls -A ~', { homeOf: 'second' })).output()).toBe('');
  });

  test('reaps the processes that the agent abandons', async () => {
    const agent = await (await createRig({ kind })).launch(`
      pid=$(sleep 0.1 >/dev/null & echo $!)
      while test -e /proc/$pid; do sleep 0.05; done; echo reaped`);
    expect(await agent.output()).toBe('reaped\n');
  });

  test('reaches the sandboxes of an earlier one, and starts no agent twice', async () => {
    const rig = await createRig({ kind });
    const agent = await rig.launch('echo started >> log; cat log; exit 7');
    const later = kind.create(rig.dataDir);
    expect(later.id).toBe(rig.runtime.id);
    expect(await later.list()).toEqual([agent.id]);
    const supervisor = new Supervisor(later, agent.id);
    await agent.exited();
    await supervisor.ask('start', agent.start, soon());
    expect(await supervisor.ask('wait', {}, soon())).toEqual({ exitCode: 7 });
    expect(await agent.recording()).toBe('started\n');
  });

  test("stops every process, keeps the files, and leaves another server's sandbox of the same id alone", async () => {
    const [rig, other] = [await createRig({ kind }), await createRig({ kind })];
    const seconds = uniqueSeconds();
    const agent = await rig.launch(`echo work > new.txt; trap '' HUP TERM; setsid sleep ${seconds} & wait`);
    await other.runtime.start({ ...agent.spec, objectsDir: other.repository.objectsDir });
    await vi.waitUntil(() => processesWith(seconds).length > 0, 20_000);

    await rig.runtime.stop(agent.id);
    expect(processesWith(seconds)).toEqual([]);
    // Podman's monitor has the label too, and tidies up for a moment longer.
    await vi.waitUntil(() => findLabelled(labelOf(realpathSync(rig.dataDir), agent.id)).length === 0, 20_000);
    expect(await rig.runtime.connect(agent.id)).toBeNull();
    expect((await other.runtime.connect(agent.id))?.destroy()).toBeTruthy();
    await agent.publish();
    expect(rig.git('show', 'aether/work:new.txt')).toBe('work');
  });

  test('says that a sandbox is not running once its supervisor has died, whatever else lives on', async () => {
    const rig = await createRig({ kind });
    const agent = await rig.launch("trap '' HUP; sleep 0.3; kill -9 $PPID; sleep 600");
    await expect(agent.exited()).rejects.toMatchObject({ code: 'unavailable' });
    await vi.waitUntil(async () => !(await rig.runtime.connect(agent.id))?.destroy(), 20_000);
    expect(await rig.runtime.connect(newId())).toBeNull();
  });

  test('removes read-only and very deep leftovers, and follows no link', async () => {
    const rig = await createRig({ kind });
    const outside = temporaryDir();
    writeFileSync(join(outside, 'precious'), '');
    const agent = await rig.launch(`
      ln -s ${outside} link; mkdir -p locked/in; touch locked/in/file; chmod 000 locked/in/file locked/in locked
      mkdir -p $(printf 'folder/%.0s' {1..900}); chmod 500 . /tmp`);
    expect(await agent.exited()).toBe(0);
    // The server's own, so root's if the server is root.
    mkdirSync(join(rig.dataDir, 'sandboxes', agent.id, 'checkout/foreign'), { mode: 0 });
    await rig.runtime.remove(agent.id);
    expect([await rig.runtime.list(), await rig.runtime.connect(agent.id)]).toEqual([[], null]);
    expect(existsSync(join(rig.dataDir, 'sandboxes', agent.id))).toBe(false);
    expect(readdirSync(outside)).toEqual(['precious']);
  });

  test('halts all that the agent runs while it is paused, and still shows the screen and the diff', async () => {
    const rig = await createRig({ kind });
    const [own, detached] = [uniqueSeconds(), uniqueSeconds()];
    const agent = await rig.launch(
      `echo work > new.txt; setsid sleep ${detached} & echo ready; sleep ${own}; :`,
    );
    const states = () =>
      [own, detached]
        .flatMap(processesWith)
        .map((status) => status.match(/^State:\t(.)/m)[1])
        .join('');
    await vi.waitUntil(() => states() === 'SS', 20_000);
    for (const _ of ['once', 'again']) await rig.runtime.pause(agent.id);
    await vi.waitUntil(() => states() === 'TT', 20_000);
    expect([await agent.recording(), (await agent.diff()).stats.files]).toEqual(['ready\n', 1]);

    await kind.create(rig.dataDir).resume(agent.id);
    await vi.waitUntil(() => states() === 'SS', 20_000);
    await rig.runtime.pause(agent.id);
    await rig.runtime.stop(agent.id);
    await rig.runtime.resume(agent.id);
    expect(states()).toBe('');
  });

  test('kills what passes the memory limit, and says so', async () => {
    const rig = await createRig({ kind });
    const fill = (mb: number) =>
      `node -e 'kept = Buffer.alloc(${mb} * 2 ** 20, 1); console.log("filled"); setTimeout(() => {}, ${mb > 256 ? 6e5 : 0})'`;
    const settings = { memoryMb: 256 };
    const modest = await rig.launch(fill(100), { settings });
    const greedy = await rig.launch(fill(400), { settings });
    expect([await modest.exited(), await rig.runtime.ranOutOfMemory(modest.id)]).toEqual([0, false]);
    expect([await greedy.exited(), await rig.runtime.ranOutOfMemory(greedy.id)]).toEqual([137, true]);
  });

  test('refuses processes past the limit, which each sandbox has to itself', async () => {
    const rig = await createRig({ kind });
    const script = `trap '' HUP; exec sh -c 'n=0; while test $n -lt 200; do sleep 600 & n=$((n+1)); echo $n; done'`;
    for (const _ of ['first', 'second']) {
      const agent = await rig.launch(script, { settings: { processes: 64 } });
      const started = (await agent.output()).match(/^\d+$/gm).length;
      expect([started > 20, started < (kind.isPod ? POD_PROCESSES : 64)]).toEqual([true, true]);
    }
  });
}

describe('bubblewrap', () => {
  test('says how to install it when it is missing', async () => {
    const runtime = new BubblewrapRuntime({
      dataDir: temporaryDir(),
      distDir: DIST_DIR,
      searchPath: temporaryDir(),
    });
    await expect(runtime.check()).rejects.toMatchObject({
      code: 'unavailable',
      remedy: expect.stringContaining('sudo apt-get install bubblewrap'),
    });
  });

  test.each([
    ['setting up uid map: Permission denied', 'apparmor_restrict_unprivileged_userns'],
    ['No permissions to create new namespace', 'max_user_namespaces'],
  ])('gives the remedy for "%s"', async (complaint, remedy) => {
    const folder = temporaryDir();
    writeFileSync(join(folder, 'bwrap'), `#!/bin/sh\necho 'bwrap: ${complaint}' >&2; exit 1`, {
      mode: 0o755,
    });
    const searchPath = `${folder}:${process.env.PATH}`;
    await expect(
      new BubblewrapRuntime({ dataDir: folder, distDir: DIST_DIR, searchPath }).check(),
    ).rejects.toMatchObject({
      message: expect.stringContaining(complaint),
      remedy: expect.stringContaining(remedy),
    });
  });
});
