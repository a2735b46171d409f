import type { Node } from '@tiptap/pm/model';
import { hasCode } from '../../errors.ts';
import { digestOf } from '../digest.ts';
import type { Steps } from '../steps.ts';
import { parseMarkdown } from './parse.ts';
import type { Labels } from './tokenizer.ts';
import { type Style, writeBlock } from './write-blocks.ts';

type Pair = [ours: string, source: string];

const MARGIN = /^(?:[ \t>]|[-+*][ \t]|\d+[.)][ \t])*/;

/**
 * Gives the unchanged lines of an edited block their source's spelling, so that ticking one task or editing one
 * cell changes one line. Returns `written` itself unless the result is read back as the same block.
 */
export function* keepLines(written: string, source: string, style: Style): Steps<string> {
  const sourceLines = source.split(/\r\n?|\n/);
  if (sourceLines.length === 1) return written;
  const original = yield* reread(source, style.labels);
  const originalLines = original ? (yield* writeBlock(original, style)).text.split('\n') : [];
  const pairs = pairLines(originalLines, sourceLines);

  const lines = written.split('\n');
  const closer =
    pairs.length < originalLines.length ? withoutAddedBlanks(lines, originalLines, sourceLines) : lines;
  for (const candidate of new Set([closer, lines])) {
    const merged = respelled(candidate, pairs);
    if (merged === written) continue;
    const [actual, expected] = [yield* reread(merged, style.labels), yield* reread(written, style.labels)];
    if (actual && expected && digestOf(actual) === digestOf(expected)) return merged;
  }
  return written;
}

function respelled(lines: string[], pairs: Pair[]): string {
  const spellings = new Map<string, string[]>();
  for (const [line, spelling] of pairs.toReversed()) {
    const same = spellings.get(line) ?? [];
    same.push(spelling);
    spellings.set(line, same);
  }
  const respell = marginSpeller(pairs);
  return lines.map((line) => spellings.get(line)?.pop() ?? line.replace(MARGIN, respell)).join('\n');
}

function hasText(line: string): boolean {
  return /[^\s>]/.test(line);
}

/** Our form has a blank line before every block of a loose list. The source may have none before some margins. */
function withoutAddedBlanks(lines: string[], ours: string[], source: string[]): string[] {
  const starts = (all: string[]): { margin: string; isSpaced: boolean }[] =>
    all.flatMap((line, index) =>
      hasText(line) ? { margin: marginOf(line), isSpaced: !hasText(all[index - 1] ?? line) } : [],
    );
  const theirs = starts(source);
  const unspaced = new Set(
    starts(ours).flatMap(({ margin, isSpaced }, index) =>
      isSpaced && !theirs[index]?.isSpaced ? margin : [],
    ),
  );
  return lines.filter((line, index) => hasText(line) || !unspaced.has(marginOf(lines[index + 1] ?? '')));
}

/** Each line in our form, with the source's line for it. Blank lines need not agree. */
function pairLines(ours: string[], source: string[]): Pair[] {
  const [left, right] =
    ours.length === source.length ? [ours, source] : [ours.filter(hasText), source.filter(hasText)];
  return left.length === right.length ? left.map((line, index) => [line, right[index] ?? line]) : [];
}

/**
 * Spells a margin as the source does. One that the source lacks, such as a new number or a deeper level, keeps
 * the indentation of its level, or is indented by tabs if the source is.
 */
function marginSpeller(pairs: Pair[]): (margin: string) => string {
  const margins = new Map(pairs.map(([line, spelling]) => [marginOf(line), marginOf(spelling)]));
  const indentOf = (margin: string): string => /^[ \t>]*/.exec(margin)?.[0] ?? '';
  const indents = new Map([...margins].map(([ours, theirs]) => [indentOf(ours), indentOf(theirs)]));
  return (margin) => {
    const indent = indentOf(margin);
    let known = indent;
    while (known && !indents.has(known)) known = known.slice(0, -1);
    const spelled = indents.get(known) ?? '';
    const deeper = indent.slice(known.length);
    const rest = spelled.endsWith('\t') ? deeper.replace(/ {2,3}/g, '\t') : deeper;
    return margins.get(margin) ?? spelled + rest + margin.slice(indent.length);
  };
}

function marginOf(line: string): string {
  return MARGIN.exec(line)?.[0] ?? '';
}

/** The one block that a text is, if it is one. */
function* reread(text: string, labels: Labels): Steps<Node | undefined> {
  try {
    const blocks = yield* parseMarkdown(text, labels);
    return blocks.length === 1 ? blocks[0]?.node : undefined;
  } catch (error) {
    // Editing can grow a block past the limits of an import, and it must still export.
    if (hasCode(error, 'too_large')) return undefined;
    throw error;
  }
}
