import type { ChartMeasure, ChartSettings } from '../../../common/charts/settings.ts';
import { type Column, isNumeric, isTemporal } from '../../../common/results/columns.ts';
import type { TimeBucket } from '../../../common/results/views.ts';

/** A column, with what the whole result holds in it. */
export interface ColumnProfile extends Column {
  distinct: number;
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

  const label = bestLabel(labels, rowCount);
  if (label)
    return { type: 'bar', x: label.name, y, series: seriesBeside(label), ...orderFor(label, rowCount) };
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

function bestLabel(labels: ColumnProfile[], rowCount: number): ColumnProfile | undefined {
  const varied = labels.filter((column) => column.distinct > 1);
  const names = varied.filter((column) => !isNumeric(column.kind));
  const naming = names.find((column) => column.distinct === rowCount && rowCount <= MOST_BARS);
  const few = varied.filter((column) => column.distinct <= MOST_BARS && !/id$/i.test(column.name));
  return naming ?? few[0] ?? names.toSorted((a, b) => a.distinct - b.distinct)[0] ?? labels[0];
}

/** A query that gives one row a bar has chosen their order. */
function orderFor(label: ColumnProfile, rowCount: number): Pick<ChartSettings, 'sort'> {
  return isNumeric(label.kind) || rowCount <= label.distinct * MOST_SERIES ? {} : { sort: 'value' };
}

function bucketFor({ distinct, span = 0, kind }: ColumnProfile): TimeBucket | undefined {
  if (distinct <= MOST_POINTS) return undefined;
  const usable = BUCKET_LENGTHS.filter(([, length]) => kind !== 'date' || length >= DAY);
  return usable.find(([, length]) => span / length <= MOST_BUCKETS)?.[0] ?? 'year';
}
