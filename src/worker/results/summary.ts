import { isNumeric } from '../../common/results/columns.ts';
import { type Summary, TOP_VALUES } from '../../common/results/summary.ts';
import type { StoredColumn, TaskInput } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import type { Database } from '../duckdb/database.ts';
import { binEdges } from './bins.ts';
import { findColumn, groupKeySql, orderKeys, valueFrom } from './expressions.ts';
import { countMeasure, exactMeasure } from './measures.ts';
import { readValues } from './rows.ts';
import { conditionOf, selectionSql } from './view.ts';

/** The column that is summarised, as `c0` of the rows that `from` gives. */
interface Subject {
  database: Database;
  column: StoredColumn;
  from: string;
}

const COUNT = countMeasure('count', '*');

export async function summarizeColumn(
  { file, column: ref, selection }: TaskInput<'summary'>,
  { database }: TaskContext,
): Promise<Summary> {
  const [column, index] = findColumn(file.columns, ref);
  const from = `FROM (SELECT c${index} AS c0 ${await selectionSql(database, file, selection)})`;
  const subject = { database, column, from };
  const figures = await figuresOf(subject);
  const frequencies = await frequenciesOf(subject);
  const edges =
    frequencies.distinct > TOP_VALUES ? binEdges(column, String(figures.min), String(figures.max)) : [];
  return {
    ...figures,
    ...frequencies,
    histogram: await histogramOf(subject, edges, figures.count - figures.nulls),
  };
}

async function figuresOf({
  database,
  column,
  from,
}: Subject): Promise<Omit<Summary, 'distinct' | 'top' | 'histogram'>> {
  const functions = [
    'count',
    'min',
    'max',
    ...(isNumeric(column.kind) ? (['sum', 'avg'] as const) : []),
  ] as const;
  const measures = [COUNT, ...functions.map((fn) => exactMeasure(fn, column, 0))];
  const names = measures.map((_, index) => `c${index}`);
  const select = `FROM (SELECT ${measures.map(({ sql }) => sql).join(', ')} ${from}) AS figures(${names.join(', ')})`;
  const [row = []] = await readValues(
    database,
    select,
    measures.map((measure) => measure.column),
  );
  const [count, filled, min = null, max = null, sum = null, mean = null] = measures.map((measure, index) => {
    const value = row[index] ?? null;
    return typeof value === 'string' ? valueFrom(measure.finish(value), measure.column) : value;
  });
  return { count: Number(count), nulls: Number(count) - Number(filled), min, max, sum, mean };
}

async function frequenciesOf({
  database,
  column,
  from,
}: Subject): Promise<Pick<Summary, 'distinct' | 'top'>> {
  const key = groupKeySql(column, 0);
  const groups = `SELECT ${key === 'c0' ? key : 'min(c0)'}, count(*) ${from} WHERE c0 IS NOT NULL GROUP BY ${key}`;
  const select = `WITH counted(c0, c1) AS MATERIALIZED (${groups})
    SELECT *, (SELECT count(*) FROM counted) AS c2 FROM counted
    ORDER BY c1 DESC, ${orderKeys(column, 0).join(', ')} LIMIT ${TOP_VALUES}`;
  const rows = await readValues(database, select, [column, COUNT.column, COUNT.column]);
  return {
    distinct: Number(rows[0]?.[2] ?? 0),
    top: rows.map(([value = null, count]) => ({ value, count: Number(count) })),
  };
}

/** Counts with the conditions that filters use, so that a filter on a bar's range gives just that bar's rows. */
async function histogramOf(
  { database, column, from }: Subject,
  edges: string[],
  filled: number,
): Promise<Summary['histogram']> {
  if (edges.length < 3) return [];
  const counts: string[] = [];
  for (const value of edges.slice(1, -1))
    counts.push(`count_if(${await conditionOf(database, [column], { column: 0, op: 'lt', value })})`);
  const below = [0, ...(await database.firstRow(`SELECT ${counts.join(', ')} ${from}`)).map(Number), filled];
  return edges.slice(1).map((to, bin) => ({
    from: edges[bin] as string,
    to,
    count: (below[bin + 1] as number) - (below[bin] as number),
  }));
}
