import type { Aggregated, Grouping } from '../../../common/charts/aggregated.ts';
import { MOMENT } from '../../../common/charts/moments.ts';
import type { ChartMeasure } from '../../../common/charts/settings.ts';
import type { Value } from '../../../common/results/columns.ts';
import { amountOf } from './numbers.ts';

export const MEASURE_NAMES: Record<ChartMeasure['fn'], string> = {
  sum: 'Sum',
  avg: 'Average',
  min: 'Minimum',
  max: 'Maximum',
  count: 'Count',
  count_distinct: 'Distinct count',
};

/** Where each group is one row, its sum is just the column. */
export function measureLabel({ fn, column, label }: ChartMeasure, groups?: Aggregated): string {
  if (label) return label;
  if (column === undefined) return 'Count of rows';
  const isAsQueried = groups && groups.groupCount === groups.rowCount && !fn.startsWith('count');
  return isAsQueried ? column : `${MEASURE_NAMES[fn]} of ${column}`;
}

/**
 * A date or timestamp as milliseconds, read as if in UTC. Axes are drawn in UTC too, so the clock
 * that they show is the one in the data, wherever the browser is. NaN for `infinity` and the like.
 */
/** A value of an axis or a series as text. Dates are cut down as text, and never pass through a time zone. */
export function labelOf(value: Value, { bucket, width }: Partial<Grouping> = {}): string {
  if (value === null) return 'NULL';
  const text = String(value);
  if (text === '') return '(empty)';
  if (width) return `${amountOf(value)} to under ${amountOf(Number(value) + width)}`;
  if (!bucket || !MOMENT.test(text)) return text;
  if (bucket === 'quarter') return `${text.slice(0, 4)} Q${Math.ceil(Number(text.slice(5, 7)) / 3)}`;
  return text.slice(0, { year: 4, month: 7, week: 10, day: 10, hour: 16, minute: 16 }[bucket]);
}

/** As `labelOf`, but short enough for an axis: a range goes by its lower end, and midnights by their day. */
export function axisLabelsOf(values: Value[], { bucket, width }: Partial<Grouping> = {}): string[] {
  const labels = values.map((value) => (width ? amountOf(value) : labelOf(value, { bucket })));
  const midnight = /(?<=^\d{4}-\d\d-\d\d) 00:00:00(\+00)?$/;
  const areDays = labels.every((label, index) => values[index] === null || midnight.test(label));
  return areDays ? labels.map((label) => label.replace(midnight, '')) : labels;
}
