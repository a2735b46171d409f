import { type Column, isNumeric, type Row } from '../../common/results/columns.ts';
import { filler, printable, widthOf } from '../output.ts';

/** A longer value is printed whole, but does not widen its column. */
const MAX_WIDTH = 60;

/** A value with line breaks, such as a query plan, takes several lines of its column. */
function linesOfRow(row: Row): string[][] {
  const cells = row.map((value) => (value === null ? 'NULL' : String(value)).split(/\r?\n/));
  const height = Math.max(...cells.map((lines) => lines.length));
  return Array.from({ length: height }, (_, line) => cells.map((lines) => printable(lines[line] ?? '')));
}

/** Rows as aligned text, page by page. The first page sets the widths, which later ones can only add to. */
export async function* tableLines(
  columns: Column[],
  pages: AsyncIterable<Row[]>,
): AsyncGenerator<Uint8Array> {
  const names = columns.map(({ name }) => printable(name));
  const widths = names.map((name) => widthOf(name));
  function lineOf(cells: string[]): string {
    const padded = columns.map(({ kind }, index) => {
      const [cell = '', width = 0] = [cells[index], widths[index]];
      return isNumeric(kind)
        ? filler(cell, width) + cell
        : cell + filler(cell, index < columns.length - 1 ? width : 0);
    });
    return `${padded.join('  ')}\n`;
  }

  let isFirst = true;
  for await (const page of pages) {
    const rows = page.flatMap(linesOfRow);
    for (const cells of rows) {
      for (const [index, cell] of cells.entries())
        widths[index] = Math.max(widths[index] ?? 0, Math.min(widthOf(cell), MAX_WIDTH));
    }
    const heading = isFirst ? [names, widths.map((width) => '-'.repeat(width))] : [];
    isFirst = false;
    yield Buffer.from([...heading, ...rows].map(lineOf).join(''));
  }
}
