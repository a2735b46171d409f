// Where a connection leads: into a run, or into the member's own environment.
import type { Readable, Writable } from 'node:stream';
import { AetherError } from '../../common/errors.ts';
import { isPort } from '../../common/ssh/names.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import { type Caller, MINUTE, may } from '../platform/index.ts';
import type { Supervisor } from '../sandboxes/index.ts';
import type { Parts } from './parts.ts';
import { withoutSignIns } from './sign-ins.ts';

/** A page opens many connections, and they are one use of its port. */
const FORWARD_AUDITED_EVERY_MS = 10 * MINUTE;

export interface Destination {
  /** Undefined for the environment. */
  runId: string | undefined;
  /** Where a shell starts. */
  folder: string;
  /** For a session, which may change files, or else for a forward. */
  supervisor(use: 'session' | 'forward'): Promise<Supervisor>;
  /** Throws once the member, as they stand now, may no longer be there. */
  recheck(caller: Caller): Promise<void>;
}

export async function admit(
  { gate, visits, environments }: Parts,
  caller: Caller,
  { runId, operation }: { runId: string | undefined; operation: string },
  signal: AbortSignal,
): Promise<Destination> {
  if (runId === undefined)
    return {
      runId,
      folder: INSIDE.home,
      supervisor: () => environments.open(caller),
      recheck: async () => {},
    };
  await gate.authorize(caller, [may('steer', 'run', runId)], operation);
  const visit = await visits.begin(runId, signal);
  return {
    runId,
    folder: INSIDE.checkout,
    supervisor: (use) => visit.enter(use === 'session' ? caller.userId : undefined),
    async recheck(current): Promise<void> {
      if (!(await gate.standing(current, 'run', runId)).actions.includes('steer'))
        throw new AetherError('forbidden', 'You may no longer steer this run.');
      await visit.confirm();
    },
  };
}

/** Connects to a port on the sandbox's own loopback. */
export async function openPort(
  { platform, gate }: Parts,
  { caller, destination, port }: { caller: Caller; destination: Destination; port: number },
  signal: AbortSignal,
): Promise<{ input: Writable; output: Readable; exited: Promise<unknown> }> {
  if (!isPort(port)) throw new AetherError('invalid_input', 'A port is a number from 1 to 65535.');
  const supervisor = await destination.supervisor('forward');
  const targetId = destination.runId;
  const key = `ssh-forward:${caller.userId}:${targetId}:${port}`;
  if ((await platform.counters.add(key, 1, FORWARD_AUDITED_EVERY_MS)).total === 1) {
    const record = { actor: caller, operation: 'ssh.forward', targetId, details: { port } };
    await platform.store.transact((tx) => gate.audit(tx, { ...record, outcome: 'done' }));
  }
  const { stdio, exited } = await supervisor.conduit({ type: 'connect', port }, signal);
  const input = withoutSignIns();
  return { input, output: input.pipe(stdio), exited };
}
