// Two servers whose PostgreSQL, Redis, S3 and disk are the test's own, and the ways to take each away.
import { execFileSync } from 'node:child_process';
import { rmdirSync, rmSync, statfsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { startPostgres } from '../support/postgres.ts';
import { scratchDir } from '../support/processes.ts';
import { startReplicas } from '../support/replicas.ts';
import { startS3 } from '../support/s3.ts';

/** Begins a fault, and gives the function that ends it. */
type Fault = () => Promise<() => Promise<unknown>>;

/** Keeps the disk full, whatever the servers free meanwhile. */
async function fill(disk: string) {
  const ballast = await open(join(disk, 'ballast'), 'a');
  let isFilling = true;
  async function topUp() {
    const { bavail, bsize } = statfsSync(disk);
    await Promise.allSettled([ballast.write(Buffer.alloc(bavail * bsize))]);
  }
  await topUp();
  const filling = (async () => {
    while (isFilling) await delay(20).then(topUp);
  })();
  return async () => {
    isFilling = false;
    await filling;
    await ballast.close();
    rmSync(join(disk, 'ballast'));
  };
}

export async function startFragileInstallation(random: (bound: number) => number) {
  const stoppers: (() => unknown)[] = [];
  async function stop() {
    for (const stopper of stoppers.splice(0).reverse()) await stopper();
  }
  async function started<Service extends { stop(): unknown }>(starting: Promise<Service>) {
    const service = await starting.catch((error) => stop().then(() => Promise.reject(error)));
    stoppers.push(service.stop);
    return service;
  }

  const disk = scratchDir('disk');
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=128m', 'tmpfs', disk]);
  stoppers.push(
    () => rmdirSync(disk),
    () => execFileSync('umount', ['--lazy', disk]),
  );
  const [postgres, s3] = [await started(startPostgres()), await started(startS3())];
  const replicas = await started(
    startReplicas({
      ...s3.env,
      AETHER_DATABASE_URL: postgres.url,
      AETHER_DATA_DIR: join(disk, 'data'),
      AETHER_MIN_FREE_DISK: '8M',
      AETHER_LOG_LEVEL: process.env.CHAOS_LOG_LEVEL ?? 'silent',
    }),
  );
  const { first, second, redis } = replicas;
  const faults: Record<string, Fault> = {
    async 'a server is killed'() {
      const victim = [first, second][random(2)];
      return victim.kill().then(() => victim.start);
    },
    'Redis restarts': () => redis.stop().then(() => redis.start),
    'PostgreSQL restarts': () => postgres.kill().then(() => postgres.start),
    'S3 fails': () => s3.kill().then(() => s3.start),
    'the disk is full': () => fill(disk),
  };
  return { ...replicas, faults, stop };
}
