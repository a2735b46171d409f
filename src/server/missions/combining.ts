// Putting submissions on a commit, one commit each, with trailers that say where each came from.
import { TRAILERS } from '../../common/missions/trailers.ts';
import type { GitIdentity } from '../../common/operations/github.ts';
import { gitIdentityOf } from '../access/index.ts';
import { applyChange, type Repository, signatureOf, treeOf, writeCommit } from '../repositories/index.ts';
import type { Parts } from './parts.ts';
import { approvedOf, findTask, type SubmissionRow, type Work, workspaceOf } from './work.ts';

const MOST_REMEMBERED = 5000;

/** Where a submission would not go on. This is stored. */
export interface Conflict {
  submissionId: string;
  taskId: string;
  files: string[];
  /** What had been combined by then: its tree, and the submissions in it. */
  ontoTree: string;
  after: string[];
}

export interface Combined {
  commit: string;
  tree: string;
  commits: { commit: string; taskId: string; submissionId: string }[];
  /** If so, `commit` holds the conflict, with markers, and what was to follow is not in it. */
  conflict?: Conflict;
}

/** Each task's base begins as that of the last did, and the candidate as those. Git keeps unreferenced commits for weeks. */
const remembered = new Map<string, Combined>();

/**
 * The accepted work of these tasks, or of all, in the graph's order. A correction comes after all that was submitted
 * before it, and before all that came later, which may build on it.
 */
export function acceptedOf(work: Work, taskIds?: Set<string>): SubmissionRow[] {
  const order = approvedOf(work).tasks.map(({ id }) => id);
  const rounds: SubmissionRow[][] = [[]];
  for (const submission of work.submissions.filter(({ state }) => state === 'accepted')) {
    if (submission.is_fix) rounds.push([submission], []);
    else rounds.at(-1)?.push(submission);
  }
  return rounds
    .flatMap((round) => round.sort((a, b) => order.indexOf(a.task_id) - order.indexOf(b.task_id)))
    .filter(({ task_id }) => taskIds?.has(task_id) ?? true);
}

export async function combine(
  parts: Parts,
  work: Work,
  onto: string,
  submissions: SubmissionRow[],
): Promise<Combined> {
  const repository = parts.repositories.of(workspaceOf(work.mission));
  let key = `${work.mission.id} ${work.mission.version} ${onto}`;
  let combined = remembered.get(key) ?? { commit: onto, tree: await treeOf(repository, onto), commits: [] };
  if (remembered.size > MOST_REMEMBERED) remembered.clear();
  remembered.set(key, combined);
  for (const [index, submission] of submissions.entries()) {
    key += ` ${submission.id}`;
    const after = submissions.slice(0, index).map(({ id }) => id);
    combined = remembered.get(key) ?? (await add(parts, work, combined, { submission, after }));
    if (combined.conflict) break;
    remembered.set(key, combined);
  }
  return combined;
}

interface Addition {
  submission: SubmissionRow;
  after: string[];
}

async function add(parts: Parts, work: Work, onto: Combined, addition: Addition): Promise<Combined> {
  const { submission, after } = addition;
  const repository = parts.repositories.of(workspaceOf(work.mission));
  const { tree, conflicts: files } = await treeWith(repository, work, onto.tree, addition);
  if (tree === onto.tree && files.length === 0) return onto;
  const { db } = parts.platform.store;
  const orgId = work.mission.org_id;
  const approver = await gitIdentityOf(db, { userId: approvedOf(work).by.id, orgId });
  const commit = await writeCommit(repository, {
    tree,
    parents: [onto.commit],
    message: messageOf(work, submission, approver),
    author: await gitIdentityOf(db, { userId: submission.author_id, orgId }),
    committer: approver,
  });
  const { id: submissionId, task_id: taskId } = submission;
  const made = { commit, tree, commits: [...onto.commits, { commit, taskId, submissionId }] };
  return files.length === 0
    ? made
    : { ...made, conflict: { submissionId, taskId, files, ontoTree: onto.tree, after } };
}

/** An integrator's resolution stands in for a submission wherever all that it was resolved against is there too. */
async function treeWith(
  repository: Repository,
  work: Work,
  onto: string,
  { submission, after }: Addition,
): ReturnType<typeof applyChange> {
  const plain = await applyChange(repository, onto, { from: submission.base_tree, to: submission.tree });
  if (plain.conflicts.length === 0) return plain;
  for (const { state, conflict: json, tree } of work.integrators.toReversed()) {
    const conflict: Conflict | null = JSON.parse(json);
    const fits = conflict?.submissionId === submission.id && conflict.after.every((id) => after.includes(id));
    if (state !== 'done' || !fits || tree === null) continue;
    const resolved = await applyChange(repository, onto, { from: conflict.ontoTree, to: tree });
    if (resolved.conflicts.length === 0) return resolved;
  }
  return plain;
}

/** It holds nothing of the plan, which some who can clone the repository may not read. */
function messageOf(work: Work, submission: SubmissionRow, approver: GitIdentity): string {
  const { task } = findTask(work, submission.task_id);
  const { name, email } = signatureOf(approver);
  const trailers = [
    `${TRAILERS.mission}: ${work.mission.id}`,
    `${TRAILERS.task}: ${task.id}`,
    `${TRAILERS.submission}: ${submission.id}`,
    ...(submission.run_id ? [`${TRAILERS.run}: ${submission.run_id}`] : []),
    `${TRAILERS.approver}: ${name} <${email}>`,
  ];
  return `${submission.is_fix ? `Correct: ${task.title}` : task.title}\n\n${trailers.join('\n')}`;
}
