import { stringify } from 'lossless-json';
import type { StoredColumn } from '../../common/results/tasks.ts';
import { asText, type Storage } from '../sources/storage.ts';

const INTEGER: Storage = { kind: 'integer', storage: 'INTEGER' };
const DOUBLE: Storage = { kind: 'float', storage: 'DOUBLE' };
const MOMENT: Storage = { kind: 'timestamptz', storage: 'TIMESTAMPTZ' };
const OBJECT = asText('json', 'JSON');

const STORAGE: Record<string, Storage> = {
  boolean: { kind: 'boolean', storage: 'BOOLEAN' },
  byte: INTEGER,
  short: INTEGER,
  integer: INTEGER,
  long: { kind: 'integer', storage: 'BIGINT' },
  float: DOUBLE,
  half_float: DOUBLE,
  scaled_float: DOUBLE,
  double: DOUBLE,
  date: { kind: 'date', storage: 'DATE' },
  time: { kind: 'time', storage: 'TIME' },
  datetime: { kind: 'timestamp', storage: 'TIMESTAMP' },
  timestamp: MOMENT,
  object: OBJECT,
  nested: OBJECT,
  geo_point: OBJECT,
};

const TIMESTAMP_FORM = /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{1,6})?$/;

/** The text that each kind's storage holds exactly. */
const FORMS: Partial<Record<StoredColumn['kind'], RegExp>> = {
  boolean: /^(true|false)$/,
  integer: /^-?\d+$/,
  float: /^-?(\d+(\.\d+)?(e[+-]?\d+)?|NaN|Infinity)$/i,
  date: /^\d{4}-\d\d-\d\d$/,
  time: /^\d\d:\d\d:\d\d(\.\d{1,6})?$/,
  timestamp: TIMESTAMP_FORM,
  timestamptz: TIMESTAMP_FORM,
};

export function storageOf(type: string): Storage {
  return STORAGE[type] ?? asText('text');
}

/**
 * A row's values as text. Any field can hold a list, or a value that was coerced when it was indexed, so a
 * column that turns out to have one is changed to text here.
 */
export function textsOf(row: unknown[], columns: StoredColumn[]): (string | null)[] {
  return columns.map((column, index) => {
    const value = row[index];
    if (value === null || value === undefined) return null;
    const text = typeof value === 'string' ? value : (stringify(value) ?? '');
    if (FORMS[column.kind]?.test(text) === false) columns[index] = { ...column, ...asText('text') };
    return text;
  });
}
