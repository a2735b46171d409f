// A published checkout is kept for a while, so that a resumed run finds its ignored files and its set-up.
import { statfsSync } from 'node:fs';
import { formatBytes } from '../../../common/bytes.ts';
import { AetherError } from '../../../common/errors.ts';
import { isLive, LIVE_STATES } from '../../../common/runs/states.ts';
import { afterCommit, HOUR } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import { lockRun, type RunRow, readRun, UNDRIVEN_TOPIC } from '../records.ts';

function freeBytes({ platform }: Pick<Parts, 'platform'>): number {
  const { bavail, bsize } = statfsSync(platform.config.dataDir);
  return bavail * bsize;
}

export function isDiskLow(parts: Pick<Parts, 'platform'>): boolean {
  return freeBytes(parts) < parts.platform.config.minFreeDisk;
}

export function refuseIfDiskIsLow(parts: Pick<Parts, 'platform'>): void {
  if (!isDiskLow(parts)) return;
  const [free, least] = [freeBytes(parts), parts.platform.config.minFreeDisk].map(formatBytes);
  throw new AetherError(
    'unavailable',
    `The server's disk has ${free} free, and a run needs ${least} to start.`,
    {
      remedy: 'Ask whoever runs this server to free some, or to lower --min-free-disk. Runs at work go on.',
    },
  );
}

/** Whether the sandbox's files hold work that is nowhere else, or may serve the run again. */
export function keepsFiles(run: Pick<RunRow, 'unpublished' | 'checkout_owner_id'>): boolean {
  return run.unpublished === 1 || run.checkout_owner_id !== null;
}

/** Deletes the published checkouts that have expired. While the disk is low all have, the oldest first, after idle caches. */
export async function reclaimCheckouts(parts: Parts): Promise<void> {
  const { store, config, now } = parts.platform;
  if (isDiskLow(parts)) await parts.environments.caches.reclaimWhile(() => isDiskLow(parts));
  const kept = await store.db
    .selectFrom('runs')
    .innerJoin('resources', 'resources.id', 'runs.id')
    .select(['runs.id', 'ended_at', 'trashed_at'])
    .where((where) => where.and({ runtime_id: parts.runtime.id, unpublished: 0 }))
    .where('checkout_owner_id', 'is not', null)
    .where('state', 'not in', LIVE_STATES)
    .orderBy('ended_at')
    .execute();
  for (const { id, ended_at, trashed_at } of kept) {
    const hasExpired = trashed_at !== null || (ended_at ?? 0) + config.checkoutTtlHours * HOUR <= now();
    if (hasExpired || isDiskLow(parts)) await reclaim(parts, id);
  }
}

/** Under the driver's lease, so a run that is reopened meanwhile gets its new sandbox only afterwards. */
async function reclaim(parts: Parts, id: string): Promise<void> {
  const { store, leases, bus } = parts.platform;
  const lease = await store.transact(async (tx) => {
    await lockRun(parts, tx, id);
    const run = await readRun(tx, id);
    const taken = run && !isLive(run.state) && !run.unpublished && (await leases.take(tx, `run:${id}`));
    if (taken) await tx.updateTable('runs').set({ checkout_owner_id: null }).where('id', '=', id).execute();
    return taken;
  });
  if (!lease) return;
  try {
    await parts.runtime.remove(id);
  } finally {
    await store.transact(async (tx) => {
      await lease.release(tx);
      afterCommit(tx, () => bus.publish(UNDRIVEN_TOPIC, id));
    });
  }
}
