// Approving a draft, which starts it, and going back to a draft.
import { AetherError } from '../../common/errors.ts';
import { inOrder } from '../../common/missions/graph.ts';
import { operations } from '../../common/operations/index.ts';
import type { Call, Caller, Tx } from '../platform/index.ts';
import { resultText } from '../tools/index.ts';
import { amend, change, move, refuseUnless } from './changing.ts';
import {
  type CallOf,
  readPlan,
  refuseMissingLinks,
  refuseOpenQuestions,
  refuseOtherGraph,
} from './drafting.ts';
import { dismissIntegrator } from './integrators.ts';
import type { Parts } from './parts.ts';
import { type Brief, fingerprintsOf, type Plan, planReader } from './plan.ts';
import { targetOf } from './targets.ts';
import {
  type Approved,
  type Execution,
  type MissionRow,
  readMission,
  settingsOf,
  type TaskRow,
  tasksOf,
  type Work,
  workspaceOf,
} from './work.ts';

const EVIDENCE_ROWS = 20;

type Terms = Omit<Approved, keyof Execution> & Partial<Execution>;

export function refuseAgents({ via }: Caller, what: string): void {
  if (via)
    throw new AetherError('forbidden', `Only a person can ${what}.`, {
      remedy: 'Ask them to, in the page or the CLI.',
    });
}

/** All that takes time is done first. The transaction then confirms that neither graph nor plan has changed. */
export async function approve(parts: Parts, call: CallOf<'approve'>): Promise<void> {
  const { input, caller } = call;
  refuseAgents(caller, 'approve a plan');
  const mission = await readMission(parts.platform.store.db, input.id);
  refuseUnless(mission, 'approved');
  refuseOtherGraph(mission.graph_revision, input.graphRevision);
  const tasks = inOrder(tasksOf(mission));
  const plan = await readPlan(parts, mission.document_id, tasks);
  refuseOtherPlan(plan, input.planRevision ?? plan.revision);
  refuseMissingLinks(plan);
  refuseIncomplete(mission, input.outside);
  if (!input.outside) await refuseDisclosure(parts, caller, mission);
  const approved = {
    ...(input.outside ? {} : await executionOf(parts, caller, mission)),
    by: { id: caller.userId, name: caller.name, email: caller.email },
    settings: settingsOf(mission),
    tasks,
    briefs: await withRows(parts, call, plan.briefs),
  };
  call.audit({
    graphRevision: mission.graph_revision,
    planRevision: plan.revision,
    verify: approved.settings.verify,
  });

  const claim = (tx: Tx): Promise<void> =>
    change(parts, tx, mission.id, async (work) => {
      refuseOtherGraph(work.mission.graph_revision, mission.graph_revision);
      const waiting = await move(parts, tx, work.mission, 'approved');
      await recordVersion(parts, tx, waiting, { approved, planRevision: plan.revision });
      if (!input.outside) await start(parts, tx, { ...work, mission: waiting }, approved);
    });
  const documentId = mission.document_id;
  if (documentId === null) return call.transact(claim);
  await parts.rooms.edit(call, documentId, async (doc, tx) => {
    await claim(tx);
    refuseOtherPlan((await planReader(tx, documentId, []))(doc), plan.revision);
  });
}

function refuseOtherPlan(plan: Plan, seen: string | null): void {
  refuseOpenQuestions(plan);
  if (plan.revision === seen) return;
  throw new AetherError('conflict', 'The document has changed since you saw it.', {
    remedy: 'Read it as it is now, then approve.',
  });
}

function refuseIncomplete(mission: MissionRow, isOutside: boolean | undefined): void {
  const own = { 'a verify command': settingsOf(mission).verify, 'an agent': mission.agent_id };
  const wanted = {
    'a task': tasksOf(mission).length,
    ...(isOutside ? { 'a document': mission.document_id } : own),
  };
  const [lack] = Object.entries(wanted).find(([, given]) => !given) ?? [];
  if (lack) throw new AetherError('conflict', `The mission needs ${lack} before it can be approved.`);
}

/** Each run's task quotes the plan to all who view the workspace, which amounts to sharing it. */
async function refuseDisclosure(
  { platform, gate, resources }: Parts,
  caller: Caller,
  mission: MissionRow,
): Promise<void> {
  const { document_id: id } = mission;
  if (id === null || (await gate.standing(caller, 'document', id)).actions.includes('share')) return;
  const workspace = { id: workspaceOf(mission), type: 'workspace' } as const;
  if (await resources.isKnownIn(platform.store.db, { id, type: 'document' }, workspace)) return;
  throw new AetherError(
    'forbidden',
    'Its runs would show the plan to viewers of the workspace who may not read it, and you may not share it.',
    { remedy: 'Ask someone who may share the document to approve, or to share it with them.' },
  );
}

async function executionOf(parts: Parts, caller: Caller, mission: MissionRow): Promise<Execution> {
  const workspaceId = workspaceOf(mission);
  const agent = await parts.runs.pinAgent(
    parts.platform.store.db,
    caller,
    mission.agent_id as string,
    workspaceId,
  );
  const [{ branch, commit }] = await Promise.all([
    targetOf(parts, workspaceId, settingsOf(mission).target),
    parts.runs.check(),
  ]);
  return { agent, target: branch, startCommit: commit };
}

/** Agents are shown the first rows of their evidence. */
async function withRows(
  { registry }: Parts,
  call: Call,
  briefs: Record<string, Brief>,
): Promise<Record<string, Brief>> {
  const texts = new Map<string, string>();
  for (const piece of Object.values(briefs).flatMap(({ evidence }) => evidence)) {
    const id = piece.resultId;
    if (!texts.has(id)) {
      const result = await registry.callWithin(call, operations.results.get, { id });
      const { rows } = await registry.callWithin(call, operations.results.rows, { id, limit: EVIDENCE_ROWS });
      texts.set(id, resultText(result, rows));
    }
    piece.rows = texts.get(id);
  }
  return briefs;
}

async function recordVersion(
  { platform }: Parts,
  tx: Tx,
  mission: MissionRow,
  { approved, planRevision }: { approved: Terms; planRevision: string | null },
): Promise<void> {
  const number = mission.version + 1;
  await tx
    .insertInto('mission_versions')
    .values({
      mission_id: mission.id,
      number,
      approved_by: approved.by.id,
      approved_at: platform.now(),
      graph_revision: mission.graph_revision,
      plan_revision: planRevision,
      approved: JSON.stringify(approved),
    })
    .execute();
  await amend(tx, mission.id, { version: number });
}

/** Locks the plan. Finished work that the revision has not affected carries over, and the rest is dropped. */
export async function start(
  parts: Parts,
  tx: Tx,
  { mission, tasks: earlier }: Work,
  approved: Terms,
): Promise<void> {
  const isOutside = approved.agent === undefined;
  await move(parts, tx, mission, isOutside ? 'claimed' : 'started');
  // Work that was only reported is never taken for Aether's own, nor the other way round.
  const carries = (row: TaskRow): boolean => hasFinishedWork(row) && isOutside === (row.state === 'reported');
  const fingerprints = fingerprintsOf(approved.tasks, approved.briefs);
  const kept = earlier
    .filter((row) => carries(row) && row.fingerprint === fingerprints.get(row.task_id))
    .map(({ task_id }) => task_id);
  const dropped = earlier.map(({ task_id }) => task_id).filter((id) => !kept.includes(id));
  if (dropped.length > 0) {
    await tx
      .deleteFrom('mission_tasks')
      .where('mission_id', '=', mission.id)
      .where('task_id', 'in', dropped)
      .execute();
    await tx
      .updateTable('mission_submissions')
      .set({ state: 'dropped' })
      .where('mission_id', '=', mission.id)
      .where('task_id', 'in', dropped)
      .execute();
  }
  const common = {
    mission_id: mission.id,
    assignee_id: approved.by.id,
    agent: JSON.stringify(approved.agent ?? null),
    is_fix: 0,
    seen_attempt: 0,
  };
  const fresh = [...fingerprints].filter(([id]) => !kept.includes(id));
  const rows = fresh.map(([task_id, fingerprint]) => ({
    ...common,
    task_id,
    fingerprint,
    state: 'waiting' as const,
  }));
  if (rows.length > 0) await tx.insertInto('mission_tasks').values(rows).execute();
}

/** Accepted work stands while it is being corrected. */
export function hasFinishedWork({ state, is_fix }: TaskRow): boolean {
  return is_fix === 1 || ['accepted', 'review', 'reported'].includes(state);
}

/** Stops all that is at work. What the runs had done stays on their branches. */
export async function halt(parts: Parts, tx: Tx, work: Work, event: 'revised' | 'cancelled'): Promise<void> {
  const { id } = work.mission;
  await move(parts, tx, work.mission, event);
  await dismissIntegrator(parts, tx, work);
  await amend(tx, id, { candidate_id: null });
  const stopped = { state: 'failed', problem: `It was stopped when the mission was ${event}.` } as const;
  await tx
    .updateTable('mission_tasks')
    .set(stopped)
    .where((where) => where.and({ mission_id: id, state: 'running' }))
    .execute();
  // Queued ones go first, or stopping another would start them.
  const runs = [...work.runs.values()].sort(
    (a, b) => Number(b.state === 'queued') - Number(a.state === 'queued'),
  );
  for (const run of runs) await parts.runs.kill(tx, run.id);
}
