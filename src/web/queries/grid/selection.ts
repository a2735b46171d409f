import { clamp, type Span } from './geometry.ts';

export interface Place {
  row: number;
  column: number;
}

/** The rectangle between two places. `head` is the corner that keys and dragging move. */
export interface GridSelection {
  anchor: Place;
  head: Place;
}

export interface Extent {
  rows: number;
  columns: number;
  rowsInView: number;
}

export type Key = Pick<KeyboardEvent, 'key' | 'shiftKey' | 'ctrlKey' | 'metaKey'>;

export function spansOf({ anchor, head }: GridSelection): { rows: Span; columns: Span } {
  const between = (a: number, b: number): Span => ({ start: Math.min(a, b), end: Math.max(a, b) + 1 });
  return { rows: between(anchor.row, head.row), columns: between(anchor.column, head.column) };
}

export function contains(span: Span, index: number): boolean {
  return index >= span.start && index < span.end;
}

/** The selection after a key, as in a spreadsheet; null if the key is not the grid's. */
export function afterKey(selection: GridSelection | null, key: Key, extent: Extent): GridSelection | null {
  const origin = { row: 0, column: 0 };
  const last = { row: extent.rows - 1, column: extent.columns - 1 };
  if (key.key === 'a' && (key.ctrlKey || key.metaKey)) return { anchor: last, head: origin };
  const step = stepOf(key, extent.rowsInView);
  if (!step) return null;
  if (!selection && !key.ctrlKey && !key.metaKey) return { anchor: origin, head: origin };
  const from = selection ?? { anchor: origin, head: origin };
  const head = {
    row: clamp(from.head.row + step[0], 0, last.row),
    column: clamp(from.head.column + step[1], 0, last.column),
  };
  return { anchor: key.shiftKey ? from.anchor : head, head };
}

function stepOf(key: Key, rowsInView: number): [rows: number, columns: number] | undefined {
  const all = Number.POSITIVE_INFINITY;
  const toEdge = key.ctrlKey || key.metaKey;
  const distance = toEdge ? all : 1;
  const steps: Record<string, [number, number]> = {
    ArrowUp: [-distance, 0],
    ArrowDown: [distance, 0],
    ArrowLeft: [0, -distance],
    ArrowRight: [0, distance],
    PageUp: [-rowsInView, 0],
    PageDown: [rowsInView, 0],
    Home: [toEdge ? -all : 0, -all],
    End: [toEdge ? all : 0, all],
  };
  return steps[key.key];
}
