// Ties a comment to lines of a diff that keeps changing.
import type { DiffFile } from '../../common/runs/diff.ts';

export interface Lines {
  side: 'new' | 'old';
  line: number;
  endLine: number;
}

export interface Anchor extends Lines {
  /** The first of those lines, as they read when the comment was begun. */
  quote: string[];
}

const MAX_QUOTED_LINES = 20;

/** The text of one side's lines, by number. */
function linesOf({ hunks }: DiffFile, side: Lines['side']): Map<number, string> {
  const sign = side === 'new' ? '+' : '-';
  return new Map(
    hunks.flatMap((hunk) => {
      const start = side === 'new' ? hunk.newStart : hunk.oldStart;
      const own = hunk.lines.filter((line) => line[0] === sign || line[0] === ' ');
      return own.map((line, index) => [start + index, line.slice(1)] as const);
    }),
  );
}

export function anchorAt(file: DiffFile, lines: Lines): Anchor {
  const texts = linesOf(file, lines.side);
  const quote: string[] = [];
  for (let line = lines.line; line <= lines.endLine && quote.length < MAX_QUOTED_LINES; line++) {
    const text = texts.get(line);
    if (text === undefined) break;
    quote.push(text);
  }
  return { ...lines, quote };
}

/** Where the quoted lines are now: the nearest place that reads the same. Null if the diff has none. */
export function locate(file: DiffFile | undefined, { side, line, endLine, quote }: Anchor): Lines | null {
  const texts = file ? linesOf(file, side) : new Map<number, string>();
  const [nearest] = [...texts.keys()]
    .filter((start) => quote.every((text, index) => texts.get(start + index) === text))
    .sort((a, b) => Math.abs(a - line) - Math.abs(b - line));
  if (nearest === undefined) return null;
  // A comment is drawn under its last line, which must be one that shows.
  let last = nearest + endLine - line;
  while (!texts.has(last)) last--;
  return { side, line: nearest, endLine: last };
}
