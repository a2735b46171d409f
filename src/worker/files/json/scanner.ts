// Walks JSON as it streams in, and hands out values as their own text: `JSON.parse` would round the numbers.
import { unreadable } from '../../csv/records.ts';

const MAX_VALUE_CHARACTERS = 16 * 1024 ** 2;
const CONTEXT_CHARACTERS = 10;
/** Python writes these as numbers, although JSON has none such. Strings are matched to be passed over. */
const NOT_FINITE = /"[^"\\]*(?:\\.[^"\\]*)*"|(?<![\w.+])(?:NaN|Infinity)(?![\w.])/g;
const [SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [32, 34, 44, 58, 92];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

function skipSpace(text: string, from: number): number {
  let at = from;
  while (at < text.length && text.charCodeAt(at) <= SPACE) at += 1;
  return at;
}

function endOfString(text: string, start: number): number {
  for (let close = text.indexOf('"', start + 1); close >= 0; close = text.indexOf('"', close + 1)) {
    let before = close - 1;
    while (text.charCodeAt(before) === BACKSLASH) before -= 1;
    if ((close - before) % 2 === 1) return close + 1;
  }
  return -1;
}

/** Just past the value at `start`, or -1 if it may go on beyond the text. It does not check what is inside. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  for (let at = start; at < text.length; at += 1) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      const end = endOfString(text, at);
      if (depth === 0 || end < 0) return end;
      at = end - 1;
    } else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
      depth += 1;
    } else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) {
      if (depth <= 1) return at + depth;
      depth -= 1;
    } else if (depth === 0 && (code === COMMA || code === COLON || code <= SPACE)) {
      return at;
    }
  }
  return -1;
}

/** Where text stops being JSON, if it does. The engine gives either the place, or the text around it. */
function faultIn(json: string): number | undefined {
  try {
    JSON.parse(json);
    return undefined;
  } catch (error) {
    const [, position, around] =
      /at position (\d+)|, \.\.\."(.*)"(?:\.\.\.)? is not/s.exec(String(error)) ?? [];
    return around ? json.indexOf(around) + CONTEXT_CHARACTERS : Number(position ?? 0);
  }
}

function asDigits(match: string): string {
  return match.startsWith('"') ? match : '1'.repeat(match.length);
}

/** The text that a valid JSON string stands for. */
export function stringOf(json: string): string {
  return json.includes('\\') ? JSON.parse(json) : json.slice(1, -1);
}

/** Goes through a valid object's members, or a valid array's items, whose keys are their positions. */
export function eachMember(json: string, onMember: (key: string | number, value: string) => void): void {
  const isObject = json.charCodeAt(0) === OPEN_OBJECT;
  let at = skipSpace(json, 1);
  for (let index = 0; at < json.length - 1; index += 1) {
    let key: string | number = index;
    if (isObject) {
      const end = endOfString(json, at);
      key = stringOf(json.slice(at, end));
      at = skipSpace(json, skipSpace(json, end) + 1);
    }
    const end = endOfValue(json, at);
    onMember(key, json.slice(at, end));
    at = skipSpace(json, skipSpace(json, end) + 1);
  }
}

export class JsonScanner {
  private text = '';
  private at = 0;
  private linesBefore = 0;
  private isWhole = false;

  /** Without `checks`, the text is known to be valid. */
  constructor(
    private readonly chunks: AsyncIterator<string>,
    private readonly checks: boolean,
  ) {}

  /** The next character that is not a space; none at the end of the file. */
  async peek(): Promise<string | undefined> {
    for (;;) {
      this.at = skipSpace(this.text, this.at);
      if (this.at < this.text.length || !(await this.readMore())) return this.text[this.at];
    }
  }

  /** Passes the next character, if it is this one. */
  async take(character: string): Promise<boolean> {
    if ((await this.peek()) !== character) return false;
    this.at += 1;
    return true;
  }

  async expect(character: string): Promise<void> {
    if (!(await this.take(character))) throw this.invalid();
  }

  /** The whole of the next value. */
  async value(): Promise<string> {
    await this.peek();
    let end = this.endOfNext();
    while (end < 0) {
      if (!(await this.readMore())) throw this.invalid(this.at, true);
      end = this.endOfNext();
    }
    const json = this.text.slice(this.at, end);
    if (this.checks) this.check(json);
    this.at = end;
    return json;
  }

  private endOfNext(): number {
    const end = endOfValue(this.text, this.at);
    if ((end < 0 ? this.text.length : end) - this.at <= MAX_VALUE_CHARACTERS) return end;
    const remedy = 'Look there for a quote or bracket that is never closed.';
    throw unreadable(`The value on line ${this.lineOf(this.at)} is longer than 16 MB.`, remedy);
  }

  private check(json: string): void {
    const fault = faultIn(json) === undefined ? undefined : faultIn(json.replace(NOT_FINITE, asDigits));
    if (fault !== undefined) throw this.invalid(this.at + fault);
  }

  private async readMore(): Promise<boolean> {
    if (this.isWhole) return false;
    const { done, value } = await this.chunks.next();
    this.isWhole = done === true;
    this.linesBefore = this.lineOf(this.at) - 1;
    // The space ends a number that ends the file.
    this.text = this.text.slice(this.at) + (done ? ' ' : value);
    this.at = 0;
    return true;
  }

  private lineOf(position: number): number {
    let line = this.linesBefore + 1;
    for (let at = this.text.indexOf('\n'); at >= 0 && at < position; at = this.text.indexOf('\n', at + 1))
      line += 1;
    return line;
  }

  invalid(position: number = this.at, isOpen: boolean = position >= this.text.length): Error {
    const line = this.lineOf(position);
    if (isOpen)
      return unreadable(
        `The JSON breaks off: what is open on line ${line} is never closed.`,
        'Check that the file is whole.',
      );
    const [near] = this.text.slice(position, position + 40).split(/[\r\n]/, 1);
    return unreadable(
      `Line ${line} is not valid JSON, at: ${near}`,
      'JSON has double quotes around keys and text, and neither comments nor a comma before a closing bracket.',
    );
  }
}
