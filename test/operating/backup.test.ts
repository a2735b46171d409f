import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { backUp, loadConfig, restoreBackup } from '../../src/server/index.ts';
import { aether } from '../support/cli.ts';
import { clientOf, firstAdmin, type Person } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { fill } from './installation.ts';

describeWith(['git'], 'a backup of a server at work', () => {
  const dir = scratchDir('backup');
  const file = join(dir, 'aether.tar.gz');
  const acknowledged = [];
  let server: InProcessServer;
  let admin: Person;
  let filled: Awaited<ReturnType<typeof fill>>;
  beforeAll(async () => {
    server = await startTestServer();
    admin = await firstAdmin(server);
    filled = await fill(admin);
    const home = join(server.dataDir, 'homes', admin.id);
    mkdirSync(home, { recursive: true });
    writeFileSync(join(home, 'tool'), 'kept', { mode: 0o750 });
    symlinkSync('../../master.key', join(home, 'link'));
    writeFileSync(join(home, 'closed'), '', { mode: 0 });
    renameSync(join(server.dataDir, 'homes'), join(dir, 'other-disk'));
    symlinkSync(join(dir, 'other-disk'), join(server.dataDir, 'homes'));

    const query = async () =>
      acknowledged.push((await admin.api.queries.execute({ sql: 'select 7' })).result.id);
    await query();
    let outcome: Awaited<ReturnType<typeof aether>> | undefined;
    void aether(['backup', '--data', server.dataDir, file]).then((ended) => (outcome = ended));
    while (!outcome) await query();
    expect(outcome).toMatchObject({ code: 0, stderr: expect.stringContaining('Guard it') });
    if (process.getuid() !== 0) expect(outcome.stderr).toContain(`may not read it: homes/${admin.id}/closed`);
  }, 120_000);
  afterAll(async () => {
    await server.stop();
    rmSync(dir, { recursive: true });
  });

  const restore = (name, from = file) =>
    restoreBackup(loadConfig({ AETHER_DATA_DIR: join(dir, name) }), from);

  test('is private, and restores to a server that has it all, under a new epoch', async () => {
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(readdirSync(server.dataDir).filter((name) => name.startsWith('backup'))).toEqual([]);
    const dataDir = join(dir, 'whole');
    expect((await aether(['restore', '--data', dataDir, file])).code).toBe(0);
    expect(lstatSync(join(dataDir, 'homes')).isDirectory()).toBe(true);
    const restored = await startTestServer({ env: { AETHER_DATA_DIR: dataDir } });
    onTestFinished(restored.stop);
    await filled.expectIn(restored);
    expect((await clientOf(restored.url, admin.token).results.rows({ id: acknowledged[0] })).rows).toEqual([
      [7],
    ]);
    const home = join(dataDir, 'homes', admin.id);
    expect([statSync(join(home, 'tool')).mode & 0o777, readlinkSync(join(home, 'link'))]).toEqual([
      0o750,
      '../../master.key',
    ]);
    const epochOf = ({ platform }) =>
      platform.store.db
        .selectFrom('rooms')
        .select('epoch')
        .where('id', '=', filled.idOf('document'))
        .execute();
    expect(await epochOf(restored)).not.toEqual(await epochOf(server));
    await expect(restore('whole')).rejects.toThrow(/Another Aether server/);
  });

  test('is not restored over anything', async () => {
    mkdirSync(join(dir, 'used'));
    writeFileSync(join(dir, 'used', 'notes'), 'mine');
    await expect(restore('used')).rejects.toThrow(/is not empty/);
    expect(existsSync(join(dir, 'used', 'notes'))).toBe(true);
  });

  test('is restored anew after a restore that was cut off, on which no server starts', async () => {
    const dataDir = join(dir, 'cut');
    for (const name of ['restore-in-progress', 'homes']) mkdirSync(join(dataDir, name), { recursive: true });
    writeFileSync(join(dataDir, 'restore-in-progress/placing'), 'blobs\nhomes');
    await expect(startTestServer({ env: { AETHER_DATA_DIR: dataDir } })).rejects.toThrow(/has not finished/);
    await restore('cut');
    expect(readdirSync(join(dataDir, 'homes'))).toEqual([admin.id]);
  });

  test("holds what is installed in a member's environment", async () => {
    const { dataDir } = await restore('installing');
    const installed = join('sandboxes', admin.id, 'system/upper/opt');
    mkdirSync(join(dataDir, installed), { recursive: true });
    const backup = await backUp(loadConfig({ AETHER_DATA_DIR: dataDir }), join(dir, 'installed.tar.gz'));
    expect(existsSync(join((await restore('installed', backup.file)).dataDir, installed))).toBe(true);
  });

  test('does not claim to hold the key when the saved one is outdated', async () => {
    const { dataDir } = await restore('outdated');
    writeFileSync(join(dataDir, 'master.key'), 'the key from before AETHER_MASTER_KEY was rotated');
    const backup = await backUp(loadConfig({ AETHER_DATA_DIR: dataDir }), join(dir, 'keyless.tar.gz'));
    expect(backup.hasKey).toBe(false);
  });

  test.each([
    ['cut short', (bytes) => bytes.subarray(0, -4)],
    ['changed in one bit', (bytes) => bytes.map((byte, at) => (at === bytes.length >> 1 ? byte ^ 1 : byte))],
    ['some other file', () => 'a shopping list'],
  ])('is refused whole when it is %s', async (name, damage) => {
    writeFileSync(join(dir, 'damaged'), damage(readFileSync(file)));
    await expect(restore(name, join(dir, 'damaged'))).rejects.toMatchObject({ code: 'unreadable_file' });
    expect(readdirSync(join(dir, name))).toEqual(['server.lock']);
  });
});
