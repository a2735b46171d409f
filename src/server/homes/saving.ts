// Saving an environment's system for the member's runs, and returning to the standard one.
import { AetherError, hasCode } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Environment } from '../../common/operations/environments.ts';
import { iso, MINUTE } from '../platform/index.ts';
import { faultOf, type Systems } from '../sandboxes/index.ts';
import type { Parts } from './parts.ts';
import { amendEnvironment, halt, inTurn, readEnvironment, readEnvironments } from './records.ts';
import type { EnvironmentRow } from './tables.ts';

/** A run that was told of a saved system has this long to start on it before that can be deleted. */
const GRACE_MS = 10 * MINUTE;

export interface RunSystem {
  system?: { saved: string };
  /** Why the member's saved system is not used, if they have one. */
  notices: string[];
}

async function chosenSystems({ runtime }: Parts): Promise<Systems> {
  return runtime[await runtime.chosen()].systems;
}

export async function refuseIfReadOnly(parts: Parts): Promise<void> {
  const obstacle = await (await chosenSystems(parts)).obstacle();
  if (obstacle) throw obstacle;
}

export async function describeSystem(
  parts: Parts,
  row: EnvironmentRow | undefined,
): Promise<Pick<Environment, 'savedAt' | 'readOnly'>> {
  const fault = await faultOf(refuseIfReadOnly(parts));
  return {
    savedAt: row?.saved_id && row.saved_at !== null ? iso(row.saved_at) : null,
    readOnly: fault ? { message: fault.message, remedy: fault.remedy ?? '' } : null,
  };
}

/** Runs go on starting from the last saved system until the new one is whole. */
export function saveSystem(parts: Parts, homeId: string): Promise<void> {
  const { runtime, platform } = parts;
  return inTurn(parts, homeId, async () => {
    const savedBy = await runtime.chosen();
    if (runtime.startedBy(homeId) !== savedBy) {
      throw new AetherError(
        'conflict',
        `Your environment was started before this server moved to ${savedBy}.`,
        {
          remedy: 'Stop it, make your changes again, and save those.',
        },
      );
    }
    const name = `${homeId}-${newId()}`;
    try {
      await runtime[savedBy].systems.save(homeId, name);
    } catch (cause) {
      await faultOf(runtime[savedBy].systems.delete(name));
      if (!hasCode(cause, 'unavailable', 'conflict', 'not_found')) throw cause;
      throw new AetherError('unavailable', `Your environment was not saved: ${cause.message}`, {
        cause,
        remedy: 'Nothing has changed for your runs. Let any installation finish, and save again.',
      });
    }
    await amendEnvironment(parts, homeId, { saved_id: name, saved_at: platform.now() });
  });
}

export function resetSystem(parts: Parts, homeId: string): Promise<void> {
  return inTurn(parts, homeId, async () => {
    await halt(parts, homeId);
    await (await chosenSystems(parts)).discard(homeId);
    await amendEnvironment(parts, homeId, { saved_id: null, saved_at: parts.platform.now() });
  });
}

export async function systemOfRun(parts: Parts, homeId: string, image: string | null): Promise<RunSystem> {
  const saved = (await readEnvironment(parts, homeId))?.saved_id;
  if (!saved) return { notices: [] };
  const without = (why: string): RunSystem => ({
    notices: [`This run does not have its owner's saved environment, since ${why}.`],
  });
  if (image) return without(`the workspace names the image ${image}`);
  const systems = await chosenSystems(parts);
  if (await systems.obstacle()) return without('this server can no longer mount it');
  if (!(await systems.has(saved))) return without('that is no longer on this server. Save it again');
  return { system: { saved }, notices: [] };
}

/** Deletes the saved systems that have been replaced or reset, and those that a crash left half made. */
export async function deleteSuperseded(parts: Parts): Promise<void> {
  const rows = await readEnvironments(parts);
  if (rows.length === 0) return;
  const systems = await chosenSystems(parts);
  for (const name of await systems.list()) {
    const homeId = rows.find(({ home_id }) => name.startsWith(`${home_id}-`))?.home_id;
    if (!homeId) continue;
    // By then, a save that was under way has either been recorded or failed.
    const row = await inTurn(parts, homeId, () => readEnvironment(parts, homeId));
    if (row?.saved_id !== name && parts.platform.now() - (row?.saved_at ?? 0) > GRACE_MS)
      await systems.delete(name);
  }
}
