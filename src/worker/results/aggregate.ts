import { AetherError } from '../../common/errors.ts';
import { publicColumn, type Value } from '../../common/results/columns.ts';
import type { Page, StoredColumn, TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import type { Aggregation, Measure } from '../../common/results/views.ts';
import type { TaskContext } from '../context.ts';
import type { Database } from '../duckdb/database.ts';
import { columnOf } from '../duckdb/types.ts';
import { approximateSql, findColumn, isWideNumber, widenedSql } from './expressions.ts';
import { countValues, type GroupKey, type GroupSource, groupKey } from './group-keys.ts';
import { type ExactMeasure, exactMeasure } from './measures.ts';
import { readValues } from './rows.ts';
import { selectionSql } from './view.ts';

const MAX_POINTS = 100_000;

interface Output {
  name: string;
  sql: string;
  /** What is sent, where `sql` gives a float that is only good for ranking. */
  exact?: ExactMeasure;
}

type Totals = Record<'rowCount' | 'groupCount' | 'xCount' | 'seriesCount', number>;

interface Plan {
  /** `x` and then `by`. */
  keys: GroupKey[];
  series: GroupKey | undefined;
  measures: Output[];
  limit: number;
}

export async function aggregateRows(
  { file, aggregation }: TaskInput<'aggregate'>,
  { database }: TaskContext,
): Promise<TaskOutput<'aggregate'>> {
  const source = { database, columns: file.columns, from: await selectionSql(database, file, aggregation) };
  if (Boolean(aggregation.sample) === aggregation.measures.length > 0) {
    throw new AetherError('invalid_input', 'Ask for either measures or a sample.');
  }
  if (aggregation.sample) return sampleRows(source, aggregation);

  const plan = await planOf(source, aggregation);
  const { keys, series, measures } = plan;
  const outputs = [
    ...keys.map(({ name }, index) => ({ name, sql: `groups.k${index}` })),
    ...(series ? [{ name: series.name, sql: 'groups.series' }] : []),
    ...measures.map((measure, index) => ({ ...measure, sql: `m${index}` })),
  ];
  await database.run(`CREATE OR REPLACE TABLE points AS ${groupsSql(plan, source.from, aggregation)}
    SELECT ${selectList(outputs)}, row_count, group_count, x_count, series_count
    FROM groups JOIN xs ON ${sameKeysSql(keys)}
      JOIN kept_series ON groups.series IS NOT DISTINCT FROM kept_series.series CROSS JOIN totals
    ORDER BY xs.rank, kept_series.${aggregation.seriesOrder === 'source' ? 'appears' : 'rank'} LIMIT ${MAX_POINTS}`);
  const sent = await totalsIn(database, 'points');
  // There are no points if the first values of `x` have none of the largest series.
  const lacksSeries = sent.seriesCount > aggregation.seriesLimit || sent.groupCount === 0;
  const others =
    series && aggregation.seriesRest && lacksSeries
      ? await measureOtherSeries(source, plan, aggregation)
      : undefined;
  const { rowCount, groupCount, xCount, seriesCount } = others?.totals ?? sent;
  const page = await readTable(database, 'points', outputs);
  const rest = aggregation.rest && xCount > plan.limit ? await measureRest(source, plan) : undefined;
  await database.run('DROP TABLE points');
  return {
    ...page,
    truncated: page.rows.length < groupCount,
    rowCount,
    groupCount,
    x: { count: xCount, bucket: keys[0]?.bucket, width: keys[0]?.width },
    series: { count: seriesCount, bucket: series?.bucket, width: series?.width },
    rest: rest?.rows[0],
    seriesRest: others?.rows,
  };
}

async function totalsIn(database: Database, table: string): Promise<Totals> {
  const counts = await database.firstRow(
    `SELECT max(row_count), max(group_count), max(x_count), max(series_count) FROM ${table}`,
  );
  const [rowCount = 0, groupCount = 0, xCount = 0, seriesCount = 0] = counts.map(Number);
  return { rowCount, groupCount, xCount, seriesCount };
}

function sameKeysSql(keys: GroupKey[], table = 'groups'): string {
  return (
    keys.map((_, index) => `${table}.k${index} IS NOT DISTINCT FROM xs.k${index}`).join(' AND ') || 'true'
  );
}

/** The same rows every time. Every nth row would not do: it can miss all of a pattern that repeats. */
async function sampleRows(
  { database, columns, from }: GroupSource,
  aggregation: Aggregation,
): Promise<TaskOutput<'aggregate'>> {
  const { x, by = [], series } = aggregation;
  const found = [x, ...by, series].filter((ref) => ref !== undefined).map((ref) => findColumn(columns, ref));
  if (found.length === 0) throw new AetherError('invalid_input', 'A sample needs a column as `x`.');
  const picked = found.map(([column]) => column);
  const select = `SELECT ${found.map(([, index], place) => `c${index} AS c${place}`).join(', ')}
    FROM (SELECT *, file_row_number AS place ${from} ORDER BY hash(place) LIMIT ${limitOf(aggregation, found.length)})
    ORDER BY place`;
  const rows = await readValues(database, select, picked);
  const count = Number((await database.firstRow(`SELECT count(*) ${from}`))[0]);
  return {
    columns: picked.map(publicColumn),
    rows,
    truncated: rows.length < count,
    rowCount: count,
    groupCount: count,
    x: { count },
    series: { count: 1 },
  };
}

function limitOf({ limit, maxValues }: Aggregation, valuesEach: number): number {
  return maxValues ? Math.max(1, Math.min(limit, Math.floor(maxValues / valuesEach))) : limit;
}

async function planOf(source: GroupSource, aggregation: Aggregation): Promise<Plan> {
  const { x, by = [], fit, seriesLimit, bucket, bins, merge } = aggregation;
  const measures = aggregation.measures.map((measure) => measureOf(source.columns, measure));
  const seriesRounding = { bins: aggregation.seriesBins, most: fit === 'both' ? seriesLimit : undefined };
  const series =
    aggregation.series === undefined ? undefined : await groupKey(source, aggregation.series, seriesRounding);
  const seriesCount = series && aggregation.maxValues ? await countValues(source, series, seriesLimit) : 1;
  const lines = seriesCount + (aggregation.seriesRest && seriesCount >= seriesLimit ? 1 : 0);
  const limit = limitOf(aggregation, lines * (1 + by.length + (series ? 1 : 0) + measures.length));
  const keys =
    x === undefined ? [] : [await groupKey(source, x, { bucket, bins, merge, most: fit && limit })];
  for (const ref of by) keys.push(await groupKey(source, ref));
  return { keys, series, measures, limit };
}

function measureOf(columns: StoredColumn[], { fn, column: ref }: Measure): Output {
  if (ref === undefined) {
    if (fn === 'count') return { name: 'count', sql: 'count(*)' };
    throw new AetherError('invalid_input', `The measure ${fn} needs a column.`);
  }
  const [column, index] = findColumn(columns, ref);
  const exact = exactMeasure(fn, column, index);
  const { name } = exact.column;
  if (fn === 'count' || fn === 'count_distinct') return { name, sql: exact.sql };
  const isRounded = isWideNumber(column) || (fn === 'avg' && column.kind !== 'float');
  const typed = approximateSql(column, index);
  const input = fn === 'sum' || fn === 'avg' ? widenedSql(column, typed) : typed;
  return { name, sql: `${fn}(${input})`, exact: isRounded ? exact : undefined };
}

/** Common table expressions: every group, their totals, and the values of `x` and `series` to keep, ranked. */
function groupsSql({ keys, series, measures, limit }: Plan, from: string, aggregation: Aggregation): string {
  const names = keys.map((_, index) => `k${index}`);
  const x = names.join(', ') || 'k0';
  const size = 'sum(TRY_CAST(CAST(score AS VARCHAR) AS DOUBLE))';
  const [rising, falling] = aggregation.reverse ? ['DESC', 'ASC'] : ['ASC', 'DESC'];
  const orders = {
    x: `${x} ${rising} NULLS LAST`,
    value: `${series ? size : 'max(score)'} ${falling} NULLS LAST, ${x}`,
    source: `min(first_row) ${rising}`,
  };
  const grouping = [...names, ...(series ? ['series'] : [])].join(', ');
  const ranked = (key: string, order: string, most: number): string =>
    `SELECT *, row_number() OVER () AS rank FROM (SELECT ${key}, min(first_row) AS appears FROM groups GROUP BY ${key} ORDER BY ${order} LIMIT ${most})`;
  const countOf = (key: string): string => `(SELECT count(*) FROM (SELECT DISTINCT ${key} FROM groups))`;
  return `WITH groups AS MATERIALIZED (
      SELECT ${keys.map(({ sql }, index) => `${sql} AS k${index}`).join(', ') || '0 AS k0'}, ${series?.sql ?? '0'} AS series,
        min(file_row_number) AS first_row, count(*) AS size, ${measures[0]?.sql} AS score,
        ${measures.map(({ sql, exact }, index) => `${exact?.sql ?? sql} AS m${index}`).join(', ')}
      ${from} ${grouping && `GROUP BY ${grouping}`}),
    totals AS (SELECT CAST(sum(size) AS BIGINT) AS row_count, count(*) AS group_count,
      ${series ? countOf(x) : 'count(*)'} AS x_count, ${countOf('series')} AS series_count FROM groups),
    xs AS MATERIALIZED (${ranked(x, orders[aggregation.order], limit)}),
    kept_series AS MATERIALIZED (${ranked('series', series ? `abs(${size}) DESC NULLS LAST, series` : 'series', aggregation.seriesLimit)})`;
}

/** It goes back to the rows, since an average or a distinct count cannot be had from those of the groups. */
async function measureRest({ database, from }: GroupSource, { keys, measures }: Plan): Promise<Page> {
  const isSent = keys.map((_, index) => `k${index} IS NOT DISTINCT FROM points.c${index}`).join(' AND ');
  await database.run(`CREATE OR REPLACE TABLE rest AS SELECT ${selectList(measures.map((measure) => ({ ...measure, sql: measure.exact?.sql ?? measure.sql })))}
    FROM (SELECT *, ${keys.map(({ sql }, index) => `${sql} AS k${index}`).join(', ')} ${from}) ANTI JOIN points ON ${isSent}`);
  const page = await readTable(database, 'rest', measures);
  await database.run('DROP TABLE rest');
  return page;
}

/** From the rows too. Every `x` is given, since one may have rows in these series alone. */
async function measureOtherSeries(
  { database, from }: GroupSource,
  plan: Plan,
  aggregation: Aggregation,
): Promise<Pick<Page, 'rows'> & { totals: Totals }> {
  const { keys, series, measures } = plan;
  const outputs = [
    ...keys.map(({ name }, index) => ({ name, sql: `xs.k${index}` })),
    ...measures.map((measure, index) => ({ ...measure, sql: `m${index}` })),
  ];
  const keyed = [...keys.map(({ sql }, index) => `${sql} AS k${index}`), `${series?.sql} AS series`];
  const names = keys.map((_, index) => `k${index}`);
  const measured = measures.map(({ sql, exact }, index) => `${exact?.sql ?? sql} AS m${index}`);
  await database.run(`CREATE OR REPLACE TABLE rest AS ${groupsSql(plan, from, aggregation)},
    unsent AS (SELECT ${[...names, ...measured].join(', ')}
      FROM (SELECT *, ${keyed.join(', ')} ${from}) ANTI JOIN points ON series IS NOT DISTINCT FROM points.c${keys.length}
      GROUP BY (${names.join(', ')}))
    SELECT ${selectList(outputs)}, totals.* FROM xs LEFT JOIN unsent ON ${sameKeysSql(keys, 'unsent')} CROSS JOIN totals
    ORDER BY xs.rank`);
  const { rows } = await readTable(database, 'rest', outputs);
  const totals = await totalsIn(database, 'rest');
  await database.run('DROP TABLE rest');
  return { rows, totals };
}

function selectList(outputs: Output[]): string {
  return outputs.map(({ sql }, index) => `${sql} AS c${index}`).join(', ');
}

async function readTable(database: Database, table: string, outputs: Output[]): Promise<Page> {
  const head = await database.connection.runAndReadAll(`FROM ${table} LIMIT 0`);
  const columns = outputs.map(
    ({ name, exact }, index) => exact?.column ?? columnOf(name, head.columnType(index)),
  );
  const casts = columns.map((column, index) => `CAST(c${index} AS ${column.storage}) AS c${index}`);
  const finish = (value: Value, index: number): Value => {
    const exact = outputs[index]?.exact;
    return exact && typeof value === 'string' ? exact.finish(value) : value;
  };
  const rows = await readValues(database, `SELECT ${casts.join(', ')} FROM ${table}`, columns);
  return { columns: columns.map(publicColumn), rows: rows.map((row) => row.map(finish)) };
}
