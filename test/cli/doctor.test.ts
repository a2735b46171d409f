import { chmodSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryDir } from '../sandboxes/rig.ts';
import { aether } from '../support/cli.ts';
import { startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

async function doctor(dataDir: string, env = {}) {
  const { code, stdout } = await aether(['doctor', '--json', '--data', dataDir], { env });
  const { ok, checks } = JSON.parse(stdout);
  return { code, ok, ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

const failing = (remedy: string) => ({ status: 'failed', remedy: expect.stringContaining(remedy) });

describeWith(['bubblewrap'], 'aether doctor', () => {
  test('passes a sound host before its first start, and makes nothing', async () => {
    const dataDir = join(temporaryDir(), 'data');
    const { code, stdout } = await aether(['doctor', '--data', dataDir]);
    expect([code, existsSync(dataDir)]).toEqual([0, false]);
    expect(stdout).toMatch(/^ok +runtime +Runs use bubblewrap, since Docker does not answer\.$/m);
    expect(stdout).toMatch(/^ok +user namespaces /m);
  });

  test('names the remedy for each thing that is missing', async () => {
    const file = join(temporaryDir(), 'file');
    writeFileSync(file, '');
    expect(
      await doctor(file, { PATH: temporaryDir(), AETHER_MIN_FREE_DISK: '900000000000000' }),
    ).toMatchObject({
      code: 1,
      ok: false,
      node: { status: 'ok' },
      git: failing('apt-get install git'),
      'data directory': failing('--data'),
      disk: failing('Free some space'),
      runtime: failing('apt-get install bubblewrap'),
    });
    expect(await doctor(temporaryDir(), { AETHER_RUNTIME: 'docker' })).toMatchObject({
      runtime: failing('Start Docker'),
    });
  });

  test('tells refused user namespaces from a missing runtime', async () => {
    const folder = temporaryDir();
    const refusing = "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1";
    writeFileSync(join(folder, 'bwrap'), refusing, { mode: 0o755 });
    expect(await doctor(folder, { PATH: `${folder}:${process.env.PATH}` })).toMatchObject({
      runtime: { status: 'ok' },
      'user namespaces': failing('max_user_namespaces'),
    });
  });

  test("checks the master key against a running server's data", async () => {
    const server = await startTestServer();
    onTestFinished(() => server.stop());
    const keyFile = join(server.dataDir, 'master.key');
    chmodSync(keyFile, 0o644);
    expect(await doctor(server.dataDir)).toMatchObject({ code: 0, keys: { status: 'warning' } });
    const other = { AETHER_MASTER_KEY: 'a key that this data was never sealed with' };
    expect((await doctor(server.dataDir, other)).keys).toMatchObject(failing('Put the original back'));
    rmSync(keyFile);
    expect((await doctor(server.dataDir)).keys).toMatchObject(failing('Put the original back'));
  });
});
