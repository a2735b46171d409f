// biome-ignore-all lint/suspicious/noControlCharactersInRegex: escape sequences are made of them

/** Anything but text, colours, and movement within a line or down to the next. */
const NOT_PLAIN = /\x1b(?!\[[\d;:]*[mK])|[\x00-\x06\x0e-\x1a\x1c-\x1f\x80-\x9f]/;
const STYLES = /\x1b\[[\d;:]*m/g;

/** Plain output leaves nothing behind once it has scrolled away, except the style that it ends in. */
export function isPlain(text: string): boolean {
  return !NOT_PLAIN.test(text);
}

interface Piece {
  text: string;
  lines: number;
}

/** Plain output that a screen has yet to draw. Drawing is the cost of a flood, and most of one is never seen. */
export class Backlog {
  #pieces: Piece[] = [];
  #lines = 0;
  length = 0;

  /** Forgets the text that has `keptLines` after it, and gives the styles which that text left in force. */
  add(text: string, keptLines: number): string {
    const piece = { text, lines: countLines(text) };
    this.#pieces.push(piece);
    this.#lines += piece.lines;
    this.length += text.length;

    let styles = '';
    while (this.#lines - (this.#pieces[0] as Piece).lines >= keptLines) {
      const oldest = this.#pieces.shift() as Piece;
      this.#lines -= oldest.lines;
      this.length -= oldest.text.length;
      styles += lastStyles(oldest.text);
    }
    return styles;
  }

  take(): string {
    const text = this.#pieces.map((piece) => piece.text).join('');
    this.#pieces = [];
    this.#lines = 0;
    this.length = 0;
    return text;
  }
}

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) {
    if (text[at - 1] === '\r') lines++;
  }
  return lines;
}

function lastStyles(text: string): string {
  const reset = text.lastIndexOf('\x1b[0m');
  const rest = text.slice(reset === -1 ? Math.max(0, text.lastIndexOf('\x1b[m')) : reset);
  return rest.match(STYLES)?.join('') ?? '';
}
