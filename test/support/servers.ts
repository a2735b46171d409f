// Real servers for tests: in this process, as a child process that can be killed, or two on one store.
// Workers, supervisors and child servers come from dist/, so build before running a test that uses one.
import { type ChildProcess, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Resolver } from '../../src/common/outbound.ts';
import type { Machine } from '../../src/server/platform/replicas/conflicts.ts';
import { stopSandboxes } from '../sandboxes/cleanup.ts';
import { createDatabase } from './postgres.ts';
import { endProcess, freePort, scratchDir, waitForOutput } from './processes.ts';
import { startRedis } from './redis.ts';

export const DIST_DIR = join(import.meta.dirname, '../../dist');

export const NO_DOCKER = '/nonexistent/docker.sock';

export type StoreKind = 'sqlite' | 'postgres';

export interface ServerOptions {
  store?: StoreKind;
  /** `AETHER_*` settings. */
  env?: Record<string, string>;
  /** For a server in this process only. No test may look up a real name. */
  resolve?: Resolver;
  /** For a server in this process only: the machine that it says it is on. */
  machine?: Machine;
}

export interface TestServer {
  url: string;
  dataDir: string;
  setupLink: string | undefined;
  /** Ends the server and its sandboxes, and removes its data. */
  stop(): Promise<void>;
}

async function settingsFor({ store, env }: ServerOptions) {
  return {
    AETHER_DATA_DIR: env?.AETHER_DATA_DIR ?? scratchDir('data'),
    AETHER_LOG_LEVEL: 'error',
    AETHER_SSH_PORT: '0',
    AETHER_DRAIN_DELAY: '0s',
    AETHER_DRAIN_TIMEOUT: '0s',
    // Pinned, so that no test asks the machine's own Docker.
    AETHER_RUNTIME: 'bubblewrap',
    AETHER_DOCKER_SOCKET: NO_DOCKER,
    ...(store === 'postgres' && { AETHER_DATABASE_URL: await createDatabase() }),
    ...env,
  };
}

/** The servers of this file that use each data directory. The last to stop removes it. */
const users = new Map<string, Set<object>>();

function enterData(dataDir: string) {
  const user = {};
  const all = (users.get(dataDir) ?? new Set()).add(user);
  users.set(dataDir, all);
  return async () => {
    all.delete(user);
    if (all.size === 0) await removeData(dataDir);
  };
}

async function removeData(dataDir: string) {
  await stopSandboxes(dataDir);
  rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
}

const loopbackOnly: Resolver = async (host) => {
  if (host === 'localhost') return ['127.0.0.1'];
  throw new Error('ENOTFOUND');
};

/** A server in this process, whose platform a test can reach and whose clock it can wind. */
export async function startTestServer(options: ServerOptions = {}) {
  const { loadConfig, startServer } = await import('../../src/server/index.ts');
  const config = loadConfig(await settingsFor(options), { port: '0' });
  let ahead = 0;
  const parts = {
    distDir: DIST_DIR,
    now: () => Date.now() + ahead,
    // At the real cost, making members would take a sixth of the suite's time.
    passwordCost: 16,
    resolve: options.resolve ?? loopbackOnly,
    machine: options.machine,
  };
  let running = await startServer({ ...parts, config });
  const leaveData = enterData(config.dataDir);
  return {
    url: running.url,
    dataDir: config.dataDir,
    setupLink: running.setupLink,
    get platform() {
      return running.platform;
    },
    get registry() {
      return running.registry;
    },
    /** Winds the clock on, and runs the jobs that have come due. */
    async advance(ms: number) {
      ahead += ms;
      await running.platform.jobs.drain();
    },
    /** `away` says how long it stays down, and what happens meanwhile. */
    async restart(away?: { ms: number; meanwhile(): Promise<unknown> }) {
      await running.stop();
      await away?.meanwhile();
      ahead += away?.ms ?? 0;
      running = await startServer({
        ...parts,
        config: { ...config, port: Number(new URL(running.url).port) },
      });
    },
    async stop() {
      await running.stop();
      await leaveData();
    },
  };
}

export type InProcessServer = Awaited<ReturnType<typeof startTestServer>>;

/** The built `aether serve`, as a child process. After `kill`, `start` brings it back on the same port and data. */
export async function spawnServer(options: ServerOptions & { program?: string } = {}) {
  const settings = await settingsFor(options);
  const port = await freePort();
  const program = options.program ?? join(DIST_DIR, 'aether.js');
  let child: ChildProcess;
  let output = () => '';

  async function start() {
    child = spawn(process.execPath, [program, 'serve', '--port', String(port)], {
      env: { PATH: process.env.PATH, ...settings },
    });
    child.stderr?.pipe(process.stderr, { end: false });
    output = await waitForOutput(child, /Data is kept in .*\n/);
  }

  await start();
  const leaveData = enterData(settings.AETHER_DATA_DIR);
  return {
    url: `http://127.0.0.1:${port}`,
    dataDir: settings.AETHER_DATA_DIR,
    setupLink: output().match(/http\S+\/join#\S+/)?.[0],
    get pid() {
      return child.pid as number;
    },
    /** All that it has printed and logged since it last started. */
    output: () => output(),
    start,
    kill: () => endProcess(child, 'SIGKILL'),
    /** SIGTERM. Resolves with the exit code, and keeps the data. */
    terminate: () => endProcess(child, 'SIGTERM').then(() => child.exitCode),
    async stop() {
      await endProcess(child, 'SIGTERM');
      await leaveData();
    },
  };
}

export type SpawnedServer = Awaited<ReturnType<typeof spawnServer>>;

/** Two servers on one PostgreSQL, Redis and data directory. Pass `spawnServer` for two that can be killed. */
export async function startPair<Server extends TestServer>(
  start: (options: ServerOptions) => Promise<Server>,
) {
  const redis = await startRedis();
  const env = {
    AETHER_DATABASE_URL: await createDatabase(),
    AETHER_REDIS_URL: redis.url,
    AETHER_DATA_DIR: scratchDir('data'),
    AETHER_MASTER_KEY: 'a master key that both servers of a test share',
  };
  const [first, second] = await Promise.all([start({ env }), start({ env })]);
  return {
    first,
    second,
    redis,
    env,
    async stop() {
      await Promise.all([first.stop(), second.stop()]);
      await redis.stop();
    },
  };
}
