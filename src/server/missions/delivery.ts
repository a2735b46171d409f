// Delivering. The approval is stored first, then the branch moves, so after a crash it is simply carried on.
import { AetherError, hasCode } from '../../common/errors.ts';
import { proposalBranchOf } from '../../common/repositories/refs.ts';
import type { Tx } from '../platform/index.ts';
import { advanceBranch, reaches } from '../repositories/index.ts';
import { refuseAgents } from './approval.ts';
import { change, move } from './changing.ts';
import { acceptedOf } from './combining.ts';
import type { CallOf } from './drafting.ts';
import type { Step } from './launching.ts';
import type { Parts } from './parts.ts';
import { approvedOf, type CandidateRow, type Work, workspaceOf } from './work.ts';

export function approveDelivery(
  parts: Parts,
  { input, caller, transact, audit }: CallOf<'deliver'>,
): Promise<void> {
  refuseAgents(caller, 'approve a delivery');
  return transact((tx) =>
    change(parts, tx, input.id, async (work) => {
      await move(parts, tx, work.mission, 'delivery-approved');
      const candidate = work.candidate as CandidateRow;
      refuseOtherCandidate(candidate, input.commit);
      audit({ branch: approvedOf(work).target, from: candidate.onto_commit, to: candidate.commit_id });
      await amendCandidate(tx, candidate, {
        delivered_by: caller.userId,
        delivered_at: parts.platform.now(),
      });
    }),
  );
}

export function refuseOtherCandidate({ commit_id }: CandidateRow, seen: string | undefined): void {
  if (seen === undefined || seen === commit_id) return;
  throw new AetherError('conflict', 'The mission has another candidate by now.', {
    remedy: 'Review that one.',
  });
}

export async function land(parts: Parts, work: Work): Promise<Step> {
  const candidate = work.candidate as CandidateRow;
  const branch = await branchWith(parts, work, candidate);
  if (branch === null) {
    return async (tx) => {
      await amendCandidate(tx, candidate, { delivered_by: null, delivered_at: null });
      await move(parts, tx, work.mission, 'delivery-refused');
    };
  }
  return async (tx) => {
    await move(parts, tx, work.mission, 'landed');
    await recordLanding(parts, tx, work, branch);
  };
}

/** Once the target itself has the candidate, the runs that made it are merged. */
export async function recordLanding(parts: Parts, tx: Tx, work: Work, branch: string): Promise<void> {
  await amendCandidate(tx, work.candidate as CandidateRow, { delivered_to: branch });
  if (branch !== approvedOf(work).target) return;
  for (const { run_id, commit_id } of acceptedOf(work))
    if (run_id && work.runs.has(run_id)) await parts.runs.markMerged(tx, run_id, commit_id);
}

/** The branch that now holds the candidate, or null if the target has moved away from under it. */
async function branchWith(
  { repositories, mirrors }: Parts,
  work: Work,
  candidate: CandidateRow,
): Promise<string | null> {
  const workspaceId = workspaceOf(work.mission);
  const repository = repositories.of(workspaceId);
  const { target } = approvedOf(work);
  const { onto_commit: from, commit_id: to } = candidate;
  await mirrors.freshen(workspaceId);
  try {
    return (await advanceBranch(repositories, workspaceId, { branch: target, from, to })).branch;
  } catch (error) {
    if (!hasCode(error, 'conflict')) throw error;
  }
  // It may have landed just before a crash, and been built on since.
  for (const branch of [target, proposalBranchOf(target, to)]) {
    const tip = await repository.resolveBranch(branch);
    if (tip && to !== from && (await reaches(repository, tip, to))) return branch;
  }
  return null;
}

async function amendCandidate(tx: Tx, { id }: CandidateRow, columns: Partial<CandidateRow>): Promise<void> {
  await tx.updateTable('mission_candidates').set(columns).where('id', '=', id).execute();
}
