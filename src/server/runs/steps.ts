// What a driver does before a run ends. Each step can be cut short by a crash and begun again.
import { AetherError, messageOf } from '../../common/errors.ts';
import { EMPTY_DIFF } from '../../common/runs/diff.ts';
import { MINUTE } from '../platform/index.ts';
import { Supervisor, sandboxSettingsOf } from '../sandboxes/index.ts';
import { checkoutRefsOf } from './bases.ts';
import { authorOf } from './credits.ts';
import { within } from './deadlines.ts';
import type { Problem } from './lifecycle.ts';
import { chooseOpeningMessages } from './messages.ts';
import type { Parts } from './parts.ts';
import type { Change, RunRecord } from './records.ts';

const CHECKOUT_MS = 10 * MINUTE;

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
      settings: await sandboxSettingsOf(parts.platform.store.db, run.workspace_id),
      signal,
    });
    await Promise.all([repository.hold(run.id, run.base_commit), proxy.ensure()]);
    const checkout = { ...(await checkoutRefsOf(parts, run)), author: authorOf(run) };
    const supervisor = new Supervisor(runtime, run.id);
    const { notices } = await within(CHECKOUT_MS, signal, (limit) =>
      supervisor.ask('checkout', checkout, limit),
    );
    await chooseOpeningMessages(parts, run);
    // The launch may have said that its base is behind a remote.
    const all = new Set([...(run.attempt === 1 ? JSON.parse(run.notices) : []), ...notices]);
    return { event: { type: 'provisioned' }, also: { notices: JSON.stringify([...all]) } };
  } catch (error) {
    signal.throwIfAborted();
    const problem = await problemOf(parts, run, 'The sandbox could not be prepared', error);
    return { event: { type: 'provisioning-failed', problem } };
  }
}

/** Ends a run whose agent never started. There is no work to publish, but like every run it gets its branch. */
export async function callOff({ runtime, repositories }: Parts, run: RunRecord): Promise<Change> {
  await runtime.remove(run.id);
  if (run.published_commit) return { event: { type: 'published' } };
  await repositories.of(run.workspace_id).pointRunBranch(run.branch, run.base_commit);
  const also = { published_commit: run.base_commit, stats: JSON.stringify(EMPTY_DIFF.stats) };
  return { event: { type: 'published' }, also };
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
