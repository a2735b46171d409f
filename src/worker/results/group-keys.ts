// What an aggregation groups by: a column as it is, in time buckets, or in ranges of numbers.
import { finestBucket, roundWidth } from '../../common/charts/rounding.ts';
import { AetherError } from '../../common/errors.ts';
import { isNumeric, isTemporal } from '../../common/results/columns.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import type { ColumnRef, TimeBucket } from '../../common/results/views.ts';
import { type Database, literal } from '../duckdb/database.ts';
import { approximateSql, findColumn, textSql, typedSql, widenedSql } from './expressions.ts';

export interface GroupKey {
  name: string;
  sql: string;
  bucket?: TimeBucket;
  width?: number;
}

/** The rows that are grouped. */
export interface GroupSource {
  database: Database;
  columns: StoredColumn[];
  from: string;
}

interface Rounding {
  bucket?: TimeBucket;
  bins?: number;
  merge?: string[][];
  /** Dates and numbers are rounded further if they have more values than this. */
  most?: number;
}

export async function groupKey(
  source: GroupSource,
  ref: ColumnRef,
  rounding: Rounding = {},
): Promise<GroupKey> {
  const { bucket, bins, merge, most } = rounding;
  const [column, index] = findColumn(source.columns, ref);
  const { name, kind } = column;
  if (merge?.length) return { name, sql: mergedSql(textSql(column, index), merge) };
  const typed = approximateSql(column, index);
  if (bins) return rangeKey(source, column, typed, bins);
  const key = bucket
    ? bucketKey(column, typed, bucket)
    : { name, sql: isNumeric(kind) ? typed : typedSql(column, index) };
  if (!most || !(isNumeric(kind) || isTemporal(kind)) || (await countValues(source, key, most + 1)) <= most)
    return key;
  // One place is kept for the rows that have no value.
  if (isNumeric(kind)) return rangeKey(source, column, typed, most - 1);
  const { span } = await extentOf(
    source,
    `CASE WHEN isfinite(${typed}) THEN epoch_ms(CAST(${typed} AS TIMESTAMP)) END`,
  );
  return bucketKey(column, typed, finestBucket(span, most - 1, kind));
}

export async function countValues(
  { database, from }: GroupSource,
  key: GroupKey,
  most: number,
): Promise<number> {
  const [count] = await database.firstRow(
    `SELECT count(*) FROM (SELECT DISTINCT ${key.sql} ${from} LIMIT ${most})`,
  );
  return Number(count);
}

async function extentOf(
  { database, from }: GroupSource,
  sql: string,
): Promise<{ span: number; size: number }> {
  const ends = await database.firstRow(`SELECT min(${sql}), max(${sql}) ${from}`);
  const [least = 0, greatest = 0] = ends.map(Number);
  return { span: Math.min(greatest - least, Number.MAX_VALUE), size: Math.max(-least, greatest) };
}

export function bucketKey({ name, kind }: StoredColumn, typed: string, bucket: TimeBucket): GroupKey {
  if (!isTemporal(kind)) {
    throw new AetherError('invalid_input', `${name} holds no dates, so it cannot be grouped by ${bucket}.`);
  }
  const start = `date_trunc('${bucket}', CAST(${typed} AS TIMESTAMP))`;
  if (bucket !== 'minute' && bucket !== 'hour') return { name, bucket, sql: `CAST(${start} AS DATE)` };
  return { name, bucket, sql: kind === 'timestamptz' ? `CAST(${start} AS TIMESTAMPTZ)` : start };
}

async function rangeKey(
  source: GroupSource,
  column: StoredColumn,
  typed: string,
  bins: number,
): Promise<GroupKey> {
  const { name, kind } = column;
  if (!isNumeric(kind)) {
    throw new AetherError('invalid_input', `${name} holds no numbers, so it cannot be cut into ranges.`);
  }
  const double = `CAST(${widenedSql(column, typed)} AS DOUBLE)`;
  const finite = `CASE WHEN isfinite(${double}) THEN ${double} END`;
  const { span, size } = await extentOf(source, finite);
  // Floats cannot tell narrower ranges apart.
  const { step, power } = roundWidth(span && Math.max(span, size * 1e-13 * bins), bins, kind);
  const place = `${finite} / ${step}e${power}`;
  // In floats 0.3 / 0.1 is just under 3, and 3 * 0.1 just over 0.3. Hence the nudge, and dividing by 10.
  const nudge = power < 0 ? `abs(${place}) * 5e-16` : '0';
  const steps = `floor(${place} + ${nudge}) * ${step}`;
  return {
    name,
    width: Number(`${step}e${power}`),
    sql: `${steps} ${power < 0 ? '/' : '*'} 1e${Math.abs(power)}`,
  };
}

function mergedSql(text: string, sets: string[][]): string {
  if (sets.flat().some((value) => value.includes('\0'))) {
    throw new AetherError('invalid_input', 'A value to merge cannot hold a NUL character.');
  }
  const cases = sets.map(
    (set) => `WHEN ${text} IN (${set.map(literal).join(', ')}) THEN ${literal(set[0] ?? '')}`,
  );
  return `CASE ${cases.join(' ')} ELSE ${text} END`;
}
