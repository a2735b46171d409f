// The server's groups as series, and the sentences that say what they lack.
import type { Aggregated } from '../../../common/charts/aggregated.ts';
import type { ChartMeasure, ChartSettings } from '../../../common/charts/settings.ts';
import type { Row, Value } from '../../../common/results/columns.ts';
import { countOf } from '../../../common/words.ts';
import type { Note } from './definition.ts';
import { labelOf, measureLabel } from './labels.ts';
import { amountOf } from './numbers.ts';

export interface Series {
  name: string;
  /** One for each `x`; null where it has no value to draw. */
  values: Value[];
  /** The value of the `series` column that it stands for. */
  key?: Value;
  /** Whether it stands for all the series past the limit. */
  isRest?: boolean;
}

/** Rows hold `x`, then `series` if asked for, and then the measures. */
export function seriesOf(settings: ChartSettings, groups: Aggregated, xs: Value[]): Series[] {
  // A line would pass over a period with no rows as if it had some.
  const showsZero = settings.type !== 'bar' && groups.x.bucket !== undefined && !settings.yAxis?.log;
  function valuesOf(rows: Row[], index: number, measure: ChartMeasure | undefined): Value[] {
    const none = showsZero && (measure?.fn === 'sum' || measure?.fn.startsWith('count')) ? 0 : null;
    const values = new Map(rows.map((row) => [row[0], row[index]]));
    return xs.map((x) => (values.has(x) ? (values.get(x) ?? null) : none));
  }
  if (settings.series === undefined)
    return settings.y.map((measure, index) => ({
      name: measureLabel(measure, groups),
      values: valuesOf(groups.rows, index + 1, measure),
    }));
  const named = [...splitBy(groups.rows, 1)].map(([name, rows]) => ({
    name: labelOf(name),
    key: name,
    values: valuesOf(rows, 2, settings.y[0]),
  }));
  if (!groups.seriesRest) return named;
  const name = `Other (${countOf(groups.series.count - named.length, 'value')})`;
  const measured = groups.seriesRest.filter(([, value]) => value !== null);
  return [...named, { name, values: valuesOf(measured, 1, settings.y[0]), isRest: true }];
}

/** What the only measure is called. */
export function measuredBy({ y: [measure = { fn: 'count' }] }: ChartSettings, groups?: Aggregated): string {
  return measureLabel(measure, groups);
}

export function valuesAt(rows: Row[], index: number): Value[] {
  return [...new Set(rows.map((row) => row[index] ?? null))];
}

export function splitBy(rows: Row[], index: number): Map<Value, Row[]> {
  const groups = new Map<Value, Row[]>();
  for (const row of rows) {
    const group = groups.get(row[index] ?? null) ?? [];
    group.push(row);
    groups.set(row[index] ?? null, group);
  }
  return groups;
}

/** How the server rounded or cut `x` and `series` to make them fit. */
export function groupingNotes(settings: ChartSettings, groups: Aggregated): Note[] {
  const keys = settings.series === undefined ? (['x'] as const) : (['x', 'series'] as const);
  return keys.flatMap((key, index) => {
    const { count, bucket, width } = groups[key];
    const name = `“${settings[key]}”`;
    const drawn =
      key === 'series' && groups.seriesRest
        ? count
        : valuesAt(groups.seriesRest ?? groups.rows, index).length;
    const which = key === 'series' || (settings.sort === 'value' && !settings.reverse) ? 'largest' : 'first';
    const isRounded = width || (bucket && (key === 'series' || bucket !== settings.bucket));
    return [
      Boolean(isRounded) &&
        `${name} has too many values to draw, so they are grouped ${width ? `in steps of ${amountOf(width)}` : `by ${bucket}`}.`,
      drawn < count &&
        `Only the ${which} ${amountOf(drawn)} of the ${countOf(count, 'value')} of ${name} are drawn.`,
    ];
  });
}

export function sampleNote({ truncated, rows, rowCount }: Aggregated): Note {
  return (
    truncated && `An even sample of ${amountOf(rows.length)} of the ${countOf(rowCount, 'row')} is drawn.`
  );
}

/** `2 rows with no start are left out.` */
export function leftOut(count: number, noun: string, reason: string): Note {
  return count > 0 && `${countOf(count, noun)} ${reason} ${count === 1 ? 'is' : 'are'} left out.`;
}
