// The functions here run inside QuickJS, as their own source text. They can use each other, and nothing else.
import type { ColumnKind } from '../../common/results/columns.ts';
import type { Parameter } from '../../common/sql/parameter.ts';
import type { ScriptColumn, ScriptType, Setup } from './messages.ts';

type Row = Record<string, unknown>;
type Send = (type: 'columns' | 'rows' | 'log', json: string) => void;

interface Guest {
  addRows(table: number, json: string): void;
  run(script: () => Promise<unknown>): Promise<void>;
}

function start(json: string, send: Send): Guest {
  const setup: Setup = JSON.parse(json);
  const loaded = setup.tables.map((): Row[] => []);
  const tables = Object.fromEntries(setup.tables.map(({ name }, at) => [name.toLowerCase(), loaded[at]]));
  const log = (...values: unknown[]): void => send('log', JSON.stringify(values.map(shown).join(' ')));
  Object.assign(globalThis, {
    tables: strict(tables, 'table', (name) => name.toLowerCase()),
    params: strict(paramsOf(setup), 'parameter', (name) => name),
    console: { log, info: log, warn: log, error: log, debug: log, table: log },
  });
  return {
    addRows(table, rowsJson) {
      const { bigints = [], floats = [] } = setup.tables[table] ?? {};
      for (const row of JSON.parse(rowsJson)) {
        for (const name of bigints) if (row[name] !== null) row[name] = BigInt(row[name]);
        for (const name of floats) if (row[name] !== null) row[name] = Number(row[name]);
        loaded[table]?.push(row);
      }
    },
    async run(script) {
      const returned = await script();
      if (returned !== undefined) sendRows(rowsOf(returned, setup.limit), new Map(setup.kinds), send);
    },
  };
}

/** A misspelt name is an error, where JavaScript would go on with `undefined`. */
function strict(members: Row, what: string, keyOf: (name: string) => string): Row {
  return new Proxy(members, {
    get(target, name) {
      if (typeof name !== 'string' || name === 'toJSON' || name === 'then') return undefined;
      if (Object.hasOwn(target, keyOf(name))) return target[keyOf(name)];
      throw new ReferenceError(`There is no ${what} ${name}, or the code does not spell out its name.`);
    },
  });
}

function paramsOf({ params }: Setup): Row {
  const values: Row = Object.create(null);
  for (const [placeholder, parameter] of Object.entries(params)) {
    const [name = '', part] = placeholder.split('.');
    values[name] = part ? { ...(values[name] as Row), [part]: parameter.value } : parameterValue(parameter);
  }
  return values;
}

function parameterValue({ type, value }: Parameter): unknown {
  if (typeof value !== 'string') return value;
  if (type === 'boolean') return value === 'true';
  if (type !== 'number') return value;
  if (/^[+-]?\d+$/.test(value) && !Number.isSafeInteger(Number(value))) return BigInt(value);
  return Number(value);
}

function jsonOf(value: unknown): string | undefined {
  return JSON.stringify(value, (_, inner) => {
    if (inner instanceof Map || inner instanceof Set) return [...inner];
    if (typeof inner === 'bigint') return Number.isSafeInteger(Number(inner)) ? Number(inner) : String(inner);
    return typeof inner === 'number' && !Number.isFinite(inner) ? String(inner) : inner;
  });
}

function shown(value: unknown): string {
  if (typeof value !== 'object' || value instanceof Error) return String(value);
  try {
    return String(jsonOf(value));
  } catch (error) {
    return `[${error}]`;
  }
}

function rowsOf(returned: unknown, limit: number): Row[] {
  const isList = typeof returned === 'object' && returned !== null && Symbol.iterator in returned;
  const rows: Row[] = [];
  for (const item of isList ? (returned as Iterable<unknown>) : [returned]) {
    if (rows.length === limit) break;
    if (Array.isArray(item))
      rows.push(Object.fromEntries(item.map((value, at) => [`column_${at + 1}`, value])));
    else if (typeof item === 'object' && item !== null && !(item instanceof Date)) rows.push(item as Row);
    else rows.push({ value: item });
  }
  return rows;
}

/** Decimals and dates come in as strings. Under the name of such a column, strings of that shape go out as such. */
function shapeOf(kind: ColumnKind | undefined): RegExp | undefined {
  if (kind === 'decimal') return /^-?(0|[1-9]\d*)(\.\d+)?$/;
  if (kind === 'date') return /^\d{4}-\d\d-\d\d$/;
  if (kind === 'timestamp') return /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{1,6})?$/;
  return kind === 'timestamptz' ? /^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{1,6})?\+00$/ : undefined;
}

function typeOf(value: unknown): ScriptType {
  switch (typeof value) {
    case 'number':
      if ((value | 0) === value) return 'integer';
      return Number.isSafeInteger(value) ? 'whole' : 'float';
    case 'string':
      return 'text';
    case 'bigint':
      if (value >= -(2n ** 63n) && value < 2n ** 63n) return 'bigint';
      return value >= -(2n ** 127n) && value < 2n ** 127n ? 'hugeint' : 'bignum';
    case 'boolean':
      return 'boolean';
    case 'object':
      if (value instanceof Promise) throw new TypeError('A result cannot hold a promise: await it.');
      return value instanceof Date ? 'timestamptz' : 'json';
    default:
      throw new TypeError(`A result cannot hold a ${typeof value}.`);
  }
}

/** The narrowest type that holds every value exactly. */
function columnType(values: unknown[], inputKind: ColumnKind | undefined): ScriptType {
  const shape = shapeOf(inputKind);
  const found = new Set<ScriptType>();
  for (const value of values) {
    if (value === null) continue;
    found.add(
      shape && typeof value === 'string' && shape.test(value) ? (inputKind as ScriptType) : typeOf(value),
    );
  }
  const widest = (['float', 'decimal', 'bignum', 'hugeint', 'bigint', 'whole'] as const).find((type) =>
    found.has(type),
  );
  if (widest) found.delete('integer');
  if (widest && widest !== 'whole') found.delete('whole');
  for (const type of ['bignum', 'hugeint', 'bigint'] as const) {
    if (widest !== 'float' && widest !== type) found.delete(type);
  }
  const [only = 'text', other] = found;
  return other ? 'text' : only;
}

function textOf(value: unknown): string | null {
  if (value === null) return null;
  if (typeof value !== 'object') return String(value);
  return value instanceof Date ? value.toISOString() : (jsonOf(value) ?? null);
}

function sendRows(rows: Row[], kinds: Map<string, ColumnKind>, send: Send): void {
  const batchRows = 1000;
  const byName = new Map<string, unknown[]>();
  rows.forEach((row, at) => {
    for (const name of Object.keys(row)) {
      if (!byName.has(name)) byName.set(name, new Array(rows.length).fill(null));
      if (byName.size > 2000) throw new RangeError('A result has at most 2,000 columns.');
      (byName.get(name) as unknown[])[at] = row[name] ?? null;
    }
  });
  if (byName.size === 0) byName.set('value', new Array(rows.length).fill(null));
  const columns = [...byName].map(
    ([name, values]): ScriptColumn => ({ name, type: columnType(values, kinds.get(name)) }),
  );
  send('columns', JSON.stringify(columns));
  for (let from = 0; from < rows.length; from += batchRows) {
    const batch = [...byName.values()].map((values) => values.slice(from, from + batchRows).map(textOf));
    send('rows', JSON.stringify(batch));
  }
}

const FUNCTIONS = [
  start,
  strict,
  paramsOf,
  parameterValue,
  jsonOf,
  shown,
  rowsOf,
  shapeOf,
  typeOf,
  columnType,
  textOf,
  sendRows,
];

/** An expression whose value is `start`. */
export const GUEST = `(() => { 'use strict'; ${FUNCTIONS.join('\n')}\nreturn ${start.name}; })()`;
