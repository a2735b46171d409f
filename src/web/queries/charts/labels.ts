import type { ChartMeasure } from '../../../common/charts/settings.ts';
import type { Value } from '../../../common/results/columns.ts';
import type { TimeBucket } from '../../../common/results/views.ts';

export const MEASURE_NAMES: Record<ChartMeasure['fn'], string> = {
  sum: 'Sum',
  avg: 'Average',
  min: 'Minimum',
  max: 'Maximum',
  count: 'Count',
  count_distinct: 'Distinct count',
};

export function measureLabel({ fn, column }: ChartMeasure): string {
  return column === undefined ? 'Count of rows' : `${MEASURE_NAMES[fn]} of ${column}`;
}

const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d:\d\d)(\.\d{1,3})?\d*(?:\+00)?)?$/;

/**
 * A date or timestamp as milliseconds, read as if in UTC. Axes are drawn in UTC too, so the clock
 * that they show is the one in the data, wherever the browser is. NaN for `infinity` and the like.
 */
export function momentOf(value: Value): number {
  const [, date, time = '00:00:00', fraction = ''] = MOMENT.exec(String(value)) ?? [];
  return date ? Date.parse(`${date}T${time}${fraction}Z`) : Number.NaN;
}

/** A value of an axis or a series as text. Dates are cut down as text, and never pass through a time zone. */
export function labelOf(value: Value, bucket?: TimeBucket): string {
  if (value === null) return 'NULL';
  const text = String(value);
  if (text === '') return '(empty)';
  if (!bucket || !MOMENT.test(text)) return text;
  if (bucket === 'quarter') return `${text.slice(0, 4)} Q${Math.ceil(Number(text.slice(5, 7)) / 3)}`;
  return text.slice(0, { year: 4, month: 7, week: 10, day: 10, hour: 16, minute: 16 }[bucket]);
}

/** A measured number with its thousands marked. Integers and decimals keep every digit; floats keep 12. */
export function amountOf(value: Value): string {
  if (value === null) return 'NULL';
  const isFraction = typeof value === 'number' && !Number.isInteger(value) && Math.abs(value) < 1e12;
  const text = String(isFraction ? Number(value.toPrecision(12)) : value);
  const [, sign, whole, rest = ''] = /^(-?)(\d+)(\.\d+)?$/.exec(text) ?? [];
  return whole ? `${sign}${BigInt(whole).toLocaleString('en')}${rest}` : text;
}

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 6 });

export function tickOf(value: number): string {
  return compact.format(value);
}
