export const ROW_HEIGHT = 28;
export const HEADER_HEIGHT = 32;
export const MIN_COLUMN_WIDTH = 56;

/** Browsers cap an element's height, Firefox at 17.8 million pixels, and less when the page is zoomed. */
const MAX_TRACK_HEIGHT = 4_000_000;

/** How rows map to a scroll bar. An offset is in pixels of rows; the track may be shorter than they are. */
export interface Track {
  height: number;
  maxOffset: number;
  /** Pixels of rows per pixel of scrolling: 1 until the rows outgrow the track. */
  scale: number;
}

export function trackOf(rowCount: number, viewHeight: number): Track {
  const rowsHeight = rowCount * ROW_HEIGHT;
  const height = Math.min(rowsHeight, MAX_TRACK_HEIGHT);
  const maxOffset = Math.max(0, rowsHeight - viewHeight);
  return { height, maxOffset, scale: rowsHeight > height ? maxOffset / (height - viewHeight) : 1 };
}

/** The offset for a position of the scroll bar. Zoom rounds positions, so the last pixel counts as the end. */
export function offsetAt(track: Track, scrollTop: number): number {
  const offset = clamp(scrollTop * track.scale, 0, track.maxOffset);
  return track.maxOffset - offset <= track.scale ? track.maxOffset : offset;
}

/** From `start` up to, but not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

export function visibleRows(offset: number, viewHeight: number, rowCount: number): Span {
  const end = Math.min(rowCount, Math.ceil((offset + viewHeight) / ROW_HEIGHT));
  return { start: Math.min(end, Math.floor(offset / ROW_HEIGHT)), end };
}

/** Where each column starts, followed by where the last one ends. */
export function edgesOf(widths: number[]): number[] {
  const edges = [0];
  for (const width of widths) edges.push((edges.at(-1) ?? 0) + width);
  return edges;
}

export function visibleColumns(edges: number[], left: number, viewWidth: number): Span {
  const start = edges.findLastIndex((edge) => edge <= left);
  const end = edges.findIndex((edge) => edge >= left + viewWidth);
  return { start: Math.max(0, start), end: end === -1 ? edges.length - 1 : end };
}

/** The nearest offset at which a stretch is in view; its start wins if it does not fit. */
export function revealing(offset: number, viewSize: number, stretch: Span): number {
  return Math.min(stretch.start, Math.max(offset, stretch.end - viewSize));
}

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

export function indexesOf({ start, end }: Span): number[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, index) => start + index);
}
