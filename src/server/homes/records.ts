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
  homeId: string,
): Promise<EnvironmentRow | undefined> {
  return platform.store.db
    .selectFrom('environments')
    .selectAll()
    .where((where) => where.and({ home_id: homeId, runtime_id: runtime.id }))
    .executeTakeFirst();
}

export function amendEnvironment(
  parts: Parts,
  homeId: string,
  changes: Partial<EnvironmentRow>,
): Promise<void> {
  const { platform, runtime } = parts;
  const row = { home_id: homeId, runtime_id: runtime.id, state: 'stopped', used_at: platform.now() } as const;
  return platform.store.transact(async (tx) => {
    await tx
      .insertInto('environments')
      .values({ ...row, ...changes })
      .onConflict((conflict) => conflict.columns(['home_id', 'runtime_id']).doUpdateSet(changes))
      .execute();
    if (Object.keys(changes).some((column) => column !== 'used_at')) await announce(parts, tx, homeId);
  });
}

/** For whoever has the environment's turn. */
export async function halt(parts: Parts, homeId: string): Promise<void> {
  await parts.runtime.stop(homeId);
  await amendEnvironment(parts, homeId, { state: 'stopped', detail: null });
}

/** An environment is no resource, so its member's pages watch their own folder for it. */
export async function announce({ resources }: Parts, tx: Tx, homeId: string): Promise<void> {
  const folders = await tx
    .selectFrom('homes')
    .innerJoin('members', (join) =>
      join.onRef('members.user_id', '=', 'homes.user_id').onRef('members.org_id', '=', 'homes.org_id'),
    )
    .select('home_folder_id')
    .where('homes.id', '=', homeId)
    .execute();
  for (const { home_folder_id } of folders) await resources.signal(tx, home_folder_id);
}

function leaseOf(runtimeId: string, homeId: string): string {
  return `environment:${runtimeId}:${homeId}`;
}

export function isTurnTaken({ platform, runtime }: Parts, homeId: string): Promise<boolean> {
  return platform.leases.isHeld(platform.store.db, leaseOf(runtime.id, homeId));
}

/** Starting, stopping, saving and resetting one environment take turns, across servers too. */
export async function inTurn<Result>(
  { platform, runtime }: Parts,
  homeId: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const { store, leases, bus } = platform;
  const name = leaseOf(runtime.id, homeId);
  const patience = AbortSignal.timeout(TURN_MS);
  for (;;) {
    const lease = await store.transact((tx) => leases.take(tx, name));
    if (lease) {
      try {
        return await work(lease.signal);
      } finally {
        await store.transact(async (tx) => {
          await lease.release(tx);
          afterCommit(tx, () => bus.publish(RELEASED_TOPIC, homeId));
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
