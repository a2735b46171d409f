import { type Column, isNumeric, type Row, type Value } from '../../../common/results/columns.ts';
import { asInertText } from '../../../common/results/formulas.ts';
import { shortened } from '../../../common/words.ts';
import { clamp } from './geometry.ts';

const LONGEST_SHOWN = 300;
const CELL_PADDING = 24;
const HEADER_ICONS = 20;
/** The sort arrow and the filter button. */
const HEADER_CONTROLS = 32;
const WIDEST_TEXT = 340;
const WIDEST_NUMBER = 480;

/** A value on one line. A line end shows as a mark, so that it cannot pass for a space. */
export function lineOf(value: Exclude<Value, null>): string {
  const text = String(value);
  const start = shortened(text, LONGEST_SHOWN);
  return start.replace(/\r?\n/g, '↵').replaceAll('\t', '⇥');
}

/** A width that shows the name and these values, unless they are very long. */
export function fittingWidth(column: Column, values: Value[], hasControls: boolean): number {
  const widths = values.map((value) => textWidth(String(value)));
  const needed =
    Math.max(textWidth(column.name) + HEADER_ICONS + (hasControls ? HEADER_CONTROLS : 0), ...widths) +
    CELL_PADDING;
  return Math.ceil(clamp(needed, 88, isNumeric(column.kind) ? WIDEST_NUMBER : WIDEST_TEXT));
}

/** A generous estimate, by kind of character. Measuring each value would cost a layout. */
function textWidth(text: string): number {
  const start = text.slice(0, 60);
  const count = (pattern: RegExp): number => start.match(pattern)?.length ?? 0;
  return (
    8.2 * start.length -
    1.2 * count(/[a-ln-vx-z .,]/g) +
    1.5 * count(/[A-Zmw@]/g) +
    5 * count(/[\u2e80-\uffff]/g)
  );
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
  const inert = isNumber ? text : asInertText(text);
  return /["\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}
