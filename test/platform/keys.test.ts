import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig, rotateKeys } from '../../src/server/index.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';
import { startReceiver } from '../support/receivers.ts';
import { startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';

const OLD_KEY = 'the key that the server started out with';
const NEW_KEY = 'the key that takes over from that one now';

describeOnEachStore('rotating the master key', (kind) => {
  test('leaves every secret and token working, even if it is cut off before the key is in place', async () => {
    const server = await startTestServer({ store: kind });
    const receiver = await startReceiver();
    onTestFinished(() => Promise.all([server.stop(), receiver.stop()]));
    const admin = await firstAdmin(server);
    const webhook = await admin.api.webhooks.create({ name: 'v1.looks-sealed.YQ', url: receiver.url });
    const { config, secrets, store } = server.platform;
    const withoutOwner = (plain, owner) => secrets.seal(plain, owner).replace(/\.[\w-]+$/, '');
    const payload = JSON.stringify({ id: 'abc', sealedRemote: withoutOwner('remote', 'abc') });
    await store.db
      .insertInto('settings')
      .values({ name: 'early', value: withoutOwner('kept', 'early') })
      .execute();
    await store.db
      .insertInto('jobs')
      .values({ id: 'j', kind: 'none', payload, run_at: 0, attempts: 0 })
      .execute();
    await expect(rotateKeys(config)).rejects.toThrow(/Another Aether server/);

    const keyFile = join(server.dataDir, 'master.key');
    const oldKey = readFileSync(keyFile, 'utf8');
    await server.restart({
      ms: 0,
      async meanwhile() {
        writeFileSync(`${keyFile}.next`, 'left by a rotation that never committed');
        expect((await rotateKeys(config)).secrets).toBeGreaterThanOrEqual(4);
        renameSync(keyFile, `${keyFile}.next`);
        writeFileSync(keyFile, oldKey);
      },
    });
    expect(readFileSync(keyFile, 'utf8')).not.toBe(oldKey);
    await admin.api.deliveries.test({ webhook: webhook.name });
    expect(receiver.posts[0].isSignedWith(webhook.secret)).toBe(true);
    const { secrets: renewed, store: reopened } = server.platform;
    const [job] = await reopened.db.selectFrom('jobs').select('payload').where('id', '=', 'j').execute();
    const [early] = await reopened.db
      .selectFrom('settings')
      .select('value')
      .where('name', '=', 'early')
      .execute();
    expect([
      renewed.open(JSON.parse(job.payload).sealedRemote, 'abc'),
      renewed.open(early.value, 'early'),
    ]).toEqual(['remote', 'kept']);
  });
});

describeWith(['postgres'], 'a key that the environment gives', () => {
  test('is rotated only once no server anywhere runs, and then the old one is refused', async () => {
    const server = await startTestServer({ store: 'postgres', env: { AETHER_MASTER_KEY: OLD_KEY } });
    onTestFinished(server.stop);
    const env = {
      AETHER_DATABASE_URL: server.platform.config.databaseUrl,
      AETHER_DATA_DIR: scratchDir('elsewhere'),
      AETHER_MASTER_KEY: OLD_KEY,
    };
    const rotate = () => aether(['keys', 'rotate', '--new-key-stdin'], { env, stdin: `${NEW_KEY}\n` });
    expect(await rotate()).toMatchObject({ code: 1, stderr: expect.stringContaining('Stop every server') });
    await expect(rotateKeys(loadConfig(env))).rejects.toThrow(/must choose the new one/);
    const meanwhile = async () => {
      expect(await rotate()).toMatchObject({
        code: 0,
        stderr: expect.stringContaining('Set AETHER_MASTER_KEY'),
      });
      expect((await rotate()).stderr).toContain('under that key already');
    };
    await expect(server.restart({ ms: 0, meanwhile })).rejects.toThrow(
      /master key is missing, or is not the one/,
    );
  });
});
