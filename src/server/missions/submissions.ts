// Taking in what a task's run, or a person, has done.
import { newId } from '../../common/ids.ts';
import type { Tx } from '../platform/index.ts';
import { filesChanged, statsBetween, treeOf } from '../repositories/index.ts';
import { amendTask } from './changing.ts';
import type { Step } from './launching.ts';
import { outcomeOf } from './outcomes.ts';
import type { Parts } from './parts.ts';
import { approvedOf, findTask, type SubmissionRow, type TaskRow, type Work, workspaceOf } from './work.ts';

const MOST_FLAGGED = 100;

type Handed = Pick<SubmissionRow, 'run_id' | 'author_id' | 'base_commit' | 'commit_id' | 'summary'>;

export async function followTasks(parts: Parts, work: Work): Promise<Step | undefined> {
  for (const row of work.tasks.filter(({ state }) => ['running', 'failed', 'review'].includes(state))) {
    const outcome = outcomeOf(work, row);
    if (!outcome) continue;
    if (outcome.type !== 'finished') {
      const failed =
        outcome.type === 'failed' &&
        ({ state: 'failed', problem: outcome.problem, seen_attempt: outcome.attempt } as const);
      return async (tx) => {
        await settlePending(tx, row, 'rejected');
        await amendTask(tx, row, failed || { state: 'running', problem: null });
      };
    }
    const { run, commit, attempt } = outcome;
    const handed = {
      run_id: run.id,
      author_id: row.assignee_id,
      base_commit: row.base_commit as string,
      commit_id: commit,
      summary: run.summary,
    };
    const submission = await describe(parts, work, row, handed);
    const isEmpty = submission.tree === submission.base_tree;
    const isClean = run.ending === 'exited' && !isEmpty && !(await isLeftOpen(parts, run.id));
    const needsReview = approvedOf(work).settings.review || !isClean;
    return async (tx) => {
      await submit(tx, row, submission, needsReview);
      await amendTask(tx, row, { seen_attempt: attempt });
    };
  }
  return undefined;
}

/** Whether a run last reported that it was blocked, or last asked people something that nobody answered. */
async function isLeftOpen({ platform }: Parts, runId: string): Promise<boolean> {
  const mail = await platform.store.db
    .selectFrom('mail')
    .select(['id', 'kind', 'to_box', 'reply_to'])
    .where('run_id', '=', runId)
    .orderBy('position')
    .execute();
  const last = mail.findLast(({ to_box }) => to_box === null);
  if (last?.kind !== 'question') return last?.kind === 'blocked';
  return !mail.some(({ reply_to }) => reply_to === last.id);
}

/** Also keeps its commit, whatever becomes of the run and its branch. */
export async function describe(
  parts: Parts,
  work: Work,
  row: TaskRow,
  handed: Handed,
): Promise<SubmissionRow> {
  const { mission } = work;
  const repository = parts.repositories.of(workspaceOf(mission));
  const { base_commit: base, commit_id: commit } = handed;
  const { paths } = findTask(work, row.task_id).task;
  const id = newId();
  const [base_tree, tree, stats, outside] = await Promise.all([
    treeOf(repository, base),
    treeOf(repository, commit),
    statsBetween(repository, base, commit),
    paths.length > 0 ? filesChanged(repository, base, commit, { except: paths }) : [],
    repository.hold(holderOf(mission.id, commit), commit),
  ]);
  return {
    ...handed,
    id,
    mission_id: mission.id,
    version: mission.version,
    task_id: row.task_id,
    state: 'pending',
    is_fix: row.is_fix,
    base_tree,
    tree,
    stats: JSON.stringify(stats),
    outside_paths: JSON.stringify(outside.slice(0, MOST_FLAGGED)),
    created_at: parts.platform.now(),
  };
}

/** Named by the commit, so that doing it again after a crash leaves no second ref. */
export function holderOf(missionId: string, commit: string): string {
  return `${missionId}-${commit}`;
}

export async function submit(
  tx: Tx,
  row: TaskRow,
  submission: SubmissionRow,
  needsReview: boolean,
): Promise<void> {
  await settlePending(tx, row, 'rejected');
  await tx
    .insertInto('mission_submissions')
    .values({ ...submission, state: needsReview ? 'pending' : 'accepted' })
    .execute();
  await amendTask(tx, row, { state: needsReview ? 'review' : 'accepted', problem: null });
}

export async function settlePending(
  tx: Tx,
  { mission_id, task_id }: TaskRow,
  state: 'accepted' | 'rejected',
): Promise<void> {
  await tx
    .updateTable('mission_submissions')
    .set({ state })
    .where((where) => where.and({ mission_id, task_id, state: 'pending' }))
    .execute();
}
