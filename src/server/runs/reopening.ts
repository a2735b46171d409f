// What may stop a run from starting, whether it is new or goes on from its branch.

import { AetherError } from '../../common/errors.ts';
import type { Db, Tx } from '../platform/index.ts';
import { refuseIfDiskIsLow } from './driving/checkouts.ts';
import type { Parts } from './parts.ts';
import { existingRun, lockRun, type RunRecord, record } from './records.ts';
import { describeSpending } from './reports.ts';
import { refuseIfCheck } from './roles.ts';
import { budgetStateOf, readSettings } from './settings/settings.ts';
import { acceptTerms } from './settings/terms.ts';

export async function refuseToStart(parts: Parts, db: Db, workspaceId: string): Promise<void> {
  refuseIfDiskIsLow(parts);
  const settings = await readSettings(db, workspaceId);
  if (budgetStateOf(settings) !== 'spent') return;
  throw new AetherError('conflict', `The workspace's budget is spent. ${describeSpending(settings)}`, {
    remedy:
      "Someone who manages the workspace can raise the budget, or reset its count, in the workspace's settings.",
  });
}

/** The run as it stands, which nothing else changes until `tx` ends. */
export async function lockedRun(parts: Parts, tx: Tx, id: string): Promise<RunRecord> {
  await lockRun(parts, tx, id);
  return existingRun(tx, id);
}

export function refuseIfUnpublished(run: RunRecord): void {
  if (!run.unpublished) return;
  throw new AetherError('conflict', 'This run has work that is not on its branch yet.', {
    remedy: 'Close it to publish that first, or discard its checkout.',
  });
}

export async function mayLaunch(parts: Parts, db: Db, memberId: string, run: RunRecord): Promise<boolean> {
  const workspace = { id: run.workspace_id, type: 'workspace' } as const;
  return (await parts.resources.membersWhoMay(db, 'launch', workspace)).includes(memberId);
}

export async function refuseUnlessOwnerMayLaunch(parts: Parts, db: Db, run: RunRecord): Promise<void> {
  if (await mayLaunch(parts, db, run.owner_id, run)) return;
  throw new AetherError(
    'forbidden',
    `${run.owner_name}, who owns this run, may no longer launch in its workspace.`,
    { remedy: 'Hand the run over to someone who may, or launch a new run from its branch.' },
  );
}

/** Queues a run that has ended, to go on from its branch. The caller may steer it. */
export async function reopen(parts: Parts, tx: Tx, run: RunRecord): Promise<void> {
  refuseIfCheck(run);
  refuseIfUnpublished(run);
  await refuseToStart(parts, tx, run.workspace_id);
  await refuseUnlessOwnerMayLaunch(parts, tx, run);
  await acceptTerms(tx, run);
  await record(parts, tx, run.id, { event: { type: 'reopened' } });
}
