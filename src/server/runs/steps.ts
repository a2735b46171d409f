// What a driver does before a run ends. Each step can be cut short by a crash and begun again.
import { setTimeout as delay } from 'node:timers/promises';
import { AetherError, hasCode, messageOf } from '../../common/errors.ts';
import { DEFAULT_SIZE, SCROLLBACK_LINES } from '../../common/runs/terminal-socket.ts';
import type { Author } from '../../common/supervisor/protocol.ts';
import { MINUTE } from '../platform/index.ts';
import { Supervisor } from '../sandboxes/index.ts';
import { commandFor } from './command-line.ts';
import { within } from './deadlines.ts';
import type { Problem } from './lifecycle.ts';
import type { Parts } from './parts.ts';
import { type Change, type RunRecord, readLaunch, untilStep } from './records.ts';

const CHECKOUT_MS = 10 * MINUTE;
/** A dying supervisor's connections can close a moment before its socket does. */
const SETTLE_MS = 50;

const TERMINAL_ENV = { TERM: 'xterm-256color', COLORTERM: 'truecolor' };

/** Git refuses a name that is all punctuation. */
export function authorOf({ owner_name: name, owner_email: email }: RunRecord): Author {
  return { name: /[^\s.,:;<>"\\']/.test(name) ? name : email, email };
}

/** The agent has not started, so whatever an earlier attempt left is thrown away. */
export async function provision(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<Change> {
  const { runtime, proxy } = parts;
  const repository = parts.repositories.of(run.workspace_id);
  try {
    await runtime.remove(run.id);
    await runtime.start({
      id: run.id,
      objectsDir: repository.objectsDir,
      homeOf: run.owner_id,
      outbound: true,
    });
    await Promise.all([repository.hold(run.id, run.base_commit), proxy.ensure()]);
    const checkout = {
      base: run.base_commit,
      baseBranch: run.base_branch,
      branch: run.branch,
      author: authorOf(run),
    };
    const supervisor = new Supervisor(runtime, run.id);
    const { notices } = await within(CHECKOUT_MS, signal, (limit) =>
      supervisor.ask('checkout', checkout, limit),
    );
    return { event: { type: 'provisioned' }, also: { notices: JSON.stringify(notices) } };
  } catch (error) {
    signal.throwIfAborted();
    const problem = await problemOf(parts, run, 'The sandbox could not be prepared', error);
    return { event: { type: 'provisioning-failed', problem } };
  }
}

/** Starts the agent unless it has been started, and waits until it exits or someone stops the run. */
export async function attend(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<Change | null> {
  const { task, command } = await readLaunch(parts.platform.store.db, run.id);
  const { env, ...invocation } = commandFor(command, task, run.mode);
  const launch = {
    ...invocation,
    task,
    env: { ...TERMINAL_ENV, ...env, AETHER_RUN_ID: run.id },
    size: DEFAULT_SIZE,
    scrollback: SCROLLBACK_LINES,
  };
  const supervisor = new Supervisor(parts.runtime, run.id);

  async function exit(waiting: AbortSignal): Promise<Change> {
    await supervisor.ask('start', launch, waiting);
    return { event: { type: 'exited', ...(await supervisor.ask('wait', {}, waiting)) } };
  }

  try {
    return await within(null, signal, (waiting) =>
      Promise.race([exit(waiting), untilStep(parts, run.id, ['publish', 'none'], waiting).then(() => null)]),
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

export async function problemOf(
  parts: Parts,
  run: RunRecord,
  what: string,
  error: unknown,
): Promise<Problem> {
  parts.platform.log.warn({ err: error, run: run.id }, what);
  const complaint = await parts.runtime.complaint(run.id);
  return {
    message: `${what}. ${messageOf(error)} ${complaint}`.replaceAll('\0', '').trim(),
    remedy: (error instanceof AetherError && error.remedy) || null,
  };
}
