// What is noted beside a run's state when that changes.
import { isLive } from '../../common/runs/states.ts';
import type { Tx } from '../platform/index.ts';
import { type Progress, stepOf } from './lifecycle.ts';
import { nextQueueNumber } from './queue.ts';
import type { Columns, RunRow } from './records.ts';

export function momentsOf(run: RunRow, next: Progress, now: number): Columns {
  return {
    started_at: run.started_at ?? (next.state === 'running' ? now : null),
    paused_at: next.paused ? (run.paused_at ?? now) : null,
    deadline_at: stepOf(next) === 'attend' ? deadlineOf(run, next, now) : null,
    ending_at: next.ending ? (run.ending_at ?? now) : null,
    ended_at: isLive(next.state) ? null : (run.ended_at ?? now),
  };
}

/** The clock starts with the agent, and stands still while it is paused. */
function deadlineOf(run: RunRow, next: Progress, now: number): number | null {
  if (run.time_limit_seconds === null) return null;
  if (run.deadline_at === null) return now + run.time_limit_seconds * 1000;
  return run.paused_at === null || next.paused ? run.deadline_at : run.deadline_at + now - run.paused_at;
}

export async function nextAttemptOf(tx: Tx, run: RunRow): Promise<Columns> {
  return {
    queue_number: await nextQueueNumber(tx),
    earlier_cost_micros: run.cost_micros,
    launch_step: null,
    launch_detail: null,
    stopped_by: null,
    archived_at: null,
  };
}
