import { AetherError, hasCode } from '../../common/errors.ts';
import { callerFor } from '../access/index.ts';
import type { Caller, ResourceNeed } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { ownerOf, type ScheduleRow } from './records.ts';

const VERBS: Record<string, string> = { launch: 'launch in', use: 'use', run: 'run', view: 'view' };

/** Throws `forbidden`, naming what is lacking, unless the member may run that revision. */
export async function authorizeRevision(
  { gate, targets }: Parts,
  member: Caller,
  { target_type, target_id }: Pick<ScheduleRow, 'target_type' | 'target_id'>,
  revision: unknown,
): Promise<void> {
  const target = targets[target_type];
  const needs = [{ need: target.access(target_id), of: `the ${target_type}` }, ...target.needs(revision)];
  // Admin mode ends, and a schedule goes on.
  const caller = { ...member, adminMode: false };
  for (const { need, of } of needs) {
    await gate.authorize(caller, [need], 'schedules.run').catch((error: unknown) => {
      throw hasCode(error, 'forbidden', 'not_found') ? lacking(error, need, of) : error;
    });
  }
}

function lacking(
  error: AetherError,
  { anyOf: [action = 'view'], type }: ResourceNeed,
  of: string,
): AetherError {
  if (error.details?.inTrash)
    return new AetherError('forbidden', `It needs ${of}, which is in the trash.`, { remedy: error.remedy });
  const verb = type === 'task' ? action : (VERBS[action] ?? action);
  return new AetherError('forbidden', `You may not ${verb} ${of}, or it is gone.`, {
    remedy: `Ask its owner for the ${action} permission.`,
  });
}

/** The owner with today's rights. Throws `forbidden` if those no longer cover what the schedule runs. */
export async function authorizedOwner(parts: Parts, row: ScheduleRow): Promise<Caller> {
  const owner = await callerFor(parts.platform.store.db, ownerOf(row));
  if (!owner) throw ownerHasLeft();
  await authorizeRevision(parts, owner, row, JSON.parse(row.revision));
  return owner;
}

export function ownerHasLeft(): AetherError {
  return new AetherError('forbidden', 'Its owner has left the org.');
}

export function inherited({ name }: Caller): AetherError {
  return new AetherError(
    'forbidden',
    `It was ${name}'s, who has left the org, and would now run with your rights.`,
    {
      remedy: 'Review and accept it, then resume it.',
    },
  );
}
