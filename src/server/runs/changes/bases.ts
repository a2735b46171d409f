// What a run starts from, is compared with, and is merged into.
import { AetherError } from '../../../common/errors.ts';
import { isReservedBranch } from '../../../common/repositories/refs.ts';
import { type Baseline, baseOf } from '../../../common/runs/baseline.ts';
import type { Requests } from '../../../common/supervisor/protocol.ts';
import type { Db } from '../../platform/index.ts';
import { mergeBaseOf } from '../../repositories/index.ts';
import type { Parts } from '../parts.ts';
import type { RunRow } from '../records.ts';

export interface Target {
  branch: string;
  tip: string;
}

/** The holder that keeps an offered base, whatever is pushed, for as long as the run exists. */
export function offerHolderOf(runId: string): string {
  return `${runId}-offered`;
}

function readOffer(db: Db, runId: string): Promise<{ branch: string; offered_commit: string } | undefined> {
  return db.selectFrom('run_base_offers').selectAll().where('run_id', '=', runId).executeTakeFirst();
}

export async function baselineOf(db: Db, run: RunRow): Promise<Baseline> {
  return { base: run.base_commit, offered: (await readOffer(db, run.id))?.offered_commit };
}

/** The refs of a run's checkout. A run that has published goes on from there. */
export async function checkoutRefsOf(
  { platform, repositories }: Parts,
  run: RunRow,
): Promise<Omit<Requests['checkout'], 'author'>> {
  const [offer, tags] = await Promise.all([
    readOffer(platform.store.db, run.id),
    repositories.of(run.workspace_id).packedTags(),
  ]);
  return {
    base: offer?.offered_commit ?? run.base_commit,
    baseBranch: offer?.branch ?? run.base_branch,
    branch: run.branch,
    head: run.published_commit ?? run.base_commit,
    tags,
  };
}

/** The run's base once it has published `commit`. A sandbox is not asked: a false base would hide changes. */
export async function baseAfter(
  { platform, repositories }: Parts,
  run: RunRow,
  commit: string,
): Promise<Pick<RunRow, 'base_branch' | 'base_commit'>> {
  const offer = await readOffer(platform.store.db, run.id);
  const repository = repositories.of(run.workspace_id);
  const baseline = { base: run.base_commit, offered: offer?.offered_commit };
  const base = await baseOf(baseline, [commit], (one, others) => mergeBaseOf(repository, one, ...others));
  return {
    base_commit: base,
    base_branch: offer && base !== run.base_commit ? offer.branch : run.base_branch,
  };
}

/** The branch that a run started from. If that was another run's, or is gone, the workspace's base. */
export async function targetOf(
  { repositories }: Parts,
  run: Pick<RunRow, 'workspace_id' | 'base_branch'>,
): Promise<Target> {
  const { baseBranch } = await repositories.get(run.workspace_id);
  for (const branch of [run.base_branch, baseBranch].filter((name) => !isReservedBranch(name))) {
    const tip = await repositories.of(run.workspace_id).resolveBranch(branch);
    if (tip) return { branch, tip };
  }
  throw new AetherError('conflict', `The workspace has no branch ${baseBranch} to merge into.`);
}
