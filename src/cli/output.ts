// Data goes to stdout; progress and messages go to stderr.
import type { Command } from 'commander';
import { eastAsianWidth } from 'get-east-asian-width';
import type { Result } from '../common/operations/results.ts';
import { countOf, spacedOut } from '../common/words.ts';

type Fields = Record<string, unknown>;

/** `--json` has the whole of a longer value. */
const MAX_LIST_CELL = 72;

export function say(message: string): void {
  process.stderr.write(`${message}\n`);
}

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals().json === true;
}

/** Other people's text, made unable to drive the terminal or to break a row. */
export function printable(text: string): string {
  return text.replace(/[\r\n\t]+/g, ' ').replace(/\p{Cc}/gu, '\ufffd');
}

/** Other people's text with its line ends and tabs, and no other control character. */
export function printableLines(text: string): string {
  return text.replace(/[^\n\t]+/g, printable);
}

export function printLines(text: string): void {
  print(printableLines(text));
}

/** Prints an operation's answer: as JSON under `--json`, else a list as a table and a thing as its fields. */
export function printAnswer(command: Command, answer: unknown, columns?: readonly string[]): void {
  const { items, nextCursor, ok } = answer as { items?: Fields[]; nextCursor?: string; ok?: true };
  if (wantsJson(command)) print(JSON.stringify(answer, null, 2));
  else if (items) printList(items, columns, nextCursor);
  else if (ok && Object.keys(answer as Fields).length === 1) say('Done.');
  else printFields(answer as Fields);
}

/** For what has just been created: its id is the data, and the rest is for a person. */
export function announce(command: Command, created: { id: string }, ...messages: string[]): void {
  for (const message of messages) say(printable(message));
  if (wantsJson(command)) printAnswer(command, created);
  else print(created.id);
}

/** What a query did, in a few words. */
export function outcomeOf({ command, rowCount, cut }: Result): string {
  return command ?? `${countOf(rowCount, 'row')}${cut ? ', cut' : ''}`;
}

function printList(items: Fields[], columns: readonly string[] | undefined, nextCursor?: string): void {
  const shown = columns ?? Object.keys(items[0] ?? {});
  if (items.length === 0) say('None.');
  else
    print(
      aligned([
        shown.map((column) => spacedOut(column).toUpperCase()),
        ...items.map((item) => shown.map((column) => shortened(cellOf(item[column])))),
      ]),
    );
  if (nextCursor) say(`There are more: add --cursor ${nextCursor}`);
}

function printFields(fields: Fields): void {
  const isTable = (value: unknown): value is Fields[] =>
    Array.isArray(value) && typeof value[0] === 'object' && !Array.isArray(value[0]);
  const entries = Object.entries(fields).filter(([, value]) => cellOf(value) !== '');
  const plain = entries.filter(([, value]) => !isTable(value));
  if (plain.length > 0) print(aligned(plain.map(([field, value]) => [spacedOut(field), cellOf(value)])));
  for (const [field, value] of entries) {
    if (!isTable(value)) continue;
    print(`\n${spacedOut(field)}:`);
    printList(value, undefined);
  }
}

function cellOf(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (Array.isArray(value)) return value.map(cellOf).join(', ');
  if (typeof value !== 'object') return printable(String(value));
  return 'name' in value ? cellOf(value.name) : printable(JSON.stringify(value));
}

/** How many cells of a terminal a text takes: two for a wide character, and none for an accent. */
export function widthOf(text: string): number {
  let width = 0;
  for (const letter of text.replace(/\p{M}/gu, '')) width += eastAsianWidth(letter.codePointAt(0) ?? 0);
  return width;
}

/** The blanks that fill a column of `width` beside `text`. */
export function filler(text: string, width: number): string {
  return ' '.repeat(Math.max(0, width - widthOf(text)));
}

export function aligned(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(...rows.map((row) => widthOf(row[column] ?? ''))),
  );
  const lineOf = (row: string[]): string =>
    row.map((cell, column) => cell + filler(cell, widths[column] ?? 0)).join('  ');
  return rows.map((row) => lineOf(row).trimEnd()).join('\n');
}

function shortened(text: string): string {
  const letters = [...text];
  return letters.length > MAX_LIST_CELL ? `${letters.slice(0, MAX_LIST_CELL - 1).join('')}…` : text;
}
