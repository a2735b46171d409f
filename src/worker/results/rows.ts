import type { Row } from '../../common/results/columns.ts';
import { hasConditions } from '../../common/results/conditions.ts';
import type { StoredColumn, TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import type { Database } from '../duckdb/database.ts';
import { textSql, valueFrom } from './expressions.ts';
import { orderSql, selectionSql } from './view.ts';

export const MAX_PAGE_CHARACTERS = 16 * 1024 ** 2;

/** The values of a query over stored columns, stopping after the row that makes them too long to send. */
export async function readValues(
  database: Database,
  select: string,
  columns: StoredColumn[],
  isSmall = false,
): Promise<Row[]> {
  const rows: Row[] = [];
  let characters = 0;
  const sql = `SELECT ${columns.map(textSql).join(', ')} FROM (${select})`;
  for await (const batch of database.textRows(sql, isSmall)) {
    for (const texts of batch) {
      if (characters > MAX_PAGE_CHARACTERS) return rows;
      for (const text of texts) characters += (text?.length ?? 0) + 4;
      rows.push(columns.map((column, index) => valueFrom(texts[index] ?? null, column)));
    }
  }
  return rows;
}

export async function readRows(
  { file, view, offset, limit }: TaskInput<'rows'>,
  { database }: TaskContext,
): Promise<TaskOutput<'rows'>> {
  const from = await selectionSql(database, file, view);
  const order = orderSql(file.columns, view.sort);
  const isFiltered = hasConditions(view);
  const total = isFiltered ? Number((await database.firstRow(`SELECT count(*) ${from}`))[0]) : file.rowCount;
  if (offset >= total) return { rows: [], total };
  const page =
    isFiltered || order
      ? `${order} LIMIT ${limit} OFFSET ${offset}`
      : `WHERE file_row_number >= ${offset} AND file_row_number < ${offset + limit}`;
  return { rows: await readValues(database, `SELECT * ${from} ${page}`, file.columns), total };
}
