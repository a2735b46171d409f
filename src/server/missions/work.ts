// All that is stored of a mission, read together.
import type { Selectable } from 'kysely';
import { AetherError, notFound } from '../../common/errors.ts';
import type { Task } from '../../common/missions/tasks.ts';
import type { Person } from '../../common/operations/fields.ts';
import type { Candidate, MissionSettings } from '../../common/operations/missions.ts';
import type { Db, Tables } from '../platform/index.ts';
import type { PinnedAgent } from '../runs/index.ts';
import type { Brief } from './plan.ts';

type Row<Name extends keyof Tables> = Selectable<Tables[Name]>;

export type MissionRow = Row<'missions'> & { org_id: string; owner_id: string; name: string };
export type TaskRow = Row<'mission_tasks'>;
export type SubmissionRow = Row<'mission_submissions'>;
export type IntegratorRow = Row<'mission_integrators'>;
export type CandidateRow = Row<'mission_candidates'>;
export type RunRow = Pick<
  Row<'runs'>,
  | 'id'
  | 'state'
  | 'attempt'
  | 'ending'
  | 'exit_code'
  | 'problem'
  | 'published_commit'
  | 'unpublished'
  | 'summary'
  | 'branch'
>;

/** What Aether's own runs need. An approval for an outside agent has none of it. */
export interface Execution {
  agent: PinnedAgent;
  /** The branch to deliver to, and where it stood. Tasks start from there. */
  target: string;
  startCommit: string;
}

/** All that an approval binds. This is stored. */
export interface Approved extends Execution {
  by: Person;
  settings: MissionSettings;
  /** In the order in which their work is combined. */
  tasks: Task[];
  briefs: Record<string, Brief>;
}

export interface Work {
  mission: MissionRow;
  version: Row<'mission_versions'> | undefined;
  tasks: TaskRow[];
  /** Oldest first, like the integrators. */
  submissions: SubmissionRow[];
  integrators: IntegratorRow[];
  candidate: CandidateRow | undefined;
  /** Those that still exist. */
  runs: Map<string, RunRow>;
}

export function readMission(db: Db, id: string): Promise<MissionRow> {
  return db
    .selectFrom('missions')
    .innerJoin('resources', 'resources.id', 'missions.id')
    .selectAll('missions')
    .select(['org_id', 'owner_id', 'name'])
    .where('missions.id', '=', id)
    .executeTakeFirstOrThrow(() => notFound('mission'));
}

export async function readWork(db: Db, id: string): Promise<Work> {
  const mission = await readMission(db, id);
  const own = { mission_id: id };
  const version = await db
    .selectFrom('mission_versions')
    .selectAll()
    .where((where) => where.and({ ...own, number: mission.version }))
    .executeTakeFirst();
  const tasks = await db.selectFrom('mission_tasks').selectAll().where('mission_id', '=', id).execute();
  const submissions = await db
    .selectFrom('mission_submissions')
    .selectAll()
    .where('mission_id', '=', id)
    .where('state', '!=', 'dropped')
    .orderBy('created_at')
    .orderBy('id')
    .execute();
  const integrators = await db
    .selectFrom('mission_integrators')
    .selectAll()
    .where('mission_id', '=', id)
    .orderBy('id')
    .execute();
  const candidate = await db
    .selectFrom('mission_candidates')
    .selectAll()
    .where('id', '=', mission.candidate_id ?? '')
    .executeTakeFirst();
  const runs = await db
    .selectFrom('runs')
    .innerJoin('mission_runs', 'run_id', 'runs.id')
    .select([
      'runs.id',
      'state',
      'attempt',
      'ending',
      'exit_code',
      'problem',
      'published_commit',
      'unpublished',
      'summary',
      'branch',
    ])
    .where('mission_id', '=', id)
    .execute();
  return {
    mission,
    version,
    tasks,
    submissions,
    integrators,
    candidate,
    runs: new Map(runs.map((run) => [run.id, run])),
  };
}

const parsed = new WeakMap<object, Approved>();

/** Of a mission that has been approved. */
export function approvedOf({ version }: Work): Approved {
  if (!version) throw new AetherError('conflict', 'The mission has not been approved.');
  if (!parsed.has(version)) parsed.set(version, JSON.parse(version.approved));
  return parsed.get(version) as Approved;
}

export function settingsOf({ settings }: MissionRow): MissionSettings {
  return JSON.parse(settings);
}

export function tasksOf({ tasks }: Pick<MissionRow, 'tasks'>): Task[] {
  return JSON.parse(tasks);
}

export function commitsIn({ commits }: CandidateRow): Candidate['commits'] {
  return JSON.parse(commits);
}

export function verificationOf({ verification }: CandidateRow): Candidate['verification'] {
  return JSON.parse(verification);
}

/** The one that is at work, or has failed. There is at most one. */
export function integratorOf({ integrators }: Work): IntegratorRow | undefined {
  return integrators.find(({ state }) => state === 'running' || state === 'failed');
}

export function workspaceOf({ workspace_id }: MissionRow): string {
  if (workspace_id !== null) return workspace_id;
  throw new AetherError('conflict', 'The mission has no workspace to work in.', {
    remedy: 'Choose one in its settings.',
  });
}

export function findTask(work: Work, taskId: string): { task: Task; row: TaskRow } {
  const row = work.tasks.find(({ task_id }) => task_id === taskId);
  const task = row && approvedOf(work).tasks.find(({ id }) => id === taskId);
  if (!row || !task) throw notFound('started task');
  return { task, row };
}
