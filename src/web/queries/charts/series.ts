import type { ChartSettings } from '../../../common/charts/settings.ts';
import { type Column, isNumeric, isTemporal, type Row, type Value } from '../../../common/results/columns.ts';
import type { Aggregation } from '../../../common/results/views.ts';
import { labelOf, measureLabel } from './labels.ts';

export interface Series {
  name: string;
  /** Each `x` with its value. Except in a scatter plot, all series have the same `x`s in the same order. */
  points: [x: Value, y: Value][];
}

/** What a chart draws. */
export interface Plot {
  settings: ChartSettings;
  x: Column | undefined;
  series: Series[];
  /** What was left out, if anything. */
  omission?: string;
}

export const MOST_SERIES = 12;
const MOST_VALUES: Record<ChartSettings['type'], number> = {
  bar: 200,
  line: 5000,
  area: 5000,
  scatter: 5000,
  pie: 50,
  number: 1,
};

export function mostValues(settings: ChartSettings): number {
  return MOST_VALUES[settings.type];
}

/** Settings without those that mean nothing for this type of chart and these columns. */
export function effective(settings: ChartSettings, columns: Column[]): ChartSettings {
  const { type } = settings;
  const x = type === 'number' ? undefined : columns.find(({ name }) => name === settings.x);
  const isSingle = type === 'pie' || type === 'number';
  const series = isSingle ? undefined : settings.series;
  return {
    ...settings,
    x: type === 'number' ? undefined : settings.x,
    y: type === 'pie' || series !== undefined ? settings.y.slice(0, 1) : settings.y,
    series,
    bucket: x && isTemporal(x.kind) && type !== 'scatter' ? settings.bucket : undefined,
    sort:
      x && isContinuous(x) && type !== 'pie' ? 'x' : (settings.sort ?? (type === 'pie' ? 'value' : 'source')),
    stacked: (type === 'bar' || type === 'area') && settings.stacked,
    horizontal: type === 'bar' && settings.horizontal,
  };
}

export function isContinuous({ kind }: Column): boolean {
  return isTemporal(kind) || isNumeric(kind);
}

/** Why these settings cannot be drawn from these columns, if they cannot. */
export function problemWith(settings: ChartSettings, columns: Column[]): string | undefined {
  const find = (name: string | undefined): Column | undefined =>
    columns.find((column) => column.name === name);
  const named = [settings.x, settings.series, ...settings.y.map(({ column }) => column)];
  const missing = named.find((name) => name !== undefined && !find(name));
  if (missing !== undefined) return `The result has no column “${missing}”.`;
  if (settings.x === undefined && settings.type !== 'number') return 'Choose a column to draw along.';
  for (const { fn, column } of settings.y) {
    const counts = settings.type !== 'scatter' && (fn === 'count' || fn === 'count_distinct');
    const found = find(column);
    if (!found && !(counts && fn === 'count')) return 'Choose a column of numbers to measure.';
    if (found && !counts && !isNumeric(found.kind)) return `“${found.name}” does not hold numbers.`;
  }
  return undefined;
}

export function aggregationOf(settings: ChartSettings): Aggregation {
  const { x, bucket, series, y, sort = 'x' } = settings;
  return {
    x,
    bucket,
    series,
    measures: y,
    order: sort,
    limit: mostValues(settings),
    seriesLimit: MOST_SERIES,
  };
}

/** Series from the server's groups, whose rows hold `x` and `series`, if asked for, and then the measures. */
export function seriesOfGroups(settings: ChartSettings, rows: Row[]): Series[] {
  if (settings.series === undefined) {
    const first = settings.x === undefined ? 0 : 1;
    return settings.y.map((measure, index) => ({
      name: measureLabel(measure),
      points: rows.map((row) => [first ? (row[0] ?? null) : null, row[first + index] ?? null]),
    }));
  }
  const xs = [...new Set(rows.map(([x = null]) => x))];
  return [...splitBy(rows, 1)].map(([name, group]) => {
    const values = new Map(group.map(([x, , y]) => [x, y]));
    return { name: labelOf(name), points: xs.map((x) => [x, values.get(x) ?? null]) };
  });
}

/** Series for a scatter plot, from plain rows. Series past the largest few are drawn as one. */
export function seriesOfRows(settings: ChartSettings, columns: Column[], rows: Row[]): Series[] {
  const indexOf = (name: string | undefined): number => columns.findIndex((column) => column.name === name);
  const pointsOf = (group: Row[], column: string | undefined): Series['points'] => {
    const [x, y] = [indexOf(settings.x), indexOf(column)];
    return group.map((row) => [row[x] ?? null, row[y] ?? null]);
  };
  if (settings.series === undefined) {
    return settings.y.map(({ column = '' }) => ({ name: column, points: pointsOf(rows, column) }));
  }
  const groups = [...splitBy(rows, indexOf(settings.series))].sort(([, a], [, b]) => b.length - a.length);
  const others = groups.splice(MOST_SERIES).flatMap(([, group]) => group);
  if (others.length > 0) groups.push(['All others', others]);
  return groups.map(([name, group]) => ({
    name: labelOf(name),
    points: pointsOf(group, settings.y[0]?.column),
  }));
}

function splitBy(rows: Row[], index: number): Map<Value, Row[]> {
  const groups = new Map<Value, Row[]>();
  for (const row of rows) {
    const group = groups.get(row[index] ?? null) ?? [];
    group.push(row);
    groups.set(row[index] ?? null, group);
  }
  return groups;
}
