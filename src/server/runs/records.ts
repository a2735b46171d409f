// Runs in the store: reading one, waiting for one to change, and the one way to change it.
import type { Selectable, Updateable } from 'kysely';
import type { ProfileName } from '../../common/agents/profiles.ts';
import { notFound } from '../../common/errors.ts';
import { isLive } from '../../common/runs/states.ts';
import { topicOfResource } from '../access/index.ts';
import { afterCommit, type Db, type Tables, type Tx, waitUntil } from '../platform/index.ts';
import { momentsOf, nextAttemptOf } from './bookkeeping.ts';
import { advance, type Progress, type RunEvent, type Step, stepOf } from './lifecycle.ts';
import type { Parts } from './parts.ts';
import { readQueue } from './queue.ts';
import { prepareSequel } from './sequels.ts';

export type RunRow = Selectable<Tables['runs']>;
export type RunRecord = RunRow & { title: string; org_id: string; owner_id: string; owner_name: string };

/** Published when a run that may have no driver needs one. */
export const UNDRIVEN_TOPIC = 'runs.undriven';

const RECHECK_MS = 2000;

export function readRun(db: Db, id: string): Promise<RunRecord | undefined> {
  return db
    .selectFrom('runs')
    .innerJoin('resources', 'resources.id', 'runs.id')
    .innerJoin('users', 'users.id', 'resources.owner_id')
    .selectAll('runs')
    .select(['resources.name as title', 'resources.org_id', 'resources.owner_id', 'users.name as owner_name'])
    .where('runs.id', '=', id)
    .executeTakeFirst();
}

export async function existingRun(db: Db, id: string): Promise<RunRecord> {
  const run = await readRun(db, id);
  if (!run) throw notFound('run');
  return run;
}

export async function readLaunch(
  db: Db,
  id: string,
): Promise<{ task: string; command: string[]; profile: ProfileName | null }> {
  const { command, ...launch } = await db
    .selectFrom('run_launches')
    .select(['task', 'command', 'profile'])
    .where('run_id', '=', id)
    .executeTakeFirstOrThrow();
  return { ...launch, command: JSON.parse(command) };
}

export function progressOf(row: RunRow): Progress {
  return {
    state: row.state,
    attempt: row.attempt,
    attention: row.attention,
    paused: row.paused_at !== null,
    ending: row.ending,
    exitCode: row.exit_code,
    problem: row.problem === null ? null : { message: row.problem, remedy: row.remedy },
    unpublished: row.unpublished === 1,
  };
}

export function columnsOf(
  progress: Progress,
): Pick<
  RunRow,
  'state' | 'attempt' | 'attention' | 'ending' | 'exit_code' | 'problem' | 'remedy' | 'unpublished'
> {
  return {
    state: progress.state,
    attempt: progress.attempt,
    attention: progress.attention,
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
export function untilStep(
  parts: Parts,
  id: string,
  steps: Step[],
  signal: AbortSignal,
): Promise<RunRecord | undefined> {
  return untilRun(parts, id, (run) => steps.includes(nextStep(run)), signal);
}

/** A run may go from one attempt's end straight into the next. */
export function isOver({ attempt }: Pick<RunRow, 'attempt'>, run: RunRow): boolean {
  return run.attempt !== attempt || !isLive(run.state);
}

/** Asks `isAwaited` after each change to the run, and every two seconds, until it agrees or `signal` aborts. */
export async function untilRun(
  { platform }: Parts,
  id: string,
  isAwaited: (run: RunRecord) => boolean | Promise<boolean>,
  signal: AbortSignal,
  recheckMs = RECHECK_MS,
): Promise<RunRecord | undefined> {
  let run: RunRecord | undefined;
  const holds = async (): Promise<boolean> => {
    run = await readRun(platform.store.db, id);
    return !run || signal.aborted || isAwaited(run);
  };
  await waitUntil(platform.bus, topicOfResource(id), signal, holds, recheckMs);
  return run ?? readRun(platform.store.db, id);
}

/**
 * Makes changes to runs take turns, given the id of one or of its workspace. One run's end is another's turn,
 * and launching, trashing and handing over change the org's tree, so the tree's lock serves for all of it.
 */
export async function lockRun({ resources }: Parts, tx: Tx, id: string): Promise<void> {
  const resource = await tx.selectFrom('resources').select('org_id').where('id', '=', id).executeTakeFirst();
  if (resource) await resources.lockTree(tx, resource.org_id);
}

export type Columns = Updateable<Tables['runs']>;

export interface Change {
  event: RunEvent;
  /** Stored along with the event, if that changes the run. */
  also?: Columns;
}

export interface Transition {
  before: RunRecord;
  after: RunRecord;
  at: number;
}

/** Applies an event to the run as it now stands in the store, and tells those who watch it. False if it changed nothing. */
export async function record(parts: Parts, tx: Tx, id: string, change: Change): Promise<boolean> {
  await lockRun(parts, tx, id);
  const first = await apply(parts, tx, id, change);
  if (!first) return false;
  const { after: run } = await announce(parts, tx, await goOn(parts, tx, first));
  if (run.state === 'queued' || !isLive(run.state)) await admitQueued(parts, tx, run.workspace_id);
  await parts.resources.touch(tx, run.workspace_id);
  return true;
}

/** Changes what is no part of a run's state, and tells those who watch it. */
export async function amend(parts: Parts, tx: Tx, id: string, columns: Columns): Promise<void> {
  await lockRun(parts, tx, id);
  const query = tx.updateTable('runs').set(columns).where('id', '=', id).returning('workspace_id');
  const run = await query.executeTakeFirst();
  if (!run) return;
  await parts.resources.signal(tx, id);
  await parts.resources.signal(tx, run.workspace_id);
}

/** Starts the workspace's runs whose turn has come. The caller holds its lock. Those of others are left to a sweep. */
export async function admitQueued(parts: Parts, tx: Tx, workspaceId: string): Promise<void> {
  const { store, config, bus } = parts.platform;
  await store.lock(tx, 'runs.admissions');
  const due = (await readQueue(tx, config)).filter(({ heldBy }) => !heldBy);
  for (const { id } of due.filter((turn) => turn.workspaceId === workspaceId)) {
    const admission = await apply(parts, tx, id, { event: { type: 'admitted' } });
    if (admission) await announce(parts, tx, admission);
  }
  if (due.some((turn) => turn.workspaceId !== workspaceId))
    afterCommit(tx, () => bus.publish(UNDRIVEN_TOPIC));
}

/** Starts every run whose turn has come, as when a run elsewhere has ended or a cap has been raised. */
export async function admitAllDue(parts: Parts): Promise<void> {
  const { store, config } = parts.platform;
  const due = (await readQueue(store.db, config)).filter(({ heldBy }) => !heldBy);
  for (const workspaceId of new Set(due.map((turn) => turn.workspaceId))) {
    await store.transact(async (tx) => {
      await lockRun(parts, tx, workspaceId);
      await admitQueued(parts, tx, workspaceId);
      await parts.resources.touch(tx, workspaceId);
    });
  }
}

/** Reopens a run whose end has a sequel, so that nobody sees it end in between. */
async function goOn(parts: Parts, tx: Tx, transition: Transition): Promise<Transition> {
  const { before, after: run } = transition;
  const goesOn = isLive(before.state) && !isLive(run.state) && (await prepareSequel(parts, tx, run));
  const reopening = goesOn && (await apply(parts, tx, run.id, { event: { type: 'reopened' } }));
  return reopening ? { ...reopening, before } : transition;
}

async function announce({ listeners }: Parts, tx: Tx, transition: Transition): Promise<Transition> {
  for (const listener of listeners) await listener(tx, transition);
  return transition;
}

async function apply(parts: Parts, tx: Tx, id: string, change: Change): Promise<Transition | undefined> {
  const { platform, resources } = parts;
  const before = await readRun(tx, id);
  const next = before && advance(progressOf(before), change.event);
  if (!before || !next) return undefined;

  const at = platform.now();
  const columns = {
    ...columnsOf(next),
    ...momentsOf(before, next, at),
    ...(next.attempt > before.attempt && (await nextAttemptOf(tx, before))),
    ...change.also,
  };
  const query = tx.updateTable('runs').set(columns).where('id', '=', id).returningAll();
  const after = { ...before, ...(await query.executeTakeFirstOrThrow()) };
  await resources.touch(tx, id);
  const hadNoDriver = before.state === 'queued' || !isLive(before.state);
  if (hadNoDriver) afterCommit(tx, () => platform.bus.publish(UNDRIVEN_TOPIC, id));
  return { before, after, at };
}
