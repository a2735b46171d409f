import { spawn } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { programOf } from '../../scripts/conda.js';
import { endProcess, freePort, scratchDir } from './processes.ts';

/** A MinIO of its own on loopback, with two buckets. After `kill`, `start` brings it back. */
export async function startS3() {
  const dir = scratchDir('s3');
  for (const bucket of ['aether', 'other']) mkdirSync(join(dir, 'data', bucket), { recursive: true });
  const address = `127.0.0.1:${await freePort()}`;
  const [user, password] = ['tests', 'a-password-for-tests'];
  const env = {
    HOME: dir,
    MINIO_ROOT_USER: user,
    MINIO_ROOT_PASSWORD: password,
    MINIO_BROWSER: 'off',
    MINIO_UPDATE: 'off',
  };
  let child: ReturnType<typeof spawn>;
  async function start() {
    child = spawn(
      programOf('minio', 'minio'),
      ['server', '--quiet', '--address', address, join(dir, 'data')],
      {
        env,
        stdio: 'ignore',
      },
    );
    const status = () =>
      fetch(`http://${address}/minio/health/cluster`).then((response) => response.status, String);
    await vi.waitUntil(async () => (await status()) === 200, 60_000);
  }
  const kill = () => endProcess(child, 'SIGKILL');
  await start();
  return {
    env: {
      AETHER_STORAGE_BACKEND: 's3',
      AETHER_S3_ENDPOINT: `http://${address}`,
      AETHER_S3_BUCKET: 'aether',
      AETHER_S3_ACCESS_KEY: user,
      AETHER_S3_SECRET_KEY: password,
    },
    start,
    kill,
    async stop() {
      await kill();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
