import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { AetherError, messageOf } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Resolver } from '../../common/outbound.ts';
import { type Blobs, clearScratch, openLocalBlobs } from './blobs.ts';
import type { Config } from './config.ts';
import { lockDirectory } from './directory-lock.ts';
import { Jobs } from './jobs.ts';
import { type Rotation, rotateKey, SERVER_LEASE } from './key-rotation.ts';
import { Leases } from './leases.ts';
import { createLog, type Log } from './log.ts';
import { createOutboundGuard, type OutboundGuard } from './outbound-guard.ts';
import { openSecrets, type Secrets } from './secrets.ts';
import { openInProcess } from './shared-state/in-process.ts';
import type { Bus, Counters, SharedState } from './shared-state/shared-state.ts';
import { type Migration, migrate } from './store/migrations.ts';
import { platformMigrations } from './store/schema.ts';
import { openSqlite } from './store/sqlite.ts';
import { createStore, type Store } from './store/store.ts';
import type { Clock } from './time.ts';

export interface Platform {
  config: Config;
  /** Where the built programs and the web app are. */
  distDir: string;
  /** The origin for links that are sent to people, which no request can sway. It has its port once the server listens. */
  url: string;
  now: Clock;
  log: Log;
  store: Store;
  blobs: Blobs;
  bus: Bus;
  counters: Counters;
  leases: Leases;
  jobs: Jobs;
  secrets: Secrets;
  guard: OutboundGuard;
  close(): Promise<void>;
}

export interface PlatformOptions {
  config: Config;
  distDir: string;
  now?: Clock;
  resolve?: Resolver;
}

/** A `server` claims the data directory and clears what its last run left. A `command` can work beside one. */
export type Purpose = 'server' | 'command';

export async function openPlatform(
  options: PlatformOptions,
  migrations: Migration[],
  purpose: Purpose,
): Promise<Platform> {
  const { config, distDir, now = Date.now } = options;
  const log = createLog(config.logLevel);
  const closers: (() => void | Promise<void>)[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };

  try {
    await createDataDir(config.dataDir);
    if (purpose === 'server')
      closers.push(
        lockDirectory(config.dataDir, 'Stop it first, or give this one its own directory with --data.'),
      );
    const store = await openStore(config, log);
    closers.push(store.close);
    await migrate(store, [...platformMigrations, ...migrations], now());
    const leases = new Leases({ store, now, log });
    closers.push(() => leases.close());
    // Before the key is checked, so that a rotation either sees this server or is seen by it.
    if (purpose === 'server' && store.shared)
      await store.transact((tx) => leases.take(tx, SERVER_LEASE + newId()));
    const secrets = await openSecrets(config, store);

    const scratchDir = join(config.dataDir, 'scratch');
    const blobs = await openLocalBlobs(join(config.dataDir, 'blobs'), scratchDir);
    if (purpose === 'server') await clearLeftovers(store, scratchDir);
    const { bus, counters, close: closeSharedState } = await openSharedState(config, now, log);
    closers.push(closeSharedState);

    const jobs = new Jobs({ store, leases, now, log });
    const guard = createOutboundGuard(config.allowedHosts, options.resolve);
    const url = config.publicUrl ?? `${config.tlsCert ? 'https' : 'http'}://localhost:${config.port}`;
    return {
      config,
      distDir,
      url,
      now,
      log,
      store,
      blobs,
      bus,
      counters,
      leases,
      jobs,
      secrets,
      guard,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

export async function rotateMasterKey(
  config: Config,
  migrations: Migration[],
  newKey?: string,
): Promise<Rotation> {
  if (!config.databaseUrl && !existsSync(join(config.dataDir, 'aether.db')))
    throw new AetherError('bad_config', `There is no Aether data in ${config.dataDir}.`, {
      remedy: 'Give --data.',
    });
  await createDataDir(config.dataDir);
  const release = lockDirectory(config.dataDir, 'Stop it first.');
  const store = await openStore(config, createLog(config.logLevel));
  try {
    await migrate(store, [...platformMigrations, ...migrations], Date.now());
    return await rotateKey(config, store, newKey, Date.now());
  } finally {
    await store.close();
    release();
  }
}

async function createDataDir(dataDir: string): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((cause: unknown) => {
    throw new AetherError('bad_config', `Cannot create the data directory: ${messageOf(cause)}.`, {
      remedy: 'Choose another with --data or AETHER_DATA_DIR.',
    });
  });
}

async function openStore(config: Config, log: Log): Promise<Store> {
  if (!config.databaseUrl) return openSqliteStore(join(config.dataDir, 'aether.db'));
  const { openPostgres } = await import('./store/postgres.ts');
  return createStore(await openPostgres(config.databaseUrl, log));
}

function openSqliteStore(file: string): Store {
  try {
    return createStore(openSqlite(file));
  } catch (cause) {
    throw new AetherError('bad_config', `Cannot open ${file}: ${messageOf(cause)}.`, {
      remedy: 'Check that this user may write to it. If it is damaged, restore the directory from a backup.',
    });
  }
}

async function openSharedState(config: Config, now: Clock, log: Log): Promise<SharedState> {
  if (!config.redisUrl) return openInProcess(now);
  const { openRedis } = await import('./shared-state/redis.ts');
  return openRedis(config.redisUrl, log);
}

async function clearLeftovers(store: Store, scratchDir: string): Promise<void> {
  await clearScratch(scratchDir);
  // With the directory locked, whoever held a lease in SQLite is dead, and nobody need wait for it to lapse.
  if (!store.shared) await store.db.deleteFrom('leases').execute();
}
