import { AetherError } from '../../common/errors.ts';
import { afterCommit, MINUTE, type Tx, waitUntil } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import type { EnvironmentRow } from './tables.ts';

const RELEASED_TOPIC = 'environment-released';
/** Above the time that the standard image takes to build. */
const TURN_MS = 30 * MINUTE;

export async function readEnvironments({ platform, runtime }: Parts): Promise<EnvironmentRow[]> {
  return platform.store.db
    .selectFrom('environments')
    .selectAll()
    .where('runtime_id', '=', runtime.id)
    .execute();
}

export function readEnvironment(
  { platform, runtime }: Parts,
  userId: string,
): Promise<EnvironmentRow | undefined> {
  return platform.store.db
    .selectFrom('environments')
    .selectAll()
    .where((where) => where.and({ user_id: userId, runtime_id: runtime.id }))
    .executeTakeFirst();
}

export function amendEnvironment(
  parts: Parts,
  userId: string,
  changes: Partial<EnvironmentRow>,
): Promise<void> {
  const { platform, runtime } = parts;
  const row = { user_id: userId, runtime_id: runtime.id, state: 'stopped', used_at: platform.now() } as const;
  return platform.store.transact(async (tx) => {
    await tx
      .insertInto('environments')
      .values({ ...row, ...changes })
      .onConflict((conflict) => conflict.columns(['user_id', 'runtime_id']).doUpdateSet(changes))
      .execute();
    if (Object.keys(changes).some((column) => column !== 'used_at')) await announce(parts, tx, userId);
  });
}

/** For whoever has the environment's turn. */
export async function halt(parts: Parts, userId: string): Promise<void> {
  await parts.runtime.stop(userId);
  await amendEnvironment(parts, userId, { state: 'stopped', detail: null });
}

/** An environment is no resource, so its member's pages watch their own folder for it. */
export async function announce({ resources }: Parts, tx: Tx, userId: string): Promise<void> {
  const folders = await tx
    .selectFrom('members')
    .select('home_folder_id')
    .where('user_id', '=', userId)
    .execute();
  for (const { home_folder_id } of folders) await resources.signal(tx, home_folder_id);
}

function leaseOf(runtimeId: string, userId: string): string {
  return `environment:${runtimeId}:${userId}`;
}

export function isTurnTaken({ platform, runtime }: Parts, userId: string): Promise<boolean> {
  return platform.leases.isHeld(platform.store.db, leaseOf(runtime.id, userId));
}

/** Starting, stopping, saving and resetting one environment take turns, across servers too. */
export async function inTurn<Result>(
  { platform, runtime }: Parts,
  userId: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const { store, leases, bus } = platform;
  const name = leaseOf(runtime.id, userId);
  const patience = AbortSignal.timeout(TURN_MS);
  for (;;) {
    const lease = await store.transact((tx) => leases.take(tx, name));
    if (lease) {
      try {
        return await work(lease.signal);
      } finally {
        await store.transact(async (tx) => {
          await lease.release(tx);
          afterCommit(tx, () => bus.publish(RELEASED_TOPIC, userId));
        });
      }
    }
    if (
      !(await waitUntil(bus, RELEASED_TOPIC, patience, async () => !(await leases.isHeld(store.db, name))))
    ) {
      throw new AetherError('unavailable', 'Your environment is still being started or saved.', {
        remedy: 'Try again later.',
      });
    }
  }
}
