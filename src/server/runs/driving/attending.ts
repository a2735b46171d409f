// What a driver does while the agent lives. Any of it can be cut short by a crash and begun again.

import { hasCode } from '../../../common/errors.ts';
import { Supervisor } from '../../sandboxes/index.ts';
import { followAgent } from '../agents/following.ts';
import { launchOf } from '../agents/launching.ts';
import { whileBorrowing } from '../agents/lending/borrowing.ts';
import { loanOf } from '../agents/lending/loans.ts';
import { within } from '../deadlines.ts';
import { markDelivered, openingMessages, waitingMessages } from '../messages.ts';
import type { Parts } from '../parts.ts';
import { type Change, nextStep, type RunRecord, untilRun } from '../records.ts';
import { acceptedTerms } from '../settings/terms.ts';
import { environmentOf } from '../settings/variables.ts';
import { serveHelper } from './helper-calls.ts';
import { memoryProblemOf } from './memory.ts';
import { isRunning } from './steps.ts';

/** An agent may work for hours, and many may at once. Changes come by the bus, and only a time limit does not. */
const QUIET_RECHECK_MS = 15_000;

/** Starts the agent unless it has been started, and serves it until it exits or the run is stopped. */
export async function attend(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<Change | null> {
  const serveUntilStopped = (
    accountEnv: Record<string, string>,
    until: AbortSignal,
  ): Promise<Change | null> =>
    within(null, until, (waiting) =>
      Promise.race([serve(parts, run, accountEnv, waiting), untilStopped(parts, run, waiting)]),
    );
  try {
    const loan = await loanOf(parts.platform.store.db, run);
    return await (loan
      ? whileBorrowing(parts, loan, signal, serveUntilStopped)
      : serveUntilStopped({}, signal));
  } catch (error) {
    signal.throwIfAborted();
    // A supervisor that cannot start the agent never will. After any other failure the driver tries again.
    if (hasCode(error, 'git_failed') || !(await isRunning(parts, run.id)))
      return { event: { type: 'lost', problem: await memoryProblemOf(parts, run.id) } };
    throw error;
  }
}

async function serve(
  parts: Parts,
  run: RunRecord,
  accountEnv: Record<string, string>,
  signal: AbortSignal,
): Promise<Change> {
  const supervisor = new Supervisor(parts.runtime, run.id);
  const { db } = parts.platform.store;
  const opening = await openingMessages(db, run);
  const { env, secrets } = environmentOf(parts, (await acceptedTerms(db, run)).variables);
  await supervisor.ask(
    'start',
    { ...(await launchOf(db, run, opening, { ...env, ...accountEnv })), secrets },
    signal,
  );
  await markDelivered(parts, run.id, opening);

  const exit = followAgent(parts, run, supervisor.ask('wait', {}, signal), signal);
  // An agent may exit on reading a message. That it took the message must be stored before the exit is.
  const gone = new AbortController();
  void Promise.allSettled([exit]).then(() => gone.abort());
  void serveHelper(parts, run, AbortSignal.any([gone.signal, signal]));
  await passOnRequests(parts, run, { until: gone.signal, signal });
  const { exitCode, problem } = await exit;
  const lack = exitCode === 0 ? undefined : await memoryProblemOf(parts, run.id);
  return { event: { type: 'exited', exitCode, problem: lack ?? problem } };
}

/** Pauses and resumes the agent as the store says, and delivers its messages. */
async function passOnRequests(
  parts: Parts,
  { id }: RunRecord,
  { until, signal }: { until: AbortSignal; signal: AbortSignal },
): Promise<void> {
  // An earlier driver may have left it either way.
  let isPaused: boolean | undefined;
  async function passOn(run: RunRecord): Promise<boolean> {
    const shouldPause = run.paused_at !== null;
    if (shouldPause !== isPaused) await (shouldPause ? parts.runtime.pause(id) : parts.runtime.resume(id));
    isPaused = shouldPause;
    return takesMessages(run) && !(await deliverMessages(parts, id, signal));
  }
  await untilRun(parts, id, passOn, until, QUIET_RECHECK_MS);
}

/** A headless agent takes one only while it is held up. Otherwise messages wait for it to exit, and reopen the run. */
function takesMessages({ mode, attention, paused_at }: RunRecord): boolean {
  return paused_at === null && (mode !== 'headless' || attention === 'login' || attention === 'limit');
}

/** False if the agent has exited. The supervisor drops a message that it has had, so sending again is safe. */
async function deliverMessages(parts: Parts, id: string, signal: AbortSignal): Promise<boolean> {
  for (const message of await waitingMessages(parts.platform.store.db, id)) {
    const { delivered } = await new Supervisor(parts.runtime, id).ask('message', message, signal);
    if (!delivered) return false;
    await markDelivered(parts, id, [message]);
  }
  return true;
}

/** Null if someone stopped the run. If its time runs out first, the request to stop it. */
async function untilStopped(
  parts: Parts,
  { id, attempt, deadline_at }: RunRecord,
  signal: AbortSignal,
): Promise<Change | null> {
  const isOverdue = (run: RunRecord): boolean =>
    run.deadline_at !== null && run.paused_at === null && run.deadline_at <= parts.platform.now();
  const isStopped = (run: RunRecord): boolean => nextStep(run) !== 'attend' || run.attempt !== attempt;
  const recheckMs = deadline_at === null ? QUIET_RECHECK_MS : undefined;
  const run = await untilRun(parts, id, (run) => isStopped(run) || isOverdue(run), signal, recheckMs);
  return run && !isStopped(run) && isOverdue(run)
    ? { event: { type: 'stop-requested', how: 'timed-out' } }
    : null;
}
