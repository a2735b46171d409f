// What nobody asks for: stopping environments that are idle or whose members have gone, and freeing the disk.
import { ACCESS_TOPIC, HOUR, MINUTE, type Module } from '../platform/index.ts';
import { faultOf } from '../sandboxes/index.ts';
import { answerLimit, type Environments } from './environments.ts';
import type { Parts } from './parts.ts';
import { amendEnvironment, halt, inTurn, isTurnTaken, readEnvironment, readEnvironments } from './records.ts';
import { deleteSuperseded } from './saving.ts';

const IDLE_MS = 8 * HOUR;
const LOOK_MS = 5 * MINUTE;

export function upkeep(parts: Parts, environments: Environments): Pick<Module, 'jobs' | 'start' | 'stop'> {
  const { bus, log } = parts.platform;
  const pending = new Set<Promise<unknown>>();
  const soon = (work: Promise<unknown>): void => {
    const tracked = work
      .catch((err: unknown) => log.warn({ err }, 'could not look after environments'))
      .finally(() => pending.delete(tracked));
    pending.add(tracked);
  };
  const look = async (): Promise<void> => {
    await stopRemoved(parts);
    await stopIdle(parts, environments);
  };
  let unsubscribe = (): void => {};
  return {
    jobs: [
      { kind: 'homes.stop-unused', everyMs: LOOK_MS, run: look },
      { kind: 'homes.reclaim-caches', everyMs: HOUR, run: () => environments.caches.reclaimToTargets() },
      {
        kind: 'homes.delete-superseded',
        everyMs: HOUR,
        run: async () => void (await faultOf(deleteSuperseded(parts))),
      },
    ],
    async start(): Promise<void> {
      unsubscribe = bus.subscribe(ACCESS_TOPIC, () => soon(stopRemoved(parts)));
      soon(look().finally(() => environments.caches.reclaimToTargets()));
    },
    async stop(): Promise<void> {
      unsubscribe();
      await Promise.all(pending);
    },
  };
}

/** Their home and saved system stay, for their return. */
async function stopRemoved(parts: Parts): Promise<void> {
  const removed = await parts.platform.store.db
    .selectFrom('environments')
    .innerJoin('homes', 'homes.id', 'environments.home_id')
    .leftJoin('members', (join) =>
      join.onRef('members.user_id', '=', 'homes.user_id').onRef('members.org_id', '=', 'homes.org_id'),
    )
    .select('environments.home_id')
    .where('runtime_id', '=', parts.runtime.id)
    .where('state', '<>', 'stopped')
    .where('members.user_id', 'is', null)
    .execute();
  for (const { home_id } of removed) await inTurn(parts, home_id, () => halt(parts, home_id));
}

/** Also settles those that a crash left half started, or that ended with the host. */
async function stopIdle(parts: Parts, environments: Environments): Promise<void> {
  const { now } = parts.platform;
  async function settle(homeId: string): Promise<void> {
    const supervisor = await environments.ifRunning(homeId);
    if (!supervisor) return halt(parts, homeId);
    const [asked] = await Promise.allSettled([supervisor.ask('activity', {}, answerLimit())]);
    if (asked.status === 'fulfilled' && asked.value)
      await amendEnvironment(parts, homeId, { used_at: now() });
    if (now() - ((await readEnvironment(parts, homeId))?.used_at ?? 0) > IDLE_MS) return halt(parts, homeId);
    await parts.proxy.ensure();
  }
  for (const { home_id, state } of await readEnvironments(parts)) {
    if (state === 'stopped' || (await isTurnTaken(parts, home_id))) continue;
    // An engine that is away must not hold up the environments that do not need it.
    await faultOf(inTurn(parts, home_id, () => settle(home_id)));
  }
}
