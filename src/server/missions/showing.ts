// A mission as the API gives it.
import { notFound } from '../../common/errors.ts';
import type { Task } from '../../common/missions/tasks.ts';
import type { Person } from '../../common/operations/fields.ts';
import type { Candidate, Mission, MissionTask } from '../../common/operations/missions.ts';
import { peopleOf } from '../access/index.ts';
import { type Caller, type Db, iso } from '../platform/index.ts';
import { hasFinishedWork } from './approval.ts';
import { questionsNeed, readPlan } from './drafting.ts';
import { conflictOf } from './integrators.ts';
import { listMissions, namesOf } from './listing.ts';
import { isWorking, needsOf } from './needs.ts';
import type { Parts } from './parts.ts';
import { fingerprintsOf, type Plan } from './plan.ts';
import { branchToTakeOver } from './steering.ts';
import {
  approvedOf,
  commitsIn,
  integratorOf,
  readWork,
  type SubmissionRow,
  settingsOf,
  type TaskRow,
  tasksOf,
  verificationOf,
  type Work,
} from './work.ts';

export async function getMission(parts: Parts, caller: Caller, id: string): Promise<Mission> {
  const { db } = parts.platform.store;
  const work = await readWork(db, id);
  const [summary] = (await listMissions(db, caller, { id, limit: 1 })).items;
  if (!summary) throw notFound('mission');
  const { mission, version, candidate: frozen } = work;
  const tasks = tasksOf(mission);
  const plan = mission.state === 'draft' ? await readPlan(parts, mission.document_id, tasks) : undefined;
  const people = [
    ...work.tasks.map((row) => row.assignee_id),
    ...work.submissions.map((row) => row.author_id),
    frozen?.delivered_by ?? caller.userId,
  ];
  const personOf = await peopleOf(db, people);
  const candidate = await candidateOf(parts, work);
  const questions = plan && questionsNeed(plan);
  const needs =
    candidate?.stale && mission.state === 'verified'
      ? [{ kind: 'rebuild' as const, message: `${approvedOf(work).target} has moved since it was verified.` }]
      : [...(questions ? [questions] : []), ...needsOf(work)];
  const whole: Mission = {
    ...summary,
    ...settingsOf(mission),
    ...(await costOf(db, id)),
    state: mission.state,
    target: boundTarget(work) ?? settingsOf(mission).target,
    agent: (await namesOf(db, caller, [mission.agent_id]))(mission.agent_id),
    objective: mission.objective,
    graphRevision: mission.graph_revision,
    planRevision: plan ? plan.revision : (version?.plan_revision ?? null),
    openQuestions: plan?.openQuestions.length ?? 0,
    approval: version
      ? { version: version.number, by: approvedOf(work).by, at: iso(version.approved_at) }
      : null,
    tasks: tasksIn(work, tasks, plan, personOf),
    integrator: integratorIn(work),
    candidate,
    delivery:
      frozen?.delivered_to && frozen.delivered_by && frozen.delivered_at
        ? {
            by: personOf(frozen.delivered_by),
            at: iso(frozen.delivered_at),
            branch: frozen.delivered_to,
            proposed: frozen.delivered_to !== approvedOf(work).target,
          }
        : null,
    needs,
    needsPerson: needs.length > 0,
    working: isWorking(work),
  };
  return summary.workspace ? whole : withoutCode(whole);
}

/** An approval names the branch, whichever is made the workspace's base afterwards. */
function boundTarget(work: Work): string | undefined {
  return work.version && work.mission.state !== 'draft' ? approvedOf(work).target : undefined;
}

/** A document's readers see how its mission stands. What its runs said, printed and changed is for the workspace's. */
function withoutCode(mission: Mission): Mission {
  const { tasks, integrator, candidate, needs } = mission;
  return {
    ...mission,
    tasks: tasks.map((task) => ({
      ...task,
      note: null,
      run: task.run && { ...task.run, problem: null },
      submissions: task.submissions.map((each) => ({ ...each, summary: null, outsidePaths: [] })),
    })),
    integrator: integrator && { ...integrator, files: [] },
    candidate: candidate && {
      ...candidate,
      verification: { ...candidate.verification, output: '', changedFiles: [] },
    },
    needs: needs.map((need) =>
      need.kind === 'attention' ? { ...need, message: 'A run needs a person.' } : need,
    ),
  };
}

function tasksIn(
  work: Work,
  tasks: Task[],
  plan: Plan | undefined,
  personOf: (id: string) => Person,
): MissionTask[] {
  const fingerprints = plan && work.tasks.length > 0 ? fingerprintsOf(tasks, plan.briefs) : undefined;
  return tasks.map((task) => {
    const row = work.tasks.find(({ task_id }) => task_id === task.id);
    const run = work.runs.get(row?.run_id ?? '');
    return {
      ...task,
      state: row?.state ?? null,
      problem: row?.problem ?? null,
      note: row?.note ?? null,
      run: run ? { id: run.id, state: run.state, problem: run.problem } : null,
      assignee: row ? personOf(row.assignee_id) : null,
      branch: row?.state === 'manual' ? branchToTakeOver(work.mission.id, task.id) : null,
      submissions: work.submissions
        .filter(({ task_id }) => task_id === task.id)
        .map((each) => submissionOf(each, personOf)),
      effect: fingerprints ? effectOf(row, fingerprints.get(task.id)) : null,
      missingLinks: plan?.missing[task.id] ?? [],
    };
  });
}

function effectOf(row: TaskRow | undefined, fingerprint: string | undefined): MissionTask['effect'] {
  if (!row) return 'new';
  if (row.fingerprint !== fingerprint) return 'affected';
  return hasFinishedWork(row) ? 'kept' : 'unfinished';
}

function submissionOf(
  row: SubmissionRow,
  personOf: (id: string) => Person,
): MissionTask['submissions'][number] {
  return {
    id: row.id,
    state: row.state === 'dropped' ? 'rejected' : row.state,
    by: personOf(row.author_id),
    at: iso(row.created_at),
    runId: row.run_id,
    baseCommit: row.base_commit,
    commit: row.commit_id,
    summary: row.summary,
    stats: JSON.parse(row.stats),
    outsidePaths: JSON.parse(row.outside_paths),
  };
}

function integratorIn(work: Work): Mission['integrator'] {
  const row = integratorOf(work);
  if (!row) return null;
  const conflict = conflictOf(row);
  return {
    purpose: conflict ? 'conflict' : 'plan',
    taskId: conflict?.taskId ?? null,
    files: conflict?.files ?? [],
    runId: row.run_id,
    problem: row.problem,
  };
}

async function candidateOf({ repositories }: Parts, work: Work): Promise<Candidate | null> {
  const { candidate: row, mission } = work;
  if (!row) return null;
  const isOpen = mission.workspace_id !== null && !['delivering', 'delivered'].includes(mission.state);
  const tip = isOpen
    ? await repositories.of(mission.workspace_id as string).resolveBranch(approvedOf(work).target)
    : row.onto_commit;
  return {
    id: row.id,
    commit: row.commit_id,
    onto: row.onto_commit,
    stale: tip !== row.onto_commit,
    stats: JSON.parse(row.stats),
    commits: commitsIn(row),
    verification: verificationOf(row),
  };
}

async function costOf(db: Db, id: string): Promise<Pick<Mission, 'cost' | 'unmeteredRuns'>> {
  const runs = await db
    .selectFrom('mission_runs')
    .leftJoin('runs', 'runs.id', 'run_id')
    .select(({ fn }) => fn.coalesce('runs.cost_micros', 'mission_runs.cost_micros').as('micros'))
    .where('mission_id', '=', id)
    .where('mission_runs.role', '!=', 'verification')
    .execute();
  return {
    cost: runs.reduce((sum, { micros }) => sum + (micros ?? 0), 0) / 1e6,
    unmeteredRuns: runs.filter(({ micros }) => micros === null).length,
  };
}
