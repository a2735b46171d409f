// Whose turn it is in a workspace. Answers hold for as long as the lock on runs does.
import { LIVE_STATES } from '../../common/runs/states.ts';
import type { Db } from '../platform/index.ts';
import { budgetStateOf, readSettings } from './settings/settings.ts';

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

/** A number behind those of all the runs that wait. */
export async function nextQueueNumber(db: Db, workspaceId: string): Promise<number> {
  const { last } = await db
    .selectFrom('runs')
    .select((select) => select.fn.max('queue_number').as('last'))
    .where((where) => where.and({ workspace_id: workspaceId, state: 'queued' }))
    .executeTakeFirstOrThrow();
  return (last ?? 0) + 1;
}

/** The queued runs that the limit and the budget have room for, first come first. */
export async function dueRuns(db: Db, workspaceId: string): Promise<string[]> {
  const { working, queued } = await countQueue(db, workspaceId);
  if (queued === 0) return [];
  const settings = await readSettings(db, workspaceId);
  const room = settings.max_runs === null ? queued : settings.max_runs - working;
  if (room <= 0 || budgetStateOf(settings) === 'spent') return [];
  const due = await db
    .selectFrom('runs')
    .select('id')
    .where((where) => where.and({ workspace_id: workspaceId, state: 'queued' }))
    .orderBy('queue_number')
    .limit(room)
    .execute();
  return due.map((run) => run.id);
}
