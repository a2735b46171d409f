import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { loadConfig, migrateStore } from '../../src/server/index.ts';
import { keysUnder } from '../../src/server/platform/blobs.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin, via } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { startS3 } from '../support/s3.ts';
import { startPair, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { fill } from './installation.ts';

describeWith(['minio', 'postgres', 'redis', 'git'], 'files in S3', () => {
  let s3: Awaited<ReturnType<typeof startS3>>;
  beforeAll(async () => {
    s3 = await startS3();
  }, 90_000);
  afterAll(() => s3.stop());

  test('are read by every server, and an outage is a clear error that passes', async () => {
    const pair = await startPair(({ env }) => startTestServer({ env: { ...env, ...s3.env } }));
    onTestFinished(pair.stop);
    const admin = await firstAdmin(pair.first.setupLink ? pair.first : pair.second);
    const [one, other] = [via(pair.first, admin).api, via(pair.second, admin).api];
    const { id } = (await one.queries.execute({ sql: 'select 7' })).result;
    const elsewhere = { ...pair.env, ...s3.env, AETHER_S3_BUCKET: 'other' };
    await expect(startTestServer({ env: elsewhere })).rejects.toThrow('not the bucket');

    await s3.kill();
    for (const attempt of [() => other.results.rows({ id }), () => one.queries.execute({ sql: 'select 8' })])
      await expect(attempt()).rejects.toMatchObject({
        code: 'unavailable',
        message: expect.stringContaining('file storage'),
      });
    await s3.start();
    expect((await other.results.rows({ id })).rows).toEqual([[7]]);
  });

  test('stay on the disk only up to its bound, unless they are in use', async () => {
    const server = await startTestServer({ env: { ...s3.env, AETHER_S3_CACHE_SIZE: '1M' } });
    onTestFinished(server.stop);
    const { blobs } = server.platform;
    const cached = async () => (await keysUnder(join(server.dataDir, 'blob-cache'))).sort();
    const large = randomBytes(20 * 1024 ** 2);
    await blobs.write('results/large', Readable.from([large]));
    await blobs.write('results/empty', Readable.from([]));
    expect(await cached()).toEqual(['results/empty', 'results/large']);
    await server.advance(11 * 60_000);
    await blobs.localPath('results/empty');
    expect(await cached()).toEqual(['results/empty']);
    const paths = await Promise.all([1, 2, 3].map(() => blobs.localPath('results/large')));
    expect(paths.every((path) => readFileSync(path).equals(large))).toBe(true);
    await blobs.remove('results/large');
    await expect(blobs.localPath('results/large')).rejects.toMatchObject({ name: 'NoSuchKey' });
  });

  test('an embedded installation moves there whole, and then starts nowhere else', async () => {
    const embedded = await startTestServer();
    onTestFinished(embedded.stop);
    const filled = await fill(await firstAdmin(embedded));
    const here = { AETHER_DATA_DIR: embedded.dataDir };
    const env = { ...here, ...s3.env, AETHER_DATABASE_URL: await createDatabase() };
    expect((await aether(['migrate-store'], { env })).stderr).toContain('Another Aether server');
    async function meanwhile() {
      await expect(startTestServer({ env: { ...here, ...s3.env } })).rejects.toThrow(/not in S3 yet/);
      await expect(startTestServer({ env })).rejects.toThrow(/PostgreSQL database is empty/);
      await migrateStore(loadConfig({ ...env, AETHER_STORAGE_BACKEND: 'local' }));
      // As if it had been cut off just after PostgreSQL's commit.
      new Database(join(embedded.dataDir, 'aether.db'))
        .exec("update settings set value = 'committing' where name = 'moved-to-postgres'")
        .close();
      await expect(startTestServer({ env: here })).rejects.toThrow(/was cut off/);
      expect(await aether(['migrate-store'], { env })).toMatchObject({ code: 0 });
      expect(await migrateStore(loadConfig(env))).toEqual({ rows: null, blobs: null });
    }
    await expect(embedded.restart({ ms: 0, meanwhile })).rejects.toThrow(/moved to PostgreSQL/);
    await expect(startTestServer({ env: { ...env, AETHER_STORAGE_BACKEND: 'local' } })).rejects.toThrow(
      /are in S3/,
    );
    const moved = await startTestServer({ env });
    onTestFinished(moved.stop);
    await filled.expectIn(moved);
  }, 120_000);
});
