import { AetherError } from '../../common/errors.ts';
import { publicColumn, type Row } from '../../common/results/columns.ts';
import type { Grouping, Pivot, Pivoted } from '../../common/results/pivot.ts';
import { MAX_PIVOT_COLUMNS } from '../../common/results/pivot-options.ts';
import type { ResultFile, StoredColumn, TaskInput } from '../../common/results/tasks.ts';
import type { Selection } from '../../common/results/views.ts';
import type { TaskContext } from '../context.ts';
import type { Database, TextRow } from '../duckdb/database.ts';
import { Collector } from './collector.ts';
import { approximateSql, findColumn, groupKeySql, orderKeys, textSql, valueFrom } from './expressions.ts';
import { bucketKey } from './group-keys.ts';
import { countMeasure, type ExactMeasure, exactMeasure } from './measures.ts';
import { MAX_PAGE_CHARACTERS, readValues } from './rows.ts';
import { selectionSql } from './view.ts';

/** A column that rows are grouped by, and the SQL for it over the result's file. */
interface Key {
  column: StoredColumn;
  sql: string;
}

interface PivotTable {
  columns: StoredColumn[];
  otherValues: number;
  /** The totals come first. Each row comes with the number of rows, which leaves them out. */
  rows: AsyncGenerator<{ texts: TextRow; rowCount: number }>;
}

const COUNT = countMeasure('count', '*');
const ONE_COLUMN: Key = { column: COUNT.column, sql: '0' };

export async function pivotRows(
  { file, pivot, selection, limit }: TaskInput<'pivot'>,
  { database }: TaskContext,
): Promise<Pivoted> {
  const { columns, otherValues, rows } = await pivotTable(database, file, pivot, selection);
  const page: Row[] = [];
  let [count, characters] = [0, 0];
  for await (const { texts, rowCount } of rows) {
    count = rowCount;
    page.push(columns.map((column, index) => valueFrom(texts[index] ?? null, column)));
    for (const text of texts) characters += (text?.length ?? 0) + 4;
    if (page.length > limit || characters > MAX_PAGE_CHARACTERS) break;
  }
  const [totals = [], ...body] = page;
  return {
    columns: columns.map(publicColumn),
    keyCount: pivot.rows.length,
    rows: body,
    totals,
    rowCount: count,
    otherValues,
  };
}

/** The whole of a pivot, with its totals last, as a file that lasts as long as the task. */
export async function pivotFile(
  file: ResultFile,
  pivot: Pivot,
  selection: Selection,
  context: TaskContext,
): Promise<ResultFile> {
  const { columns, rows } = await pivotTable(context.database, file, pivot, selection);
  // A column of dates or numbers has no room for the word.
  const needsLabel = pivot.rows.length > 0 && columns[0]?.kind !== 'text';
  const label: StoredColumn = { name: 'Totals', type: 'VARCHAR', kind: 'text', storage: 'VARCHAR' };
  const path = context.scratchPath();
  const to = { path, maxBytes: Number.MAX_SAFE_INTEGER, wantsEarlyPage: false };
  const collector = new Collector(
    [...(needsLabel ? [label] : []), ...columns.map(storedFromText)],
    to,
    context,
  );
  try {
    let totals: TextRow | undefined;
    for await (const { texts } of rows) {
      const line = needsLabel ? [null, ...texts] : texts;
      if (totals) collector.addRow(line);
      else totals = pivot.rows.length > 0 ? line.with(0, 'Total') : line;
    }
    if (totals) collector.addRow(totals);
  } finally {
    await collector.close();
  }
  const { columns: stored, rowCount } = await collector.store();
  return { id: file.id, path, columns: stored, rowCount };
}

function storedFromText(column: StoredColumn): StoredColumn {
  const staysText = ['text', 'binary', 'other'].includes(column.kind) || column.storage === 'VARCHAR';
  return staysText ? { ...publicColumn(column), storage: 'VARCHAR' } : column;
}

async function pivotTable(
  database: Database,
  file: ResultFile,
  pivot: Pivot,
  selection: Selection,
): Promise<PivotTable> {
  const keys = pivot.rows.map((grouping) => keyOf(file.columns, grouping));
  const across = pivot.columns ? keyOf(file.columns, pivot.columns) : ONE_COLUMN;
  const { measure, input } = measureOf(file.columns, pivot.measure, keys.length + 1);
  // The keys become c0, c1, ..., and what is measured comes after them.
  const picked = [...keys, across].map(({ sql }, index) => `${sql} AS c${index}`);
  const grouped = [...keys, across].map(({ column }, index) => `${groupKeySql(column, index)} AS k${index}`);
  const source = `(SELECT *, ${grouped.join(', ')} FROM (
    SELECT ${picked.join(', ')}, ${input} AS c${keys.length + 1} ${await selectionSql(database, file, selection)}))`;

  const heads = `SELECT *, row_number() OVER (ORDER BY ${orderKeys(across.column, 0).join(', ')}, head) AS place
    FROM (SELECT k${keys.length} AS head, min(c${keys.length}) AS c0 FROM ${source} GROUP BY head)`;
  const { names, otherValues } = pivot.columns
    ? await headingsOf(database, across, heads)
    : { names: [], otherValues: 0 };
  const placed = pivot.columns
    ? `${source} JOIN (SELECT head, least(place, ${MAX_PIVOT_COLUMNS + 1}) AS place FROM (${heads})) ON k${keys.length} IS NOT DISTINCT FROM head`
    : `(SELECT *, NULL AS place FROM ${source})`;
  const figures = [...names, pivot.columns ? 'Total' : measure.column.name];
  const cells = database.textRows(cellsSql(keys, measure, placed, pivot.columns !== undefined));
  return {
    columns: [...keys.map(({ column }) => column), ...figures.map((name) => ({ ...measure.column, name }))],
    otherValues,
    rows: rowsOf(cells, measure, figures.length),
  };
}

function keyOf(columns: StoredColumn[], { column: ref, bucket }: Grouping): Key {
  const [column, index] = findColumn(columns, ref);
  if (!bucket) return { column, sql: `c${index}` };
  return {
    column: { name: `${column.name} (${bucket})`, type: 'DATE', kind: 'date', storage: 'DATE' },
    sql: bucketKey(column, approximateSql(column, index), bucket).sql,
  };
}

function measureOf(
  columns: StoredColumn[],
  { fn, column: ref }: Pivot['measure'],
  place: number,
): { measure: ExactMeasure; input: string } {
  if (ref === undefined) {
    if (fn === 'count') return { measure: COUNT, input: 'NULL' };
    throw new AetherError('invalid_input', `The measure ${fn} needs a column.`);
  }
  const [column, index] = findColumn(columns, ref);
  return { measure: exactMeasure(fn, column, place), input: `c${index}` };
}

async function headingsOf(
  database: Database,
  { column }: Key,
  heads: string,
): Promise<{ names: string[]; otherValues: number }> {
  const select = `SELECT c0, count(*) OVER () AS c1 FROM (${heads}) ORDER BY place LIMIT ${MAX_PIVOT_COLUMNS}`;
  const rows = await readValues(database, select, [column, COUNT.column]);
  const valueCount = Number(rows[0]?.[1] ?? 0);
  if (rows.length < Math.min(valueCount, MAX_PIVOT_COLUMNS))
    throw new AetherError('too_large', `The values of ${column.name} are too long to head columns.`);
  const names = rows.map(([value]) => (value === null ? '(no value)' : String(value) || '(empty)'));
  const otherValues = valueCount - names.length;
  return { names: otherValues > 0 ? [...names, `(${otherValues} more)`] : names, otherValues };
}

/** A line for each figure: its column's place, the figure, the number of rows, and its row's keys. A row's total ends it. */
function cellsSql(keys: Key[], measure: ExactMeasure, placed: string, hasColumns: boolean): string {
  const groups = keys.map((_, index) => `k${index}`);
  const rowSets = groups.length > 0 ? [groups, []] : [[]];
  const sets = rowSets.flatMap((set) => (hasColumns ? [[...set, 'place'], set] : [set]));
  const figure = keys.length;
  const outputs = [
    ...groups.map((_, index) => `CASE WHEN grouping(k0) = 0 THEN min(c${index}) END`),
    measure.sql,
    hasColumns ? 'place' : 'NULL',
    groups.length > 0 ? 'grouping(k0) = 0' : 'false',
    ...groups,
  ];
  const names = [
    ...Array.from({ length: figure + 1 }, (_, index) => `c${index}`),
    'place',
    'is_body',
    ...groups,
  ];
  const texts = [
    'CAST(place AS VARCHAR)',
    textSql(measure.column, figure),
    // As a window function, this count takes DuckDB quadratic time.
    '(SELECT CAST(count(*) AS VARCHAR) FROM cells WHERE is_body AND place IS NULL)',
    ...keys.map(({ column }, index) => textSql(column, index)),
  ];
  const order = keys.flatMap(({ column }, index) => [...orderKeys(column, index), `k${index}`]);
  return `WITH cells(${names.join(', ')}) AS MATERIALIZED (SELECT ${outputs.join(', ')} FROM ${placed}
      GROUP BY GROUPING SETS (${sets.map((set) => `(${set.join(', ')})`).join(', ')}))
    SELECT ${texts.map((text, index) => `${text} AS t${index}`).join(', ')} FROM cells
    ORDER BY ${['is_body', ...order, 'place'].join(', ')}`;
}

async function* rowsOf(
  cells: AsyncIterable<TextRow[]>,
  measure: ExactMeasure,
  width: number,
): PivotTable['rows'] {
  let figures: TextRow = Array(width).fill(null);
  for await (const batch of cells) {
    for (const [place, figure = null, rowCount, ...keys] of batch) {
      figures[Number(place ?? width) - 1] = measure.finish(figure);
      if (place !== null) continue;
      yield { texts: [...keys, ...figures], rowCount: Number(rowCount) };
      figures = Array(width).fill(null);
    }
  }
}
