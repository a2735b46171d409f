// Each of these connects to a service, changes nothing there, and throws if it cannot.
import type { Config } from './config.ts';
import { createLog } from './log.ts';
import { createStore } from './store/store.ts';

export async function reachStore(url: string): Promise<void> {
  const store = createStore(
    await (await import('./store/postgres.ts')).openPostgres(url, createLog('silent')),
  );
  // Kysely closes only a pool that it has used.
  await store.transact(async () => {}).finally(store.close);
}

export async function reachRedis(url: string): Promise<void> {
  (await (await import('./shared-state/redis.ts')).openRedis(url, createLog('silent'))).close();
}

export async function reachBucket(config: Config): Promise<void> {
  await (await import('./s3-blobs.ts')).openBucket(config);
}
