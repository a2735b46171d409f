import { type Column, columnAt, isNumeric, isTemporal } from './columns.ts';
import type { Grouping, Pivot } from './pivot.ts';
import type { ColumnRef } from './views.ts';

/** By name, which outlasts a change to the query's other columns, unless an earlier column has that name too. */
export function refOf(columns: Column[], index: number): ColumnRef {
  const name = columns[index]?.name ?? '';
  return columnAt(columns, name) === columns[index] ? name : index;
}

export function groupingOf(columns: Column[], index: number): Grouping {
  const column = refOf(columns, index);
  return isTemporal(columns[index]?.kind ?? 'other') ? { column, bucket: 'month' } : { column };
}

/** Somewhere to start from: an amount, by the first label or date. */
export function guessPivot(columns: Column[]): Pivot {
  const label = columns.findIndex(({ kind }) => kind === 'text' || kind === 'boolean');
  const time = columns.findIndex(({ kind }) => isTemporal(kind));
  const amount = columns.findLastIndex(({ name, kind }) => isNumeric(kind) && !/(^|_)(id|year)$/i.test(name));
  const by = label >= 0 ? label : time;
  return {
    rows: by >= 0 ? [groupingOf(columns, by)] : [],
    measure: amount >= 0 ? { fn: 'sum', column: refOf(columns, amount) } : { fn: 'count' },
  };
}
