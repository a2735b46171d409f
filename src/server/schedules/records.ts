// Schedules in the store. Every change to one, or to its firings, holds the lock on its row.
import { type Selectable, sql, type Updateable } from 'kysely';
import { type AetherError, notFound } from '../../common/errors.ts';
import type { ScheduleSettings } from '../../common/operations/schedules.ts';
import { notify, withdraw } from '../inbox/index.ts';
import type { Db, Job, Tables, Tx } from '../platform/index.ts';
import type { Given } from './parts.ts';

export type ScheduleRow = Selectable<Tables['schedules']> & {
  name: string;
  owner_id: string;
  org_id: string;
};

export type Options = Omit<ScheduleSettings, 'name' | 'cron' | 'timezone'>;

export const DEFAULT_OPTIONS: Options = {
  params: {},
  notify: 'failure',
  query: null,
  inbox: true,
  emails: [],
  webhook: null,
};

/** A job for a time that is no longer the schedule's next does nothing. */
export interface Due {
  id: string;
  at: number;
}

export const FIRE: Pick<Job, 'kind'> = { kind: 'schedules.fire' };

export function optionsOf(row: Pick<ScheduleRow, 'options'>): Options {
  return { ...DEFAULT_OPTIONS, ...JSON.parse(row.options) };
}

export function ownerOf(row: Pick<ScheduleRow, 'owner_id' | 'org_id'>): { userId: string; orgId: string } {
  return { userId: row.owner_id, orgId: row.org_id };
}

export function isAccepted(row: Pick<ScheduleRow, 'accepted_by' | 'owner_id'>): boolean {
  return row.accepted_by === row.owner_id;
}

export function readSchedule(db: Db, id: string): Promise<ScheduleRow | undefined> {
  return db
    .selectFrom('schedules')
    .innerJoin('resources', 'resources.id', 'schedules.id')
    .selectAll('schedules')
    .select(['name', 'owner_id', 'org_id'])
    .where('schedules.id', '=', id)
    .executeTakeFirst();
}

export async function existingSchedule(db: Db, id: string): Promise<ScheduleRow> {
  const row = await readSchedule(db, id);
  if (!row) throw notFound('schedule');
  return row;
}

/** The schedule as it stands, which nothing else changes until `tx` ends. Take the tree's lock before, if at all. */
export async function lockSchedule(tx: Tx, id: string): Promise<ScheduleRow | undefined> {
  await tx.updateTable('schedules').set({ is_behind: sql`is_behind` }).where('id', '=', id).execute();
  return readSchedule(tx, id);
}

export async function amend(
  { resources }: Given,
  tx: Tx,
  id: string,
  columns: Updateable<Tables['schedules']>,
): Promise<void> {
  await tx.updateTable('schedules').set(columns).where('id', '=', id).execute();
  await resources.signal(tx, id);
}

export async function setNext(parts: Given, tx: Tx, id: string, at: number): Promise<void> {
  const { jobs, now } = parts.platform;
  await amend(parts, tx, id, { next_at: at, problem: null });
  await jobs.enqueue<Due>(tx, FIRE, { id, at }, Math.max(0, at - now()));
}

export async function resume(parts: Given, tx: Tx, id: string, at: number): Promise<void> {
  await setNext(parts, tx, id, at);
  await withdraw(tx, id, ['schedule_paused']);
}

export async function pauseWithNotice(
  parts: Given,
  tx: Tx,
  row: ScheduleRow,
  problem: AetherError,
): Promise<void> {
  await amend(parts, tx, row.id, { next_at: null, problem: JSON.stringify(problem) });
  const notice = { userId: row.owner_id, resourceId: row.id, note: problem.message };
  await notify(tx, { ...notice, kind: 'schedule_paused' }, parts.platform.now());
}
