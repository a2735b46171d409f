// Freezing the combined work as a candidate, and judging the run that verifies it.
import { newId } from '../../common/ids.ts';
import type { Candidate } from '../../common/operations/missions.ts';
import { isLive } from '../../common/runs/states.ts';
import { filesChanged, statsBetween } from '../repositories/index.ts';
import { amend, move } from './changing.ts';
import { acceptedOf, combine } from './combining.ts';
import { callIntegrator } from './integrators.ts';
import { launch, type Step } from './launching.ts';
import type { Parts } from './parts.ts';
import { holderOf } from './submissions.ts';
import { targetOf } from './targets.ts';
import {
  approvedOf,
  type CandidateRow,
  integratorOf,
  type RunRow,
  verificationOf,
  type Work,
  workspaceOf,
} from './work.ts';

const OUTPUT_KEPT = 60_000;
const MOST_NAMED = 100;

type Verification = Candidate['verification'];

export async function freeze(parts: Parts, work: Work): Promise<Step | undefined> {
  if (integratorOf(work) || work.tasks.some(({ state }) => state !== 'accepted')) return undefined;
  const { mission } = work;
  const { by, target, settings } = approvedOf(work);
  const repository = parts.repositories.of(workspaceOf(mission));
  const { commit: onto } = await targetOf(parts, workspaceOf(mission), target);
  const combined = await combine(parts, work, onto, acceptedOf(work));
  if (combined.conflict) return callIntegrator(parts, work, combined);
  const { commit, commits } = combined;
  const [stats] = await Promise.all([
    statsBetween(repository, onto, commit),
    repository.hold(holderOf(mission.id, commit), commit),
  ]);
  return async (tx) => {
    const runId = await launch(parts, tx, mission, {
      role: 'verification',
      userId: by.id,
      agent: null,
      title: `Verify: ${mission.name}`,
      task: settings.verify,
      base: { branch: target, commit },
      timeLimitSeconds: settings.verifyTimeoutSeconds,
    });
    const verification: Verification = {
      state: 'running',
      runId,
      command: settings.verify,
      exitCode: null,
      output: '',
      changedFiles: [],
      problem: null,
    };
    const id = newId();
    const json = {
      commits: JSON.stringify(commits),
      stats: JSON.stringify(stats),
      verification: JSON.stringify(verification),
    };
    await tx
      .insertInto('mission_candidates')
      .values({
        id,
        mission_id: mission.id,
        version: mission.version,
        onto_commit: onto,
        commit_id: commit,
        ...json,
      })
      .execute();
    await amend(tx, mission.id, { candidate_id: id });
    await move(parts, tx, mission, 'combined');
  };
}

export async function followVerification(
  parts: Parts,
  work: Work,
  signal: AbortSignal,
): Promise<Step | undefined> {
  const candidate = work.candidate as CandidateRow;
  const started = verificationOf(candidate);
  const run = work.runs.get(started.runId);
  if (run && isLive(run.state)) return undefined;
  const repository = parts.repositories.of(workspaceOf(work.mission));
  const [log, changed] = await Promise.all([
    run ? parts.runs.logOf(run.id, signal) : '',
    run?.published_commit
      ? filesChanged(repository, candidate.commit_id, run.published_commit, { onlyExisting: true })
      : [],
  ]);
  const problem = problemOf(run, changed);
  const state = problem === null ? 'passed' : 'failed';
  const found = {
    exitCode: run?.exit_code ?? null,
    output: log.slice(-OUTPUT_KEPT),
    changedFiles: changed.slice(0, MOST_NAMED),
  };
  const verification = JSON.stringify({ ...started, ...found, state, problem } satisfies Verification);
  return async (tx) => {
    await tx.updateTable('mission_candidates').set({ verification }).where('id', '=', candidate.id).execute();
    await move(parts, tx, work.mission, state);
  };
}

/** Only a first attempt that ended by itself with 0, and whose checkout could be compared, passes. */
function problemOf(run: RunRow | undefined, changed: string[]): string | null {
  if (!run) return 'Its run was deleted.';
  if (run.ending !== 'exited' || run.attempt !== 1)
    return run.problem ?? 'It was stopped before it had finished.';
  if (run.exit_code !== 0) return `The command exited with status ${run.exit_code}.`;
  if (run.published_commit === null || run.unpublished)
    return run.problem ?? 'Its checkout could not be read.';
  if (changed.length === 0) return null;
  return `The command changed tracked files: ${changed.slice(0, 5).join(', ')}${changed.length > 5 ? ' and more' : ''}.`;
}
