// The records of results, their files, and who may read them.
import { rm } from 'node:fs/promises';
import type { Selectable } from 'kysely';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Result } from '../../common/operations/results.ts';
import { publicColumn } from '../../common/results/columns.ts';
import type { ResultFile, Stored, StoredColumn } from '../../common/results/tasks.ts';
import { holdsAll } from '../access/index.ts';
import {
  type Caller,
  DAY,
  type Db,
  iso,
  type Job,
  MEMBER,
  MINUTE,
  may,
  type Need,
  type Platform,
  type Tables,
  type Transactor,
  type Tx,
} from '../platform/index.ts';
import type { Readers } from './interface.ts';

const UNKEPT_MS = DAY;
const SUPERSEDED_MS = 5 * MINUTE;
const BATCH = 500;

export type ResultRow = Selectable<Tables['results']>;

/** Where a result came from. This is stored. */
type Origin = Pick<
  Result,
  'sql' | 'params' | 'connectorId' | 'identity' | 'inputs' | 'command' | 'durationMs' | 'log'
>;

export interface NewResult {
  stored: Stored;
  origin: Origin;
  resourceId?: string | undefined;
  readers?: Readers | undefined;
  isPersonal?: boolean;
  /** Scratch files: its rows, and the file that they were read from, if that is to be kept. */
  rowsPath: string;
  originalPath?: string | undefined;
}

export function rowsKey(id: string): string {
  return `results/${id}.parquet`;
}

export function originalKey(id: string): string {
  return `uploads/${id}`;
}

/** Lends a path in the scratch directory, and removes whatever is still there afterwards. */
export async function withScratch<T>({ blobs }: Platform, work: (path: string) => Promise<T>): Promise<T> {
  const path = blobs.scratchPath();
  try {
    return await work(path);
  } finally {
    await rm(path, { force: true });
  }
}

/** The row comes before the files, and expires unless kept, so that a crash leaves nothing that is not collected. */
export async function recordResult(
  { blobs, now }: Platform,
  { transact }: Transactor,
  caller: Caller,
  result: NewResult,
): Promise<ResultRow> {
  const { stored, resourceId = null } = result;
  const usual = resourceId ? 'resource' : 'creator';
  const row: ResultRow = {
    id: newId(),
    org_id: caller.orgId,
    created_by: caller.userId,
    audience: result.isPersonal ? 'personal' : usual,
    resource_id: resourceId,
    readers: result.readers ? JSON.stringify(result.readers) : null,
    columns: JSON.stringify(stored.columns),
    row_count: stored.rowCount,
    byte_size: stored.byteSize,
    cut: stored.cut,
    origin: JSON.stringify(result.origin),
    created_at: now(),
    expires_at: now() + UNKEPT_MS,
  };
  await transact((tx) => tx.insertInto('results').values(row).execute());
  if (stored.columns.length > 0) await blobs.adopt(rowsKey(row.id), result.rowsPath);
  if (result.originalPath) await blobs.adopt(originalKey(row.id), result.originalPath);
  return row;
}

export function resultOf(row: ResultRow): Result {
  const origin: Origin = JSON.parse(row.origin);
  return {
    id: row.id,
    columns: columnsOf(row).map(publicColumn),
    rowCount: row.row_count,
    byteSize: row.byte_size,
    cut: row.cut,
    ...origin,
    ...(isPersonal(row) && { personal: true }),
    createdBy: row.created_by,
    createdAt: iso(row.created_at),
  };
}

export function isPersonal({ audience }: ResultRow): boolean {
  return audience === 'personal';
}

export function columnsOf(row: Pick<ResultRow, 'columns'>): StoredColumn[] {
  return JSON.parse(row.columns);
}

/** A result that is the caller's own, or belongs to a resource. `needToRead` says what reading it takes. */
export async function findResult({ store, now }: Platform, caller: Caller, id: string): Promise<ResultRow> {
  const row = await store.db
    .selectFrom('results')
    .selectAll()
    .where('id', '=', id)
    .where('org_id', '=', caller.orgId)
    .executeTakeFirst();
  const isThere = row && isReachable(row, caller) && (row.expires_at ?? Number.POSITIVE_INFINITY) > now();
  const shown = isThere && (await asShownTo(store.db, caller, row));
  if (shown) return shown;
  throw new AetherError('not_found', 'There is no such result, or you do not have access to it.', {
    remedy: 'It may have expired or been replaced: run the query again.',
  });
}

function isReachable(row: ResultRow, caller: Caller): boolean {
  if (row.audience === 'resource') return row.resource_id !== null;
  const isPurged = row.resource_id === null && row.expires_at === null;
  return row.created_by === caller.userId && !(isPersonal(row) && (caller.sharedOnly || isPurged));
}

async function asShownTo(db: Db, caller: Caller, row: ResultRow): Promise<ResultRow | undefined> {
  if (row.readers === null) return row;
  const { own, lent }: Readers = JSON.parse(row.readers);
  if (await holdsAll(db, caller, own)) return row;
  if (!lent || !(await holdsAll(db, caller, [lent]))) return undefined;
  return { ...row, origin: JSON.stringify(withoutSource<Origin>(JSON.parse(row.origin))) };
}

/** For those who are given the rows alone. */
export function withoutSource<Shown extends Origin>(result: Shown): Shown {
  return { ...result, sql: '', params: {}, connectorId: null, identity: null, inputs: [], log: undefined };
}

export function needToRead(row: ResultRow): Need {
  return row.resource_id ? may('view', 'resource', row.resource_id) : MEMBER;
}

export async function fileOf({ blobs }: Platform, row: ResultRow): Promise<ResultFile> {
  const columns = columnsOf(row);
  if (columns.length === 0) {
    throw new AetherError(
      'invalid_input',
      `That result has no rows to read: its statement only reported ${resultOf(row).command}.`,
    );
  }
  return { id: row.id, path: await blobs.localPath(rowsKey(row.id)), columns, rowCount: row.row_count };
}

export async function fileFor(platform: Platform, caller: Caller, id: string): Promise<ResultFile> {
  return fileOf(platform, await findResult(platform, caller, id));
}

export async function describeResults(db: Db, ids: string[]): Promise<Result[]> {
  if (ids.length === 0) return [];
  return (await db.selectFrom('results').selectAll().where('id', 'in', ids).execute()).map(resultOf);
}

export async function keepResult(tx: Tx, id: string): Promise<void> {
  await tx.updateTable('results').set({ expires_at: null }).where('id', '=', id).execute();
}

export async function releaseResults(tx: Tx, ids: string[], now: number): Promise<void> {
  if (ids.length === 0) return;
  await tx
    .updateTable('results')
    .set({ expires_at: now + SUPERSEDED_MS })
    .where('id', 'in', ids)
    .execute();
}

/** Nobody else can ever read them. */
export async function expirePersonalResults(tx: Tx, { userId, orgId }: Caller, now: number): Promise<void> {
  await tx
    .updateTable('results')
    .set({ expires_at: now })
    .where((where) => where.and({ org_id: orgId, created_by: userId, audience: 'personal' }))
    .execute();
}

/** The files go first: a row without them is collected again, but nothing would find them without their row. */
export async function removeResults({ store, blobs }: Platform, ids: string[]): Promise<void> {
  for (const id of ids) await Promise.all([blobs.remove(rowsKey(id)), blobs.remove(originalKey(id))]);
  await store.transact((tx) => tx.deleteFrom('results').where('id', 'in', ids).execute());
}

async function collectResults(platform: Platform, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const rows = await platform.store.db
      .selectFrom('results')
      .select('id')
      .where((where) =>
        where.or([
          where('expires_at', '<=', platform.now()),
          where('resource_id', 'is', null).and('audience', '=', 'resource'),
          where('resource_id', 'is', null).and('audience', '=', 'personal').and('expires_at', 'is', null),
        ]),
      )
      .limit(BATCH)
      .execute();
    if (rows.length === 0) return;
    await removeResults(
      platform,
      rows.map(({ id }) => id),
    );
  }
}

/** The same work twice: on a timer, and to be queued when something is purged. */
export function collectionJobs(platform: Platform): { recurring: Job; onPurge: Job<null> } {
  const run = (_: null, signal: AbortSignal): Promise<void> => collectResults(platform, signal);
  return {
    recurring: { kind: 'queries.collect-results', everyMs: SUPERSEDED_MS, run },
    onPurge: { kind: 'queries.collect-purged-results', run },
  };
}
