// biome-ignore-all lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
import { StringDecoder } from 'node:string_decoder';

/** A sequence that is still open at this length is passed on as it is. */
const MAX_HELD_LENGTH = 64 * 1024;

/** The start of a control sequence, a string sequence or a plain escape, at the very end of the text. */
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b]*\x1b?|[PX^_][^\x1b]*\x1b?|[ -/]*)$/y;

const QUERIES = new RegExp(
  `\x1b(?:${[
    // Device attributes, status and cursor reports, window reports, modes, version and keyboard flags.
    /\[(?:[?>=]?[\d;]*(?:[cnt]|\$p)|>\d*q|\?u)/.source,
    // Colours, and the clipboard, which is not the agent's to read or write.
    /\](?:(?:4|1\d);[^\x07\x1b?]*\?|52;)[^\x07\x1b]*(?:\x07|\x1b\\)/.source,
    // Settings and capabilities.
    /P[$+]q[^\x1b]*\x1b\\/.source,
    'Z',
  ].join('|')})`,
  'g',
);

/** Cuts a program's output only between characters and between escape sequences. */
export class WholeSequences {
  readonly #decoder = new StringDecoder();
  #held = '';

  take(bytes: Buffer): string {
    const text = this.#held + this.#decoder.write(bytes);
    const start = startOfUnfinished(text);
    const end = text.length - start > MAX_HELD_LENGTH ? text.length : start;
    this.#held = text.slice(end);
    return text.slice(0, end);
  }
}

function startOfUnfinished(text: string): number {
  const last = text.lastIndexOf('\x1b');
  if (last === -1) return text.length;
  // An escape at the very end may be half of the terminator of the sequence before it.
  const starts = last === text.length - 1 && last > 0 ? [text.lastIndexOf('\x1b', last - 1), last] : [last];
  const found = starts.find((start) => {
    UNFINISHED.lastIndex = start;
    return start >= 0 && UNFINISHED.test(text);
  });
  return found ?? text.length;
}

/** The supervisor answers queries. If viewers saw them, each would answer again, by typing. */
export function withoutQueries(text: string): string {
  return text.replace(QUERIES, '');
}
