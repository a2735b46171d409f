// Reads a delimited file twice. The first pass looks at every value, so that nothing rests on a sample;
// the second, which is DuckDB's alone when the file is regular, stores the rows.
import { statSync } from 'node:fs';
import type { FileNote, FileSettings } from '../../common/results/file-settings.ts';
import type { StoredColumn, TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import { readCsvSql, Spool, spoolLine } from '../results/spool.ts';
import { storeRows } from '../results/store.ts';
import { chooseReading, provenMark } from './column-types.ts';
import { DateReading } from './dates.ts';
import { findLayout, type Head, type Layout } from './layout.ts';
import { NumberReading } from './numbers.ts';
import { ColumnProfile, meansNoValue } from './profile.ts';
import type { Reading } from './reading.ts';
import { type Fields, isFilled, RecordSplitter, textOf, unreadable } from './records.ts';
import { TableRows } from './table-rows.ts';

const HEAD_CHARACTERS = 4 * 1024 ** 2;
const MAX_BYTES_PER_CHARACTER = 3;

interface CsvFile {
  path: string;
  encoding: NonNullable<FileSettings['encoding']>;
  layout: Layout;
  signal: AbortSignal;
}

interface Pass {
  rows: TableRows;
  splitter: RecordSplitter;
}

interface PlannedColumn {
  /** Its position in the file. */
  index: number;
  name: string;
  profile: ColumnProfile;
  reading?: Reading;
}

export async function importCsv(
  { path, settings, toPath }: TaskInput<'import'>,
  context: TaskContext,
): Promise<TaskOutput<'import'>> {
  const encoding = settings.encoding ?? 'utf-8';
  const layout = findLayout(await headOf(path, encoding), settings);
  const file: CsvFile = { path, encoding, layout, signal: context.signal };

  const profiles = Array.from({ length: layout.width }, () => new ColumnProfile(settings));
  let hasEmptyText = false;
  const pass = await scan(file, (fields, line) => {
    for (let index = 0; index < profiles.length; index += 1) {
      const field = fields[index];
      if (field) profiles[index]?.add(field, line);
      else if (field === '') hasEmptyText = true;
    }
  });
  if (!(await endsWithTotal(file, pass.rows, profiles))) pass.rows.acceptTotal();

  const notes = [...layoutNotes(layout, settings, pass), ...pass.rows.finish()];
  const plan = planColumns(layout, profiles, settings, notes);
  const columns = plan.map(({ name, reading }): StoredColumn => {
    const { kind, storage } = reading?.type() ?? { kind: 'text', storage: 'VARCHAR' };
    return { name, type: storage, kind, storage };
  });
  const types = columns.map(({ storage }) => storage);
  const isDirect = isRegular(file, pass, plan) && (layout.quotesAll || !hasEmptyText);
  const select = isDirect ? readDirectly(file, pass, types) : await rewrite(file, pass, plan, types, context);
  const source = { select, columns, rowCount: pass.rows.rowCount, rawBytes: statSync(path).size, cut: null };
  const stored = await storeRows(context.database, source, {
    path: toPath,
    maxBytes: Number.POSITIVE_INFINITY,
  });
  return { stored, notes, detected: detectedSettings(file, plan) };
}

async function headOf(path: string, encoding: string): Promise<Head> {
  let text = '';
  for await (const more of textOf(path, encoding)) {
    text += more;
    if (text.length > HEAD_CHARACTERS && /[\r\n]/.test(more)) return { text, isWhole: false };
    if (text.length > 8 * HEAD_CHARACTERS)
      throw unreadable('The file has a line longer than 16 MB.', 'Check that it is a CSV file.');
  }
  return { text, isWhole: true };
}

async function scan(file: CsvFile, onRow: (fields: Fields, line: number) => void): Promise<Pass> {
  const rows = new TableRows(file.layout, onRow);
  const splitter = new RecordSplitter(file.layout, (fields, line) => rows.add(fields, line));
  for await (const text of textOf(file.path, file.encoding)) {
    file.signal.throwIfAborted();
    splitter.push(text);
  }
  splitter.push('', true);
  return { rows, splitter };
}

/** A last row labelled "Total" is one only if a number in it is the sum of its column. */
async function endsWithTotal(
  file: CsvFile,
  { total }: TableRows,
  profiles: ColumnProfile[],
): Promise<boolean> {
  if (!total) return false;
  const sums = profiles.flatMap(({ readings }, index) =>
    readings.flatMap((reading) =>
      reading instanceof NumberReading ? [{ index, reading: new NumberReading(reading.mark), sum: 0 }] : [],
    ),
  );
  await scan(file, (fields) => {
    for (const entry of sums) entry.sum += Number(entry.reading.read(fields[entry.index]?.trim() ?? '') ?? 0);
  });
  return sums.some(({ index, reading, sum }) => {
    const stated = Number(reading.read(total.fields[index]?.trim() ?? ''));
    return sum !== 0 && Math.abs(stated - sum) <= 0.005 + Math.abs(sum) * 1e-6;
  });
}

function layoutNotes(layout: Layout, settings: FileSettings, { splitter }: Pass): FileNote[] {
  const notes: FileNote[] = [];
  if (!layout.hasHeader && settings.header === undefined) {
    notes.push({
      setting: 'header',
      message: 'The first row looks like data, so the columns are named by position.',
    });
  }
  if (splitter.strayQuoteLine) {
    notes.push({
      message: `Line ${splitter.strayQuoteLine} has quotes around part of a value. They are kept as part of its text.`,
    });
  }
  return notes;
}

/** Names each column and picks its reading, adding to `notes`. A column with neither name nor values is dropped. */
function planColumns(
  layout: Layout,
  profiles: ColumnProfile[],
  settings: FileSettings,
  notes: FileNote[],
): PlannedColumn[] {
  const evidence = { settings, separator: layout.separator, mark: provenMark(profiles) };
  const headings = layout.hasHeader ? layout.first.map((field) => field?.trim()) : [];
  const written = new Set(headings.map((heading) => heading?.toLowerCase()));
  const taken = new Set<string>();
  return profiles.flatMap((profile, index) => {
    const heading = headings[index];
    if (!isFilled(heading) && profile.valueCount === 0 && !profile.noValueWord) return [];
    const wanted = heading || `column_${index + 1}`;
    let name = wanted;
    for (
      let copy = 2;
      taken.has(name.toLowerCase()) || (name !== heading && written.has(name.toLowerCase()));
      copy += 1
    ) {
      name = `${wanted}_${copy}`;
    }
    taken.add(name.toLowerCase());
    if (name !== wanted)
      notes.push({ column: name, message: `A second column named "${wanted}" is called "${name}".` });
    const choice = chooseReading(name, profile, evidence);
    notes.push(...choice.notes);
    return [{ index, name, profile, reading: choice.reading }];
  });
}

/** Whether DuckDB, told the format, cannot read the file otherwise than the first pass did. */
function isRegular({ layout, encoding }: CsvFile, { rows, splitter }: Pass, plan: PlannedColumn[]): boolean {
  const hasPlainLines =
    splitter.newlines.size === 1 && !splitter.newlines.has('\r') && !splitter.hasLooseQuote;
  const hasPlainValues = plan.every(({ profile, reading }) => !reading || !profile.needsRewriting(reading));
  const hasPlainShape =
    rows.isRegular && layout.hasHeader && !layout.spaced && plan.length === layout.width && layout.width > 1;
  return encoding === 'utf-8' && hasPlainLines && hasPlainValues && hasPlainShape;
}

function readDirectly({ path, layout }: CsvFile, { splitter }: Pass, types: string[]): string {
  return readCsvSql(path, types, {
    separator: layout.separator,
    newline: splitter.newlines.has('\n') ? '\n' : '\r\n',
    nullText: '',
    quotedNulls: true,
    hasHeader: true,
    longestRowBytes: splitter.longestRecord * MAX_BYTES_PER_CHARACTER,
    parallel: !splitter.hasQuotedBreak,
  });
}

async function rewrite(
  file: CsvFile,
  first: Pass,
  plan: PlannedColumn[],
  types: string[],
  context: TaskContext,
): Promise<string> {
  function rewritten(field: string | null | undefined, reading: Reading | undefined): string | null {
    if (!field) return field === '' && !reading && !file.layout.quotesAll ? '' : null;
    if (!reading) return field;
    const text = field.trim();
    return text === '' || meansNoValue(text) ? null : (reading.read(text) ?? text);
  }
  const spool = new Spool(context.scratchPath());
  try {
    const { rows } = await scan(file, (fields) => {
      spool.addLine(spoolLine(plan.map(({ index, reading }) => rewritten(fields[index], reading))));
    });
    if (!first.rows.total) rows.acceptTotal();
  } finally {
    spool.close();
  }
  return spool.selectSql(types, !first.splitter.hasQuotedBreak);
}

function detectedSettings({ layout, encoding }: CsvFile, plan: PlannedColumn[]): FileSettings {
  const telling = plan.flatMap(({ reading }) => (reading?.telling ? [reading] : []));
  const separator = layout.separator === '\t' ? 'tab' : layout.separator || undefined;
  return {
    separator: separator as FileSettings['separator'],
    header: layout.hasHeader,
    skipRows: layout.skipRows,
    decimal: telling.find((reading) => reading instanceof NumberReading)?.mark,
    dateOrder: telling.find((reading) => reading instanceof DateReading)?.order,
    encoding,
  };
}
