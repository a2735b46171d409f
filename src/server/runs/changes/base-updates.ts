// "Update from base": the agent is handed the base's newest commit, and merges it in its own sandbox.

import { AetherError } from '../../../common/errors.ts';
import type { Mergeability } from '../../../common/operations/run-changes.ts';
import type { Call, Tx } from '../../platform/index.ts';
import { Supervisor } from '../../sandboxes/index.ts';
import { within } from '../deadlines.ts';
import type { Parts } from '../parts.ts';
import { existingRun, nextStep, type RunRow } from '../records.ts';
import { refuseIfManaged } from '../roles.ts';
import { offerHolderOf, type Target, targetOf } from './bases.ts';
import { assess, describeFiles } from './mergeability.ts';

const OFFER_MS = 5000;

/** Gives the message for the agent, and what to store in the transaction that sends it. */
export async function prepareUpdate(
  parts: Parts,
  { input, signal, audit }: Call<{ id: string }>,
): Promise<{ text: string; store(tx: Tx): Promise<unknown> }> {
  const run = await existingRun(parts.platform.store.db, input.id);
  refuseIfManaged(run, 'updated from the base');
  const target = await targetOf(parts, run);
  const assessment = await assess(parts, run, target);
  if (assessment.behind === 0 && assessment.state !== 'conflict') {
    throw new AetherError('conflict', `The run has every commit of ${target.branch} already.`);
  }
  audit({ branch: target.branch, commit: target.tip });
  await parts.repositories.of(run.workspace_id).hold(offerHolderOf(run.id), target.tip);
  await moveRefsInSandbox(parts, run, target, signal);
  const offer = { branch: target.branch, offered_commit: target.tip };
  return {
    text: requestOf(target, assessment),
    store: (tx) =>
      tx
        .insertInto('run_base_offers')
        .values({ run_id: run.id, ...offer })
        .onConflict((conflict) => conflict.column('run_id').doUpdateSet(offer))
        .execute(),
  };
}

/** A courtesy: the sandbox reads the workspace's objects, so the commit's id serves without it. */
async function moveRefsInSandbox(
  parts: Parts,
  run: RunRow,
  { branch, tip }: Target,
  signal: AbortSignal,
): Promise<void> {
  if (nextStep(run) !== 'attend' || run.runtime_id !== parts.runtime.id) return;
  await within(OFFER_MS, signal, (limit) =>
    new Supervisor(parts.runtime, run.id).ask('offer', { branch, commit: tip }, limit),
  ).catch((err: unknown) =>
    parts.platform.log.info({ err, run: run.id }, "could not move a checkout's base"),
  );
}

function requestOf({ branch, tip }: Target, { behind, conflicts }: Mergeability): string {
  const files = describeFiles(conflicts);
  const finish = 'keep the intent of both sides, check that the result works, and commit it.';
  if (behind === 0) return `Conflict markers are left in ${files}. Resolve them: ${finish}`;
  return [
    `The base branch, ${branch}, has moved on to commit ${tip}, which this repository already has.`,
    `Commit your work, then run \`git merge ${tip}\`.`,
    conflicts.length > 0 ? `Expect conflicts in ${files}.` : '',
    `Resolve any conflict: ${finish}`,
  ]
    .filter(Boolean)
    .join(' ');
}
