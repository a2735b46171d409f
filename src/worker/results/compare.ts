import { publicColumn, type Row } from '../../common/results/columns.ts';
import { COMPARED_ROWS_SHOWN, type Comparison } from '../../common/results/comparison.ts';
import type { ResultFile, StoredColumn, TaskInput } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import type { Database } from '../duckdb/database.ts';
import { parquetSource, textSql, valueFrom } from './expressions.ts';

const SHOWN_CHARACTERS = 500;

/** A result, and where in it the shared columns are. */
interface Side {
  file: ResultFile;
  indexes: number[];
}

/** Values are compared as the text that is shown, since two runs may store one column in different types. */
export async function compareResults(
  { before, after }: TaskInput<'compare'>,
  { database }: TaskContext,
): Promise<Comparison> {
  const [oldKeys, newKeys] = [keysOf(before), keysOf(after)];
  const shared = newKeys.filter((key) => oldKeys.includes(key));
  const older = { file: before, indexes: shared.map((key) => oldKeys.indexOf(key)) };
  const newer = { file: after, indexes: shared.map((key) => newKeys.indexOf(key)) };
  return {
    columns: columnsOf(newer).map(publicColumn),
    addedColumns: unsharedNames(newer),
    removedColumns: unsharedNames(older),
    added: await onlyIn(database, newer, older),
    removed: await onlyIn(database, older, newer),
  };
}

/** Columns of one name are paired in their order. */
function keysOf({ columns }: ResultFile): string[] {
  const seen = new Map<string, number>();
  return columns.map(({ name }) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${seen.get(name)} ${name}`;
  });
}

function columnsOf({ file, indexes }: Side): StoredColumn[] {
  return indexes.map((index) => file.columns[index] as StoredColumn);
}

function unsharedNames({ file, indexes }: Side): string[] {
  return file.columns.filter((_, index) => !indexes.includes(index)).map(({ name }) => name);
}

/** A row that is repeated counts as often as it has no partner. */
async function onlyIn(database: Database, side: Side, other: Side): Promise<Comparison['added']> {
  if (side.indexes.length === 0) return { count: side.file.rowCount, rows: [] };
  const columns = columnsOf(side);
  const names = columns.map((_, position) => `t${position}`);
  const select = `
    SELECT CAST(sum(surplus) OVER () AS VARCHAR), ${names.map((name) => `left(${name}, ${SHOWN_CHARACTERS})`)}
    FROM (
      SELECT ${names}, sum(weight) AS surplus, min(place) AS first
      FROM (${weighted(side, 1, 'file_row_number')} UNION ALL ${weighted(other, -1, 'NULL')})
      GROUP BY ${names} HAVING surplus > 0
    ) ORDER BY first LIMIT ${COMPARED_ROWS_SHOWN}`;
  let count = 0;
  const rows: Row[] = [];
  for await (const batch of database.textRows(select)) {
    for (const [total, ...texts] of batch) {
      count = Number(total);
      rows.push(columns.map((column, position) => valueFrom(texts[position] ?? null, column)));
    }
  }
  return { count, rows };
}

function weighted(side: Side, weight: number, place: string): string {
  const texts = columnsOf(side).map(
    (column, position) => `${textSql(column, side.indexes[position] as number)} AS t${position}`,
  );
  return `SELECT ${texts}, ${weight} AS weight, ${place} AS place FROM ${parquetSource(side.file.path)}`;
}
