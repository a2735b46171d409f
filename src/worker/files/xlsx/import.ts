// Unpacks a sheet once, to a scratch file of rows, in which the table is then found as it is in delimited text.
import { createReadStream } from 'node:fs';
import type { FileSettings } from '../../../common/results/file-settings.ts';
import type { TaskContext } from '../../context.ts';
import { countTitleRows, findShape, SAMPLE_RECORDS } from '../../csv/layout.ts';
import { type Fields, isFilled, noRows } from '../../csv/records.ts';
import { Spool } from '../../results/spool.ts';
import { type Grid, rewriteGrid, surveyGrid } from '../grid.ts';
import { type FileRows, MAX_UNPACKED_BYTES, noSuchSheet, type OnRow, otherSheetsNote } from '../reader.ts';
import { MergedCells } from './merges.ts';
import { Package, tooLarge } from './package.ts';
import { SheetReader } from './sheet.ts';
import { readWorkbook } from './workbook.ts';

const MAX_CELLS = 500_000_000;

interface Unpacked {
  name: string;
  names: string[];
  reader: SheetReader;
  /** A line of JSON for each row that has values: its number and its fields. */
  path: string;
}

export async function readXlsx(
  path: string,
  settings: FileSettings,
  context: TaskContext,
): Promise<FileRows> {
  const zip = await Package.open(path, context.signal);
  const sheet = await unpack(zip, settings, context).finally(() => zip.close());
  const { name, names, reader } = sheet;

  const sample: Fields[] = [];
  const sampleSize = SAMPLE_RECORDS + (settings.skipRows ?? 0);
  await eachRecord(sheet, context.signal, (fields) => sample.push(fields), sampleSize);
  const grid: Grid<MergedCells> = {
    shape: findShape(sample, settings.skipRows ?? countTitleRows(withoutStrays(sample)), settings),
    unit: 'row',
    footer: settings.footer,
    keepsEmptyText: false,
    machineColumns: new Set([...reader.machineColumns].map((column) => column - reader.left)),
    eachRecord: (onRecord) => eachRecord(sheet, context.signal, onRecord),
  };
  const survey = await surveyGrid(grid, settings);
  const notes = [
    ...(settings.sheet ? [] : otherSheetsNote('sheet', name, names)),
    ...reader.notes(),
    ...survey.notes,
  ];
  if (survey.outcome.hasRepeated)
    notes.push({ message: 'The text of a merged cell is repeated in each of its rows.' });
  const detected = { ...survey.detected, fileType: 'xlsx' as const, sheet: name, sheets: names };
  return { ...(await rewriteGrid(grid, survey, context)), notes, detected };
}

/** The sheet that was chosen, or else the first that is shown and has more than a line or a column of remarks. */
async function unpack(
  zip: Package,
  { sheet: wanted }: FileSettings,
  context: TaskContext,
): Promise<Unpacked> {
  const book = await readWorkbook(zip);
  const names = book.sheets.map(({ name }) => name);
  const candidates = wanted
    ? book.sheets.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase())
    : book.sheets.toSorted((a, b) => Number(a.isHidden) - Number(b.isHidden));
  if (wanted && candidates.length === 0) throw noSuchSheet('sheet', wanted, names);
  let slight: Unpacked | undefined;
  for (const { name, part, isHidden } of candidates) {
    if (slight && isHidden) break;
    const spool = new Spool(context.scratchPath());
    const reader = new SheetReader(book, (fields, row) => {
      spool.addLine(Buffer.from(`${JSON.stringify([row, fields])}\n`));
      if (spool.byteCount > MAX_UNPACKED_BYTES) throw tooLarge('unpacks to more than 16 GiB');
      if (spool.rowCount * reader.right > MAX_CELLS)
        throw tooLarge('has a sheet of more than 500 million cells');
    });
    await zip.read(part, MAX_UNPACKED_BYTES, reader).finally(() => spool.close());
    const sheet = { name, names, reader, path: spool.path };
    if (spool.rowCount > 1 && reader.right - reader.left > 1) return sheet;
    if (spool.rowCount > 0) slight ??= sheet;
  }
  if (slight) return slight;
  throw noRows();
}

/** Gives rows of one width, and an empty record for each empty row, until `most` rows have had values. */
async function eachRecord(
  { path, reader }: Unpacked,
  signal: AbortSignal,
  onRecord: OnRow,
  most: number = Number.POSITIVE_INFINITY,
): Promise<MergedCells> {
  const merged = new MergedCells(reader.merges);
  let [place, count, rest] = [0, 0, ''];
  for await (const text of createReadStream(path, { encoding: 'utf8', signal })) {
    // Only the new text is searched, or a long row would be read again with each piece.
    const lines = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    for (const line of lines) {
      const [row, fields]: [number, Fields] = JSON.parse(line.trimStart());
      while (++place < row) onRecord([null], place);
      merged.fill(fields, row);
      while (fields.length < reader.right) fields.push(null);
      onRecord(fields.slice(reader.left, reader.right), row);
      if (++count >= most) return merged;
    }
  }
  return merged;
}

/** Without the columns that hold one value, such as a remark beside the table, which would make every row look sparse. */
function withoutStrays(records: Fields[]): Fields[] {
  const counts: number[] = [];
  for (const fields of records)
    for (const [index, field] of fields.entries())
      if (isFilled(field)) counts[index] = (counts[index] ?? 0) + 1;
  if (!counts.some((count) => count > 1)) return records;
  return records.map((fields) => fields.filter((_, index) => (counts[index] ?? 0) > 1));
}
