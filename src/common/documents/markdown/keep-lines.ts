import type { Node } from '@tiptap/pm/model';
import { hasCode } from '../../errors.ts';
import { digestOf } from '../digest.ts';
import type { Steps } from '../steps.ts';
import { parseMarkdown } from './parse.ts';
import type { Labels } from './tokenizer.ts';
import { type Style, writeBlock } from './write-blocks.ts';

const MARGIN = /^(?:[ \t>]|[-+*] |\d+[.)] )*/;

/**
 * Gives the unchanged lines of an edited block their source's spelling, so that ticking one task or editing one
 * cell changes one line. Returns `written` itself unless the result is read back as the same block.
 */
export function* keepLines(written: string, source: string, style: Style): Steps<string> {
  const sourceLines = source.split(/\r\n?|\n/);
  if (sourceLines.length === 1) return written;
  const original = yield* reread(source, style.labels);
  const originalLines = original ? (yield* writeBlock(original, style)).text.split('\n') : [];
  if (originalLines.length !== sourceLines.length) return written;

  const spellings = new Map<string, string[]>();
  for (const [index, line] of [...originalLines.entries()].reverse()) {
    const same = spellings.get(line) ?? [];
    same.push(sourceLines[index] ?? line);
    spellings.set(line, same);
  }
  const margins = new Map(originalLines.map((line, index) => [marginOf(line), marginOf(sourceLines[index])]));
  const merged = written
    .split('\n')
    .map(
      (line) => spellings.get(line)?.pop() ?? line.replace(MARGIN, (margin) => margins.get(margin) ?? margin),
    )
    .join('\n');
  if (merged === written) return written;

  const [actual, expected] = [yield* reread(merged, style.labels), yield* reread(written, style.labels)];
  return actual && expected && digestOf(actual) === digestOf(expected) ? merged : written;
}

function marginOf(line = ''): string {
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
