// Firings in the store: beginning one, its steps, ending it, and keeping the history within bounds.
import type { Selectable } from 'kysely';
import type { ErrorBody } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Firing, FiringStep, FiringSummary } from '../../common/operations/schedules.ts';
import { FIRINGS_WITH_RESULTS, KEPT_FIRINGS, KEPT_RESULT_BYTES } from '../../common/schedules/limits.ts';
import { deliveriesAbout } from '../delivery/index.ts';
import {
  type Db,
  iso,
  type Job,
  type Page,
  type PageOrder,
  type PageRequest,
  readPage,
  type Tables,
  type Tx,
} from '../platform/index.ts';
import type { Given } from './parts.ts';
import { lockSchedule } from './records.ts';
import type { StepOutcome } from './targets/target.ts';

export type FiringRow = Selectable<Tables['firings']>;
export type FiringKey = Pick<FiringRow, 'id' | 'schedule_id'>;

export const TELL: Pick<Job, 'kind'> = { kind: 'schedules.tell' };

const MAX_ERROR_LENGTH = 2000;

const NEWEST_FIRST: PageOrder<FiringRow> = {
  by: [{ column: 'number', type: 'number', of: (row) => row.number }],
  direction: 'desc',
};

function storedError(error: ErrorBody | null): string | null {
  if (!error) return null;
  const { code, message, remedy } = error;
  return JSON.stringify({ code, message: message.slice(0, MAX_ERROR_LENGTH), remedy });
}

function isWithheld({ personal_to }: FiringRow, readerId: string): boolean {
  return personal_to !== null && personal_to !== readerId;
}

/** A database's message can quote a value. */
function shownError(stored: string | null, withheld: boolean): ErrorBody | null {
  if (stored === null) return null;
  const error: ErrorBody = JSON.parse(stored);
  return withheld
    ? { code: error.code, message: 'It failed. Only the member whom it ran as can see why.' }
    : error;
}

export function summaryOf(row: FiringRow, readerId: string): FiringSummary {
  return {
    id: row.id,
    status: row.status,
    dueAt: iso(row.due_at),
    startedAt: iso(row.started_at),
    durationMs: row.ended_at === null ? null : Math.max(0, row.ended_at - row.started_at),
    readOnly: row.is_read_only === 1,
    skipped: row.skipped,
    error: shownError(row.error, isWithheld(row, readerId)),
    runId: row.run_id,
  };
}

export function readFiring(db: Db, id: string): Promise<FiringRow | undefined> {
  return db.selectFrom('firings').selectAll().where('id', '=', id).executeTakeFirst();
}

/** Only the last can be running. */
export function lastFiring(db: Db, scheduleId: string): Promise<FiringRow | undefined> {
  const query = db.selectFrom('firings').selectAll().where('schedule_id', '=', scheduleId);
  return query.orderBy('number', 'desc').limit(1).executeTakeFirst();
}

export function lastFirings(db: Db, scheduleIds: string[]): Promise<FiringRow[]> {
  const lastIds = db
    .selectFrom('schedules')
    .select(({ selectFrom }) =>
      selectFrom('firings')
        .select('id')
        .whereRef('schedule_id', '=', 'schedules.id')
        .orderBy('number', 'desc')
        .limit(1)
        .as('id'),
    )
    .where('schedules.id', 'in', scheduleIds);
  return db.selectFrom('firings').selectAll().where('id', 'in', lastIds).execute();
}

export async function withSteps(db: Db, rows: FiringRow[], readerId: string): Promise<Firing[]> {
  if (rows.length === 0) return [];
  const steps = new Map(rows.map(({ id }): [string, FiringStep[]] => [id, []]));
  const query = db
    .selectFrom('firing_steps')
    .selectAll()
    .where('firing_id', 'in', [...steps.keys()]);
  const withheldIds = new Set(rows.filter((row) => isWithheld(row, readerId)).map(({ id }) => id));
  for (const step of await query.orderBy('position').execute()) {
    const withheld = withheldIds.has(step.firing_id);
    steps.get(step.firing_id)?.push({
      id: step.part_id,
      label: step.label,
      rowCount: withheld ? null : step.row_count,
      command: step.command,
      resultId: withheld ? null : step.result_id,
      error: shownError(step.error, withheld),
    });
  }
  const deliveries = await deliveriesAbout(db, [...steps.keys()]);
  return rows.map((row) => ({
    ...summaryOf(row, readerId),
    steps: steps.get(row.id) ?? [],
    // A subject tells what was found.
    deliveries: deliveries.flatMap(({ about, ...delivery }) =>
      about === row.id && !withheldIds.has(about) ? [delivery] : [],
    ),
  }));
}

export async function listFirings(
  db: Db,
  scheduleId: string,
  readerId: string,
  request: PageRequest,
): Promise<Page<Firing>> {
  const query = db.selectFrom('firings').selectAll().where('schedule_id', '=', scheduleId);
  const page = await readPage(query, NEWEST_FIRST, request);
  return { ...page, items: await withSteps(db, page.items, readerId) };
}

/** The caller holds the schedule's lock. */
export async function beginFiring(
  { platform, resources }: Given,
  tx: Tx,
  given: Pick<FiringRow, 'schedule_id' | 'due_at' | 'is_read_only'>,
): Promise<FiringRow> {
  const number = ((await lastFiring(tx, given.schedule_id))?.number ?? 0) + 1;
  const fresh = { status: 'running', is_stopping: 0, is_told: 0, skipped: 0 } as const;
  await resources.signal(tx, given.schedule_id);
  return tx
    .insertInto('firings')
    .values({ ...given, ...fresh, id: newId(), number, started_at: platform.now() })
    .returningAll()
    .executeTakeFirstOrThrow();
}

/** False if the firing has ended meanwhile, or its schedule is gone. Otherwise `tx` now holds the schedule's lock. */
export async function isStillRunning(tx: Tx, { id, schedule_id }: FiringKey): Promise<boolean> {
  await lockSchedule(tx, schedule_id);
  return (await readFiring(tx, id))?.status === 'running';
}

export async function recordStep(
  { queries, resources }: Given,
  tx: Tx,
  firing: FiringKey,
  { position, id, label, result, error }: StepOutcome & { position: number },
): Promise<void> {
  if (!(await isStillRunning(tx, firing))) return;
  const table = result?.columns.length ? result : undefined;
  if (table) await queries.keep(tx, table.id);
  await tx
    .insertInto('firing_steps')
    .values({
      firing_id: firing.id,
      position,
      part_id: id,
      label,
      row_count: table?.rowCount,
      command: result?.command,
      result_id: table?.id,
      byte_size: table?.byteSize ?? 0,
      error: storedError(error),
    })
    .execute();
  await resources.signal(tx, firing.schedule_id);
}

/** Does nothing to one that has ended. */
export async function endFiring(
  parts: Given,
  tx: Tx,
  firing: FiringKey,
  error: ErrorBody | null,
): Promise<void> {
  const { platform, resources } = parts;
  if (!(await isStillRunning(tx, firing))) return;
  await tx
    .updateTable('firings')
    .set({ status: error ? 'failed' : 'succeeded', ended_at: platform.now(), error: storedError(error) })
    .where('id', '=', firing.id)
    .execute();
  await platform.jobs.enqueue(tx, TELL, firing.id);
  await trim(parts, tx, firing.schedule_id);
  await resources.signal(tx, firing.schedule_id);
}

async function trim(parts: Given, tx: Tx, scheduleId: string): Promise<void> {
  const holding = await tx
    .selectFrom('firings')
    .innerJoin('firing_steps', 'firing_id', 'firings.id')
    .select(['number', 'byte_size'])
    .where('schedule_id', '=', scheduleId)
    .where('result_id', 'is not', null)
    .orderBy('number', 'desc')
    .execute();
  const newest = (await lastFiring(tx, scheduleId))?.number ?? 0;
  let bytes = 0;
  const firstDropped = holding.find(({ number, byte_size }) => {
    bytes += byte_size;
    return number <= newest - FIRINGS_WITH_RESULTS || (number < newest && bytes > KEPT_RESULT_BYTES);
  });
  if (firstDropped) await releaseResults(parts, tx, scheduleId, firstDropped.number);
  await tx
    .deleteFrom('firings')
    .where('schedule_id', '=', scheduleId)
    .where('number', '<=', newest - KEPT_FIRINGS)
    .execute();
}

/** Lets go of the results of the firings up to that number, or of all. */
export async function releaseResults(
  { queries }: Given,
  tx: Tx,
  scheduleId: string,
  upTo?: number,
): Promise<void> {
  const all = tx.selectFrom('firings').select('id').where('schedule_id', '=', scheduleId);
  const firings = upTo === undefined ? all : all.where('number', '<=', upTo);
  const steps = await tx
    .selectFrom('firing_steps')
    .select('result_id')
    .where('firing_id', 'in', firings)
    .execute();
  await queries.release(
    tx,
    steps.flatMap(({ result_id }) => result_id ?? []),
  );
  await tx.updateTable('firing_steps').set({ result_id: null }).where('firing_id', 'in', firings).execute();
}
