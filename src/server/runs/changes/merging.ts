// Merging a run. The commit is stored as an intent, then the branch moves, and the run is `merged` because the
// branch holds that commit. So a crash at any point leaves the two in agreement, as does a merge made elsewhere.

import { AetherError } from '../../../common/errors.ts';
import type { ParsedInputOf } from '../../../common/operations/contract.ts';
import type { Operations } from '../../../common/operations/index.ts';
import type { Merged } from '../../../common/operations/run-changes.ts';
import { proposalBranchOf } from '../../../common/repositories/refs.ts';
import { mergeMessageOf } from '../../../common/runs/review.ts';
import { gitIdentityOf } from '../../access/index.ts';
import type { Call, Job } from '../../platform/index.ts';
import { advanceBranch, treeOf, untilAdvanced, writeCommit } from '../../repositories/index.ts';
import type { Parts } from '../parts.ts';
import { existingRun, type RunRecord } from '../records.ts';
import { lockedRun } from '../reopening.ts';
import { refuseIfManaged } from '../roles.ts';
import { type Target, targetOf } from './bases.ts';
import { authorOf, signedMessage } from './credits.ts';
import { describeFiles, mergesOf, type Trial, tryMerge } from './mergeability.ts';
import { markMerged } from './merged.ts';

type MergeCall = Call<ParsedInputOf<Operations['runs']['merge']>>;

/** By then the branch has moved, or the server that meant to move it is gone. */
const RECOVERY_DELAY_MS = 10_000;

export async function mergeRun(parts: Parts, recovery: Job<string>, call: MergeCall): Promise<Merged> {
  const { platform, repositories } = parts;
  const { input, caller } = call;
  const run = await existingRun(platform.store.db, input.id);
  refuseIfManaged(run, 'merged');
  const { workspace_id: workspaceId, published_commit: runCommit } = run;
  if (input.commit !== undefined && input.commit !== runCommit) throw changedMeanwhile();
  const { branch, tip: seen } = await targetOf(parts, run);

  const merged = await untilAdvanced(repositories, { workspaceId, branch, seen }, async (tip) => {
    const [trial, before] = await Promise.all([
      tryMerge(parts, run, tip),
      treeOf(repositories.of(workspaceId), tip),
    ]);
    if (trial.state !== 'clean') throw refusalOf(trial, branch);
    const { tree, commit } = trial;
    // A base that has all these changes already needs no commit.
    const to = tree === before ? tip : await commitOf(parts, call, { run, commit, tree, branch, tip });
    call.audit({ branch, from: tip, to, method: input.method });
    await call.transact(async (tx) => {
      const current = await lockedRun(parts, tx, run.id);
      if (current.attempt !== run.attempt) throw changedMeanwhile();
      const intent = { run_id: run.id, merge_commit: to, run_commit: commit, onto_commit: tip, branch };
      await tx
        .insertInto('run_merges')
        .values({ ...intent, method: input.method, merged_by: caller.userId, created_at: platform.now() })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      await platform.jobs.enqueue(tx, recovery, workspaceId, RECOVERY_DELAY_MS);
    });
    if (to !== tip) return advanceBranch(repositories, workspaceId, { branch, from: tip, to });
    await markMerged(parts, workspaceId);
    return { branch, commit: tip, proposed: false };
  });
  await platform.store.transact((tx) => parts.resources.signal(tx, run.id));
  return merged;
}

interface Merge extends Target {
  run: RunRecord;
  commit: string;
  tree: string;
}

async function commitOf(
  { platform, repositories }: Parts,
  { input, caller }: MergeCall,
  merge: Merge,
): Promise<string> {
  const { run, commit, tree, tip } = merge;
  const { db } = platform.store;
  const repository = repositories.of(run.workspace_id);
  // Proposing the same thing twice makes no second branch.
  const earlier = (await mergesOf(db, run)).find(
    (made) => made.onto_commit === tip && made.method === input.method,
  );
  const isProposed =
    earlier && (await repository.resolveBranch(proposalBranchOf(merge.branch, earlier.merge_commit)));
  if (isProposed && input.message === undefined) return earlier.merge_commit;

  const isSquash = input.method === 'squash';
  const { message } = await signedMessage(db, run, input.message ?? mergeMessageOf(input.method, run.title));
  const committer = await gitIdentityOf(db, caller);
  return writeCommit(repository, {
    tree,
    parents: isSquash ? [tip] : [tip, commit],
    message,
    author: isSquash ? await authorOf(db, run) : committer,
    committer,
  });
}

function refusalOf(trial: Exclude<Trial, { state: 'clean' }>, branch: string): AetherError {
  switch (trial.state) {
    case 'merged':
      return new AetherError('conflict', 'The run has been merged already.');
    case 'empty':
      return new AetherError('conflict', 'The run changed nothing, so there is nothing to merge.');
    case 'unpublished':
      return new AetherError('conflict', "The run's work is not on its branch yet.", {
        remedy: 'Close the run, or wait for it to end.',
      });
    case 'conflict':
      return new AetherError(
        'conflict',
        `The run conflicts with ${branch} in ${describeFiles(trial.conflicts)}.`,
        {
          remedy:
            'Have the agent resolve that: "Update from base" on its page, or `aether runs update-from-base RUN`.',
          details: { conflicts: trial.conflicts },
        },
      );
  }
}

function changedMeanwhile(): AetherError {
  return new AetherError('conflict', 'The run has gone on since then.', {
    remedy: 'Review its changes again.',
  });
}
