// Making and changing a draft.
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { inOrder } from '../../common/missions/graph.ts';
import type { Task } from '../../common/missions/tasks.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { Operations } from '../../common/operations/index.ts';
import type { MissionNeed, MissionSettings } from '../../common/operations/missions.ts';
import { isBranchName, isReservedBranch } from '../../common/repositories/refs.ts';
import { shortened } from '../../common/words.ts';
import type { Call, Caller } from '../platform/index.ts';
import { titleOf } from '../runs/index.ts';
import { amend, change, move } from './changing.ts';
import { startPlanning } from './integrators.ts';
import type { Parts } from './parts.ts';
import { type Plan, planOfNoDocument, planReader } from './plan.ts';
import { targetOf } from './targets.ts';
import { readMission, settingsOf, tasksOf, workspaceOf } from './work.ts';

export type CallOf<Verb extends keyof Operations['missions']> = Call<
  ParsedInputOf<Operations['missions'][Verb]>
>;

const MAX_QUOTED_LENGTH = 200;

const DEFAULTS: MissionSettings = {
  verify: '',
  verifyTimeoutSeconds: 1800,
  target: null,
  review: false,
  maxParallel: 8,
};

export async function readPlan(
  { platform, rooms }: Parts,
  documentId: string | null,
  tasks: Task[],
): Promise<Plan> {
  if (documentId === null) return planOfNoDocument(tasks);
  return rooms.read(documentId, await planReader(platform.store.db, documentId, tasks));
}

export function questionsNeed({ openQuestions: [first, ...others] }: Plan): MissionNeed | undefined {
  if (first === undefined) return undefined;
  const more = others.length > 0 ? `, and ${others.length} more` : '';
  const message = `The document has an open question: “${shortened(first, MAX_QUOTED_LENGTH)}”${more}.`;
  return { kind: 'questions', message };
}

export function refuseOpenQuestions(plan: Plan): void {
  const need = questionsNeed(plan);
  if (!need) return;
  throw new AetherError('conflict', need.message, {
    remedy: 'The team must answer or withdraw each first, in the document or with `aether questions`.',
  });
}

export function refuseMissingLinks({ missing }: Plan): void {
  const [taskId, [id] = []] = Object.entries(missing).find(([, ids]) => ids.length > 0) ?? [];
  if (taskId === undefined) return;
  throw new AetherError(
    'invalid_input',
    `The task ${taskId} links to ${id}, which is no block or standing decision of the mission's document.`,
  );
}

/** A link that a stored task already has may lead nowhere, or two such tasks could not be mended one by one. */
async function checkGraph(
  parts: Parts,
  caller: Caller,
  documentId: string | null,
  { tasks, stored = [] }: { tasks: Task[]; stored?: Task[] },
): Promise<void> {
  inOrder(tasks);
  const plan = await readPlan(parts, documentId, tasks);
  if (caller.via) refuseOpenQuestions(plan);
  const known = new Map(stored.map(({ id, blocks, decisions }) => [id, [...blocks, ...decisions]]));
  for (const [id, links] of Object.entries(plan.missing))
    plan.missing[id] = links.filter((link) => !known.get(id)?.includes(link));
  refuseMissingLinks(plan);
}

function checkTarget({ target }: Partial<MissionSettings>): void {
  if (target && (!isBranchName(target) || isReservedBranch(target)))
    throw new AetherError('invalid_input', `target: ${target} is no branch that a mission can deliver to.`);
}

export async function createMission(
  parts: Parts,
  { input, caller, transact }: CallOf<'create'>,
): Promise<{ id: string }> {
  const { platform, resources, runs } = parts;
  const { db } = platform.store;
  const { name, documentId = null, workspaceId: chosen, agentId, tasks = [], objective, ...given } = input;
  const parentId = documentId ?? chosen;
  if (!parentId) throw new AetherError('invalid_input', 'Give a workspace or a document.');
  if (objective && (input.tasks || documentId || !agentId))
    throw new AetherError(
      'invalid_input',
      'An objective needs an agent to break it down, and comes without tasks or a document.',
    );
  checkTarget(given);
  await checkGraph(parts, caller, documentId, { tasks });
  const tie = await db
    .selectFrom('document_ties')
    .select('workspace_id')
    .where('document_id', '=', documentId)
    .executeTakeFirst();
  const settings = { ...DEFAULTS, ...given };
  const planning = objective &&
    agentId &&
    chosen && {
      agent: await runs.pinAgent(db, caller, agentId, chosen),
      ...(await targetOf(parts, chosen, settings.target)),
    };
  const ownName = documentId
    ? (await resources.get(db, caller, documentId)).name
    : titleOf(objective ?? tasks[0]?.title ?? 'Mission');
  const id = newId();
  return transact(async (tx) => {
    await resources.create(tx, caller, { id, type: 'mission', name: name ?? ownName, parentId });
    await tx
      .insertInto('missions')
      .values({
        id,
        document_id: documentId,
        workspace_id: chosen ?? tie?.workspace_id,
        agent_id: agentId,
        objective,
        tasks: JSON.stringify(tasks),
        settings: JSON.stringify(settings),
        graph_revision: 1,
        state: planning ? 'planning' : 'draft',
        version: 0,
        seq: 0,
        needs_person: 0,
      })
      .execute();
    await change(
      parts,
      tx,
      id,
      async (work) => planning && startPlanning(parts, tx, work, { userId: caller.userId, ...planning }),
    );
    return { id };
  });
}

export async function updateMission(
  parts: Parts,
  { input, caller, transact }: CallOf<'update'>,
): Promise<void> {
  const { id, graphRevision, workspaceId, agentId, tasks, ...given } = input;
  checkTarget(given);
  if (tasks) {
    const mission = await readMission(parts.platform.store.db, id);
    await checkGraph(parts, caller, mission.document_id, { tasks, stored: tasksOf(mission) });
  }
  await transact((tx) =>
    change(parts, tx, id, async ({ mission, tasks: started }) => {
      await move(parts, tx, mission, 'edited');
      refuseOtherGraph(mission.graph_revision, graphRevision);
      const isMoved = workspaceId !== undefined && workspaceId !== mission.workspace_id;
      if (isMoved && (mission.document_id === null || started.length > 0))
        throw new AetherError(
          'conflict',
          `This mission's work belongs to the workspace ${workspaceOf(mission)}.`,
          { remedy: 'Draft another mission.' },
        );
      await amend(tx, id, {
        workspace_id: workspaceId,
        agent_id: agentId,
        tasks: tasks && JSON.stringify(tasks),
        settings: JSON.stringify({ ...settingsOf(mission), ...given }),
        graph_revision: mission.graph_revision + 1,
      });
    }),
  );
}

export function refuseOtherGraph(present: number, seen: number | undefined): void {
  if (seen === undefined || seen === present) return;
  throw new AetherError('conflict', "The mission's tasks or settings have changed since you saw them.", {
    remedy: 'Look at them as they are now.',
    details: { graphRevision: present },
  });
}
