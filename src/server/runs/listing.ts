// Runs as the API shows them to one viewer.
import { type SelectQueryBuilder, sql } from 'kysely';
import { notFound } from '../../common/errors.ts';
import type { Run, RunSummary } from '../../common/operations/runs.ts';
import { isLive, type RunState } from '../../common/runs/states.ts';
import { permits, type ResourceRow, resourceOf, selectVisible, type Viewer } from '../access/index.ts';
import {
  type Db,
  iso,
  newestFirst,
  type Page,
  type PageRequest,
  readPage,
  type Tables,
} from '../platform/index.ts';
import { readSetup } from './driving/set-up.ts';
import { type Caps, readQueue } from './queue.ts';
import { progressOf, type RunRow, readLaunch } from './records.ts';
import { dollarsOf } from './settings/settings.ts';

type ListedRow = ResourceRow & RunRow & { workspace_name: string; queue_place: number | null };

const QUEUE_PLACE = sql<number | null>`case when runs.state = 'queued' then (
  select count(*) from runs ahead
  where ahead.workspace_id = runs.workspace_id and ahead.state = 'queued' and ahead.queue_number <= runs.queue_number) end`;

export function selectRuns(
  db: Db,
  viewer: Viewer,
): SelectQueryBuilder<Tables, 'resources' | 'runs', ListedRow> {
  // CROSS JOIN fixes SQLite's order: along an index of runs until the page is full, never through the whole org.
  return db
    .selectFrom('runs')
    .crossJoin(selectVisible(db, viewer).as('resources'))
    .whereRef('resources.id', '=', 'runs.id')
    .selectAll(['resources', 'runs'])
    .select((select) =>
      select
        .selectFrom('resources as workspace')
        .select('workspace.name')
        .whereRef('workspace.id', '=', 'runs.workspace_id')
        .$asScalar()
        .$notNull()
        .as('workspace_name'),
    )
    .select(QUEUE_PLACE.as('queue_place'));
}

export function summaryOf(row: ListedRow): RunSummary {
  const { ending, ...progress } = progressOf(row);
  return {
    ...resourceOf(row),
    ...progress,
    workspace: { id: row.workspace_id, name: row.workspace_name },
    agent: { id: row.agent_id, name: row.agent_name },
    mode: row.mode,
    role: row.role,
    ending: ending !== null && isLive(row.state),
    branch: row.branch,
    baseBranch: row.base_branch,
    baseCommit: row.base_commit,
    commit: row.published_commit,
    stats: JSON.parse(row.stats ?? 'null'),
    queuePlace: row.queue_place,
    step: row.launch_step && { name: row.launch_step, detail: row.launch_detail },
    archived: row.archived_at !== null,
    timeLimitSeconds: row.time_limit_seconds,
    deadline: row.paused_at === null ? iso(row.deadline_at) : null,
    summary: row.summary,
    cost: dollarsOf(row.cost_micros),
    startedAt: iso(row.started_at),
    endedAt: iso(row.ended_at),
  };
}

export async function getRun(db: Db, viewer: Viewer, id: string, caps: Caps): Promise<Run> {
  const row = await selectRuns(db, viewer)
    .where('runs.id', '=', id)
    .executeTakeFirstOrThrow(() => notFound('run'));
  const people = db.selectFrom('users').select(['id', 'name', 'email']);
  const offeredTo = row.offered_to && (await people.where('id', '=', row.offered_to).executeTakeFirst());
  const queue = row.state === 'queued' ? await readQueue(db, caps) : [];
  return {
    ...summaryOf(row),
    heldBy: queue.find((turn) => turn.id === id)?.heldBy ?? null,
    mission: (row.role && (await missionOf(db, viewer, id))) ?? null,
    offeredTo: offeredTo || null,
    setup: await readSetup(db, id),
    task: (await readLaunch(db, id)).task,
    notices: JSON.parse(row.notices),
  };
}

function missionOf(db: Db, viewer: Viewer, runId: string): Promise<Run['mission'] | undefined> {
  return db
    .selectFrom('mission_runs')
    .innerJoin('resources', 'resources.id', 'mission_runs.mission_id')
    .select(['resources.id', 'resources.name'])
    .where('run_id', '=', runId)
    .where('resources.trashed_at', 'is', null)
    .where(permits(viewer, 'view'))
    .executeTakeFirst();
}

export async function listRuns(
  db: Db,
  viewer: Viewer,
  filter: PageRequest & { workspaceId?: string; states?: RunState[]; archived?: boolean },
): Promise<Page<RunSummary>> {
  let query = selectRuns(db, viewer).where('runs.archived_at', filter.archived ? 'is not' : 'is', null);
  if (filter.workspaceId) query = query.where('runs.workspace_id', '=', filter.workspaceId);
  if (filter.states?.length) query = query.where('runs.state', 'in', [...new Set(filter.states)]);
  const page = await readPage(query, newestFirst('runs'), filter);
  return { ...page, items: page.items.map(summaryOf) };
}

/** The branches of a workspace's runs that are closed to a viewer, in the trash or not. */
export async function closedBranches(db: Db, viewer: Viewer, workspaceId: string): Promise<string[]> {
  const runs = await db
    .selectFrom('runs')
    .innerJoin('resources', 'resources.id', 'runs.id')
    .select('branch')
    .where('workspace_id', '=', workspaceId)
    .where((where) => where.not(permits(viewer, 'view')))
    .execute();
  return runs.map((run) => run.branch);
}
