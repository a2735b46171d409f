import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Steps } from '../../common/documents/steps.ts';

const TURN_MS = 10;

/** Lets other requests in every few milliseconds, and stops if whoever asked has gone. */
export async function inTurns<Result>(steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  let turnStart = performance.now();
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    if (performance.now() - turnStart < TURN_MS) continue;
    await nextTurn(undefined, { signal });
    turnStart = performance.now();
  }
}
