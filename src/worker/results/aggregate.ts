import { AetherError } from '../../common/errors.ts';
import { isNumeric, isTemporal, publicColumn } from '../../common/results/columns.ts';
import type { StoredColumn, TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import type { Aggregation, ColumnRef, Measure, TimeBucket } from '../../common/results/views.ts';
import type { TaskContext } from '../context.ts';
import { columnOf } from '../duckdb/types.ts';
import { approximateSql, findColumn, typedSql } from './expressions.ts';
import { readValues } from './rows.ts';
import { selectionSql } from './view.ts';

const MAX_POINTS = 100_000;

interface Output {
  name: string;
  sql: string;
}

function groupOf(columns: StoredColumn[], ref: ColumnRef, bucket?: TimeBucket): Output {
  const [column, index] = findColumn(columns, ref);
  const { name } = column;
  if (!bucket)
    return { name, sql: isNumeric(column.kind) ? approximateSql(column, index) : typedSql(column, index) };
  if (!isTemporal(column.kind)) {
    throw new AetherError('invalid_input', `${name} holds no dates, so it cannot be grouped by ${bucket}.`);
  }
  const start = `date_trunc('${bucket}', CAST(${approximateSql(column, index)} AS TIMESTAMP))`;
  if (bucket !== 'minute' && bucket !== 'hour') return { name, sql: `CAST(${start} AS DATE)` };
  return { name, sql: column.kind === 'timestamptz' ? `CAST(${start} AS TIMESTAMPTZ)` : start };
}

function measureOf(columns: StoredColumn[], { fn, column: ref }: Measure): Output {
  if (ref === undefined) {
    if (fn === 'count') return { name: 'count', sql: 'count(*)' };
    throw new AetherError('invalid_input', `The measure ${fn} needs a column.`);
  }
  const [column, index] = findColumn(columns, ref);
  const name = `${fn}(${column.name})`;
  if (fn === 'count') return { name, sql: `count(c${index})` };
  if (fn === 'count_distinct') return { name, sql: `count(DISTINCT ${typedSql(column, index)})` };
  if ((fn === 'sum' || fn === 'avg') && !isNumeric(column.kind)) {
    throw new AetherError('invalid_input', `${column.name} holds no numbers, so it has no ${fn}.`, {
      remedy: 'Count it, or choose a numeric column.',
    });
  }
  return { name, sql: `${fn}(${approximateSql(column, index)})` };
}

/** Common table expressions: every group as `groups`, and the values of `x` and `series` to keep, ranked. */
function groupsSql(
  x: Output | undefined,
  series: Output | undefined,
  measures: Output[],
  from: string,
  aggregation: Aggregation,
): string {
  const size = 'sum(TRY_CAST(CAST(m0 AS VARCHAR) AS DOUBLE))';
  const orders = {
    x: 'x',
    value: series ? `${size} DESC NULLS LAST, x` : 'max(m0) DESC NULLS LAST, x',
    source: 'min(first_row)',
  };
  const keys = [x && 'x', series && 'series'].filter(Boolean).join(', ');
  const ranked = (key: string, order: string, limit: number): string =>
    `SELECT *, row_number() OVER () AS rank FROM (SELECT ${key} FROM groups GROUP BY ${key} ORDER BY ${order} LIMIT ${limit})`;
  return `WITH groups AS MATERIALIZED (
      SELECT ${x?.sql ?? '0'} AS x, ${series?.sql ?? '0'} AS series, min(file_row_number) AS first_row,
        ${measures.map(({ sql }, index) => `${sql} AS m${index}`).join(', ')}
      ${from} ${keys && `GROUP BY ${keys}`}),
    xs AS MATERIALIZED (${ranked('x', orders[aggregation.order], aggregation.limit)}),
    kept_series AS MATERIALIZED (${ranked('series', series ? `abs(${size}) DESC NULLS LAST, series` : 'series', aggregation.seriesLimit)})`;
}

export async function aggregateRows(
  { file, aggregation }: TaskInput<'aggregate'>,
  { database }: TaskContext,
): Promise<TaskOutput<'aggregate'>> {
  const x =
    aggregation.x === undefined ? undefined : groupOf(file.columns, aggregation.x, aggregation.bucket);
  const series = aggregation.series === undefined ? undefined : groupOf(file.columns, aggregation.series);
  const measures = aggregation.measures.map((measure) => measureOf(file.columns, measure));
  const outputs = [
    ...(x ? [{ name: x.name, sql: 'groups.x' }] : []),
    ...(series ? [{ name: series.name, sql: 'groups.series' }] : []),
    ...measures.map(({ name }, index) => ({ name, sql: `m${index}` })),
  ];
  const from = await selectionSql(database, file, aggregation);
  await database.run(`CREATE OR REPLACE TABLE points AS ${groupsSql(x, series, measures, from, aggregation)}
    SELECT ${outputs.map(({ sql }, index) => `${sql} AS c${index}`).join(', ')}, (SELECT count(*) FROM groups) AS group_count
    FROM groups JOIN xs ON groups.x IS NOT DISTINCT FROM xs.x
      JOIN kept_series ON groups.series IS NOT DISTINCT FROM kept_series.series
    ORDER BY xs.rank, kept_series.rank LIMIT ${MAX_POINTS}`);

  const head = await database.connection.runAndReadAll('SELECT * FROM points LIMIT 1');
  const columns = outputs.map(({ name }, index) => columnOf(name, head.columnType(index)));
  const casts = columns.map((column, index) => `CAST(c${index} AS ${column.storage}) AS c${index}`);
  const rows = await readValues(database, `SELECT ${casts.join(', ')} FROM points`, columns);
  await database.run('DROP TABLE points');
  const groupCount = Number(head.getRows()[0]?.at(-1) ?? 0);
  return { columns: columns.map(publicColumn), rows, truncated: rows.length < groupCount };
}
