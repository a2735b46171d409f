// Reads a delimited file twice. The first pass looks at every value, so that nothing rests on a sample;
// the second, which is DuckDB's alone when the file is regular, stores the rows.
import { statSync } from 'node:fs';
import type { FileSettings } from '../../common/results/file-settings.ts';
import type { TaskContext } from '../context.ts';
import { type PlannedColumn, storedColumn } from '../files/columns.ts';
import { type Grid, rewriteGrid, surveyGrid } from '../files/grid.ts';
import type { FileRows } from '../files/reader.ts';
import { readCsvSql } from '../results/spool.ts';
import { findLayout, type Head, type Layout } from './layout.ts';
import { RecordSplitter, textOf, unreadable } from './records.ts';

const HEAD_CHARACTERS = 4 * 1024 ** 2;
const MAX_BYTES_PER_CHARACTER = 3;

export async function readCsv(path: string, settings: FileSettings, context: TaskContext): Promise<FileRows> {
  const encoding = settings.encoding ?? 'utf-8';
  const layout = findLayout(await headOf(path, encoding), settings);
  const grid: Grid<RecordSplitter> = {
    shape: layout,
    unit: 'line',
    footer: settings.footer,
    separator: layout.separator,
    keepsEmptyText: !layout.quotesAll,
    async eachRecord(onRecord) {
      const splitter = new RecordSplitter(layout, onRecord);
      for await (const text of textOf(path, encoding)) {
        context.signal.throwIfAborted();
        splitter.push(text);
      }
      splitter.push('', true);
      return splitter;
    },
  };
  const survey = await surveyGrid(grid, settings);
  const { plan, rows, notes, outcome: splitter } = survey;
  if (splitter.strayQuoteLine) {
    notes.push({
      message: `Line ${splitter.strayQuoteLine} has quotes around part of a value. They are kept as part of its text.`,
    });
  }
  const separator = (
    layout.separator === '\t' ? 'tab' : layout.separator || undefined
  ) as FileSettings['separator'];
  const detected = { ...survey.detected, fileType: 'csv' as const, separator, encoding };

  const hasPlainText = encoding === 'utf-8' && (layout.quotesAll || !survey.hasEmptyText);
  if (!(hasPlainText && rows.isRegular && isRegular(layout, splitter, plan)))
    return { ...(await rewriteGrid(grid, survey, context)), notes, detected };
  const columns = plan.map(storedColumn);
  const select = readDirectly(
    path,
    layout,
    splitter,
    columns.map(({ storage }) => storage),
  );
  return { select, columns, rowCount: rows.rowCount, rawBytes: statSync(path).size, notes, detected };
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

/** Whether DuckDB, told the format, cannot read the file otherwise than the first pass did. */
function isRegular(layout: Layout, splitter: RecordSplitter, plan: PlannedColumn[]): boolean {
  const hasPlainLines =
    splitter.newlines.size === 1 && !splitter.newlines.has('\r') && !splitter.hasLooseQuote;
  const hasPlainValues = plan.every(
    ({ profile, reading, chosen }) => !reading || !(chosen || profile.needsRewriting(reading)),
  );
  const hasPlainShape =
    layout.hasHeader && !layout.spaced && plan.length === layout.width && layout.width > 1;
  return hasPlainLines && hasPlainValues && hasPlainShape;
}

function readDirectly(path: string, layout: Layout, splitter: RecordSplitter, types: string[]): string {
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
