import type { Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { createRecoveryLink, createSetupLink, type FirstAdmin, setUpFirstAdmin } from './access/index.ts';
import { compose, migrations } from './modules.ts';
import { moveStore, restore } from './operating/index.ts';
import {
  type Config,
  createApp,
  createListener,
  openPlatform,
  type Platform,
  type PlatformOptions,
  type Registry,
  readCertificate,
  refuseIfNoData,
  rotateKey,
  serveSockets,
  whileStopped,
  withStore,
} from './platform/index.ts';

export { diagnose, type Finding } from './doctor/index.ts';
export { backUp } from './operating/index.ts';
export { type ConfigOptions, loadConfig } from './platform/index.ts';

export interface RunningServer {
  url: string;
  /** The one-time link that creates the first admin, while there is none. */
  setupLink: string | undefined;
  platform: Platform;
  registry: Registry;
  /** Sends clients elsewhere, and lets what is under way finish. `stop` follows. */
  drain(): Promise<void>;
  stop(): Promise<void>;
}

/** Time for a load balancer to notice that one of several servers is not ready. */
const REPLICA_DRAIN_DELAY_MS = 5000;

/** Migrates, reconciles and then listens: once this resolves, and not before, `/healthz` answers. */
export async function startServer(options: PlatformOptions): Promise<RunningServer> {
  const certificate = readCertificate(options.config);
  const platform = await openPlatform(options, migrations, 'server');
  const stoppers: (() => void | Promise<void>)[] = [platform.close];
  const stop = async (): Promise<void> => {
    for (const stopper of stoppers.splice(0).reverse()) await stopper();
  };

  try {
    const { gate, registry, modules } = compose(platform);
    for (const module of modules) {
      await module.start?.();
      stoppers.push(() => module.stop?.());
    }
    stoppers.push(() => platform.jobs.stop());

    const app = createApp({
      ...platform,
      gate,
      registry,
      routes: modules.flatMap((module) => module.routes ?? []),
    });
    const listener = createListener(app, platform, certificate);
    stoppers.push(
      serveSockets(listener.server, {
        ...platform,
        gate,
        channels: modules.flatMap((module) => module.channels ?? []),
      }),
    );
    stoppers.push(listener.close);
    const url = await listener.listen();
    platform.url = url;
    // Only now, since a job that was left waiting may put the server's address in a message.
    await platform.jobs.start(modules.flatMap((module) => module.jobs ?? []));
    const setupLink = await createSetupLink(platform, url);
    return { url, setupLink, platform, registry, drain: () => drain(platform, listener.server), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function drain({ config, shutdown, log }: Platform, server: Server): Promise<void> {
  shutdown.begin();
  await sleep(config.drainDelay ?? (config.redisUrl ? REPLICA_DRAIN_DELAY_MS : 0));
  server.close();
  const unfinished = await shutdown.untilIdle(config.drainTimeout);
  if (unfinished > 0)
    log.warn({ unfinished }, 'stopping with work under way, since AETHER_DRAIN_TIMEOUT has passed');
}

/** Creates the first admin without a server, or beside a running one. Returns a personal token of theirs. */
export async function initialize(options: PlatformOptions, admin: FirstAdmin): Promise<string> {
  const platform = await openPlatform(options, migrations, 'command');
  return setUpFirstAdmin(platform, admin).finally(platform.close);
}

/** A link that sets an account's password. It works beside a running server. */
export async function recover(options: PlatformOptions, email: string): Promise<string> {
  refuseIfNoData(options.config);
  const platform = await openPlatform(options, migrations, 'command');
  return createRecoveryLink(platform, email).finally(platform.close);
}

export function rotateKeys(config: Config, newKey?: string): ReturnType<typeof rotateKey> {
  return whileStopped(config, () =>
    withStore(config, migrations, (store) => rotateKey(config, store, newKey)),
  );
}

export function restoreBackup(config: Config, file: string): ReturnType<typeof restore> {
  return whileStopped(config, () => restore(config, migrations, file));
}

export function migrateStore(config: Config): ReturnType<typeof moveStore> {
  return whileStopped(config, () => moveStore(config, migrations));
}
