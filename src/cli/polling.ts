import { setTimeout as pause } from 'node:timers/promises';
import { hasCode } from '../common/errors.ts';
import { say } from './output.ts';

const FIRST_PAUSE_MS = 25;
const LONGEST_PAUSE_MS = 500;
const LONGEST_OUTAGE_MS = 5 * 60_000;

/** Asks until the answer is the one awaited. Once the server has answered, it may restart meanwhile. */
export async function pollUntil<Answer>(
  ask: () => Promise<Answer>,
  isAwaited: (answer: Answer) => boolean,
  signal?: AbortSignal,
): Promise<Answer> {
  let answer = await ask();
  let silentSince: number | undefined;
  for (let ms = FIRST_PAUSE_MS; !isAwaited(answer); ms = Math.min(ms * 1.2, LONGEST_PAUSE_MS)) {
    await pause(ms, undefined, { signal });
    try {
      answer = await ask();
      silentSince = undefined;
    } catch (error) {
      if (!hasCode(error, 'unavailable')) throw error;
      if (silentSince === undefined) say(`${error.message} Still waiting.`);
      silentSince ??= Date.now();
      if (Date.now() - silentSince > LONGEST_OUTAGE_MS) throw error;
    }
  }
  return answer;
}
