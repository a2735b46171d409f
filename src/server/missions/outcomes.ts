import { isLive } from '../../common/runs/states.ts';
import type { RunRow, Work } from './work.ts';

export type Outcome =
  | { type: 'resumed' }
  | { type: 'failed'; attempt: number; problem: string }
  | { type: 'finished'; attempt: number; commit: string; run: RunRow };

/**
 * What has become of a run since its end was last taken in, if anything. A run that has ended can be resumed, by a
 * message say, and its next end then counts.
 */
export function outcomeOf(
  work: Work,
  follower: { run_id: string | null; seen_attempt: number; state: string },
): Outcome | undefined {
  const { run_id, seen_attempt, state } = follower;
  const run = work.runs.get(run_id ?? '');
  if (!run)
    return state === 'running'
      ? { type: 'failed', attempt: seen_attempt, problem: 'Its run was deleted.' }
      : undefined;
  if (run.attempt <= seen_attempt && state !== 'running') return undefined;
  if (isLive(run.state)) return state === 'running' ? undefined : { type: 'resumed' };
  const isDone = run.state === 'completed' || run.state === 'merged';
  if (isDone && run.published_commit)
    return { type: 'finished', attempt: run.attempt, commit: run.published_commit, run };
  return { type: 'failed', attempt: run.attempt, problem: run.problem ?? `Its run was ${run.state}.` };
}
