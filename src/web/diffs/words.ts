// Which words differ between some lines and those that replace them.
import { diffArrays } from 'diff';

/** From one offset in a line up to another. */
type Range = [from: number, to: number];

const SIGNS: Record<string, string> = { removed: '-', added: '+' };
/** Lines that share less of their words are different lines, and marking nearly all of them would say nothing. */
const MIN_LIKENESS = 0.4;
/** How far ahead a line's counterpart is looked for. */
const REACH = 8;
/** Room for a paragraph of prose. */
const MAX_LINE_LENGTH = 5000;
const MAX_EDITS = 120;

export interface Span {
  text: string;
  /** Whether this is the part that differs from the line that it replaces. */
  changed?: boolean;
}

/** Where `removed` lines are followed by `added` ones, cuts out the words that differ. Answers with each line's spans. */
export function markReplacements<Part extends Span>(lines: { kind: string; spans: Part[] }[]): Part[][] {
  const result = lines.map((line) => line.spans);
  const places = [...lines.keys()].filter((index) => lines[index]?.kind !== 'note');
  const signs = places.map((index) => SIGNS[lines[index]?.kind ?? ''] ?? ' ').join('');
  for (const { index, 0: block, 1: removed = '', 2: added } of signs.matchAll(/(-+)(\+*)/g)) {
    if (!added) continue;
    const replaced = places.slice(index, index + block.length);
    const texts = replaced.map((place) => (result[place] ?? []).map((span) => span.text).join(''));
    const ranges = changedRanges(texts.slice(0, removed.length), texts.slice(removed.length));
    for (const [position, place] of replaced.entries())
      result[place] = (ranges[position] ?? []).reduce(marked<Part>, result[place] ?? []);
  }
  return result;
}

function marked<Part extends Span>(spans: Part[], [from, to]: Range): Part[] {
  let offset = 0;
  return spans.flatMap((span) => {
    const [start, end] = [Math.max(from - offset, 0), Math.max(to - offset, 0)];
    offset += span.text.length;
    const parts = [
      { ...span, text: span.text.slice(0, start) },
      { ...span, text: span.text.slice(start, end), changed: true },
      { ...span, text: span.text.slice(end) },
    ];
    return parts.filter((part) => part.text !== '');
  });
}

/** The ranges of each line: first those of `before`, then those of `after`. */
function changedRanges(before: string[], after: string[]): Range[][] {
  const [left, right] = [before.map(wordsOf), after.map(wordsOf)];
  const ranges: Range[][] = [...before, ...after].map(() => []);
  let next = 0;
  left.forEach((words, index) => {
    // Past lines that found no counterpart, the search moves along with the lines.
    const first = Math.max(next, Math.min(index, right.length) - REACH);
    const likenesses = right.slice(first, first + 2 * REACH).map((other) => likenessOf(words, other));
    const best = Math.max(...likenesses);
    if (best < MIN_LIKENESS) return;
    const match = first + likenesses.indexOf(best);
    [ranges[index], ranges[left.length + match]] = differences(words, right[match] ?? []);
    next = match + 1;
  });
  return ranges;
}

function wordsOf(line: string): string[] {
  return line.length > MAX_LINE_LENGTH ? [] : (line.match(/[\p{L}\p{N}\p{M}_]+|\s+|./gsu) ?? []);
}

/** The share of their characters, spaces aside, that is in words which both have. */
function likenessOf(one: string[], other: string[]): number {
  const lengthOf = (words: string[]): number => words.reduce((sum, word) => sum + word.trim().length, 0);
  const sharedBy = (words: string[], known: Set<string>): number =>
    lengthOf(words.filter((word) => known.has(word)));
  const shared = Math.min(sharedBy(one, new Set(other)), sharedBy(other, new Set(one)));
  return (2 * shared) / (lengthOf(one) + lengthOf(other) || 1);
}

function differences(one: string[], other: string[]): [Range[], Range[]] {
  const parts = diffArrays(one, other, { maxEditLength: MAX_EDITS }) ?? [];
  const rangesOf = (skipped: 'added' | 'removed'): Range[] => {
    const ranges: Range[] = [];
    let [offset, reach] = [0, -1];
    for (const part of parts.filter((part) => !part[skipped])) {
      const text = part.value.join('');
      const end = offset + text.length;
      const isChange = part.added || part.removed;
      // Changes with only spaces between them are marked as one.
      if (isChange) ranges.push([reach === offset ? (ranges.pop()?.[0] ?? offset) : offset, end]);
      if (isChange || (reach === offset && text.trim() === '')) reach = end;
      offset = end;
    }
    return ranges;
  };
  return [rangesOf('added'), rangesOf('removed')];
}
