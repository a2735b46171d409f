// Starting a firing: when its time comes, or by hand.
import { AetherError, type ErrorBody, hasCode } from '../../common/errors.ts';
import { isLive } from '../../common/runs/states.ts';
import type { Call, Caller, Job, Tx } from '../platform/index.ts';
import { judgeSources } from './following.ts';
import { beginFiring, endFiring, type FiringRow, lastFiring } from './history.ts';
import type { Parts } from './parts.ts';
import type { Performer } from './performer.ts';
import {
  type Due,
  existingSchedule,
  FIRE,
  isAccepted,
  lockSchedule,
  pauseWithNotice,
  readSchedule,
  type ScheduleRow,
  setNext,
} from './records.ts';
import { authorizedOwner } from './rights.ts';
import { loadTimetables, nextTimes } from './timetable.ts';

function needsAPerson(): AetherError {
  return new AetherError(
    'forbidden',
    'A run is launched only once you have accepted the schedule yourself.',
    {
      remedy: "Review it on the schedule's page, or with `aether schedules review`.",
    },
  );
}

/**
 * A firing begins in the transaction that moves its schedule on to the next time, so however often this job is
 * tried, and on however many servers, it starts once.
 */
export function fireJob(parts: Parts, performer: Performer): Job<Due> {
  const { store, now } = parts.platform;

  async function fire(tx: Tx, row: ScheduleRow, due_at: number, owner: Caller | AetherError): Promise<void> {
    const last = await lastFiring(tx, row.id);
    if (last && (await performer.isUnderWay(tx, last))) {
      await tx
        .updateTable('firings')
        .set({ skipped: last.skipped + 1 })
        .where('id', '=', last.id)
        .execute();
      return;
    }
    const isReadOnly = !isAccepted(row);
    if (isReadOnly && !parts.targets[row.target_type].canOnlyRead) return;
    const firing = await beginFiring(parts, tx, {
      schedule_id: row.id,
      due_at,
      is_read_only: Number(isReadOnly),
    });
    if (owner instanceof AetherError) {
      await pauseWithNotice(parts, tx, row, owner);
      return endFiring(parts, tx, firing, owner.toJSON());
    }
    await judgeSources(parts, tx, row, []);
    await performer.start(tx, row, firing, owner);
  }

  return {
    ...FIRE,
    async run({ id, at }) {
      const seen = await readSchedule(store.db, id);
      if (seen?.next_at !== at) return;
      const timetableOf = await loadTimetables();
      const owner = await authorizedOwner(parts, seen).catch((error: unknown) => {
        if (hasCode(error, 'forbidden')) return error;
        throw error;
      });
      await store.transact(async (tx) => {
        const row = await lockSchedule(tx, id);
        if (row?.next_at !== at) return;
        const timetable = timetableOf(row);
        // This server's clock may be behind that of the one that set the time.
        const moment = Math.max(at, now());
        await setNext(parts, tx, id, nextTimes(timetable, moment, 1)[0]);
        await fire(tx, row, timetable.latest(at, moment), owner);
      });
    },
  };
}

/** What an agent sets off may only read, whoever has accepted it. */
export async function fireNow(
  parts: Parts,
  performer: Performer,
  call: Call,
  id: string,
): Promise<FiringRow> {
  const owner = await authorizedOwner(parts, await existingSchedule(parts.platform.store.db, id));
  return call.transact(async (tx) => {
    await lockSchedule(tx, id);
    const row = await existingSchedule(tx, id);
    const isReadOnly = !isAccepted(row) || call.caller.via !== undefined;
    if (isReadOnly && !parts.targets[row.target_type].canOnlyRead) throw needsAPerson();
    const last = await lastFiring(tx, id);
    if (last && (await performer.isUnderWay(tx, last)))
      throw new AetherError('conflict', 'It is running already.', { remedy: 'Wait for it, or stop it.' });
    const firing = await beginFiring(parts, tx, {
      schedule_id: id,
      due_at: null,
      is_read_only: Number(isReadOnly),
    });
    await performer.start(tx, row, firing, owner);
    return firing;
  });
}

/** A firing that launched a run ends with it. */
export function followRuns(parts: Parts): void {
  parts.runs.onTransition(async (tx, { before, after: run }) => {
    if (!isLive(before.state) || isLive(run.state)) return;
    const firing = await tx.selectFrom('firings').selectAll().where('run_id', '=', run.id).executeTakeFirst();
    if (!firing) return;
    const failure: ErrorBody = {
      code: run.stopped_by || firing.is_stopping ? 'cancelled' : 'unavailable',
      message: run.problem ?? `The run ended as ${run.state}.`,
      remedy: run.remedy ?? undefined,
    };
    await endFiring(parts, tx, firing, ['completed', 'merged'].includes(run.state) ? null : failure);
  });
}
