// What a person does to a mission that is at work. A run that they start is theirs, since their words steer it.
import { AetherError } from '../../common/errors.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { Operations } from '../../common/operations/index.ts';
import { RUN_BRANCH_PREFIX } from '../../common/repositories/refs.ts';
import type { Call, Caller, Db, Tx } from '../platform/index.ts';
import { mergeBaseOf } from '../repositories/index.ts';
import { refuseAgents } from './approval.ts';
import { amend, amendTask, change, move, refuseUnless } from './changing.ts';
import { baseFor } from './dispatch.ts';
import type { CallOf } from './drafting.ts';
import { assign, conflictOf, dismissIntegrator } from './integrators.ts';
import type { Parts } from './parts.ts';
import { describe, settlePending, submit } from './submissions.ts';
import {
  approvedOf,
  type CandidateRow,
  commitsIn,
  findTask,
  integratorOf,
  readWork,
  type SubmissionRow,
  settingsOf,
  type TaskRow,
  verificationOf,
  type Work,
  workspaceOf,
} from './work.ts';

type TaskCall<Verb extends keyof Operations['tasks']> = Call<ParsedInputOf<Operations['tasks'][Verb]>>;

const OUTPUT_SHOWN = 8000;

/** Puts a mission back to work. Its candidate, and the run that verifies that, are of no more use. */
export async function rework(parts: Parts, tx: Tx, { mission, candidate }: Work): Promise<void> {
  await move(parts, tx, mission, 'reworked');
  await amend(tx, mission.id, { candidate_id: null });
  if (candidate) await parts.runs.kill(tx, verificationOf(candidate).runId);
}

export function accept(parts: Parts, { input, caller, transact }: TaskCall<'accept'>): Promise<void> {
  refuseAgents(caller, "accept a task's work");
  return transact((tx) =>
    change(parts, tx, input.id, async (work) => {
      const { row } = findTask(work, input.taskId);
      refuseUnless(work.mission, 'reworked');
      const pending = work.submissions.find(
        ({ task_id, state }) => task_id === input.taskId && state === 'pending',
      );
      if (row.state !== 'review' || (input.submissionId ?? pending?.id) !== pending?.id)
        throw new AetherError('conflict', 'That work does not wait for review.', {
          remedy: 'Look at the task as it is now.',
        });
      await settlePending(tx, row, 'accepted');
      await amendTask(tx, row, { state: 'accepted' });
    }),
  );
}

function latestSubmission({ submissions }: Work, row: TaskRow): SubmissionRow | undefined {
  return submissions.findLast(({ task_id }) => task_id === row.task_id);
}

/** The candidate in which a task's accepted work was last judged. Sending another task back has not changed that. */
async function candidateWith(db: Db, work: Work, row: TaskRow): Promise<CandidateRow | undefined> {
  if (row.state !== 'accepted') return undefined;
  if (work.candidate) return work.candidate;
  const last = await db
    .selectFrom('mission_candidates')
    .selectAll()
    .where((where) => where.and({ mission_id: row.mission_id, version: work.mission.version }))
    .orderBy('id', 'desc')
    .executeTakeFirst();
  const submissionId = latestSubmission(work, row)?.id;
  return last && commitsIn(last).some((each) => each.submissionId === submissionId) ? last : undefined;
}

/** Where the next go at a task starts. Accepted work stands, and is corrected on top of all that was combined. */
async function restartOf(
  db: Db,
  work: Work,
  row: TaskRow,
): Promise<Pick<TaskRow, 'is_fix' | 'base_commit' | 'start_commit'>> {
  const latest = latestSubmission(work, row);
  if (row.state === 'accepted') {
    const commit = (await candidateWith(db, work, row))?.commit_id ?? (latest?.commit_id as string);
    return { is_fix: 1, base_commit: commit, start_commit: commit };
  }
  return {
    is_fix: row.is_fix,
    base_commit: row.base_commit,
    start_commit: row.state === 'review' ? (latest?.commit_id as string) : row.start_commit,
  };
}

async function reassign(
  parts: Parts,
  tx: Tx,
  work: Work,
  { row, to }: { row: TaskRow; to: Partial<TaskRow> },
): Promise<void> {
  await rework(parts, tx, work);
  if (row.run_id) await parts.runs.kill(tx, row.run_id);
  await settlePending(tx, row, 'rejected');
  await amendTask(tx, row, { ...(await restartOf(tx, work, row)), problem: null, ...to });
}

export function retry(parts: Parts, { input, caller, transact }: TaskCall<'retry'>): Promise<void> {
  return transact((tx) =>
    change(parts, tx, input.id, async (work) => {
      const { row } = findTask(work, input.taskId);
      const agent = await agentFor(parts, tx, {
        caller,
        work,
        agentId: input.agentId ?? JSON.parse(row.agent).id,
      });
      const candidate = await candidateWith(tx, work, row);
      const judged = candidate && verificationOf(candidate);
      const failure =
        judged?.state === 'failed' &&
        `Verification failed. ${judged.problem} It printed:\n\n${judged.output.slice(-OUTPUT_SHOWN).replace(/^\p{Cs}|\0/gu, '')}`;
      const note = [input.note, failure].filter(Boolean).join('\n\n') || row.note;
      const to = {
        state: 'waiting',
        run_id: null,
        assignee_id: caller.userId,
        agent: JSON.stringify(agent),
        note,
      } as const;
      await reassign(parts, tx, work, { row, to });
    }),
  );
}

async function agentFor(
  { runs, resources }: Parts,
  tx: Tx,
  { caller, work, agentId }: { caller: Caller; work: Work; agentId: string },
): ReturnType<Parts['runs']['pinAgent']> {
  const { actions, name } = await resources.get(tx, caller, agentId);
  if (!actions.includes('use'))
    throw new AetherError('forbidden', `You may not use the agent ${name}.`, { remedy: 'Choose another.' });
  return runs.pinAgent(tx, caller, agentId, workspaceOf(work.mission));
}

export function branchToTakeOver(missionId: string, taskId: string): string {
  return `${RUN_BRANCH_PREFIX}task-${taskId.replaceAll('.', '_')}-${missionId.slice(-6)}`;
}

/** The person goes on from what the task's last run had published, if it had. */
export async function takeOver(
  parts: Parts,
  { input, caller, transact }: TaskCall<'takeOver'>,
): Promise<void> {
  const seen = await readWork(parts.platform.store.db, input.id);
  const { task, row } = findTask(seen, input.taskId);
  refuseUnless(seen.mission, 'reworked');
  const restart = await restartOf(parts.platform.store.db, seen, row);
  const isReady = task.dependsOn.every((id) => findTask(seen, id).row.state === 'accepted');
  const combined = restart.start_commit === null && isReady ? await baseFor(parts, seen, task.id) : undefined;
  const start = restart.start_commit ?? (combined?.conflict ? undefined : combined?.commit);
  if (!start) throw new AetherError('conflict', 'The work that this task builds on is not ready yet.');
  const unfinished = row.state === 'failed' ? seen.runs.get(row.run_id ?? '')?.published_commit : null;
  await parts.repositories
    .of(workspaceOf(seen.mission))
    .pointRunBranch(branchToTakeOver(input.id, task.id), unfinished ?? start);
  const to = {
    state: 'manual',
    assignee_id: caller.userId,
    base_commit: restart.base_commit ?? start,
    start_commit: start,
  } as const;
  await transact((tx) =>
    change(parts, tx, input.id, (work) => reassign(parts, tx, work, { row: sameTask(work, row), to })),
  );
}

function sameTask(work: Work, seen: TaskRow): TaskRow {
  const { row } = findTask(work, seen.task_id);
  if (JSON.stringify(row) === JSON.stringify(seen)) return row;
  throw new AetherError('conflict', 'The task has just changed.', { remedy: 'Look at it as it is now.' });
}

export async function submitBranch(
  parts: Parts,
  { input, caller, transact }: TaskCall<'submit'>,
): Promise<void> {
  const { repositories, platform } = parts;
  const seen = await readWork(platform.store.db, input.id);
  const { row } = findTask(seen, input.taskId);
  if (row.state !== 'manual')
    throw new AetherError('conflict', 'This task has not been taken over.', {
      remedy: 'Take it over first.',
    });
  const workspaceId = workspaceOf(seen.mission);
  const repository = repositories.of(workspaceId);
  const commit = await repositories.tipFor(caller, workspaceId, input.branch);
  if (!commit)
    throw new AetherError('not_found', `The workspace has no branch ${input.branch}.`, {
      remedy: 'Push it first.',
    });
  // The person may have started from the task's branch, or from the target.
  const target = await repository.resolveBranch(approvedOf(seen).target);
  const base = await mergeBaseOf(repository, commit, row.base_commit as string, ...(target ? [target] : []));
  if (!base) throw new AetherError('conflict', `${input.branch} shares no history with the mission's work.`);
  const handed = {
    run_id: null,
    author_id: caller.userId,
    base_commit: base,
    commit_id: commit,
    summary: null,
  };
  const submission = await describe(parts, seen, row, handed);
  await transact((tx) =>
    change(parts, tx, input.id, async (work) => {
      refuseUnless(work.mission, 'reworked');
      await submit(tx, sameTask(work, row), submission, submission.tree === submission.base_tree);
    }),
  );
}

export function replaceIntegrator(
  parts: Parts,
  { input, caller, transact }: CallOf<'replaceIntegrator'>,
): Promise<void> {
  return transact((tx) =>
    change(parts, tx, input.id, async (work) => {
      const { mission } = work;
      const integrator = integratorOf(work);
      if (!integrator) throw new AetherError('conflict', 'The mission has no integrator at work to replace.');
      const agent = await agentFor(parts, tx, {
        caller,
        work,
        agentId: input.agentId ?? (mission.agent_id as string),
      });
      const conflict = conflictOf(integrator);
      const { baseBranch } = await parts.repositories.get(workspaceOf(mission), tx);
      const branch = conflict ? approvedOf(work).target : (settingsOf(mission).target ?? baseBranch);
      await dismissIntegrator(parts, tx, work);
      await assign(parts, tx, work, {
        userId: caller.userId,
        agent,
        branch,
        commit: integrator.start_commit,
        conflict,
        note: input.note,
      });
    }),
  );
}
