// From what a caller says about a passage to its anchors. Nothing that they say is trusted.
import * as Y from 'yjs';
import { MAX_PASSAGE_LENGTH, MAX_PASSAGE_PARTS, QUOTE_LENGTH } from '../../../common/comments/limits.ts';
import { pointAt, stringOf, textsIn } from '../../../common/comments/places.ts';
import { CONTENT } from '../../../common/documents/format.ts';
import { AetherError } from '../../../common/errors.ts';
import { readCells } from '../../../common/notebooks/model.ts';
import type { CharacterRange, Locator } from '../../../common/operations/comments.ts';
import { shortened } from '../../../common/words.ts';
import { type Anchor, anchorAt, Wording } from './anchor.ts';
import { type Span, snapshotOf } from './snapshot.ts';

export interface Located {
  quote: string;
  cellId: string | null;
  anchors: Anchor[];
}

/** A document's runs of text, and all of them as one string with a line for each. */
interface Prose {
  runs: { text: Y.XmlText; from: number; to: number }[];
  whole: string;
}

/** White space other than one plain space. */
const GAP = /\s{2,}|[^\S ]/g;
const MAX_COUNTED = 10_000;

export function locateCell(doc: Y.Doc, { cell: wanted, ...passage }: Locator): Located {
  if (wanted === undefined || passage.quote !== undefined || passage.range) {
    throw new AetherError('invalid_input', 'A thread in a notebook is on a whole cell.', {
      remedy: 'Give `cell`, and no passage.',
    });
  }
  const cells = readCells(doc);
  const cell = cells.find(({ id }) => id === wanted) ?? cells.find(({ name }) => name === wanted);
  if (!cell) throw new AetherError('not_found', `This notebook has no cell "${wanted}".`);
  return { quote: shortened(cell.source.trim(), QUOTE_LENGTH), cellId: cell.id, anchors: [] };
}

export function locatePassage(doc: Y.Doc, locator: Locator): Located {
  const { quote, range } = locator;
  if (locator.cell !== undefined || (quote === undefined && !range)) {
    throw new AetherError('invalid_input', 'A thread in a document is on a passage.', {
      remedy: 'Give `quote`, and no cell.',
    });
  }
  const prose = proseOf(scopeOf(doc, locator.block));
  const pointed = range && spanOfRange(doc, prose, range);
  const isConfirmed =
    pointed &&
    (quote === undefined || squeezed(prose.whole.slice(pointed.from, pointed.to)) === squeezed(quote));
  if (isConfirmed) return anchored(prose, pointed);

  // The text was edited while the comment was being written: in place, unless it is now found whole elsewhere.
  const matches = quote === undefined ? [] : matchesOf(prose.whole, quote);
  const span = pointed && matches.length !== 1 ? pointed : chosen(matches, locator);
  return anchored(prose, span);
}

function scopeOf(doc: Y.Doc, blockId: string | undefined): Y.XmlFragment {
  const content = doc.getXmlFragment(CONTENT);
  if (blockId === undefined) return content;
  const block = content
    .toArray()
    .find((each) => each instanceof Y.XmlElement && each.getAttribute('id') === blockId);
  if (!block) throw new AetherError('not_found', `This document has no block "${blockId}".`);
  return block as Y.XmlElement;
}

function proseOf(scope: Y.XmlFragment): Prose {
  let from = 0;
  const texts = textsIn(scope);
  const runs = texts.map((text) => {
    const run = { text, from, to: from + text.length };
    from = run.to + 1;
    return run;
  });
  return { runs, whole: texts.map(stringOf).join('\n') };
}

function spanOfRange(doc: Y.Doc, { runs }: Prose, { first, last }: CharacterRange): Span | undefined {
  const [from, to] = [pointAt(doc, first, 'before'), pointAt(doc, last, 'after')].map((point) => {
    const run = point && runs.find(({ text }) => text === point.text);
    return run && run.from + point.index;
  });
  return from !== undefined && to !== undefined && from < to ? { from, to } : undefined;
}

function squeezed(text: string): string {
  return text.replace(GAP, ' ').trim();
}

/** Where a quote is, taking any stretch of white space for any other. */
function matchesOf(whole: string, quote: string): Span[] {
  const [haystack, needle] = [whole.replace(GAP, ' '), squeezed(quote)];
  const gaps = whole.matchAll(/\s{2,}/g);
  let gap = gaps.next().value;
  let skipped = 0;
  /** Takes rising indexes. */
  const unsqueezed = (index: number): number => {
    for (; gap && gap.index < index + skipped; gap = gaps.next().value) skipped += gap[0].length - 1;
    return index + skipped;
  };
  const spans: Span[] = [];
  for (let at = haystack.indexOf(needle); at >= 0; at = haystack.indexOf(needle, at + needle.length)) {
    spans.push({ from: unsqueezed(at), to: unsqueezed(at + needle.length) });
    if (spans.length === MAX_COUNTED) break;
  }
  return spans;
}

function chosen(matches: Span[], { occurrence, range }: Locator): Span {
  const match = occurrence === undefined && matches.length > 1 ? undefined : matches[(occurrence ?? 1) - 1];
  if (match) return match;
  if (range) {
    throw new AetherError('conflict', 'The passage is no longer where it was.', {
      remedy: 'Select it again.',
    });
  }
  if (matches.length === 0) {
    throw new AetherError('conflict', 'That passage is not in the document.', {
      remedy: 'Quote it as it reads now, without Markdown.',
    });
  }
  const times = matches.length === 1 ? 'once' : `${matches.length} times`;
  throw new AetherError('conflict', `That passage is in the document ${times}.`, {
    remedy: 'Quote more of it, or say which one with `occurrence` or `block`.',
    details: { occurrences: matches.length },
  });
}

function anchored({ runs, whole }: Prose, span: Span): Located {
  const splitsPair = (index: number): number => Number((whole.codePointAt(index - 1) ?? 0) > 0xffff);
  const [from, to] = [span.from - splitsPair(span.from), span.to + splitsPair(span.to)];
  const covered = runs.filter((run) => Math.max(from, run.from) < Math.min(to, run.to));
  if (to - from > MAX_PASSAGE_LENGTH || covered.length > MAX_PASSAGE_PARTS) {
    throw new AetherError(
      'too_large',
      `A passage is at most ${MAX_PASSAGE_LENGTH.toLocaleString('en')} characters, in ${MAX_PASSAGE_PARTS} paragraphs.`,
      { remedy: 'Select less.' },
    );
  }
  const quote = whole.slice(from, to).trim();
  if (!quote)
    throw new AetherError('invalid_input', 'The passage holds no text.', { remedy: 'Select some words.' });
  const anchors = covered.map((run) =>
    anchorAt(
      { snapshot: snapshotOf(run.text), after: new Wording(whole.slice(run.from, run.to)) },
      {
        from: Math.max(from, run.from) - run.from,
        to: Math.min(to, run.to) - run.from,
      },
    ),
  );
  return { quote: shortened(quote.replaceAll('\0', ' '), QUOTE_LENGTH), cellId: null, anchors };
}
