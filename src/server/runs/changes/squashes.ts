// A squash or rebase made elsewhere leaves none of a run's commits in the base. It shows in that merging the run
// would change nothing.
import type { Job } from '../../platform/index.ts';
import { mergeTrees, treeOf } from '../../repositories/index.ts';
import type { Parts } from '../parts.ts';
import { targetOf } from './bases.ts';
import { markIfUnchanged } from './merged.ts';

/** Each costs a trial merge whenever its base moves. */
const MOST_TRIED = 50;

/** The job takes a workspace's id. */
export function watchSquashes(parts: Parts): Job<string> {
  const { platform, repositories } = parts;
  const lastTrials = new Map<string, Set<string>>();
  const job: Job<string> = {
    kind: 'runs.find-squashed',
    async run(id, signal): Promise<void> {
      lastTrials.set(id, await findSquashed(parts, id, lastTrials.get(id), signal));
    },
  };
  repositories.onRefsMoved((id) => platform.store.transact((tx) => platform.jobs.enqueue(tx, job, id)));
  return job;
}

/** Gives the pairs of commits that were tried, now or before. Most refs that move are no run's base. */
async function findSquashed(
  parts: Parts,
  workspaceId: string,
  tried: Set<string> | undefined,
  signal: AbortSignal,
): Promise<Set<string>> {
  const runs = await parts.platform.store.db
    .selectFrom('runs')
    .select(['id', 'workspace_id', 'base_branch', 'base_commit', 'published_commit', 'stats'])
    .where((where) => where.and({ workspace_id: workspaceId, unpublished: 0 }))
    .where('state', 'in', ['completed', 'failed', 'interrupted'])
    .where('role', 'is', null)
    .orderBy('ended_at', 'desc')
    .limit(MOST_TRIED)
    .execute();
  const repository = parts.repositories.of(workspaceId);
  const trials = new Set<string>();
  const tips = new Map<string, string>();
  for (const run of runs) {
    signal.throwIfAborted();
    const { published_commit: commit, base_branch: branch } = run;
    if (!commit || !JSON.parse(run.stats ?? '{}').files) continue;
    const tip = tips.get(branch) ?? (await targetOf(parts, run)).tip;
    tips.set(branch, tip);
    const trial = `${run.id} ${commit} ${tip}`;
    trials.add(trial);
    if (tip === run.base_commit || tried?.has(trial)) continue;
    const { tree, conflicts } = await mergeTrees(repository, tip, commit);
    if (conflicts.length === 0 && tree === (await treeOf(repository, tip))) await markIfUnchanged(parts, run);
  }
  return trials;
}
