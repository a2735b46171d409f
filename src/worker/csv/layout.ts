// Finds the table in the start of a file: its separator, the rows above it, and whether it has a header.
import type { FileSettings } from '../../common/results/file-settings.ts';
import { classOf } from './profile.ts';
import { type Fields, isFilled, noRows, RecordSplitter, type Syntax, unreadable } from './records.ts';

/** Earlier ones win a tie, because later ones are more likely to occur inside values. */
const SEPARATORS = ['\t', ';', '|', ','];
export const SAMPLE_RECORDS = 500;
const SAMPLE_STEP = 16_384;
const MAX_TITLE_ROWS = 50;
export const MAX_COLUMNS = 2000;

/** Where the table is among a file's records. */
export interface Shape {
  /** Records above the header, empty ones included. */
  skipRows: number;
  /** The first record of the table, which is its header if it has one. */
  first: Fields;
  hasHeader: boolean;
  /** A value of the first row that makes it doubtful as a header, although nothing rules that out. */
  doubtfulHeading?: string;
  width: number;
}

export interface Layout extends Syntax, Shape {
  /** Whether the writer quotes every field, so that `""` means no more than an empty one. */
  quotesAll: boolean;
}

export interface Head {
  text: string;
  isWhole: boolean;
}

function sample(head: Head, syntax: Syntax): Fields[] {
  const records: Fields[] = [];
  const splitter = new RecordSplitter(syntax, (fields) => records.push(fields));
  for (let at = 0; at < head.text.length && records.length < SAMPLE_RECORDS; ) {
    // Each push reads an unfinished record from its start, so a long one is given ever more at once.
    const end = at + Math.max(SAMPLE_STEP, 3 * splitter.unfinishedLength);
    splitter.push(head.text.slice(at, end), head.isWhole && end >= head.text.length);
    at = end;
  }
  return records;
}

function filledCount(fields: Fields): number {
  return fields.filter(isFilled).length;
}

/** The most common number of fields above one, and the share of the records that have it. */
function usualWidth(records: Fields[]): { width: number; share: number } {
  const counts = new Map<number, number>();
  const used = records.filter((fields) => filledCount(fields) > 0);
  for (const { length } of used) if (length > 1) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [1, 0];
  return { width, share: count / Math.max(used.length, 1) };
}

function looksLikeHeader(fields: Fields): boolean {
  return fields.filter(isFilled).every((field) => classOf(field) === 'text');
}

/** Whether a separator explains the file better than its being one column of values that sometimes hold that mark. */
function isTable(head: Head, records: Fields[], separator: string): boolean {
  if (gapAboveTable(records) >= 0) return true;
  const { width, share } = usualWidth(records);
  const start = records.findIndex((fields) => fields.length > 1);
  const first = records[start];
  if (!first) return false;
  const above = records.slice(0, start);
  if (above.every((fields) => filledCount(fields) === 0)) return true;
  const isSetApart = filledCount(above.at(-1) ?? []) === 0;
  const isProse = head.text.includes(first.join(', '));
  const nextIsRow = records[start + 1]?.length === width;
  if (separator !== ',') return share > 0.5 || nextIsRow;
  return isSetApart
    ? nextIsRow
    : (share > 0.5 || nextIsRow) && looksLikeHeader(first) && (!isProse || width > 2);
}

/** The first empty row that is followed by a header and a row with a number or date, or -1. */
function gapAboveTable(records: Fields[]): number {
  return records.slice(0, MAX_TITLE_ROWS).findIndex((fields, index) => {
    const [header = [], row = []] = records.slice(index + 1, index + 3);
    const isPair = filledCount(fields) === 0 && header.length > 1 && row.length === header.length;
    const isProse = header.some((field) => /[.!?]$/.test(field ?? ''));
    return isPair && !isProse && looksLikeHeader(header) && !looksLikeHeader(row);
  });
}

function findSeparator(head: Head, skipRows: number): string {
  const declared = /^"?sep=(.)"?[\r\n]/i.exec(head.text)?.[1];
  if (declared && SEPARATORS.includes(declared)) return declared;
  let best = { separator: '', share: 0 };
  let failure: unknown;
  for (const separator of SEPARATORS) {
    try {
      const records = sample(head, { separator, spaced: true }).slice(skipRows);
      const { share } = usualWidth(records);
      if (share > best.share && isTable(head, records, separator)) best = { separator, share };
    } catch (error) {
      // Under the wrong separator, quotes need not pair up.
      failure = error;
    }
  }
  if (failure && !best.separator) throw failure;
  return best.separator;
}

/** Whether a row is a comment, or a label and its value, and narrower than the header. */
function isPreamble(fields: Fields, header: Fields): boolean {
  const filled = filledCount(fields);
  return filled === 0 || (filled < filledCount(header) && /^#|:$/.test(fields[0] ?? ''));
}

export function countTitleRows(records: Fields[]): number {
  const gap = gapAboveTable(records);
  const header = records[gap + 1] ?? [];
  if (gap > 0 && records.slice(0, gap).every((fields) => isPreamble(fields, header))) return gap + 1;
  const { width } = usualWidth(records);
  const firstUsed = Math.max(
    0,
    records.findIndex((fields) => filledCount(fields) > 0),
  );
  if (width === 1) return firstUsed;
  for (const [index, fields] of records.slice(0, MAX_TITLE_ROWS).entries()) {
    const filled = filledCount(fields);
    const next = records[index + 1];
    const isShort =
      fields.length < width &&
      (filled <= width / 2 || (next && filledCount(next) === 0) || /^#|:/.test(fields[0] ?? ''));
    const isPadded = filled <= width / 2 && !isFilled(fields.at(-1));
    if (filled === 0 || isShort || isPadded || groupsColumns(records, index)) continue;
    // Full-width rows with few values are a title only above a header. Otherwise they are rows with gaps.
    const sparse = records
      .slice(0, index)
      .findIndex((above) => above.length === width && filledCount(above) > 0);
    return sparse < 0 || hasHeader(records.slice(index), true) ? index : sparse;
  }
  return firstUsed;
}

/** Whether a row is the upper of two header rows, whose merged cells leave gaps above the columns' names. */
function groupsColumns(records: Fields[], index: number): boolean {
  const [upper = [], lower = [], firstRow = []] = records.slice(index, index + 3);
  const hasGaps = filledCount(upper) < lower.length - 1 && filledCount(lower) === lower.length;
  return hasGaps && looksLikeHeader(upper) && looksLikeHeader(lower) && !looksLikeHeader(firstRow);
}

/** A first row is data if it has numbers or dates, and has them wherever the rows below do. */
function hasHeader([first = [], ...body]: Fields[], needsProof = false): boolean {
  let agrees = false;
  for (const [index, field] of first.entries()) {
    if (!isFilled(field)) continue;
    const below = body
      .map((fields) => fields[index])
      .filter(isFilled)
      .slice(0, 20);
    const classes = below.map(classOf);
    const own = classOf(field);
    const typedBelow = classes.filter((kind) => kind !== 'text').length > below.length / 2;
    if (typedBelow && !classes.includes(own) && !/^(NULL|NA|N\/A)$/i.test(field)) return true;
    const isYearHeading = isYear(field) && !below.some(isYear);
    agrees ||= own !== 'text' && !isYearHeading && (typedBelow || below.length === 0);
  }
  return !agrees && (!needsProof || looksLikeHeader(first.filter((field) => !isYear(field ?? ''))));
}

function isYear(text: string): boolean {
  return /^(19|20)\d\d$/.test(text.trim());
}

export function findLayout(head: Head, settings: FileSettings): Layout {
  const chosen = settings.separator === 'tab' ? '\t' : settings.separator;
  const separator = chosen ?? findSeparator(head, settings.skipRows ?? 0);
  const tight = sample(head, { separator, spaced: false });
  const loose = sample(head, { separator, spaced: true });
  const skipRows = settings.skipRows ?? countTitleRows(loose);
  const afterFirst = tight[skipRows]?.slice(1).filter(isFilled) ?? [];
  const spaced = afterFirst.length > 0 && afterFirst.every((field) => field.startsWith(' '));
  const shape = findShape(spaced ? loose : tight, skipRows, settings);
  const quotesAll = head.text.includes(shape.first.map((field) => `"${field ?? ''}"`).join(separator));
  return { ...shape, separator, spaced, quotesAll };
}

export function findShape(records: Fields[], skipRows: number, settings: FileSettings): Shape {
  const table = records.slice(skipRows).filter((fields) => filledCount(fields) > 0);
  const [first] = table;
  if (!first) throw noRows();
  if (first.length > MAX_COLUMNS) {
    throw unreadable(
      `The file has ${first.length} columns, and a table can have ${MAX_COLUMNS}.`,
      'Check its separator and line breaks.',
    );
  }
  const header = settings.header ?? hasHeader(table);
  const width = header ? first.length : Math.max(first.length, usualWidth(table).width);
  const doubtfulHeading = header && settings.header === undefined ? valueAmongHeadings(table) : undefined;
  return { skipRows, first, hasHeader: header, doubtfulHeading, width };
}

/** In a table of text alone, a heading that is an address, or comes again in its column. */
function valueAmongHeadings([first = [], ...body]: Fields[]): string | undefined {
  const rows = body.filter((fields) => fields.some((field, index) => field !== first[index]));
  if (!rows.slice(0, 20).every(looksLikeHeader)) return undefined;
  const isValue = (field: string | null, index: number): boolean =>
    isFilled(field) && (/\w@\w|:\/\//.test(field) || rows.some((fields) => fields[index] === field));
  return first.find(isValue) ?? undefined;
}
