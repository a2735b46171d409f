import type { ChartMeasure, ChartSettings } from '../../../common/charts/settings.ts';
import { type Column, isNumeric, isTemporal } from '../../../common/results/columns.ts';
import type { TimeBucket } from '../../../common/results/views.ts';

/** A column, with what the whole result holds in it. */
export interface ColumnProfile extends Column {
  distinct: number;
  /** How many rows have a value. */
  filled: number;
  /** Milliseconds from its first date to its last. */
  span?: number;
}

const MOST_SERIES = 8;
const MOST_BARS = 60;
const MOST_POINTS = 200;
const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const BUCKET_LENGTHS: [TimeBucket, number][] = [
  ['minute', MINUTE],
  ['hour', 60 * MINUTE],
  ['day', DAY],
  ['week', 7 * DAY],
  ['month', 30 * DAY],
];
const MOST_BUCKETS = 100;

/** The chart that someone would most likely have chosen for a result. */
export function guessChart(columns: ColumnProfile[], rowCount: number): ChartSettings {
  const amounts = columns.filter(isAmount);
  const [amount, otherAmount] = amounts;
  const y: ChartMeasure[] = [amount ? { fn: 'sum', column: amount.name } : { fn: 'count' }];
  if (rowCount <= 1 && amount) return { type: 'number', y };

  const labels = columns.filter((column) => !isAmount(column) && !isTemporal(column.kind));
  const seriesBeside = (x: ColumnProfile): string | undefined =>
    labels.find((column) => column !== x && completesKey(x, column, rowCount))?.name;

  const time = columns.find((column) => isTemporal(column.kind) && column.distinct > 1);
  if (time) return { type: 'line', x: time.name, bucket: bucketFor(time), y, series: seriesBeside(time) };

  const label = bestLabel(labels, rowCount, amount !== undefined);
  if (label) {
    const series = label.distinct <= MOST_BARS ? seriesBeside(label) : undefined;
    // A query that gives one row a bar has chosen their order.
    const isOrdered = isNumeric(label.kind) || series !== undefined || rowCount <= label.distinct + 1;
    return { type: 'bar', x: label.name, y, series, sort: isOrdered ? undefined : 'value' };
  }
  if (!amount || !otherAmount) return { type: 'number', y };
  const isOneRowEach = amount.kind === 'integer' && amount.distinct === rowCount && rowCount <= MOST_POINTS;
  return {
    type: isOneRowEach ? 'line' : 'scatter',
    x: amount.name,
    y: [{ fn: 'sum', column: otherAmount.name }],
  };
}

/** Numbers that name or date a thing are not worth adding up. */
export function isAmount({ name, kind }: Column): boolean {
  const isLabel =
    /(^|[_ ])(id|key|code|zip|year|quarter|month|week|day|hour)$/i.test(name) || /[a-z]I[dD]$/.test(name);
  return isNumeric(kind) && !isLabel;
}

/** Whether the rows look like those of `group by x, other`. */
function completesKey(x: ColumnProfile, other: ColumnProfile, rowCount: number): boolean {
  const isFew = other.distinct > 1 && other.distinct <= MOST_SERIES;
  return isFew && x.distinct < rowCount && x.distinct * other.distinct >= rowCount;
}

/** A column that names each of a few amounts, or else the one that sorts most rows into a few groups. */
function bestLabel(labels: ColumnProfile[], rowCount: number, hasAmount: boolean): ColumnProfile | undefined {
  const usable = labels.filter(({ distinct, filled }) => distinct > 1 && filled >= rowCount * 0.75);
  const few = usable.filter(({ distinct }) => distinct <= MOST_BARS);
  const naming = few.find(({ distinct, kind }) => hasAmount && distinct === rowCount && !isNumeric(kind));
  const ranked = hasAmount ? few : few.toSorted((a, b) => a.distinct - b.distinct);
  const grouping = ranked.find(({ name }) => !/id$/i.test(name)) ?? ranked[0];
  return naming ?? grouping ?? usable.find(({ kind }) => !isNumeric(kind)) ?? labels[0];
}

function bucketFor({ distinct, span = 0, kind }: ColumnProfile): TimeBucket | undefined {
  if (distinct <= MOST_POINTS) return undefined;
  const usable = BUCKET_LENGTHS.filter(([, length]) => kind !== 'date' || length >= DAY);
  return usable.find(([, length]) => span / length <= MOST_BUCKETS)?.[0] ?? 'year';
}
