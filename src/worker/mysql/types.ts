import type { FieldPacket } from 'mysql2';
import type { ColumnKind } from '../../common/results/columns.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import { asText, binaryText, decimalStorage, type Storage } from '../sources/storage.ts';

const BINARY_CHARSET = 63;
const UNSIGNED_FLAG = 32;
const ENUM_FLAG = 256;
const SET_FLAG = 2048;

/** By the protocol's code. The rest are text or bytes. */
const TYPE_NAMES: Record<number, string> = {
  0: 'decimal',
  1: 'tinyint',
  2: 'smallint',
  3: 'int',
  4: 'float',
  5: 'double',
  6: 'null',
  7: 'timestamp',
  8: 'bigint',
  9: 'mediumint',
  10: 'date',
  11: 'time',
  12: 'datetime',
  13: 'year',
  16: 'bit',
  242: 'vector',
  245: 'json',
  246: 'decimal',
  255: 'geometry',
};

const STORAGE: Record<string, Storage> = {
  tinyint: { kind: 'integer', storage: 'SMALLINT' },
  smallint: { kind: 'integer', storage: 'INTEGER' },
  mediumint: { kind: 'integer', storage: 'INTEGER' },
  int: { kind: 'integer', storage: 'INTEGER' },
  'int unsigned': { kind: 'integer', storage: 'UINTEGER' },
  bigint: { kind: 'integer', storage: 'BIGINT' },
  'bigint unsigned': { kind: 'integer', storage: 'UBIGINT' },
  year: { kind: 'integer', storage: 'SMALLINT' },
  bit: { kind: 'integer', storage: 'UBIGINT' },
  decimal: asText('decimal'),
  float: { kind: 'float', storage: 'FLOAT' },
  double: { kind: 'float', storage: 'DOUBLE' },
  date: { kind: 'date', storage: 'DATE' },
  datetime: { kind: 'timestamp', storage: 'TIMESTAMP' },
  timestamp: { kind: 'timestamp', storage: 'TIMESTAMP' },
  // It runs from -838 to 838 hours.
  time: asText('interval', 'INTERVAL'),
  json: asText('json', 'JSON'),
};

function storageOf(type: string): Storage {
  const isBytes = /binary|blob|geometry|vector/.test(type);
  return (
    STORAGE[type] ??
    STORAGE[type.replace(' unsigned', '')] ??
    (isBytes ? asText('binary', 'BLOB') : asText('text'))
  );
}

export function kindOf(dataType: string): ColumnKind {
  return storageOf(dataType).kind;
}

/** MariaDB names some types, such as `uuid` and `json`, apart from their code. */
type Field = FieldPacket & { extendedTypeName?: string; extendedFormat?: string };

function typeOf(field: Field): string {
  const flags = Number(field.flags);
  const name = field.extendedFormat ?? TYPE_NAMES[field.columnType ?? -1] ?? field.extendedTypeName;
  if (name) return name.endsWith('int') && flags & UNSIGNED_FLAG ? `${name} unsigned` : name;
  if (flags & ENUM_FLAG) return 'enum';
  if (flags & SET_FLAG) return 'set';
  return field.characterSet === BINARY_CHARSET ? 'binary' : 'text';
}

export function columnOf(field: Field): StoredColumn {
  const { name, decimals, columnLength = 0 } = field;
  const type = typeOf(field);
  if (type !== 'decimal') return { name, type, ...storageOf(type) };
  // Its length counts the point and the sign.
  const precision = columnLength - Number(decimals > 0) - Number(!(Number(field.flags) & UNSIGNED_FLAG));
  return { name, type: `decimal(${precision},${decimals})`, ...decimalStorage(precision, decimals) };
}

export type DriverValue = string | number | Buffer | null;

export function textOf(value: DriverValue, column: StoredColumn | undefined): string | null {
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'number') return String(value);
  return column?.type === 'bit' ? BigInt(`0x0${value.toString('hex')}`).toString() : binaryText(value);
}
