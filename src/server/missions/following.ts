// What happens around a mission that concerns it: its runs, its target, the trash.
import { stateAfter } from '../../common/missions/states.ts';
import type { Job, Tx } from '../platform/index.ts';
import { halt } from './approval.ts';
import { ADVANCE_JOB, change } from './changing.ts';
import type { Parts } from './parts.ts';

export function followSurroundings(parts: Parts): Job[] {
  const { platform, resources, repositories, runs } = parts;

  runs.onTransition(async (tx, { before, after: run }) => {
    if (run.role === null || run.state === before.state) return;
    const own = await tx
      .updateTable('mission_runs')
      .set({ cost_micros: run.cost_micros })
      .where('run_id', '=', run.id)
      .returning('mission_id')
      .executeTakeFirst();
    if (!own) return;
    await resources.signal(tx, own.mission_id);
    if (run.state !== 'provisioning' && run.state !== 'running')
      await platform.jobs.enqueue(tx, ADVANCE_JOB, own.mission_id);
  });

  // A candidate may have gone stale.
  repositories.onRefsMoved(async (workspaceId) => {
    const waiting = await platform.store.db
      .selectFrom('missions')
      .select('id')
      .where((where) => where.and({ workspace_id: workspaceId, state: 'verified' }))
      .execute();
    for (const { id } of waiting) await platform.store.transact((tx) => resources.signal(tx, id));
  });

  async function cancelActive(tx: Tx, column: 'id' | 'workspace_id', ids: string[]): Promise<void> {
    const missions = await tx
      .selectFrom('missions')
      .select(['id', 'state'])
      .where(column, 'in', ids)
      .where('state', '!=', 'draft')
      .execute();
    for (const { id, state } of missions)
      if (stateAfter(state, 'cancelled'))
        await change(parts, tx, id, (work) => halt(parts, tx, work, 'cancelled'));
  }

  const release: Job<{ id: string; workspace_id: string | null }[]> = {
    kind: 'missions.release-commits',
    async run(missions): Promise<void> {
      for (const { id, workspace_id } of missions)
        if (workspace_id) await repositories.of(workspace_id).releaseAll(`${id}-`);
    },
  };
  resources.on('workspace', { trashing: (tx, ids) => cancelActive(tx, 'workspace_id', ids) });
  resources.on('mission', {
    trashing: (tx, ids) => cancelActive(tx, 'id', ids),
    async purging(tx, ids) {
      await platform.jobs.enqueue(
        tx,
        release,
        await tx.selectFrom('missions').select(['id', 'workspace_id']).where('id', 'in', ids).execute(),
      );
    },
  });
  return [release];
}
