// What the steps of a run's driver have in common.
import { setTimeout as delay } from 'node:timers/promises';
import { AetherError, messageOf } from '../../../common/errors.ts';
import { EMPTY_DIFF } from '../../../common/runs/diff.ts';
import { isOutage } from '../../platform/index.ts';
import type { Problem } from '../lifecycle.ts';
import type { Parts } from '../parts.ts';
import type { Change, RunRecord } from '../records.ts';
import { isDiskLow } from './checkouts.ts';
import { memoryProblemOf } from './memory.ts';

/** A dying supervisor's connections can close a moment before its socket does. */
const SETTLE_MS = 50;
/** How git and Node tell of a full disk. */
const WRITE_FAILED = /no space left on device|(couldn't|unable to|failed to) write/i;

/** Only the runtime can say that a sandbox is gone. If it cannot be reached, this throws. */
export async function isRunning({ runtime }: Parts, id: string): Promise<boolean> {
  await delay(SETTLE_MS);
  const connection = await runtime.connect(id);
  // Some streams take being destroyed for an error.
  connection?.on('error', () => {}).destroy();
  return connection !== null;
}

/** A run does not fail for what will pass by itself: its driver comes back until it has. */
export function throwIfPassing(parts: Parts, error: unknown): void {
  if (isOutage(error) || (isDiskLow(parts) && WRITE_FAILED.test(messageOf(error)))) throw error;
}

/** Ends a run whose agent never started. There is no work to publish, but like every run it gets its branch. */
export async function callOff({ runtime, repositories }: Parts, run: RunRecord): Promise<Change> {
  await runtime.stop(run.id);
  // A checkout that is half set up serves nobody.
  const spoiled = run.launch_step === 'setup' ? { checkout_owner_id: null } : {};
  if (run.published_commit) return { event: { type: 'published' }, also: spoiled };
  await repositories.of(run.workspace_id).pointRunBranch(run.branch, run.base_commit);
  const also = {
    published_commit: run.base_commit,
    follows_base: 0,
    stats: JSON.stringify(EMPTY_DIFF.stats),
  };
  return { event: { type: 'published' }, also };
}

export async function problemOf(
  parts: Parts,
  run: RunRecord,
  what: string,
  error: unknown,
): Promise<Problem> {
  parts.platform.log.warn({ err: error, run: run.id }, what);
  const memory = await memoryProblemOf(parts, run.id);
  const complaint = memory?.message ?? (await parts.runtime.complaint(run.id));
  return {
    message: `${what}. ${messageOf(error)} ${complaint}`.replaceAll('\0', '').trim(),
    remedy: memory?.remedy ?? ((error instanceof AetherError && error.remedy) || null),
  };
}
