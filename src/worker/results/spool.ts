import { closeSync, openSync, statSync, writeFileSync } from 'node:fs';
import { literal } from '../duckdb/database.ts';

const BUFFER_BYTES = 1024 ** 2;
const READ_BUFFER_BYTES = 4 * 1024 ** 2;

/** How a file of delimited rows is written. Nothing is left for DuckDB to guess. */
export interface CsvFormat {
  separator: string;
  newline: '\n' | '\r\n';
  nullText: string;
  quotedNulls: boolean;
  hasHeader: boolean;
  longestRowBytes: number;
  /** Reading in parallel has to guess where rows start, which line breaks inside values can defeat. */
  parallel: boolean;
}

/** A query that reads such a file into columns of the given types, named by position. */
export function readCsvSql(path: string, types: string[], format: CsvFormat): string {
  const columns = types.map((type, index) => `c${index}: ${literal(type)}`);
  const lineBytes = format.longestRowBytes + 1024;
  const bufferBytes = Math.max(2 * lineBytes, Math.min(READ_BUFFER_BYTES, 2 * statSync(path).size));
  return `SELECT * FROM read_csv(${literal(path)}, columns = {${columns.join(', ')}}, auto_detect = false,
    compression = 'none', hive_partitioning = false, header = ${format.hasHeader}, quote = '"', escape = '"',
    delim = ${literal(format.separator)}, new_line = '${format.newline === '\n' ? '\\n' : '\\r\\n'}',
    nullstr = ${literal(format.nullText)}, allow_quoted_nulls = ${format.quotedNulls}, parallel = ${format.parallel},
    max_line_size = ${lineBytes}, buffer_size = ${bufferBytes})`;
}

export const SPOOL_NULL = '\\N';

export function spoolLine(values: (string | null)[]): Uint8Array {
  let line = '';
  for (const value of values) {
    const field =
      value === null ? SPOOL_NULL : `"${value.includes('"') ? value.replaceAll('"', '""') : value}"`;
    line += line ? `,${field}` : field;
  }
  return Buffer.from(`${line}\n`);
}

/** Rows on their way to Parquet, as CSV on disk. Writing blocks, which is what slows a source that is too fast. */
export class Spool {
  rowCount = 0;
  byteCount = 0;
  /** Whether some value may be a date before the common era, which DuckDB would read as one within it. */
  mentionsBc = false;
  private longestRowBytes = 0;
  private readonly buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private used = 0;
  private readonly file: number;

  constructor(readonly path: string) {
    this.file = openSync(path, 'w');
    // DuckDB drops a leading byte-order mark: let it be this one, not one that starts the first value.
    this.used = this.buffer.write('\ufeff');
  }

  /** Adds a row that is already CSV, with its line break. */
  addLine(line: Uint8Array): void {
    if (this.used + line.length > BUFFER_BYTES) this.flush();
    if (line.length > BUFFER_BYTES) {
      this.write(Buffer.from(line));
    } else {
      this.buffer.set(line, this.used);
      this.used += line.length;
    }
    this.rowCount += 1;
    this.byteCount += line.length;
    if (line.length > this.longestRowBytes) this.longestRowBytes = line.length;
  }

  flush(): void {
    this.write(this.buffer.subarray(0, this.used));
    this.used = 0;
  }

  private write(bytes: Buffer): void {
    this.mentionsBc ||= bytes.includes('BC');
    writeFileSync(this.file, bytes);
  }

  close(): void {
    this.flush();
    closeSync(this.file);
  }

  selectSql(types: string[], parallel: boolean, path: string = this.path): string {
    const { longestRowBytes } = this;
    const format = { separator: ',', nullText: SPOOL_NULL, quotedNulls: false, hasHeader: false };
    return readCsvSql(path, types, { ...format, newline: '\n', longestRowBytes, parallel });
  }
}
