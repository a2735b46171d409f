import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { Resolver } from '../../common/outbound.ts';
import { type Blobs, clearScratch } from './blobs.ts';
import type { Config } from './config.ts';
import { lockDirectory } from './directory-lock.ts';
import { Requests } from './http/requests.ts';
import { Jobs } from './jobs.ts';
import { Leases } from './leases.ts';
import { createLog, type Log } from './log.ts';
import { refuseIfHalfRestored } from './offline.ts';
import { createOutboundGuard, type OutboundGuard } from './outbound-guard.ts';
import { type Machine, profileOf, thisMachine } from './replicas/conflicts.ts';
import { joinRoll } from './replicas/roll.ts';
import { takeSeat } from './replicas/seat.ts';
import { openSecrets, type Secrets } from './secrets.ts';
import { readSetting } from './server-settings.ts';
import { openInProcess } from './shared-state/in-process.ts';
import type { Bus, Counters, SharedState } from './shared-state/shared-state.ts';
import { Shutdown } from './shutdown.ts';
import { openBlobs } from './storage.ts';
import type { Migration } from './store/migrations.ts';
import { refuseWrongCopy } from './store/moves.ts';
import { openStore } from './store/opening.ts';
import type { Store } from './store/store.ts';
import type { Clock } from './time.ts';

/** About 32 MiB and a fifth of a second for each guess. A hash records its cost, so this can rise. */
const PASSWORD_COST = 2 ** 15;

export interface Platform {
  config: Config;
  /** Where the built programs and the web app are. */
  distDir: string;
  /** The origin for links that are sent to people, which no request can sway. It has its port once the server listens. */
  url: string;
  now: Clock;
  /** scrypt's N, for new password hashes. */
  passwordCost: number;
  log: Log;
  store: Store;
  blobs: Blobs;
  bus: Bus;
  counters: Counters;
  leases: Leases;
  jobs: Jobs;
  secrets: Secrets;
  guard: OutboundGuard;
  requests: Requests;
  shutdown: Shutdown;
  close(): Promise<void>;
}

export interface PlatformOptions {
  config: Config;
  distDir: string;
  now?: Clock;
  passwordCost?: number;
  resolve?: Resolver;
  machine?: Machine;
}

/** A `server` claims the data directory and clears what its last run left. A `command` can work beside one. */
export type Purpose = 'server' | 'command';

export async function openPlatform(
  options: PlatformOptions,
  migrations: Migration[],
  purpose: Purpose,
): Promise<Platform> {
  const { config, distDir, now = Date.now, passwordCost = PASSWORD_COST } = options;
  const log = createLog(config.logLevel);
  const closers: (() => void | Promise<void>)[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };

  try {
    await createDataDir(config.dataDir);
    if (purpose === 'server')
      closers.push(lockDirectory(config.dataDir, config.databaseUrl ? 'shared' : 'alone'));
    refuseIfHalfRestored(config);
    const store = await openStore(config, migrations, log, now());
    closers.push(store.close);
    await refuseWrongCopy(config, store.db);
    const leases = new Leases({ store, now, log });
    closers.push(() => leases.close());
    const { bus, counters, close: closeSharedState } = await openSharedState(config, now, log);
    closers.push(closeSharedState);
    const seat = purpose === 'server' && store.shared ? await takeSeat(store, config.dataDir) : undefined;
    if (seat) {
      closers.push(seat.leave);
      const profile = profileOf(config, seat, options.machine ?? thisMachine());
      // Before the key is checked, so that a rotation either sees this server or is seen by it.
      closers.push(await joinRoll({ store, counters, log }, profile));
    }
    const secrets = await openSecrets(config, store);

    const ownDir = seat?.folder ?? config.dataDir;
    const blobs = await openBlobs(config, store, ownDir, now);
    if (purpose === 'server') await clearLeftovers(store, join(ownDir, 'scratch'));

    const shutdown = new Shutdown();
    const jobs = new Jobs({ store, leases, now, log, shutdown });
    const guard = createOutboundGuard(config.allowedHosts, options.resolve, () =>
      readSetting(store.db, 'allowedHosts'),
    );
    const url = config.publicUrl ?? `${config.tlsCert ? 'https' : 'http'}://localhost:${config.port}`;
    return {
      config,
      distDir,
      url,
      now,
      passwordCost,
      log,
      store,
      blobs,
      bus,
      counters,
      leases,
      jobs,
      secrets,
      guard,
      requests: new Requests(),
      shutdown,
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
