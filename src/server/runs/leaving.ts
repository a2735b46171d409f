// What ends when a member leaves the org. Whatever a stopped run has done is published first.
import { LIVE_STATES } from '../../common/runs/states.ts';
import type { Parts } from './parts.ts';
import { amend, record } from './records.ts';

export function watchRemovals(parts: Parts): void {
  parts.resources.onMemberRemoved(async (tx, { userId, orgId }, { by }) => {
    const runs = tx
      .selectFrom('runs')
      .innerJoin('resources', 'resources.id', 'runs.id')
      .select('runs.id')
      .where('org_id', '=', orgId);
    // The queued ones first, or the end of another would start them.
    const live = runs.where('state', 'in', LIVE_STATES).orderBy((run) => run('state', '=', 'queued'), 'desc');

    for (const { id } of await runs.where('offered_to', '=', userId).execute())
      await amend(parts, tx, id, { offered_to: null, offer_accepted_at: null });

    for (const { id } of await live.where('owner_id', '=', userId).execute()) {
      await amend(parts, tx, id, { stopped_by: by.userId });
      await record(parts, tx, id, {
        event: { type: 'stop-requested', how: 'killed' },
        also: {
          problem: 'The run was stopped, because its owner has left the org.',
          remedy: 'What it had done is on its branch. Take it over, or launch a run from there.',
        },
      });
    }
  });
}
