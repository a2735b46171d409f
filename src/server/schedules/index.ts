import type { Caller, Module, Tx } from '../platform/index.ts';
import { fireJob, followRuns } from './firing.ts';
import { followEdits } from './following.ts';
import { controlHandlers, editingHandlers, readingHandlers } from './handlers.ts';
import { releaseResults } from './history.ts';
import type { Given, Parts } from './parts.ts';
import { Performer } from './performer.ts';
import { amend } from './records.ts';
import { ownerHasLeft } from './rights.ts';
import { savedTaskHandlers } from './saved-tasks.ts';
import { dashboardTarget } from './targets/dashboard.ts';
import { notebookTarget } from './targets/notebook.ts';
import { taskTarget } from './targets/task.ts';
import { tellJob, unsentJob } from './telling.ts';

export { scheduleMigrations } from './tables.ts';

export function createSchedules(given: Given): Module {
  const { resources } = given;
  const parts: Parts = {
    ...given,
    targets: { notebook: notebookTarget(given), dashboard: dashboardTarget(given), task: taskTarget(given) },
  };
  const performer = new Performer(parts);
  followEdits(parts);
  followRuns(parts);

  async function end(tx: Tx, ids: string[], problem: string | null): Promise<void> {
    for (const id of ids) {
      await amend(parts, tx, id, { next_at: null, problem });
      await performer.interrupt(tx, id);
    }
  }

  /** They stay, paused and with their history, for the member's return. */
  async function endSchedulesOf(tx: Tx, { userId, orgId }: Pick<Caller, 'userId' | 'orgId'>): Promise<void> {
    await resources.lockTree(tx, orgId);
    const owned = await tx
      .selectFrom('resources')
      .select('id')
      .where((where) => where.and({ org_id: orgId, type: 'schedule', owner_id: userId }))
      .execute();
    await end(
      tx,
      owned.map(({ id }) => id),
      JSON.stringify(ownerHasLeft()),
    );
  }

  resources.onMemberRemoved(endSchedulesOf);
  resources.on('schedule', {
    trashing: (tx, ids) => end(tx, ids, null),
    async purging(tx, ids) {
      for (const id of ids) await releaseResults(parts, tx, id);
    },
  });

  return {
    handlers: [
      ...readingHandlers(parts),
      ...editingHandlers(parts),
      ...controlHandlers(parts, performer),
      ...savedTaskHandlers(parts),
    ],
    jobs: [fireJob(parts, performer), performer.watchdog, tellJob(parts), unsentJob(parts)],
    start: () => performer.recover(),
    stop: () => performer.stop(),
  };
}
