// How soon a run starts and what an idle one costs. The engine is one of the suite's own, so it needs root.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createWorkspace } from '../../test/runs/launching.ts';
import { startEngine, TEST_IMAGE, type TestEngine } from '../../test/support/engines.ts';
import { firstAdmin, socketOf } from '../../test/support/people.ts';
import { scratchDir } from '../../test/support/processes.ts';
import { lackOf } from '../../test/support/programs.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, timed } from '../measure.ts';

const run = promisify(execFile);

const FILES = 2000;
const TRIES = 7;
const IDLE_RUNS = 30;
const IDLE_MS = 10_000;
/** For what goes on in the background, such as deleting a checkout. */
const SETTLE_MS = 300;

interface Site {
  pid: number;
  repository: string;
  /** Resolves with the run's id when a viewer has its first output. */
  launch(): Promise<string>;
  kill(id: string): Promise<void>;
}

/** What has been started, to be ended last first. */
const stoppers: (() => unknown)[] = [];

export async function measure(): Promise<Measure[]> {
  const lack = lackOf('docker');
  if (lack) console.error(`Launches are not timed, for want of a baseline: ${lack}.`);
  return [...(lack ? [] : await tidily(measureLaunches)), ...(await tidily(measureIdle))];
}

async function tidily(work: () => Promise<Measure[]>): Promise<Measure[]> {
  try {
    return await work();
  } finally {
    for (const stop of stoppers.splice(0).reverse()) await stop();
  }
}

async function openSite(fileCount: number, engine?: TestEngine): Promise<Site> {
  const server = await spawnServer({
    env: engine && { AETHER_RUNTIME: 'docker', AETHER_DOCKER_SOCKET: engine.socket },
  });
  stoppers.push(server.stop);
  const admin = await firstAdmin(server);
  const files = Array.from({ length: fileCount }, (_, n) => [
    `src/${n % 50}/${n}.txt`,
    `line ${n}\n`.repeat(100),
  ]);
  const { id: workspaceId } = await createWorkspace(admin, Object.fromEntries(files));
  await setTimeout(SETTLE_MS);
  if (engine) await admin.api.sandboxes.update({ id: workspaceId, image: TEST_IMAGE });
  const { id: agentId } = await admin.api.agents.create({
    name: 'Script',
    interactive: ['sh', '{taskFile}'],
  });
  return {
    pid: server.pid,
    repository: join(server.dataDir, 'repositories', `${workspaceId}.git`),
    async launch(): Promise<string> {
      const { id } = await admin.api.runs.create({ workspaceId, agentId, task: 'echo ready; exec cat' });
      const socket = socketOf(admin, `/runs/${id}/terminal`);
      await new Promise((resolve) =>
        socket.on('message', (frame: Buffer) => frame.includes('ready') && resolve(id)),
      );
      socket.close();
      return id;
    },
    async kill(id): Promise<void> {
      await admin.api.runs.kill({ id });
      await setTimeout(SETTLE_MS);
    },
  };
}

/** The three take turns, so that whatever else the machine does weighs on them alike. */
async function measureLaunches(): Promise<Measure[]> {
  const engine = await startEngine('docker');
  const scratch = scratchDir('bench');
  stoppers.push(engine.stop, () => rmSync(scratch, { recursive: true }));
  const sites = [await openSite(FILES), await openSite(FILES, engine)] as const;
  const times: [number[], number[], number[]] = [[], [], []];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    for (const [index, site] of sites.entries()) {
      const launching = site.launch();
      times[index]?.push(await timed(() => launching));
      await site.kill(await launching);
    }
    times[2].push(await timed(() => cloneAndRun(sites[0].repository, join(scratch, `${attempt}`), engine)));
  }
  const baseline = median(times[2]);
  const measureOf = (runtime: string, values: number[], ratio: number): Measure => ({
    name: `Launch to first output, 2,000 files, ${runtime} (baseline: git clone and docker run)`,
    value: median(values),
    unit: 'ms',
    target: ratio * baseline,
    baseline,
  });
  return [measureOf('bubblewrap', times[0], 0.5), measureOf('Docker', times[1], 1.1)];
}

async function cloneAndRun(repository: string, clone: string, { socket }: TestEngine): Promise<void> {
  await run('git', ['clone', '--quiet', repository, clone]);
  const container = ['--rm', '--network=none', `--volume=${clone}:/workspace`, TEST_IMAGE];
  await run('docker', [`--host=unix://${socket}`, 'run', ...container, 'sh', '-c', 'echo ready']);
}

/** Counts all that the runs add to an idle server: their sandboxes, the proxy, and the server's own growth. */
async function measureIdle(): Promise<Measure[]> {
  const site = await openSite(1);
  const before = memoryMbOf(treeOf(site.pid));
  for (let count = 0; count < IDLE_RUNS; count++) await site.launch();
  await setTimeout(IDLE_MS);
  const pids = treeOf(site.pid);
  const started = cpuMsOf(pids);
  const elapsed = await timed(() => setTimeout(IDLE_MS));
  const share = (cpuMsOf(pids) - started) / elapsed;
  const each = (memoryMbOf(pids) - before) / IDLE_RUNS;
  return [
    {
      name: `Memory of each of ${IDLE_RUNS} idle runs (proportional set size)`,
      value: each,
      unit: 'MB',
      target: 60,
    },
    {
      name: `Share of a core for ${IDLE_RUNS} idle runs and their server`,
      value: 100 * share,
      unit: '%',
      target: 2,
    },
  ];
}

function threadFiles(pid: number, name: string): string[] {
  return readdirSync(`/proc/${pid}/task`).map((thread) =>
    readFileSync(`/proc/${pid}/task/${thread}/${name}`, 'utf8'),
  );
}

function treeOf(pid: number): number[] {
  const children = threadFiles(pid, 'children').join(' ').split(' ').filter(Boolean);
  return [pid, ...children.map(Number).flatMap(treeOf)];
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function cpuMsOf(pids: number[]): number {
  return (
    sum(pids.flatMap((pid) => threadFiles(pid, 'schedstat')).map((text) => Number.parseInt(text, 10))) / 1e6
  );
}

function memoryMbOf(pids: number[]): number {
  const kbOf = (pid: number): number =>
    Number(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8').match(/^Pss:\s+(\d+)/m)?.[1]);
  return (sum(pids.map(kbOf)) * 1024) / 1e6;
}
