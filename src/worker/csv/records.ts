import { createReadStream } from 'node:fs';
import { AetherError } from '../../common/errors.ts';
import type { FileSettings } from '../../common/results/file-settings.ts';

const CHUNK_BYTES = 1024 ** 2;
const MAX_RECORD_CHARACTERS = 16 * 1024 ** 2;
const ENCODING_REMEDY =
  'Save it as UTF-8, or set its encoding: older Excel writes windows-1252, and "Unicode Text" is utf-16le.';
const [LF, CR, SPACE, QUOTE] = [10, 13, 32, 34];

/** An empty field is null, and `""` is the empty string. */
export type Fields = (string | null)[];

/** What a message calls a place in the file. */
export type Unit = 'line' | 'row';

export function isFilled(field: string | null | undefined): field is string {
  return Boolean(field?.trim());
}

export function unreadable(message: string, remedy: string, setting?: keyof FileSettings): AetherError {
  return new AetherError('unreadable_file', message, { remedy, details: setting && { setting } });
}

export function noRows(): AetherError {
  return unreadable('The file has no rows.', 'Check that it is the right file, and that it was saved whole.');
}

export async function* textOf(path: string, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  function decode(bytes?: Buffer): string {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw unreadable(`The file is not ${encoding.toUpperCase()} text.`, ENCODING_REMEDY, 'encoding');
    }
  }
  for await (const bytes of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
    const text = decode(bytes);
    if (text.includes('\0'))
      throw unreadable('The file has a NUL character, which text does not.', ENCODING_REMEDY, 'encoding');
    yield text;
  }
  yield decode();
}

export interface Syntax {
  /** Empty for a file of one column. */
  separator: string;
  /** Whether the space in `a, b` belongs to the separator. */
  spaced: boolean;
}

/** Splits delimited text into records as it arrives, and notices where it departs from RFC 4180. */
export class RecordSplitter {
  readonly newlines = new Set<string>();
  hasQuotedBreak = false;
  /** Whether there is a quote or padding that a stricter reader could take otherwise. */
  hasLooseQuote = false;
  /** The first line with a field that opens with a quote but is not quoted as a whole. */
  strayQuoteLine: number | undefined;
  longestRecord = 0;
  private text = '';
  private at = 0;
  private line = 1;
  private breaksInRecord = 0;
  private isLast = false;
  private readonly separator: number;

  constructor(
    private readonly syntax: Syntax,
    private readonly onRecord: (fields: Fields, line: number) => void,
  ) {
    this.separator = syntax.separator ? syntax.separator.charCodeAt(0) : -1;
  }

  get unfinishedLength(): number {
    return this.text.length - this.at;
  }

  push(more: string, isLast = false): void {
    this.text = this.text.slice(this.at) + more;
    this.at = 0;
    this.isLast = isLast;
    while (this.at < this.text.length) {
      const start = this.at;
      const fields = this.record();
      if (!fields) {
        this.at = start;
        break;
      }
      this.checkLength(this.at - start);
      this.longestRecord = Math.max(this.longestRecord, this.at - start);
      this.onRecord(fields, this.line);
      this.line += 1 + this.breaksInRecord;
    }
    this.checkLength(this.unfinishedLength);
  }

  private checkLength(length: number): void {
    if (length > MAX_RECORD_CHARACTERS) {
      throw unreadable(
        `The row on line ${this.line} is longer than 16 MB.`,
        'Look there for a quote that is never closed.',
      );
    }
  }

  /** Gives nothing if the record may go on in text that is still to come. */
  private record(): Fields | undefined {
    const { text } = this;
    const fields: Fields = [];
    this.breaksInRecord = 0;
    for (;;) {
      if (this.syntax.spaced) while (text.charCodeAt(this.at) === SPACE) this.at += 1;
      const field = text.charCodeAt(this.at) === QUOTE ? this.quotedField() : this.plainField();
      if (field === undefined) return undefined;
      fields.push(field);
      const next = text.charCodeAt(this.at);
      if (next !== this.separator) return this.endRecord(next) ? fields : undefined;
      this.at += 1;
    }
  }

  private endRecord(next: number): boolean {
    const { text } = this;
    if (this.at === text.length) return this.isLast;
    if (next === CR && this.at + 1 === text.length && !this.isLast) return false;
    let newline = '\n';
    if (next === CR) newline = text.charCodeAt(this.at + 1) === LF ? '\r\n' : '\r';
    this.newlines.add(newline);
    this.at += newline.length;
    return true;
  }

  private plainField(): string | null {
    const { text, separator, at: start } = this;
    let end = start;
    for (; end < text.length; end += 1) {
      const code = text.charCodeAt(end);
      if (code === separator || code === LF || code === CR) break;
      if (code === QUOTE) this.hasLooseQuote = true;
    }
    this.at = end;
    return end === start ? null : text.slice(start, end);
  }

  private quotedField(): string | null | undefined {
    const { text, at: start } = this;
    let close = text.indexOf('"', start + 1);
    while (close >= 0 && text.charCodeAt(close + 1) === QUOTE) close = text.indexOf('"', close + 2);
    if (close < 0) {
      if (!this.isLast) return undefined;
      throw unreadable(
        `Line ${this.line} opens a quote that is never closed.`,
        'Close it, or check that the file is whole.',
      );
    }
    let end = close + 1;
    while (text.charCodeAt(end) === SPACE) end += 1;
    const next = text.charCodeAt(end);
    if (end < text.length && next !== this.separator && next !== LF && next !== CR)
      return this.strayQuote(close);

    this.hasLooseQuote ||= end > close + 1;
    this.at = end;
    const content = text.slice(start + 1, close);
    const breaks = content.match(/\r\n?|\n/g)?.length ?? 0;
    this.breaksInRecord += breaks;
    this.hasQuotedBreak ||= breaks > 0;
    return content.includes('"') ? content.replaceAll('""', '"') : content;
  }

  /** A field such as `"Heroes" (live)`, whose quotes are part of its text. */
  private strayQuote(close: number): string | null {
    if (this.text[close - 1] === '\\') {
      throw unreadable(
        `Line ${this.line} writes a quote as \\", which CSV does not allow.`,
        'Write each quote inside a quoted value as "".',
      );
    }
    this.strayQuoteLine ??= this.line;
    return this.plainField();
  }
}
