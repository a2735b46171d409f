import { AetherError, hasCode } from '../../common/errors.ts';
import { callerFor } from '../access/index.ts';
import type { Tables, Tx } from '../platform/index.ts';
import type { ManagedRun, PinnedAgent } from '../runs/index.ts';
import type { Parts } from './parts.ts';
import { type MissionRow, workspaceOf } from './work.ts';

/** A change to a mission, worked out beforehand. It is made only if the mission is still as it was read. */
export type Step = (tx: Tx) => Promise<void>;

interface Launch extends Omit<ManagedRun, 'owner' | 'workspaceId'>, Pick<Tables['mission_runs'], 'role'> {
  userId: string;
  taskId?: string;
}

/** Launches as a member who may be away, if they still may. Gives the run's id. */
export async function launch(
  parts: Parts,
  tx: Tx,
  mission: MissionRow,
  { userId, role, taskId, ...run }: Launch,
): Promise<string> {
  const workspaceId = workspaceOf(mission);
  const owner = await callerFor(tx, { userId, orgId: mission.org_id });
  const remedy = 'Retry the task as your own, or revise the mission and approve it yourself.';
  if (!owner)
    throw new AetherError('forbidden', 'The member whose runs these are has left the org.', { remedy });
  const needs: [string | undefined, 'launch' | 'use'][] = [
    [workspaceId, 'launch'],
    [run.agent?.id, 'use'],
  ];
  for (const [id, action] of needs) {
    if (id === undefined) continue;
    const held = await parts.resources.get(tx, owner, id).then(({ actions }) => actions, noActionsIfGone);
    if (held.includes(action)) continue;
    throw new AetherError(
      'forbidden',
      `${owner.name} may no longer ${action === 'use' ? 'use its agent' : 'launch in its workspace'}.`,
      { remedy },
    );
  }
  const run_id = await parts.runs.launch(tx, { ...run, owner, workspaceId });
  await tx
    .insertInto('mission_runs')
    .values({ run_id, mission_id: mission.id, role, task_id: taskId })
    .execute();
  return run_id;
}

function noActionsIfGone(error: unknown): string[] {
  if (hasCode(error, 'not_found')) return [];
  throw error;
}

/** Whose run it is to be, and with which agent. */
export interface Runner {
  userId: string;
  agent: PinnedAgent;
}
