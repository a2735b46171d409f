// Aggregates that lose nothing.
import { AetherError } from '../../common/errors.ts';
import { isNumeric } from '../../common/results/columns.ts';
import type { Pivot } from '../../common/results/pivot.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import { decimalText, digitsOf, meanText } from './decimals.ts';
import { digitsSql, groupKeySql, orderKeys, scaleOf, textSql, widenedSql } from './expressions.ts';

/** A sum of up to ten billion such decimals fits DuckDB's 38 digits. */
const SAFE_PRECISION = 28;

export interface ExactMeasure {
  /** What it gives. */
  column: StoredColumn;
  /** An aggregate, whose value is stored as `column` says. */
  sql: string;
  /** Makes the measure's text from that of the aggregate. */
  finish(text: string | null): string | null;
}

const unchanged: ExactMeasure['finish'] = (text) => text;

export function countMeasure(name: string, counted: string): ExactMeasure {
  const column = { name, type: 'BIGINT', kind: 'integer', storage: 'BIGINT' } as const;
  return { column, sql: `count(${counted})`, finish: unchanged };
}

export function exactMeasure(fn: Pivot['measure']['fn'], column: StoredColumn, index: number): ExactMeasure {
  const name = `${fn}(${column.name})`;
  if (fn === 'count') return countMeasure(name, `c${index}`);
  if (fn === 'count_distinct') return countMeasure(name, `DISTINCT ${groupKeySql(column, index)}`);
  if (fn === 'min' || fn === 'max') {
    const isText = column.storage === 'VARCHAR';
    const sql = isText
      ? `arg_${fn}(c${index}, row(${orderKeys(column, index).join(', ')}, c${index}))`
      : `${fn}(c${index})`;
    return { column: { ...column, name }, sql, finish: unchanged };
  }
  if (!isNumeric(column.kind)) {
    throw new AetherError('invalid_input', `${column.name} holds no numbers, so it has no ${fn}.`, {
      remedy: 'Count it, or choose a numeric column.',
    });
  }
  if (column.kind !== 'float') return { ...digitsMeasure(fn, column, index), column: decimalColumn(name) };
  // Compensated summing turns an infinity into NaN.
  const sum = `CASE WHEN isfinite(sum(c${index})) THEN fsum(${widenedSql(column, `c${index}`)}) ELSE sum(c${index}) END`;
  return {
    column: { name, type: 'DOUBLE', kind: 'float', storage: 'DOUBLE' },
    sql: fn === 'sum' ? sum : `${sum} / count(c${index})`,
    finish: unchanged,
  };
}

function decimalColumn(name: string): StoredColumn {
  return { name, type: 'DECIMAL', kind: 'decimal', storage: 'VARCHAR' };
}

/** The aggregate gives the sum and the count, as text. The point is placed, and the mean divided, here. */
function digitsMeasure(fn: 'sum' | 'avg', column: StoredColumn, index: number): Omit<ExactMeasure, 'column'> {
  const scale = scaleOf(column);
  const text = textSql(column, index);
  const precision = Number(/^DECIMAL\((\d+)/.exec(column.storage)?.[1] ?? 0);
  const isNative = column.storage !== 'VARCHAR' && precision <= SAFE_PRECISION;
  const special = `sum(CASE WHEN ${text} IN ('NaN', 'Infinity', '-Infinity') THEN CAST(${text} AS DOUBLE) END)`;
  const sum = isNative
    ? `CAST(sum(c${index}) AS VARCHAR)`
    : `coalesce(CAST(${special} AS VARCHAR), CAST(sum(TRY_CAST(${digitsSql(text, scale)} AS BIGNUM)) AS VARCHAR))`;
  return {
    sql: `${sum} || ' ' || count(c${index})`,
    finish(both) {
      if (both === null) return null;
      const [total = '', count = ''] = both.split(' ');
      if (total.endsWith('nan')) return 'NaN';
      if (total.endsWith('inf')) return `${total}inity`.replace('i', 'I');
      const digits = digitsOf(total, isNative ? scale : 0);
      return fn === 'sum' ? decimalText(digits, scale) : meanText(digits, BigInt(count), scale);
    },
  };
}
