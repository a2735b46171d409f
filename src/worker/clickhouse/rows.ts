// Reads ClickHouse's tab-separated format, in which a query that fails late writes its error among the rows.
import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import type { TextRow } from '../duckdb/database.ts';
import { binaryText } from '../sources/storage.ts';
import { isComposite } from './types.ts';

export const FORMAT = 'TabSeparatedWithNamesAndTypes';
export const ERROR_START = /Code: (\d+)\. DB::\w*Exception: /;

const NEWLINE = 10;
const MAX_LINE_BYTES = 256 * 1024 ** 2;
const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', 0: '\0' };

/** An error in the database's own words. */
export class ServerError extends Error {}

export class RowReader {
  private names: TextRow | undefined;
  private composites: boolean[] | undefined;
  private failure: string | undefined;
  /** Before version 25.11, nothing but its words marks an error. */
  private readonly marksErrors: boolean;

  constructor(
    private readonly response: IncomingMessage,
    private readonly onColumns: (columns: { name: string; type: string }[]) => void,
    private readonly onRow: (row: TextRow) => void,
  ) {
    this.marksErrors = 'x-clickhouse-exception-tag' in response.headers;
  }

  async read(): Promise<void> {
    let pending: Buffer[] = [];
    let pendingBytes = 0;
    try {
      // Unlike iterating, listening gets what arrived just before the connection broke.
      await new Promise((resolve, reject) => {
        this.response.on('end', resolve).on('error', reject);
        this.response.on('data', (chunk: Buffer) => {
          try {
            const end = chunk.lastIndexOf(NEWLINE);
            if (end >= 0) {
              this.addLines(Buffer.concat([...pending, chunk.subarray(0, end)]));
              pending = [];
              pendingBytes = 0;
            }
            pending.push(chunk.subarray(end + 1));
            pendingBytes += chunk.length - end - 1;
            if (pendingBytes > MAX_LINE_BYTES) throw new Error('a row is longer than 256 MiB');
          } catch (error) {
            reject(error);
            this.response.destroy();
          }
        });
      });
    } catch (error) {
      if (this.failure === undefined) throw error;
    }
    const rest = Buffer.concat(pending).toString();
    if (this.failure !== undefined || rest) throw lateFailure((this.failure ?? '') + rest);
  }

  private addLines(bytes: Buffer): void {
    const isText = isUtf8(bytes);
    for (const line of bytes.toString(isText ? 'utf8' : 'latin1').split('\n')) {
      // A value's own carriage returns are escaped.
      const startsFailure = line.endsWith('\r') || (!this.marksErrors && this.isBareError(line));
      if (this.failure !== undefined || startsFailure) this.failure = `${this.failure ?? ''}${line}\n`;
      else this.addRow(line.split('\t').map((field, index) => this.valueOf(field, index, isText)));
    }
  }

  private isBareError(line: string): boolean {
    return line.startsWith('Code: ') && !line.includes('\t') && ERROR_START.test(line);
  }

  private valueOf(field: string, index: number, isText: boolean): string | null {
    if (field === '\\N') return null;
    const isEscaped = field.includes('\\') && !this.composites?.[index];
    const value = isEscaped ? field.replace(/\\(.)/gs, (_, mark: string) => ESCAPES[mark] ?? mark) : field;
    if (isText) return value;
    // A String holds any bytes.
    const bytes = Buffer.from(value, 'latin1');
    return isUtf8(bytes) ? bytes.toString() : binaryText(bytes);
  }

  private addRow(row: TextRow): void {
    const { names } = this;
    if (!names) {
      this.names = row;
    } else if (row.length !== names.length) {
      throw new Error(`a row has ${row.length} values for ${names.length} columns`);
    } else if (this.composites) {
      this.onRow(row);
    } else {
      this.composites = row.map((type) => isComposite(type ?? ''));
      this.onColumns(row.map((type, index) => ({ name: names[index] ?? '', type: type ?? '' })));
    }
  }
}

function lateFailure(text: string): Error {
  const start = text.search(ERROR_START);
  if (start < 0) return new Error('the answer ended in the middle of a row');
  return new ServerError(text.slice(start).replace(/\s*\d+ \w+\r\n__exception__\s*$/, ''));
}
