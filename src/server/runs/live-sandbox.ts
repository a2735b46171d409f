import { AetherError } from '../../common/errors.ts';
import { refuseIfElsewhere } from './inspection.ts';
import type { Parts } from './parts.ts';
import { nextStep, type RunRow, untilStep } from './records.ts';

/** The run, once its sandbox can be asked for something. Waits, until `signal` aborts, for one that is starting. */
export async function withSandbox(parts: Parts, id: string, signal: AbortSignal): Promise<RunRow> {
  const run = await untilStep(parts, id, ['attend', 'publish', 'none'], signal);
  if (!run || nextStep(run) !== 'attend') {
    throw new AetherError('conflict', 'The run has no sandbox now.', {
      remedy: 'Wait until it is running, or reopen it if it has ended.',
    });
  }
  refuseIfElsewhere(parts, run);
  return run;
}

export function refuseIfPaused(run: RunRow): void {
  if (run.paused_at !== null)
    throw new AetherError('conflict', 'The run is paused.', { remedy: 'Resume it first.' });
}
