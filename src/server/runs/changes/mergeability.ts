// Whether a run merges cleanly, worked out in the bare repository.

import type { Selectable } from 'kysely';
import type { Mergeability } from '../../../common/operations/run-changes.ts';
import { proposalBranchOf } from '../../../common/repositories/refs.ts';
import { isLive } from '../../../common/runs/states.ts';
import type { Db, Tables } from '../../platform/index.ts';
import { countBeyond, filesWithMarkers, mergeTrees, statsBetween } from '../../repositories/index.ts';
import type { Parts } from '../parts.ts';
import type { RunRow } from '../records.ts';
import { baselineOf, type Target } from './bases.ts';

const MAX_CONFLICTS = 200;
const MAX_NAMED = 10;

export type Trial =
  | { state: 'clean'; commit: string; tree: string }
  | { state: 'conflict'; conflicts: string[] }
  | { state: 'merged' | 'unpublished' | 'empty' };

/** Merges the run's commit with `tip`, as far as a tree. */
export async function tryMerge({ platform, repositories }: Parts, run: RunRow, tip: string): Promise<Trial> {
  const repository = repositories.of(run.workspace_id);
  const { published_commit: commit, base_commit: base } = run;
  if (run.state === 'merged') return { state: 'merged' };
  if (!commit || isLive(run.state) || run.unpublished) return { state: 'unpublished' };
  if (commit === base && (await countBeyond(repository, base, tip)) === 0) return { state: 'empty' };

  const { offered } = await baselineOf(platform.store.db, run);
  const [merged, unresolved] = await Promise.all([
    mergeTrees(repository, tip, commit),
    offered ? filesWithMarkers(repository, base, commit) : [],
  ]);
  const conflicts = [...new Set([...merged.conflicts, ...unresolved])].slice(0, MAX_CONFLICTS);
  return conflicts.length > 0
    ? { state: 'conflict', conflicts }
    : { state: 'clean', commit, tree: merged.tree };
}

export async function assess(parts: Parts, run: RunRow, { branch, tip }: Target): Promise<Mergeability> {
  const repository = parts.repositories.of(run.workspace_id);
  const commit = run.published_commit;
  const [trial, behind, inherited, mirroredBase, proposal] = await Promise.all([
    tryMerge(parts, run, tip),
    countBeyond(repository, tip, commit ?? run.base_commit),
    countBeyond(repository, run.base_commit, tip),
    parts.repositories.mirroredBase(run.workspace_id),
    standingProposal(parts, run),
  ]);
  return {
    state: trial.state,
    branch,
    commit,
    behind,
    inherited,
    conflicts: trial.state === 'conflict' ? trial.conflicts : [],
    stats: trial.state === 'clean' ? await statsBetween(repository, tip, trial.tree) : null,
    mirrored: mirroredBase === branch,
    proposal,
  };
}

/** The merges of the run's present commit that were begun, newest first. */
export function mergesOf(db: Db, run: RunRow): Promise<Selectable<Tables['run_merges']>[]> {
  return db
    .selectFrom('run_merges')
    .selectAll()
    .where('run_id', '=', run.id)
    .where('run_commit', '=', run.published_commit)
    .orderBy('created_at', 'desc')
    .execute();
}

async function standingProposal({ platform, repositories }: Parts, run: RunRow): Promise<string | null> {
  for (const merge of await mergesOf(platform.store.db, run)) {
    const branch = proposalBranchOf(merge.branch, merge.merge_commit);
    if (await repositories.of(run.workspace_id).resolveBranch(branch)) return branch;
  }
  return null;
}

export function describeFiles(paths: string[]): string {
  const rest = paths.length - MAX_NAMED;
  return paths.slice(0, MAX_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
