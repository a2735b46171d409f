import { AetherError, messageOf } from '../../common/errors.ts';
import { isNumeric } from '../../common/results/columns.ts';
import type { FileSettings } from '../../common/results/file-settings.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import { shown } from '../csv/column-types.ts';
import { MAX_COLUMNS } from '../csv/layout.ts';
import { unreadable } from '../csv/records.ts';
import { type Database, literal } from '../duckdb/database.ts';
import { columnOf } from '../duckdb/types.ts';
import { parquetSource, textSql } from '../results/expressions.ts';
import { FileColumns, type PlannedColumn } from './columns.ts';
import { type FileRows, MAX_UNPACKED_BYTES, type OnRow, type Rows } from './reader.ts';
import { rewriteRows } from './rewrite.ts';

const MAX_ROWS = 1_000_000_000;
const SPLIT = 'Split it, or leave out what is not needed.';

export async function readParquet(
  path: string,
  settings: FileSettings,
  context: TaskContext,
): Promise<FileRows> {
  const rows = await describe(context.database, path);
  const named = new FileColumns(settings, 'row');
  const all = rows.columns.map(({ name, kind }, index) => named.add(index, name, isNumeric(kind)));
  const retyped = all.filter(({ chosen, index }) => chosen && chosen.type !== rows.columns[index]?.kind);
  const texts = rows.columns.map((column, index) =>
    retyped.some((other) => other.index === index) ? textSql(column, index) : 'NULL',
  );

  async function eachRow(onRow: OnRow): Promise<void> {
    let place = 0;
    for await (const batch of context.database.textRows(`SELECT ${texts.join(', ')} FROM (${rows.select})`)) {
      context.signal.throwIfAborted();
      for (const fields of batch) onRow(fields, ++place);
    }
  }

  if (retyped.length > 0) {
    await eachRow((fields, place) => {
      for (const column of retyped) named.see(column, fields[column.index] ?? '', place);
    });
  }
  const about = { notes: named.settle(all), detected: { fileType: 'parquet' as const } };
  if (retyped.length === 0) return { ...rows, ...about };
  const rewritten = await rewriteRows(retyped, { unit: 'row', keepsEmptyText: true }, context, eachRow);
  return { ...withColumns(rows, retyped, rewritten), ...about };
}

export function damagedParquet(error: unknown, path: string): unknown {
  if (error instanceof AetherError || /Out of Memory|INTERRUPT/i.test(messageOf(error))) return error;
  const cause = messageOf(error).replaceAll(path, 'the file').split('\n', 1)[0]?.slice(0, 200);
  return unreadable(
    `The file cannot be read as Parquet (${cause}).`,
    'Check that it was saved or downloaded whole.',
  );
}

async function describe(database: Database, path: string): Promise<Rows> {
  const file = literal(path);
  const [count] = await database.firstRow(`SELECT num_rows FROM parquet_file_metadata(${file})`);
  const [bytes] = await database.firstRow(
    `SELECT sum(total_uncompressed_size) FROM parquet_metadata(${file})`,
  );
  const [rowCount, rawBytes] = [Number(count), Number(bytes)];
  if (rowCount > MAX_ROWS) throw unreadable('The file has more than a billion rows.', SPLIT);
  if (rawBytes > MAX_UNPACKED_BYTES) throw unreadable('The file unpacks to more than 16 GiB.', SPLIT);
  // DuckDB would read these as floating point.
  const [tooWide] = await database.firstRow(`SELECT name FROM parquet_schema(${file}) WHERE precision > 38`);
  if (tooWide) {
    const message = `Column ${shown(String(tooWide))} has decimals of more than 38 digits, which cannot be read exactly.`;
    throw unreadable(message, 'Write it as text, or with a precision of 38 or less.');
  }

  const empty = await database.connection.run(`FROM ${parquetSource(path)} LIMIT 0`);
  const columns = empty.columnTypes().map((type, index) => columnOf(empty.columnName(index), type));
  empty.closeSync();
  if (columns.length > MAX_COLUMNS)
    throw unreadable(`The file has ${columns.length} columns, and a table can have ${MAX_COLUMNS}.`, SPLIT);
  const casts = columns.map(({ storage }, index) => `CAST(#${index + 1} AS ${storage}) AS c${index}`);
  return { select: `SELECT ${casts.join(', ')} FROM ${parquetSource(path)}`, columns, rowCount, rawBytes };
}

/** The rows, with the `retyped` columns taken from `rewritten`. */
function withColumns(rows: Rows, retyped: PlannedColumn[], rewritten: Rows): Rows {
  const columns: StoredColumn[] = [];
  const picks = rows.columns.map((column, index) => {
    const at = retyped.findIndex((other) => other.index === index);
    columns.push(rewritten.columns[at] ?? column);
    return at < 0 ? `kept.c${index}` : `retyped.c${at} AS c${index}`;
  });
  const select = `SELECT ${picks.join(', ')} FROM (${rows.select}) kept POSITIONAL JOIN (${rewritten.select}) retyped`;
  return { ...rows, select, columns };
}
