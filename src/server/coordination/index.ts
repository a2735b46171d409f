import { isLive } from '../../common/runs/states.ts';
import type { Module } from '../platform/index.ts';
import { answerCall } from './calls.ts';
import { overlapJob } from './overlaps.ts';
import type { Parts } from './parts.ts';
import { acknowledge, openQuestions } from './post.ts';
import { mailHandlers } from './questions.ts';

export { coordinationMigrations } from './tables.ts';

export function createCoordination(parts: Parts): Module {
  const { runs, resources } = parts;
  runs.onHelperCall((runId, call, signal) => answerCall(parts, runId, call, signal));
  // Nobody is left to hear an answer.
  runs.onTransition(async (tx, { before, after }) => {
    if (!isLive(before.state) || isLive(after.state)) return;
    const lapsed = await openQuestions(tx, after.id);
    await acknowledge(
      parts,
      tx,
      lapsed.map(({ id }) => id),
      null,
    );
  });
  resources.on('run', {
    async purging(tx, ids) {
      await tx.deleteFrom('mail').where('run_id', 'in', ids).execute();
    },
  });
  return { handlers: mailHandlers(parts), jobs: [overlapJob(parts)] };
}
