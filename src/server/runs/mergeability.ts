// Whether a run merges cleanly, worked out in the bare repository.

import type { Selectable } from 'kysely';
import type { Mergeability } from '../../common/operations/run-changes.ts';
import { proposalBranchOf } from '../../common/repositories/refs.ts';
import { isLive } from '../../common/runs/states.ts';
import type { Db, Tables } from '../platform/index.ts';
import { countBeyond, filesWithMarkers, mergeTrees, statsBetween } from '../repositories/index.ts';
import { baselineOf, type Target } from './bases.ts';
import type { Parts } from './parts.ts';
import type { RunRow } from './records.ts';

const MAX_CONFLICTS = 200;
const MAX_NAMED = 10;

/** `tree` is the result of a clean merge. */
export type Assessment = Mergeability & { tree?: string };

export async function assess(parts: Parts, run: RunRow, { branch, tip }: Target): Promise<Assessment> {
  const repository = parts.repositories.of(run.workspace_id);
  const commit = run.published_commit;
  const [behind, inherited, mirroredBase] = await Promise.all([
    countBeyond(repository, tip, commit ?? run.base_commit),
    countBeyond(repository, run.base_commit, tip),
    parts.repositories.mirroredBase(run.workspace_id),
  ]);
  const mirrored = mirroredBase === branch;
  const known = { branch, commit, behind, inherited, mirrored, conflicts: [], stats: null, proposal: null };
  if (run.state === 'merged') return { ...known, state: 'merged' };
  if (!commit || isLive(run.state) || run.unpublished) return { ...known, state: 'unpublished' };
  if (commit === run.base_commit && inherited === 0) return { ...known, state: 'empty' };

  const { offered } = await baselineOf(parts.platform.store.db, run);
  const [{ tree, conflicts }, unresolved, proposal] = await Promise.all([
    mergeTrees(repository, tip, commit),
    offered ? filesWithMarkers(repository, run.base_commit, commit) : [],
    standingProposal(parts, run),
  ]);
  const troubled = [...new Set([...conflicts, ...unresolved])].slice(0, MAX_CONFLICTS);
  if (troubled.length > 0) return { ...known, proposal, state: 'conflict', conflicts: troubled };
  return { ...known, proposal, state: 'clean', tree, stats: await statsBetween(repository, tip, tree) };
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
