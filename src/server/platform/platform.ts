import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { Resolver } from '../../common/outbound.ts';
import { type Blobs, clearScratch, openLocalBlobs } from './blobs.ts';
import type { Config } from './config.ts';
import { lockDirectory } from './directory-lock.ts';
import { Jobs } from './jobs.ts';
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
  /** The origin for links that no request leads to. It has its port once the server listens. */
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
    if (purpose === 'server') closers.push(lockDirectory(config.dataDir));
    const store = await openStore(config, log);
    closers.push(store.close);
    await migrate(store, [...platformMigrations, ...migrations], now());
    const secrets = await openSecrets(config, store);

    const scratchDir = join(config.dataDir, 'scratch');
    const blobs = await openLocalBlobs(join(config.dataDir, 'blobs'), scratchDir);
    if (purpose === 'server') await clearLeftovers(store, scratchDir);
    const { bus, counters, close: closeSharedState } = await openSharedState(config, now, log);
    const leases = new Leases({ store, now, log });
    closers.push(closeSharedState, () => leases.close());

    const jobs = new Jobs({ store, leases, now, log });
    const guard = createOutboundGuard(config.allowedHosts, options.resolve);
    const url = config.publicUrl ?? `http://localhost:${config.port}`;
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
