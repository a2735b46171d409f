// An errand is a sandbox for one short job. Removing it ends whatever hangs in it.
import { newId } from '../../../../common/ids.ts';
import { DEFAULT_SETTINGS, type SandboxSpec, Supervisor } from '../../../sandboxes/index.ts';
import type { Parts } from '../../parts.ts';

export type ErrandParts = Pick<Parts, 'platform' | 'runtime' | 'proxy' | 'environments'>;
export type ErrandSpec = Pick<SandboxSpec, 'homeOf'> &
  Partial<Pick<SandboxSpec, 'outbound' | 'settings' | 'system' | 'lent' | 'onProgress'>>;

/** The home, with the saved system that its member's own runs have. */
export async function asRunsOf({ environments }: ErrandParts, homeId: string): Promise<ErrandSpec> {
  return { homeOf: homeId, system: (await environments.systemOfRun(homeId, null)).system };
}

/** It has no checkout, and no network unless it asks. */
export async function onErrand<Result>(
  { platform, runtime, proxy }: ErrandParts,
  spec: ErrandSpec,
  signal: AbortSignal,
  work: (supervisor: Supervisor) => Promise<Result>,
): Promise<Result> {
  const id = newId();
  await runtime.check();
  // The drivers' sweep removes every sandbox whose lease nobody holds, so a crash leaves none behind.
  const lease = await platform.store.transact((tx) => platform.leases.take(tx, `run:${id}`));
  try {
    await runtime.start({
      id,
      objectsDir: null,
      outbound: false,
      settings: DEFAULT_SETTINGS,
      signal,
      ...spec,
    });
    if (spec.outbound) await proxy.ensure();
    return await work(new Supervisor(runtime, id));
  } finally {
    await runtime.remove(id).finally(() => platform.store.transact(async (tx) => lease?.release(tx)));
  }
}
