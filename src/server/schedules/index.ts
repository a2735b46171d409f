import { notify } from '../inbox/index.ts';
import type { Module, Tx } from '../platform/index.ts';
import { fireJob, followRuns } from './firing.ts';
import { followEdits } from './following.ts';
import { controlHandlers, editingHandlers, readingHandlers } from './handlers.ts';
import { releaseResults } from './history.ts';
import type { Given, Parts } from './parts.ts';
import { Performer } from './performer.ts';
import { amend, existingSchedule, optionsOf } from './records.ts';
import { inherited, ownerHasLeft } from './rights.ts';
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

  // They stay, paused and with their history, for the member's return or for their heir.
  resources.onMemberRemoved(async (tx, leaver, { by, heir }) => {
    const owned = await tx
      .selectFrom('resources')
      .select(['id', 'trashed_at'])
      .where((where) => where.and({ org_id: leaver.orgId, type: 'schedule', owner_id: leaver.userId }))
      .execute();
    const ids = owned.map(({ id }) => id);
    await end(tx, ids, JSON.stringify(heir ? inherited(leaver) : ownerHasLeft()));
    for (const { id, trashed_at } of owned) {
      const options = optionsOf(await existingSchedule(tx, id));
      // Their webhooks end with them, and the heir's results are not for their eyes.
      const emails = options.emails.filter((email) => !heir || email.toLowerCase() !== leaver.email);
      await amend(parts, tx, id, { options: JSON.stringify({ ...options, emails, webhook: null }) });
      if (!heir) continue;
      await amend(parts, tx, id, { accepted_by: null });
      const notice = {
        userId: heir.userId,
        kind: 'schedule_proposed',
        resourceId: id,
        actorId: by.userId,
      } as const;
      if (trashed_at === null) await notify(tx, notice, given.platform.now());
    }
  });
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
