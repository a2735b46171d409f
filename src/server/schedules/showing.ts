// Schedules as the API gives them.
import type { Selectable, SelectQueryBuilder } from 'kysely';
import { notFound } from '../../common/errors.ts';
import type { Schedule } from '../../common/operations/schedules.ts';
import { BY_NAME, type ResourceRow, resourceOf, selectVisible, type Viewer } from '../access/index.ts';
import { type Db, iso, type Page, type PageRequest, readPage, type Tables } from '../platform/index.ts';
import { lastFirings, summaryOf } from './history.ts';
import { isAccepted, optionsOf } from './records.ts';
import { loadTimetables } from './timetable.ts';

const COLUMNS = [
  'target_type',
  'target_id',
  'cron',
  'timezone',
  'options',
  'is_behind',
  'accepted_by',
  'proposed_by',
  'next_at',
  'problem',
] as const;

type Row = ResourceRow & Pick<Selectable<Tables['schedules']>, (typeof COLUMNS)[number]>;

function selectSchedules(
  db: Db,
  viewer: Viewer,
): SelectQueryBuilder<Tables, 'resources' | 'users' | 'schedules', Row> {
  return selectVisible(db, viewer).innerJoin('schedules', 'schedules.id', 'resources.id').select(COLUMNS);
}

async function showAll(db: Db, viewer: Viewer, rows: Row[]): Promise<Schedule[]> {
  if (rows.length === 0) return [];
  const targets = await selectVisible(db, viewer)
    .where(
      'resources.id',
      'in',
      rows.map((row) => row.target_id),
    )
    .execute();
  const names = new Map(targets.map(({ id, name }) => [id, name]));
  const firings = await lastFirings(
    db,
    rows.map(({ id }) => id),
  );
  const lasts = new Map(firings.map((firing) => [firing.schedule_id, summaryOf(firing, viewer.userId)]));
  const timetableOf = await loadTimetables();
  return rows.map((row) => ({
    ...resourceOf(row),
    ...optionsOf(row),
    cron: row.cron,
    timezone: row.timezone,
    target: { id: row.target_id, type: row.target_type, name: names.get(row.target_id) ?? null },
    description: timetableOf(row).description,
    paused: row.next_at === null,
    problem: row.problem && JSON.parse(row.problem),
    nextAt: iso(row.next_at),
    behind: row.is_behind === 1,
    proposedBy: isAccepted(row) ? null : (row.proposed_by ?? 'Its former owner'),
    last: lasts.get(row.id) ?? null,
  }));
}

export async function showSchedule(db: Db, viewer: Viewer, id: string): Promise<Schedule> {
  const query = selectSchedules(db, viewer).where('schedules.id', '=', id);
  const [schedule] = await showAll(db, viewer, await query.execute());
  if (!schedule) throw notFound('schedule');
  return schedule;
}

export async function listSchedules(
  db: Db,
  viewer: Viewer,
  request: PageRequest & { targetId?: string | undefined },
): Promise<Page<Schedule>> {
  const all = selectSchedules(db, viewer);
  const query = request.targetId ? all.where('target_id', '=', request.targetId) : all;
  const page = await readPage(query, BY_NAME, request);
  return { ...page, items: await showAll(db, viewer, page.items) };
}
