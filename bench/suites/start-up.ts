import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { MOST_SHELL_KILOBYTES, shellKilobytes } from '../../scripts/shell-size.ts';
import { aether } from '../../test/support/cli.ts';
import { firstAdmin } from '../../test/support/people.ts';
import { DIST_DIR, spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, medianTime, residentMegabytes, timed } from '../measure.ts';

const TRIES = 7;
const SETTLE_MS = 3000;

/** The scripts and styles that the page loads before any route's own. */
async function firstStart(): Promise<number> {
  const started = performance.now();
  const server = await spawnServer();
  await fetch(`${server.url}/healthz`);
  const elapsed = performance.now() - started;
  await server.stop();
  return elapsed;
}

export async function measure(): Promise<Measure[]> {
  const firstStarts: number[] = [];
  for (let attempt = 0; attempt < TRIES; attempt++) firstStarts.push(await firstStart());

  const server = await spawnServer();
  const admin = await firstAdmin(server);
  await admin.api.samples.create({});
  const restarts: number[] = [];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    await server.kill();
    restarts.push(await timed(() => server.start().then(() => fetch(`${server.url}/healthz`))));
  }
  await setTimeout(SETTLE_MS);
  const idle = residentMegabytes(server.pid);
  const listing = await medianTime(TRIES, () => aether(['resources', 'list'], { as: admin }));
  await server.stop();

  const bareNode = await medianTime(TRIES, () => execFileSync(process.execPath, ['-e', '0'], { env: {} }));
  return [
    { name: 'First start, until /healthz answers', value: median(firstStarts), unit: 'ms', target: 1000 },
    { name: 'Start after a kill, with the sample', value: median(restarts), unit: 'ms', target: 1000 },
    { name: 'Idle memory', value: idle, unit: 'MB', target: 150 },
    {
      name: 'aether --help (baseline: node -e 0)',
      value: await medianTime(TRIES, () => aether(['--help'])),
      unit: 'ms',
      target: 150,
      baseline: bareNode,
    },
    {
      name: 'aether resources list (baseline: node -e 0)',
      value: listing,
      unit: 'ms',
      target: 300,
      baseline: bareNode,
    },
    {
      name: 'App shell, gzipped',
      value: shellKilobytes(join(DIST_DIR, 'web')),
      unit: 'KB',
      target: MOST_SHELL_KILOBYTES,
    },
  ];
}
