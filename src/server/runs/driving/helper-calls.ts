// Answering the helper command of a run's sandbox, for as long as its agent lives.
import { setTimeout as delay } from 'node:timers/promises';
import type { Requests } from '../../../common/supervisor/protocol.ts';
import { publicError } from '../../platform/index.ts';
import { Supervisor } from '../../sandboxes/index.ts';
import type { Parts } from '../parts.ts';
import type { RunRecord } from '../records.ts';

const RETRY_MS = 3000;

/** A call may come twice, under the same id. What it holds is untrusted. */
export type CallHandler = (
  runId: string,
  call: { id: string; json: string },
  signal: AbortSignal,
) => Promise<unknown>;

/** Never rejects: whether the sandbox lives is for others to find out. */
export async function serveHelper(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<void> {
  const { log } = parts.platform;
  const supervisor = new Supervisor(parts.runtime, run.id);
  let answered: Requests['calls']['answered'] = [];
  while (!signal.aborted) {
    try {
      const calls = await supervisor.ask('calls', { answered }, signal);
      answered = [];
      for (const call of calls) {
        const outcome = await Promise.resolve(parts.onHelperCall?.(run.id, call, signal)).then(
          (answer) => ({ answer }),
          (error: unknown) => ({ error: signal.aborted ? error : publicError(error, log) }),
        );
        signal.throwIfAborted();
        answered.push({ id: call.id, json: JSON.stringify(outcome) });
      }
    } catch (err) {
      log.debug({ err, run: run.id }, "could not hear a sandbox's helper");
      await Promise.allSettled([delay(RETRY_MS, undefined, { signal })]);
    }
  }
}
