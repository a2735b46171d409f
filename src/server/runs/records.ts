// Runs in the store: reading one, waiting for one to change, and the one way to change it.
import type { Selectable, Updateable } from 'kysely';
import { isLive } from '../../common/runs/states.ts';
import { topicOfResource } from '../access/index.ts';
import { notify } from '../inbox/index.ts';
import { afterCommit, type Db, type Tables, type Tx } from '../platform/index.ts';
import { advance, type Progress, type RunEvent, type Step, stepOf } from './lifecycle.ts';
import type { Parts } from './parts.ts';

export type RunRow = Selectable<Tables['runs']>;
export type RunRecord = RunRow & { title: string; owner_id: string; owner_name: string; owner_email: string };

/** Published when an ended run needs its driver again. */
export const UNDRIVEN_TOPIC = 'runs.undriven';

const RECHECK_MS = 2000;

export function readRun(db: Db, id: string): Promise<RunRecord | undefined> {
  return db
    .selectFrom('runs')
    .innerJoin('resources', 'resources.id', 'runs.id')
    .innerJoin('users', 'users.id', 'resources.owner_id')
    .selectAll('runs')
    .select([
      'resources.name as title',
      'resources.owner_id',
      'users.name as owner_name',
      'users.email as owner_email',
    ])
    .where('runs.id', '=', id)
    .executeTakeFirst();
}

export async function readLaunch(db: Db, id: string): Promise<{ task: string; command: string[] }> {
  const { task, command } = await db
    .selectFrom('run_launches')
    .select(['task', 'command'])
    .where('run_id', '=', id)
    .executeTakeFirstOrThrow();
  return { task, command: JSON.parse(command) };
}

export function progressOf(row: RunRow): Progress {
  return {
    state: row.state,
    ending: row.ending,
    exitCode: row.exit_code,
    problem: row.problem === null ? null : { message: row.problem, remedy: row.remedy },
    unpublished: row.unpublished === 1,
  };
}

export function columnsOf(
  progress: Progress,
): Pick<RunRow, 'state' | 'ending' | 'exit_code' | 'problem' | 'remedy' | 'unpublished'> {
  return {
    state: progress.state,
    ending: progress.ending,
    exit_code: progress.exitCode,
    problem: progress.problem?.message ?? null,
    remedy: progress.problem?.remedy ?? null,
    unpublished: Number(progress.unpublished),
  };
}

/** A run that has been purged has nothing left to do. */
export function nextStep(row: RunRow | undefined): Step {
  return row ? stepOf(progressOf(row)) : 'none';
}

/** Gives the run as soon as its next step is one of these, or as it stands when `signal` aborts. */
export async function untilStep(
  { platform }: Parts,
  id: string,
  steps: Step[],
  signal: AbortSignal,
): Promise<RunRecord | undefined> {
  let wake = (): void => {};
  const onChange = (): void => wake();
  const unsubscribe = platform.bus.subscribe(topicOfResource(id), onChange);
  const timer = setInterval(onChange, RECHECK_MS);
  signal.addEventListener('abort', onChange);
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const run = await readRun(platform.store.db, id);
      if (!run || steps.includes(nextStep(run)) || signal.aborted) return run;
      await changed;
      if (signal.aborted) return run;
    }
  } finally {
    unsubscribe();
    clearInterval(timer);
    signal.removeEventListener('abort', onChange);
  }
}

/** Makes the changes to one run take turns. */
export function lockRun({ platform }: Parts, tx: Tx, id: string): Promise<void> {
  return platform.store.lock(tx, `run:${id}`);
}

export interface Change {
  event: RunEvent;
  /** Stored along with the event, if that changes the run. */
  also?: Updateable<Tables['runs']>;
}

/** Applies an event to the run as it now stands in the store, and tells those who watch it. */
export async function record(parts: Parts, tx: Tx, id: string, { event, also }: Change): Promise<void> {
  const { platform, resources } = parts;
  await lockRun(parts, tx, id);
  const run = await readRun(tx, id);
  const next = run && advance(progressOf(run), event);
  if (!run || !next) return;

  const now = platform.now();
  const moments = {
    started_at: run.started_at ?? (next.state === 'running' ? now : null),
    ending_at: run.ending_at ?? (next.ending ? now : null),
    ended_at: isLive(next.state) ? null : now,
  };
  await tx
    .updateTable('runs')
    .set({ ...columnsOf(next), ...moments, ...also })
    .where('id', '=', id)
    .execute();
  await resources.touch(tx, id);
  await resources.touch(tx, run.workspace_id);
  if (!isLive(run.state)) afterCommit(tx, () => platform.bus.publish(UNDRIVEN_TOPIC, id));
  else if (!isLive(next.state)) await tellOwner(tx, { ...run, ...also }, next, now);
}

async function tellOwner(tx: Tx, run: RunRecord, end: Progress, now: number): Promise<void> {
  // Someone who has just stopped their own run need not be told that it stopped.
  if (run.stopped_by === run.owner_id && end.state !== 'failed') return;
  const kind = end.state === 'completed' ? 'run_finished' : 'run_failed';
  const actorId = run.stopped_by ?? undefined;
  await notify(
    tx,
    { userId: run.owner_id, kind, resourceId: run.id, actorId, note: end.problem?.message },
    now,
  );
}
