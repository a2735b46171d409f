import type { RunSummary } from '../../common/operations/runs.ts';

/** A mission's verification is steered by nobody, its owner included. */
export function maySteer({ actions, role }: RunSummary): boolean {
  return actions.includes('steer') && role !== 'check';
}
