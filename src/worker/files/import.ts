import { open } from 'node:fs/promises';
import { AetherError, hasCode } from '../../common/errors.ts';
import type { FileType } from '../../common/results/file-types.ts';
import type { TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import { readCsv } from '../csv/import.ts';
import { unreadable } from '../csv/records.ts';
import { storeRows } from '../results/store.ts';
import { readJson } from './json/import.ts';
import { damagedParquet, readParquet } from './parquet.ts';
import type { Reader } from './reader.ts';
import { readXlsx } from './xlsx/import.ts';

const HEAD_BYTES = 4096;
const READERS: Record<FileType, Reader> = {
  csv: readCsv,
  json: readJson,
  jsonl: readJson,
  parquet: readParquet,
  xlsx: readXlsx,
};

const UNPACK = 'Unpack it, and add the file that is inside.';
const CONVERT = 'Save the table as CSV, JSON, Parquet or xlsx.';
/** What people bring by mistake: how it starts, in hex, what it is, and what to do. */
const WRONG_FILES: [start: RegExp, what: string, remedy: string][] = [
  [
    /^d0cf11e0/,
    'an old Excel workbook (.xls), or one with a password',
    'Save it as .xlsx, without a password.',
  ],
  [/^(1f8b|28b52ffd|fd377a585a|377abcaf|425a683.314159)/, 'compressed', UNPACK],
  [/^255044462d/, 'a PDF', CONVERT],
  [/^(89504e47|ffd8ff)/, 'an image', CONVERT],
  [/^53514c69746520666f726d6174203300/, 'a SQLite database', CONVERT],
];

/** Reads a file of any supported type into a result's Parquet file. */
export async function importFile(
  { path, settings, toPath }: TaskInput<'import'>,
  context: TaskContext,
): Promise<TaskOutput<'import'>> {
  const fileType = typeOf(await headOf(path), settings);
  try {
    const { notes, detected, ...rows } = await READERS[fileType](path, { ...settings, fileType }, context);
    const to = { path: toPath, maxBytes: Number.POSITIVE_INFINITY };
    return { stored: await storeRows(context.database, { ...rows, cut: null }, to), notes, detected };
  } catch (error) {
    // DuckDB finds some damage only when it reaches it, which is while the rows are stored.
    throw withFileType(fileType === 'parquet' ? damagedParquet(error, path) : error, fileType);
  }
}

/** The type decides which settings there are to try. */
function withFileType(error: unknown, fileType: FileType): unknown {
  if (!hasCode(error, 'unreadable_file')) return error;
  return AetherError.fromBody({ ...error.toJSON(), details: { ...error.details, fileType } });
}

async function headOf(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES));
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

/** A binary format is known by its first bytes, whatever the file is called or was last time. */
function typeOf(head: Buffer, { fileType, encoding }: TaskInput<'import'>['settings']): FileType {
  const hex = head.toString('hex', 0, 16);
  if (/^504b0[35]0[46]/.test(hex)) return 'xlsx';
  if (/^504152(31|45)[01]/.test(hex)) return 'parquet';
  const wrong = WRONG_FILES.find(([start]) => start.test(hex));
  if (wrong) throw unreadable(`The file is ${wrong[1]}.`, wrong[2]);
  if (fileType) return fileType;
  const text = new TextDecoder(encoding).decode(head);
  if (/^\s*<(\?xml|!doctype|html|table)/i.test(text)) throw unreadable('The file is HTML or XML.', CONVERT);
  return /^\s*(\[\s*[[{\]]|\{\s*["}])/.test(text) ? 'json' : 'csv';
}
