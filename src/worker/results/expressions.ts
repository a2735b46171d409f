// SQL over a result's file: each column as text, as its type, and in order.
import { AetherError } from '../../common/errors.ts';
import { isNumeric, isTemporal, type Value } from '../../common/results/columns.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import type { ColumnRef } from '../../common/results/views.ts';
import { literal } from '../duckdb/database.ts';

export function parquetSource(path: string): string {
  return `read_parquet(${literal(path)}, hive_partitioning = false)`;
}

export function findColumn(columns: StoredColumn[], ref: ColumnRef): [StoredColumn, number] {
  const index = typeof ref === 'number' ? ref : columns.findIndex((column) => column.name === ref);
  const column = columns[index];
  if (column) return [column, index];
  throw new AetherError('invalid_input', `The result has no column ${JSON.stringify(ref)}.`, {
    remedy: `Its columns are ${columns.map(({ name }) => name).join(', ')}.`,
  });
}

/** The text that every page and export shows for a value. */
export function textSql(column: StoredColumn, index: number): string {
  const name = `c${index}`;
  if (column.storage === 'VARCHAR') return name;
  if (column.storage === 'BLOB') return `('\\x' || lower(hex(${name})))`;
  if (column.kind !== 'float') return `CAST(${name} AS VARCHAR)`;
  return `CASE WHEN isnan(${name}) THEN 'NaN' WHEN NOT isinf(${name}) THEN CAST(${name} AS VARCHAR)
    WHEN ${name} > 0 THEN 'Infinity' WHEN ${name} < 0 THEN '-Infinity' END`;
}

/** Reads a source's text as the type that it stands for; null where it cannot be. */
export function parseSql(column: StoredColumn, text: string): string {
  const type = column.readAs ?? column.storage;
  if (type === 'BLOB') return `TRY(unhex(substr(${text}, 3)))`;
  if (column.kind === 'interval') return `TRY_CAST(replace(${text}, '+', '') AS ${type})`;
  if (!isTemporal(column.kind)) return `TRY_CAST(${text} AS ${type})`;
  // PostgreSQL's trailing BC is one that DuckDB would pass over.
  return `TRY_CAST(regexp_replace(${text}, '^(\\S+)(.*) BC$', '\\1 (BC)\\2') AS ${type})`;
}

/** A column as its type, as nearly as can be: good enough to place on a chart. */
export function approximateSql(column: StoredColumn, index: number): string {
  return column.readAs ? parseSql(column, `c${index}`) : `c${index}`;
}

/** A number as its text reads: widened as it is, the 4-byte 0.7 would be 0.69999999. */
export function widenedSql({ storage }: StoredColumn, sql: string): string {
  return storage === 'FLOAT' ? `CAST(CAST(${sql} AS VARCHAR) AS DOUBLE)` : sql;
}

/** A column as its type where that loses nothing, and otherwise as text. */
export function typedSql(column: StoredColumn, index: number): string {
  return column.approximate ? `c${index}` : approximateSql(column, index);
}

/** The most digits after the point in a column of integers or decimals. */
export function scaleOf(column: StoredColumn): number {
  return column.scale ?? Number(/,(\d+)\)/.exec(column.readAs ?? column.storage)?.[1] ?? 0);
}

/** A number's text without its point, at a scale that is at least its own. */
export function digitsSql(text: string, scale: number): string {
  return `split_part(${text}, '.', 1) || rpad(split_part(${text}, '.', 2), ${scale}, '0')`;
}

/** An exact key for a number too long for any decimal type: its digits as one integer, after its class. */
export function wideNumberSql(text: string, scale: number): string {
  const rank = `CASE ${text} WHEN '-Infinity' THEN -1 WHEN 'Infinity' THEN 1 WHEN 'NaN' THEN 2 ELSE 0 END`;
  const digits = digitsSql(text, scale);
  return `CASE WHEN ${text} IS NOT NULL THEN [CAST(${rank} AS BIGNUM), coalesce(TRY_CAST(${digits} AS BIGNUM), CAST(0 AS BIGNUM))] END`;
}

export function isWideNumber(column: StoredColumn): boolean {
  return column.approximate === true && isNumeric(column.kind);
}

/** What to order a column by. Text goes by its letters before its case. */
export function orderKeys(column: StoredColumn, index: number): string[] {
  const name = `c${index}`;
  if (isWideNumber(column)) return [wideNumberSql(name, column.scale ?? 0)];
  if (column.readAs) return [approximateSql(column, index)];
  return column.storage === 'VARCHAR' ? [`lower(${name})`, name] : [name];
}

/** What is equal for two values just when they are the same: `1.0` and `1.00` are. */
export function groupKeySql(column: StoredColumn, index: number): string {
  if (isWideNumber(column)) return wideNumberSql(`c${index}`, scaleOf(column));
  return ['text', 'json', 'other'].includes(column.kind) ? `c${index}` : typedSql(column, index);
}

/** Whether every value of the column is exact as a JSON number. */
export function isSmallInteger(column: StoredColumn): boolean {
  return /^U?(TINYINT|SMALLINT|INTEGER)$/.test(column.storage);
}

export function valueFrom(text: string | null, column: StoredColumn): Value {
  if (text === null) return null;
  if (column.kind === 'boolean') return text === 'true';
  if (column.kind !== 'float' && !isSmallInteger(column)) return text;
  const number = Number(text);
  return Number.isFinite(number) ? number : text;
}
