import { type Column, isNumeric, type Row, type Value } from '../../../common/results/columns.ts';
import { clamp } from './geometry.ts';

const LONGEST_SHOWN = 300;
const CHARACTER_WIDTH = 7.4;
const CELL_PADDING = 22;
const HEADER_ICONS = 36;

/** A value on one line. A line end shows as a mark, so that it cannot pass for a space. */
export function lineOf(value: Exclude<Value, null>): string {
  const text = String(value);
  const start = text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
  return start.replace(/\r?\n/g, '↵').replaceAll('\t', '⇥');
}

/** A width that shows the name and these rows' values, unless they are long text. */
export function fittingWidth(column: Column, values: Value[]): number {
  const longest = values.reduce<number>((most, value) => Math.max(most, String(value).length), 0);
  const forValues = longest * (CHARACTER_WIDTH + (isNumeric(column.kind) ? 0.5 : 0)) + CELL_PADDING;
  const forName = column.name.length * CHARACTER_WIDTH + CELL_PADDING + HEADER_ICONS;
  return Math.ceil(clamp(Math.max(forValues, forName), 88, 340));
}

/** Rows as a spreadsheet pastes them. One value alone is copied just as it is. */
export function clipboardText(columns: Column[], rows: Row[], withNames: boolean): string {
  if (rows.length === 1 && columns.length === 1 && !withNames) return String(rows[0]?.[0] ?? '');
  const lines = rows.map((row) =>
    columns.map(({ kind }, index) => fieldOf(row[index] ?? null, isNumeric(kind))),
  );
  if (withNames) lines.unshift(columns.map(({ name }) => fieldOf(name, false)));
  return lines.map((fields) => fields.join('\t')).join('\n');
}

function fieldOf(value: Value, isNumber: boolean): string {
  const text = String(value ?? '');
  const inert = !isNumber && /^(\s*[=+\-@]|[\t\r])/.test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
