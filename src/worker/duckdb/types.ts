import type { DuckDBType } from '@duckdb/node-api';
import type { ColumnKind } from '../../common/results/columns.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import { duckdb } from './database.ts';

const Id = duckdb.DuckDBTypeId;

/** The types that Parquet gives back unchanged. */
const NATIVE = new Map<number, ColumnKind>([
  [Id.BOOLEAN, 'boolean'],
  [Id.TINYINT, 'integer'],
  [Id.SMALLINT, 'integer'],
  [Id.INTEGER, 'integer'],
  [Id.BIGINT, 'integer'],
  [Id.UTINYINT, 'integer'],
  [Id.USMALLINT, 'integer'],
  [Id.UINTEGER, 'integer'],
  [Id.UBIGINT, 'integer'],
  [Id.FLOAT, 'float'],
  [Id.DOUBLE, 'float'],
  [Id.DECIMAL, 'decimal'],
  [Id.VARCHAR, 'text'],
  [Id.BLOB, 'binary'],
  [Id.UUID, 'other'],
  [Id.DATE, 'date'],
  [Id.TIME, 'time'],
  [Id.TIMESTAMP, 'timestamp'],
  [Id.TIMESTAMP_NS, 'timestamp'],
  [Id.TIMESTAMP_TZ, 'timestamptz'],
]);

const KEPT_AS_TEXT = new Map<number, ColumnKind>([
  [Id.HUGEINT, 'integer'],
  [Id.UHUGEINT, 'integer'],
  [Id.BIGNUM, 'integer'],
  [Id.ENUM, 'text'],
  [Id.INTERVAL, 'interval'],
  [Id.TIME_TZ, 'time'],
  [Id.TIME_NS, 'time'],
  [Id.TIMESTAMP_S, 'timestamp'],
  [Id.TIMESTAMP_MS, 'timestamp'],
  [Id.TIMESTAMP_TZ_NS, 'timestamptz'],
]);

function isNative(type: DuckDBType): boolean {
  if (type.typeId === Id.LIST) return isNative(type.valueType);
  if (type.typeId === Id.MAP) return isNative(type.keyType) && isNative(type.valueType);
  if (type.typeId === Id.STRUCT) return type.entryCount > 0 && type.entryTypes.every(isNative);
  return NATIVE.has(type.typeId);
}

/** DuckDB prints a decimal that has no room for a whole digit as `.50`, so there is always room for one. */
export function decimalType(wholeDigits: number, scale: number): string | undefined {
  const precision = Math.max(wholeDigits, 1) + scale;
  return precision > 38 ? undefined : `DECIMAL(${precision},${scale})`;
}

export function columnOf(name: string, type: DuckDBType): StoredColumn {
  const sqlType = type.toString();
  if (type.alias === 'JSON') return { name, type: 'JSON', kind: 'json', storage: 'VARCHAR', readAs: 'JSON' };
  if (type.typeId === Id.SQLNULL) return { name, type: 'NULL', kind: 'text', storage: 'VARCHAR' };
  const kind = NATIVE.get(type.typeId) ?? KEPT_AS_TEXT.get(type.typeId) ?? 'other';
  const native = type.typeId === Id.DECIMAL ? decimalType(type.width - type.scale, type.scale) : sqlType;
  if (native && isNative(type)) return { name, type: sqlType, kind, storage: native };
  // Text does not say which member of a union or variant it was.
  const readAs = /\b(UNION|VARIANT)\b/.test(sqlType) ? undefined : sqlType;
  return { name, type: sqlType, kind, storage: 'VARCHAR', readAs };
}
