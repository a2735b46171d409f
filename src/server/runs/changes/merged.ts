// A run is `merged` once the branch that it is for holds its work, however that got there.
import { isReservedBranch } from '../../../common/repositories/refs.ts';
import { isLive, RUN_STATES } from '../../../common/runs/states.ts';
import { HOUR, type Job } from '../../platform/index.ts';
import { heldBy } from '../../repositories/index.ts';
import type { Parts } from '../parts.ts';
import { lockRun, readRun, record } from '../records.ts';
import { offerHolderOf } from './bases.ts';

const UNMERGED_STATES = RUN_STATES.filter((state) => !isLive(state) && state !== 'merged');
const RECONCILED_AT_START = 5;

interface Candidate {
  id: string;
  base_branch: string;
  base_commit: string;
  published_commit: string | null;
  merge_commit: string | null;
}

export async function markMerged(parts: Parts, workspaceId: string): Promise<void> {
  const { platform, repositories } = parts;
  const candidates = await platform.store.db
    .selectFrom('runs')
    .leftJoin('run_merges', (join) =>
      join.onRef('run_merges.run_id', '=', 'runs.id').onRef('run_commit', '=', 'published_commit'),
    )
    .select(['runs.id', 'base_branch', 'base_commit', 'published_commit', 'merge_commit'])
    .where('workspace_id', '=', workspaceId)
    .where('state', 'in', UNMERGED_STATES)
    .where('unpublished', '=', 0)
    .where('published_commit', 'is not', null)
    .execute();
  if (candidates.length === 0) return;

  // Work that has reached the workspace's base is merged, whichever branch it started from.
  const { baseBranch } = await repositories.get(workspaceId);
  const starts = candidates.map((run) => run.base_branch).filter((name) => !isReservedBranch(name));
  const found = new Map<string, Candidate>();
  for (const branch of new Set([baseBranch, ...starts])) {
    const runs = candidates.filter((run) => branch === baseBranch || run.base_branch === branch);
    const held = await heldBy(repositories.of(workspaceId), branch, runs.flatMap(proofsOf));
    for (const run of runs) if (proofsOf(run).some((commit) => held.has(commit))) found.set(run.id, run);
  }

  for (const run of found.values()) await markIfUnchanged(parts, run);
}

/** The run may have gone on since its commit was found in the base. */
export function markIfUnchanged(
  parts: Parts,
  { id, published_commit: commit }: Pick<Candidate, 'id' | 'published_commit'>,
): Promise<void> {
  return parts.platform.store.transact(async (tx) => {
    await lockRun(parts, tx, id);
    if ((await readRun(tx, id))?.published_commit === commit)
      await record(parts, tx, id, { event: { type: 'merged' } });
  });
}

/** At start, for the merges that were begun last. The recovery job sees to any other. */
export async function reconcileMerges(parts: Parts): Promise<void> {
  const begun = await parts.platform.store.db
    .selectFrom('run_merges')
    .innerJoin('runs', 'runs.id', 'run_merges.run_id')
    .select('workspace_id')
    .where('state', 'in', UNMERGED_STATES)
    .orderBy('run_merges.created_at', 'desc')
    .limit(RECONCILED_AT_START)
    .execute();
  for (const id of new Set(begun.map((merge) => merge.workspace_id))) await tryMarkMerged(parts, id);
}

/** One damaged repository must not hold up the others. */
function tryMarkMerged(parts: Parts, id: string): Promise<void> {
  return markMerged(parts, id).catch((err: unknown) =>
    parts.platform.log.warn({ err, id }, 'could not look for merged runs'),
  );
}

/** The commits that show a run to be merged. A run that changed nothing has none of its own. */
function proofsOf({ base_commit: base, published_commit: own, merge_commit: merge }: Candidate): string[] {
  return [own === base ? null : own, merge].filter((commit) => commit !== null);
}

/** Looks whenever refs move, and by jobs for what a crash kept from being seen. `recovery` takes a workspace's id. */
export function watchMerges(parts: Parts): { recovery: Job<string>; jobs: Job[] } {
  const { platform, repositories, resources } = parts;
  const recovery: Job<string> = { kind: 'runs.mark-merged', run: (id) => markMerged(parts, id) };
  const sweep: Job = {
    kind: 'runs.sweep-merged',
    everyMs: HOUR,
    async run(_, signal): Promise<void> {
      const unmerged = platform.store.db.selectFrom('runs').where('state', 'in', UNMERGED_STATES);
      for (const { workspace_id: id } of await unmerged.select('workspace_id').distinct().execute()) {
        signal.throwIfAborted();
        await tryMarkMerged(parts, id);
      }
    },
  };
  const release: Job<{ id: string; workspace_id: string }[]> = {
    kind: 'runs.release-offers',
    async run(runs): Promise<void> {
      for (const run of runs) await repositories.of(run.workspace_id).release(offerHolderOf(run.id));
    },
  };

  repositories.onRefsMoved((id) => markMerged(parts, id));
  // The branch may have taken the run's commit while the run was at work again.
  parts.listeners.push(async (tx, { before, after }) => {
    const hasEndedAgain = isLive(before.state) && !isLive(after.state) && after.attempt > 1;
    if (hasEndedAgain) await platform.jobs.enqueue(tx, recovery, after.workspace_id);
  });
  resources.on('run', {
    async purging(tx, ids): Promise<void> {
      const offered = tx
        .selectFrom('runs')
        .innerJoin('run_base_offers', 'run_id', 'id')
        .where('id', 'in', ids);
      const runs = await offered.select(['id', 'workspace_id']).execute();
      if (runs.length > 0) await platform.jobs.enqueue(tx, release, runs);
    },
  });
  return { recovery, jobs: [recovery, sweep, release] };
}
