import { type Column, isTemporal } from '../results/columns.ts';
import type { Measure } from '../results/views.ts';
import type { Aggregated } from './aggregated.ts';
import { momentOf } from './moments.ts';
import { distinctlyNamed } from './names.ts';
import type { Profile } from './profile.ts';

/** With the two ends of one column of dates, these are as many measures as one request may have. */
const PROFILED_COLUMNS = 18;

/** `measure` measures the whole result, as one group. */
export async function profileOf(
  result: { columns: Column[]; rowCount: number; sql?: string },
  measure: (measures: Measure[]) => Promise<Aggregated>,
): Promise<Profile> {
  const columns = distinctlyNamed(result.columns).slice(0, PROFILED_COLUMNS);
  const time = columns.findIndex(({ kind }) => isTemporal(kind));
  const each = (fn: Measure['fn']): Measure[] => columns.map((_, column) => ({ fn, column }));
  const ends = time < 0 ? [] : (['min', 'max'] as const).map((fn) => ({ fn, column: time }));
  const [distinct = [], filled = []] = await Promise.all(
    [[...each('count_distinct'), ...ends], each('count')].map(
      async (measures) => (await measure(measures)).rows[0],
    ),
  );
  const [first = null, last = null] = distinct.slice(columns.length);
  return {
    rowCount: result.rowCount,
    isOrdered: /\border\s+by\b/i.test(result.sql ?? ''),
    columns: columns.map((column, index) => ({
      ...column,
      distinct: Number(distinct[index]),
      filled: Number(filled[index]),
      span: index === time ? momentOf(last) - momentOf(first) : undefined,
    })),
  };
}
