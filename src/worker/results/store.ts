import { statSync } from 'node:fs';
import { type CutReason, FIRST_PAGE_ROWS } from '../../common/operations/results.ts';
import { isNumeric, publicColumn } from '../../common/results/columns.ts';
import type { Destination, Stored, StoredColumn } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import { type Database, literal } from '../duckdb/database.ts';
import { decimalType } from '../duckdb/types.ts';
import { parquetSource, parseSql } from './expressions.ts';
import { readValues } from './rows.ts';

/** How far rows are read, uncompressed, beyond the size cap in the hope that they fit once compressed. */
export const RAW_BYTES_PER_STORED_BYTE = 2;

/** Against DuckDB's defaults, this writes a quarter faster, sorts twice as fast, and takes a third less room. */
const ENCODING = 'FORMAT parquet, PARQUET_VERSION v2, COMPRESSION lz4_raw, DICTIONARY_SIZE_LIMIT 2048';
const ROW_GROUP_BYTES = 32 * 1024 ** 2;
const MAX_ROW_GROUP_ROWS = 122_880;

export interface RowSource {
  /** A query that gives the columns as `c0`, `c1`, ..., each in its storage type. */
  select: string;
  columns: StoredColumn[];
  rowCount: number;
  /** Roughly what the rows take uncompressed. */
  rawBytes: number;
  cut: CutReason | null;
}

export function commandOnly(command: string): Stored {
  return { columns: [], rowCount: 0, byteSize: 0, cut: null, command, rows: [] };
}

export async function sendEarlyPage(
  context: TaskContext,
  select: string,
  columns: StoredColumn[],
): Promise<void> {
  const rows = await readValues(context.database, `${select} LIMIT ${FIRST_PAGE_ROWS}`, columns);
  context.sendPage({ columns: columns.map(publicColumn), rows });
}

/** Writes rows to Parquet, or as many of the first as fit the size cap. */
export async function storeRows(
  database: Database,
  source: RowSource,
  to: Pick<Destination, 'path' | 'maxBytes'>,
): Promise<Stored> {
  // A row group is held in memory whole, so long rows get small groups.
  const fitting = Math.ceil((ROW_GROUP_BYTES * (source.rowCount + 1)) / (source.rawBytes + 1));
  const options = `${ENCODING}, USE_TMP_FILE false, ROW_GROUP_SIZE ${Math.min(MAX_ROW_GROUP_ROWS, fitting)}`;
  const write = (select: string): Promise<number> =>
    database.run(`COPY (${select}) TO ${literal(to.path)} (${options})`);

  let rowCount = await write(source.select);
  if (rowCount !== source.rowCount)
    throw new Error(`${source.rowCount} rows were read, but ${rowCount} stored.`);
  let byteSize = statSync(to.path).size;
  while (byteSize > to.maxBytes && rowCount > 0) {
    rowCount = await write(
      `${source.select} LIMIT ${Math.floor((0.95 * rowCount * to.maxBytes) / byteSize)}`,
    );
    byteSize = statSync(to.path).size;
  }

  const file = parquetSource(to.path);
  const columns: StoredColumn[] = [];
  for (const [index, column] of source.columns.entries()) {
    columns.push(await settleType(database, column, `c${index}`, file));
  }
  // Planning a LIMIT would take longer than the read.
  const firstPage = rowCount > FIRST_PAGE_ROWS ? `WHERE file_row_number < ${FIRST_PAGE_ROWS}` : '';
  const rows = await readValues(
    database,
    `FROM ${file} ${firstPage}`,
    columns,
    source.rawBytes < ROW_GROUP_BYTES,
  );
  const cut = rowCount < source.rowCount ? 'size_limit' : source.cut;
  return { columns, rowCount, byteSize, cut, command: null, rows };
}

/** For a column kept as text, finds from its values whether later queries can have it as its type. */
async function settleType(
  database: Database,
  column: StoredColumn,
  name: string,
  file: string,
): Promise<StoredColumn> {
  if (column.storage !== 'VARCHAR') return column;
  if (isNumeric(column.kind)) {
    const [whole, fraction, hasSpecial] = await database.firstRow(`
      SELECT max(length(ltrim(split_part(${name}, '.', 1), '-'))), max(length(split_part(${name}, '.', 2))),
        bool_or(${name} IN ('NaN', 'Infinity', '-Infinity')) FROM ${file}`);
    const scale = Number(fraction);
    const readAs = hasSpecial ? undefined : decimalType(Math.max(Number(whole), 38 - scale), scale);
    return readAs ? { ...column, readAs } : { ...column, readAs: 'DOUBLE', approximate: true, scale };
  }
  if (!column.readAs) return column;
  const [misfits] = await database.firstRow(
    `SELECT count(${name}) - count(${parseSql(column, name)}) FROM ${file}`,
  );
  return Number(misfits) > 0 ? { ...column, approximate: true } : column;
}
