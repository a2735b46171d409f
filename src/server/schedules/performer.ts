import { AetherError, type ErrorBody } from '../../common/errors.ts';
import { topicOfResource } from '../access/index.ts';
import {
  afterCommit,
  type Caller,
  type Job,
  type Lease,
  publicError,
  type Tx,
  waitUntil,
} from '../platform/index.ts';
import { endFiring, type FiringRow, isStillRunning, lastFiring, readFiring, recordStep } from './history.ts';
import type { Parts } from './parts.ts';
import { lockSchedule, optionsOf, pauseWithNotice, type ScheduleRow } from './records.ts';
import type { Performance, Work } from './targets/target.ts';

const CHECK_AFTER_MS = 10_000;

const CUT_OFF: ErrorBody = {
  code: 'unavailable',
  message: 'The server stopped before this had finished.',
  remedy: 'It is not run again by itself. If it writes to a database, check whether it did.',
};

const STOPPED: ErrorBody = { code: 'cancelled', message: 'It was stopped.' };

function leaseOf(firingId: string): string {
  return `firing:${firingId}`;
}

/**
 * Carries firings out in the background, each under a lease. One whose server has died is failed, never resumed:
 * its SQL may write. One that has launched its run needs no server, and ends when that does.
 */
export class Performer {
  readonly #parts: Parts;
  readonly #running = new Set<Promise<void>>();
  readonly #stopping = new AbortController();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Follows each firing, on whichever server is alive. */
  readonly watchdog: Job<string> = {
    kind: 'schedules.check-firing',
    run: (id) =>
      this.#parts.platform.store.transact(async (tx) => {
        const firing = await readFiring(tx, id);
        if (firing && (await this.isUnderWay(tx, firing)) && firing.run_id === null)
          await this.#parts.platform.jobs.enqueue(tx, this.watchdog, id, CHECK_AFTER_MS);
      }),
  };

  /** Sets a firing going once `tx`, which has begun it, has committed. */
  async start(tx: Tx, row: ScheduleRow, firing: FiringRow, owner: Caller): Promise<void> {
    const { leases, jobs, log } = this.#parts.platform;
    const lease = (await leases.take(tx, leaseOf(firing.id))) as Lease;
    await jobs.enqueue(tx, this.watchdog, firing.id, CHECK_AFTER_MS);
    afterCommit(tx, () => {
      const running = this.#perform(row, firing, owner, lease)
        .catch((err: unknown) => log.error({ err, schedule: row.id }, 'a firing broke off'))
        .finally(() => this.#running.delete(running));
      this.#running.add(running);
      this.#parts.platform.shutdown.waitFor(running);
    });
  }

  /** Fails a firing that its server has left behind. */
  async isUnderWay(tx: Tx, firing: FiringRow): Promise<boolean> {
    if (firing.status !== 'running' || !(await isStillRunning(tx, firing))) return false;
    const hasRun = Boolean((await readFiring(tx, firing.id))?.run_id);
    if (hasRun || (await this.#parts.platform.leases.isHeld(tx, leaseOf(firing.id)))) return true;
    await endFiring(this.#parts, tx, firing, CUT_OFF);
    return false;
  }

  /** Asks the firing under way, if any, to stop. The caller holds the tree's lock, and then the schedule's. */
  async interrupt(tx: Tx, scheduleId: string): Promise<void> {
    const firing = await lastFiring(tx, scheduleId);
    if (firing?.status !== 'running') return;
    await tx.updateTable('firings').set({ is_stopping: 1 }).where('id', '=', firing.id).execute();
    if (firing.run_id) await this.#parts.runs.kill(tx, firing.run_id);
    await this.#parts.resources.signal(tx, scheduleId);
  }

  async recover(): Promise<void> {
    const { store } = this.#parts.platform;
    const left = await store.db.selectFrom('firings').selectAll().where('status', '=', 'running').execute();
    for (const firing of left) await store.transact((tx) => this.isUnderWay(tx, firing));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#running);
  }

  async #perform(row: ScheduleRow, firing: FiringRow, owner: Caller, lease: Lease): Promise<void> {
    const { platform, targets } = this.#parts;
    const lost = AbortSignal.any([lease.signal, this.#stopping.signal]);
    const unwanted = new AbortController();
    const watching = this.#watch(firing, unwanted);
    const work = {
      scheduleId: row.id,
      firingId: firing.id,
      targetId: row.target_id,
      revision: JSON.parse(row.revision),
      params: optionsOf(row).params,
      timeZone: row.timezone,
      owner: { ...owner, readOnly: firing.is_read_only === 1 },
    };
    let failure: ErrorBody | null = null;
    try {
      const signal = AbortSignal.any([lost, unwanted.signal]);
      const actor = await this.#actorFor(row, firing, work);
      await targets[row.target_type].perform(
        { ...work, owner: actor },
        this.#performanceOf(row, firing, signal),
      );
    } catch (error) {
      if (lost.aborted) failure = CUT_OFF;
      else failure = unwanted.signal.aborted ? STOPPED : publicError(error, platform.log).toJSON();
    }
    unwanted.abort();
    await watching;
    await platform.store.transact(async (tx) => {
      await lease.release(tx);
      const present = await lockSchedule(tx, row.id);
      if (failure?.code === 'forbidden' && present?.next_at)
        await pauseWithNotice(this.#parts, tx, present, AetherError.fromBody(failure));
      if (!(await readFiring(tx, firing.id))?.run_id) await endFiring(this.#parts, tx, firing, failure);
    });
  }

  /** A firing is marked before it can read personal data, and one that is not marked cannot. */
  async #actorFor(row: ScheduleRow, { id }: FiringRow, { owner, revision }: Work<unknown>): Promise<Caller> {
    const { platform, targets, queries } = this.#parts;
    const connectors = targets[row.target_type].connectors?.(revision);
    if (!connectors) return owner;
    if (!(await queries.arePersonal(connectors))) return { ...owner, sharedOnly: true };
    await platform.store.transact((tx) =>
      tx.updateTable('firings').set({ personal_to: owner.userId }).where('id', '=', id).execute(),
    );
    return owner;
  }

  async #watch(firing: FiringRow, unwanted: AbortController): Promise<void> {
    const { store, bus, log } = this.#parts.platform;
    const isUnwanted = async (): Promise<boolean> => {
      // A moment without the store is no reason to stop: the lease decides that.
      const present = await readFiring(store.db, firing.id).catch((err: unknown) => {
        log.warn({ err }, 'could not tell whether a firing was stopped');
        return firing;
      });
      return present?.status !== 'running' || present.is_stopping === 1;
    };
    await waitUntil(bus, topicOfResource(firing.schedule_id), unwanted.signal, isUnwanted);
    unwanted.abort();
  }

  #performanceOf(row: ScheduleRow, firing: FiringRow, signal: AbortSignal): Performance {
    const { platform, resources } = this.#parts;
    let steps = 0;
    return {
      signal,
      record: (step) => {
        const position = steps++;
        return platform.store.transact((tx) => recordStep(this.#parts, tx, firing, { ...step, position }));
      },
      handOver: (launch) =>
        platform.store.transact(async (tx) => {
          await resources.lockTree(tx, row.org_id);
          const isWanted =
            (await isStillRunning(tx, firing)) && !(await readFiring(tx, firing.id))?.is_stopping;
          if (!isWanted) throw AetherError.fromBody(STOPPED);
          const run_id = await launch(tx);
          await tx.updateTable('firings').set({ run_id }).where('id', '=', firing.id).execute();
          await resources.signal(tx, row.id);
        }),
    };
  }
}
