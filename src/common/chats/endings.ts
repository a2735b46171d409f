import type { EventOf, Outcome, ToolResult } from './events.ts';
import { MAX_STEPS } from './limits.ts';

interface Explanation {
  message: string;
  remedy?: string | undefined;
}

const ENDINGS: Record<Exclude<Outcome, 'done'>, Explanation> = {
  stopped: { message: 'Stopped.' },
  failed: { message: 'The turn failed.' },
  interrupted: {
    message: 'The server stopped during this turn.',
    remedy: 'Nothing was repeated. Look at what was done before you go on.',
  },
  cut: {
    message: "The reply reached the model's limit on tokens.",
    remedy: 'None of its tool calls were made. Go on, or ask for less at a time.',
  },
  step_limit: {
    message: `The assistant paused after ${MAX_STEPS} steps.`,
    remedy: 'Go on, or point it another way.',
  },
};

/** What a person is told of a turn that did not simply finish. */
export function explainEnding({ outcome, error }: EventOf<'turn-ended'>): Explanation | undefined {
  return outcome === 'done' ? undefined : (error ?? ENDINGS[outcome]);
}

export const RESULT_WORDS: Record<ToolResult['status'], string> = {
  done: 'Done',
  failed: 'Failed',
  refused: 'Refused',
  timed_out: 'Timed out',
  cancelled: 'Stopped',
};
