// Whose turn it is. Answers hold for as long as the lock on admissions does.
import { LIVE_STATES, type QueueHold } from '../../common/runs/states.ts';
import type { Config, Db } from '../platform/index.ts';
import { budgetStateOf, readSettings, type Settings } from './settings/settings.ts';

export type Caps = Pick<Config, 'maxRuns' | 'maxRunsPerMember'>;

export interface LiveRun {
  id: string;
  state: string;
  workspace_id: string;
  owner_id: string;
  runtime_id: string;
}

export interface Turn {
  id: string;
  workspaceId: string;
  /** Null if it may start now. */
  heldBy: QueueHold | null;
}

export async function countQueue(db: Db, workspaceId: string): Promise<{ working: number; queued: number }> {
  const live = await db
    .selectFrom('runs')
    .select('state')
    .where('workspace_id', '=', workspaceId)
    .where('state', 'in', LIVE_STATES)
    .execute();
  const queued = live.filter((run) => run.state === 'queued').length;
  return { working: live.length - queued, queued };
}

/** A number behind those of all the runs that wait, in any workspace. */
export async function nextQueueNumber(db: Db): Promise<number> {
  const { last } = await db
    .selectFrom('runs')
    .select((select) => select.fn.max('queue_number').as('last'))
    .where('state', '=', 'queued')
    .executeTakeFirstOrThrow();
  return (last ?? 0) + 1;
}

/** Every queued run, in the order that they came. */
export async function readQueue(db: Db, caps: Caps): Promise<Turn[]> {
  const live = await db
    .selectFrom('runs')
    .innerJoin('resources', 'resources.id', 'runs.id')
    .select(['runs.id', 'state', 'workspace_id', 'runtime_id', 'resources.owner_id'])
    .where('state', 'in', LIVE_STATES)
    .orderBy('queue_number')
    .orderBy('runs.id')
    .execute();
  const settings = new Map<string, Settings>();
  for (const { workspace_id, state } of live)
    if (state === 'queued' && !settings.has(workspace_id))
      settings.set(workspace_id, await readSettings(db, workspace_id));
  return planTurns(live, (workspaceId) => settings.get(workspaceId) as Settings, caps);
}

/** First come, first served, but a run that is held back keeps nobody behind it waiting. */
export function planTurns(
  live: LiveRun[],
  settingsOf: (workspaceId: string) => Settings,
  caps: Caps,
): Turn[] {
  const counts = new Map<string, number>();
  const countOf = (key: string): number => counts.get(key) ?? 0;
  function admit({ workspace_id, owner_id, runtime_id }: LiveRun): void {
    for (const key of [workspace_id, owner_id, runtime_id]) counts.set(key, countOf(key) + 1);
  }
  function holdOn({ workspace_id, owner_id, runtime_id }: LiveRun): QueueHold | null {
    const settings = settingsOf(workspace_id);
    if (budgetStateOf(settings) === 'spent') return 'budget';
    if (countOf(workspace_id) >= (settings.max_runs ?? Infinity)) return 'workspace';
    if (countOf(owner_id) >= caps.maxRunsPerMember) return 'member';
    return countOf(runtime_id) >= caps.maxRuns ? 'server' : null;
  }

  for (const run of live) if (run.state !== 'queued') admit(run);
  return live
    .filter(({ state }) => state === 'queued')
    .map((run) => {
      const heldBy = holdOn(run);
      if (!heldBy) admit(run);
      return { id: run.id, workspaceId: run.workspace_id, heldBy };
    });
}
