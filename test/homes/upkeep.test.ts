import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { Caches } from '../../src/server/homes/caches.ts';
import {
  createWorkspace,
  ended,
  HOLD,
  launchScript,
  letGo,
  printed,
  viewTerminal,
} from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { aether } from '../support/cli.ts';
import { addMember, addOutsider, firstAdmin, type Person } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { inEnvironment, inRun } from './members.ts';

const HOUR = 3600_000;
const KIB = 1024;

describeWith(['bubblewrap'], 'homes and caches', () => {
  let server: InProcessServer;
  let admin: Person;
  const poolOf = (memberId: string, kind: string) => join(server.dataDir, 'caches', memberId, kind);
  const stateOf = async (member: Person) => (await member.api.env.get({})).state;

  function idlePool(kibibytes: number, hoursAgo: number) {
    const pool = poolOf(newId(), 'runs');
    mkdirSync(join(pool, 'data'), { recursive: true });
    writeFileSync(join(pool, 'data/fetched'), randomBytes(kibibytes * KIB));
    const usedAt = new Date(server.platform.now() - hoursAgo * HOUR);
    utimesSync(pool, usedAt, usedAt);
    return pool;
  }

  beforeAll(async () => {
    server = await startTestServer();
    admin = await firstAdmin(server);
  });
  afterAll(() => server.stop());

  test('pools go when too old or too large, and then oldest first until the total fits', async () => {
    const pools = [idlePool(10, 30), idlePool(300, 5), idlePool(300, 4), idlePool(300, 3), idlePool(900, 1)];
    const outside = join(server.dataDir, 'outside');
    mkdirSync(join(outside, 'kept'), { recursive: true });
    symlinkSync(outside, join(pools[0], 'data/link'));
    const targets = { poolBytes: 800 * KIB, totalBytes: 700 * KIB, idleMs: 24 * HOUR };
    await new Caches(server.platform).reclaimToTargets(targets);
    expect(pools.map(existsSync)).toEqual([false, false, true, true, false]);
    expect(readdirSync(outside)).toEqual(['kept']);
  });

  test('a start reclaims too, and finishes a removal that was cut short', async () => {
    const [old, recent] = [idlePool(1, 7 * 24 + 1), idlePool(1, 6 * 24)];
    const leftOver = join(server.dataDir, 'caches/reclaimed', newId(), 'data');
    mkdirSync(leftOver, { recursive: true });
    await server.restart();
    await until(() => !existsSync(old) && !existsSync(leftOver));
    expect(existsSync(recent)).toBe(true);
  });

  test('a pool that cannot be deleted is counted, holds up no other, and goes at the next look', async () => {
    const [stuck, other] = [idlePool(100, 9 * 24), idlePool(1, 8 * 24)];
    const { PATH } = process.env;
    const failing = scratchDir('path');
    const script = `#!/bin/sh\ntest ! -e "$2/data/stuck" && PATH='${PATH}' exec rm "$@"`;
    writeFileSync(join(failing, 'rm'), script, { mode: 0o755 });
    writeFileSync(join(stuck, 'data/stuck'), '');
    vi.stubEnv('PATH', `${failing}:${PATH}`);
    await new Caches(server.platform).reclaimToTargets().finally(() => vi.unstubAllEnvs());
    rmSync(failing, { recursive: true });
    expect([stuck, other].map(existsSync)).toEqual([false, false]);
    expect((await admin.api.disk.get({})).undeletedBytes).toBeGreaterThan(100 * KIB);
    await server.advance(HOUR);
    expect((await admin.api.disk.get({})).undeletedBytes).toBe(0);
  });

  test('a look for installed agents is no use of a pool', async () => {
    const member = await addMember(admin);
    await member.api.agents.check({});
    expect(existsSync(poolOf(member.id, 'terminal'))).toBe(false);
  });

  test('a command has its own streams and exit status, whatever their size', async () => {
    const stdin = randomBytes(4 * KIB * KIB).toString('base64');
    const said = await aether(
      ['terminal', 'exec', '--', 'sh', '-c', 'cat; echo "$0" >&2; exit 7', '$HOME --json'],
      {
        as: admin,
        stdin,
      },
    );
    expect([said.code, said.stderr, said.stdout === stdin]).toEqual([7, '$HOME --json\n', true]);
    expect(await aether(['terminal', 'exec', 'true'], { as: admin, stdin: 'unread' })).toMatchObject({
      code: 0,
      stderr: '',
    });
    expect(await aether(['terminal'], { as: admin, stdin: 'pwd\n' })).toMatchObject({
      stdout: '/home/agent\n',
    });
    const refused = await aether(['terminal', 'exec', 'true'], {
      as: { url: admin.url, token: 'aether_tok_no' },
    });
    expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('token is unknown')]);
    await aether(['terminal', 'stop'], { as: admin });
    expect(await stateOf(admin)).toBe('stopped');
  });

  test("a global install serves runs, whose caches are apart and leave the member's own paths alone", async () => {
    const member = await addMember(admin);
    await inEnvironment(
      member,
      `cd /tmp; echo '{"name":"greet","version":"1.0.0","bin":"greet"}' >package.json
      printf '#!/bin/sh\\necho hello\\n' >greet
      npm install --global --offline "./$(npm pack --offline)"
      mkdir -p ~/.config/pip; printf '[global]\\ncache-dir = ~/wheels\\n' >~/.config/pip/pip.conf`,
    );
    expect(existsSync(join(poolOf(member.id, 'terminal'), 'data/npm/_cacache'))).toBe(true);

    const { id } = await createWorkspace(member);
    await member.api.variables.set({ id, name: 'GOCACHE', value: '/tmp/mine' });
    const script =
      'greet; ls /aether-cache; echo $NPM_CONFIG_CACHE $CARGO_INSTALL_ROOT $GOCACHE pip:$PIP_CACHE_DIR';
    expect((await inRun(member, script, id)).logs).toBe(
      'hello\n/aether-cache/npm /home/agent/.local /tmp/mine pip:\n',
    );
  });

  test('a low disk costs idle pools before a launch is refused, and never one in use', async () => {
    const member = await addMember(admin);
    const { id } = await createWorkspace(member);
    const run = await launchScript(
      member,
      id,
      `head -c 200000 /dev/urandom >/aether-cache/a; echo fetched; ${HOLD}`,
    );
    await printed(member, run, 'fetched');
    const idle = idlePool(1, 0);
    const { config } = server.platform;
    const { minFreeDisk } = config;
    config.minFreeDisk = 2 ** 52;
    await expect(launchScript(member, id, 'true')).rejects.toMatchObject({ code: 'unavailable' });
    config.minFreeDisk = minFreeDisk;
    await admin.api.disk.reclaim({});
    expect([idle, join(poolOf(member.id, 'runs'), 'data/a')].map(existsSync)).toEqual([false, true]);

    const { members, parts } = await admin.api.disk.get({});
    const { runCache } = members.find((one) => one.id === member.id);
    expect([runCache.inUse, Math.round(runCache.bytes / 1e5)]).toEqual([true, 2]);
    expect(parts.map(({ name }) => name)).toEqual(expect.arrayContaining(['Homes', 'Package caches']));
    expect(await (await addOutsider(admin)).api.disk.get({})).toMatchObject({ members: [], parts: [] });

    letGo(server, run);
    await ended(member, run);
    await until(async () => (await admin.api.disk.reclaim({})).pools > 0);
    expect(existsSync(poolOf(member.id, 'runs'))).toBe(false);
  });

  test("an environment stops when it is long idle or its member is removed, and for no run's sake", async () => {
    const [idle, watching] = [await addMember(admin), await addMember(admin)];
    await inEnvironment(idle, 'true');
    const { shell } = await watching.api.env.openShell({});
    await server.restart();
    const terminal = await viewTerminal(watching, `/environment/terminal?shell=${shell}`);
    await terminal.shows('$');
    await inRun(admin, 'true');
    await server.advance(HOUR);
    await server.advance(6 * HOUR);
    expect(await stateOf(idle)).toBe('running');
    await server.advance(3 * HOUR);
    expect([await stateOf(idle), await stateOf(watching)]).toEqual(['stopped', 'running']);

    await admin.api.members.remove({ id: watching.id });
    const caches = new Caches(server.platform);
    await until(() => caches.pools().some(({ homeId, inUse }) => homeId === watching.id && !inUse));
    expect(existsSync(join(server.dataDir, 'homes', watching.id))).toBe(true);
  });
});
