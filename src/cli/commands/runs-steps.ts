import type { Run } from '../../common/operations/runs.ts';
import { describePlace, HOLD_WORDS, STEP_WORDS } from '../../common/runs/launch-steps.ts';
import { printable, say } from '../output.ts';

/** Gives a function that is shown a run again and again, and says what is new of its launch. */
export function stepTeller(): (run: Run) => void {
  let lastStep: string | undefined;
  let toldLines = 0;
  let isSetupNews = false;
  return (run) => {
    const step = stepOf(run);
    if (step && step !== lastStep) say(printable(step));
    lastStep = step;
    // A set-up that was over before anyone looked, or in an earlier attempt, is no news.
    isSetupNews ||= run.step?.name === 'setup' || (run.attempt === 1 && run.startedAt === null);
    if (!run.setup || !isSetupNews) return;
    const lines = run.setup.output.split('\n').slice(0, -1);
    for (const line of lines.slice(Math.max(0, toldLines - run.setup.skippedLines)))
      say(`  ${printable(line)}`);
    toldLines = run.setup.skippedLines + lines.length;
  };
}

function stepOf({ state, queuePlace, heldBy, step, paused }: Run): string | undefined {
  if (queuePlace !== null)
    return `${describePlace(queuePlace)}.${heldBy ? ` ${HOLD_WORDS[heldBy].cause}` : ''}`;
  if (paused) return 'Paused.';
  if (state !== 'provisioning' || !step) return undefined;
  return `${STEP_WORDS[step.name].doing}${step.detail ? `: ${step.detail}` : '…'}`;
}
