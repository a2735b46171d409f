// What a driver does while the agent lives. Any of it can be cut short by a crash and begun again.
import { setTimeout as delay } from 'node:timers/promises';
import { hasCode } from '../../common/errors.ts';
import { Supervisor } from '../sandboxes/index.ts';
import { followAgent } from './agents/following.ts';
import { launchOf } from './agents/launching.ts';
import { within } from './deadlines.ts';
import { markDelivered, openingMessages, waitingMessages } from './messages.ts';
import type { Parts } from './parts.ts';
import { type Change, nextStep, type RunRecord, untilRun } from './records.ts';

/** A dying supervisor's connections can close a moment before its socket does. */
const SETTLE_MS = 50;

/** Starts the agent unless it has been started, and serves it until it exits or the run is stopped. */
export async function attend(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<Change | null> {
  try {
    return await within(null, signal, (waiting) =>
      Promise.race([serve(parts, run, waiting), untilStopped(parts, run, waiting)]),
    );
  } catch (error) {
    await delay(SETTLE_MS, undefined, { signal });
    // A supervisor that cannot start the agent never will.
    if (hasCode(error, 'git_failed')) return { event: { type: 'lost' } };
    // Only the runtime can say that a sandbox is gone. After any other failure the driver tries again.
    const connection = await parts.runtime.connect(run.id);
    if (!connection) return { event: { type: 'lost' } };
    connection.destroy();
    throw error;
  }
}

async function serve(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<Change> {
  const supervisor = new Supervisor(parts.runtime, run.id);
  const opening = await openingMessages(parts.platform.store.db, run);
  await supervisor.ask('start', await launchOf(parts.platform.store.db, run, opening), signal);
  await markDelivered(parts, run.id, opening);

  const exit = followAgent(parts, run, supervisor.ask('wait', {}, signal), signal);
  // An agent may exit on reading a message. That it took the message must be stored before the exit is.
  const gone = new AbortController();
  void Promise.allSettled([exit]).then(() => gone.abort());
  await deliverMessages(parts, run, { until: gone.signal, signal });
  return { event: { type: 'exited', ...(await exit) } };
}

/** The supervisor drops a message that it has had, so one whose delivery was not stored is safely sent again. */
async function deliverMessages(
  parts: Parts,
  { id }: RunRecord,
  { until, signal }: { until: AbortSignal; signal: AbortSignal },
): Promise<void> {
  const supervisor = new Supervisor(parts.runtime, id);
  async function deliverWaiting(): Promise<boolean> {
    for (const message of await waitingMessages(parts.platform.store.db, id)) {
      const { delivered } = await supervisor.ask('message', message, signal);
      if (!delivered) return true;
      await markDelivered(parts, id, [message]);
    }
    return false;
  }
  await untilRun(parts, id, (run) => takesMessages(run) && deliverWaiting(), until);
}

/** A headless agent takes one only while it is held up. Otherwise messages wait for it to exit, and reopen the run. */
function takesMessages({ mode, attention, paused_at }: RunRecord): boolean {
  return paused_at === null && (mode !== 'headless' || attention === 'login' || attention === 'limit');
}

/** Null if someone stopped the run. If its time runs out first, the request to stop it. */
async function untilStopped(
  parts: Parts,
  { id, attempt }: RunRecord,
  signal: AbortSignal,
): Promise<Change | null> {
  const isOverdue = (run: RunRecord): boolean =>
    run.deadline_at !== null && run.paused_at === null && run.deadline_at <= parts.platform.now();
  const isStopped = (run: RunRecord): boolean => nextStep(run) !== 'attend' || run.attempt !== attempt;
  const run = await untilRun(parts, id, (run) => isStopped(run) || isOverdue(run), signal);
  return run && !isStopped(run) && isOverdue(run)
    ? { event: { type: 'stop-requested', how: 'timed-out' } }
    : null;
}
