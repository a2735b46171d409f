// Deleting a run, or its workspace, leaves no live sandbox and loses no work.
import { AetherError } from '../../common/errors.ts';
import { LIVE_STATES } from '../../common/runs/states.ts';
import type { Job, Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { removeRecording } from './recordings.ts';
import { record } from './records.ts';

export function watchTrash(parts: Parts): Job<string[]> {
  const removeRecordings: Job<string[]> = {
    kind: 'runs.remove-recordings',
    async run(ids) {
      for (const id of ids) await removeRecording(parts, id);
    },
  };

  parts.resources.on('run', {
    async trashing(tx, ids) {
      const live = await tx
        .selectFrom('runs')
        .select('id')
        .where('id', 'in', ids)
        .where('state', 'in', LIVE_STATES)
        .execute();
      for (const { id } of live)
        await record(parts, tx, id, { event: { type: 'stop-requested', how: 'closed' } });
    },
    async purging(tx, ids) {
      await refuseUnpublished(tx, ids);
      await parts.platform.jobs.enqueue(tx, removeRecordings, ids);
    },
  });
  return removeRecordings;
}

async function refuseUnpublished(tx: Tx, ids: string[]): Promise<void> {
  const run = await tx
    .selectFrom('runs')
    .innerJoin('resources', 'resources.id', 'runs.id')
    .select(['name', 'unpublished'])
    .where('runs.id', 'in', ids)
    .where((where) => where.or([where('state', 'in', LIVE_STATES), where('unpublished', '=', 1)]))
    .executeTakeFirst();
  if (!run) return;
  throw new AetherError('conflict', `The run "${run.name}" has work that is not on its branch yet.`, {
    remedy: run.unpublished
      ? 'Restore the run, then close it again or discard its checkout.'
      : 'It is being published. Try again in a moment.',
  });
}
