// The one way to change a mission.
import type { Updateable } from 'kysely';
import { AetherError } from '../../common/errors.ts';
import {
  ACTIVE_STATES,
  type MissionEvent,
  type MissionState,
  stateAfter,
} from '../../common/missions/states.ts';
import { notify, withdraw } from '../inbox/index.ts';
import type { Tables, Tx } from '../platform/index.ts';
import { needsOf } from './needs.ts';
import type { Parts } from './parts.ts';
import { type MissionRow, readMission, readWork, type Work } from './work.ts';

export const ADVANCE_JOB = { kind: 'missions.advance' };

const STATE_WORDS: Record<MissionState, string> = {
  planning: 'is still being broken down into tasks',
  draft: 'is a draft',
  approved: 'is approved, but has not started',
  running: 'is at work',
  verifying: 'is being verified',
  unverified: 'has failed its verification',
  verified: 'is verified, and waits to be delivered',
  delivering: 'is being delivered',
  delivered: 'has been delivered',
  claimed: 'has been claimed by an outside agent',
  reported: 'has been reported as done',
  cancelled: 'has been cancelled',
};

/** A mission's changes launch and stop runs, so they take turns under the same lock as those. */
export async function lockMission({ resources }: Parts, tx: Tx, id: string): Promise<void> {
  await resources.lockTree(tx, (await readMission(tx, id)).org_id);
}

/** Changes a mission as it stands under its lock, then has it go on from there. */
export async function change<Result>(
  parts: Parts,
  tx: Tx,
  id: string,
  edit: (work: Work) => Promise<Result>,
): Promise<Result> {
  await lockMission(parts, tx, id);
  const before = await readWork(tx, id);
  const result = await edit(before);
  await conclude(parts, tx, before);
  await parts.platform.jobs.enqueue(tx, ADVANCE_JOB, id);
  return result;
}

/** Tells those who watch it, and its approver if it has come to need them for something new. */
export async function conclude({ platform, resources }: Parts, tx: Tx, before: Work): Promise<void> {
  const { id } = before.mission;
  const after = await readWork(tx, id);
  const needs = needsOf(after).filter(({ kind }) => kind !== 'attention');
  await amend(tx, id, { seq: after.mission.seq + 1, needs_person: Number(needs.length > 0) });
  await resources.touch(tx, id);
  for (const around of [after.mission.document_id, after.mission.workspace_id])
    if (around) await resources.signal(tx, around);

  const known = new Set(needsOf(before).map(({ message }) => message));
  const isOwnDoing = (kind: string): boolean =>
    kind === 'manual' || (kind === 'approval' && before.mission.state !== 'planning');
  const news = needs.find(({ kind, message }) => !known.has(message) && !isOwnDoing(kind));
  const userId = after.version?.approved_by ?? after.mission.owner_id;
  if (needs.length === 0 && before.mission.needs_person) await withdraw(tx, id, ['mission_needs_you']);
  if (news)
    await notify(
      tx,
      { userId, kind: 'mission_needs_you', resourceId: id, note: news.message },
      platform.now(),
    );
}

export async function amend(tx: Tx, id: string, columns: Updateable<Tables['missions']>): Promise<void> {
  await tx.updateTable('missions').set(columns).where('id', '=', id).execute();
}

export async function amendTask(
  tx: Tx,
  key: { mission_id: string; task_id: string },
  columns: Updateable<Tables['mission_tasks']>,
): Promise<void> {
  const { mission_id, task_id } = key;
  await tx
    .updateTable('mission_tasks')
    .set(columns)
    .where((where) => where.and({ mission_id, task_id }))
    .execute();
}

export function refuseUnless({ state }: MissionRow, event: MissionEvent): MissionState {
  const next = stateAfter(state, event);
  if (next) return next;
  const remedy =
    ['edited', 'approved'].includes(event) && stateAfter(state, 'revised') ? 'Revise it first.' : undefined;
  throw new AetherError('conflict', `That cannot be done now: the mission ${STATE_WORDS[state]}.`, {
    remedy,
    details: { state },
  });
}

/** Moves the mission on, and locks or unlocks its plan to match. Gives it as it then is. */
export async function move(
  { resources }: Parts,
  tx: Tx,
  mission: MissionRow,
  event: MissionEvent,
): Promise<MissionRow> {
  const state = refuseUnless(mission, event);
  await amend(tx, mission.id, { state, held_by: null });
  const isActive = ACTIVE_STATES.includes(state);
  if (mission.document_id && isActive !== ACTIVE_STATES.includes(mission.state)) {
    const reason = 'This plan is locked while its mission is at work. Revise the mission to change it.';
    await resources.lock(tx, mission.org_id, mission.document_id, isActive ? reason : null);
  }
  return { ...mission, state };
}
