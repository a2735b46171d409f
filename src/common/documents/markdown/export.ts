import type { Node } from '@tiptap/pm/model';
import { digestOf } from '../digest.ts';
import { nameOf } from '../schema.ts';
import type { Steps } from '../steps.ts';
import { FRONT_MATTER } from './dialect.ts';
import { NO_ORIGIN, type Origin, type SourceBlock } from './import.ts';
import { keepLines } from './keep-lines.ts';
import { labelNames, labelsOf, mentionsAny, referencesHold } from './labels.ts';
import { isClosed, standsApart } from './seams.ts';
import type { Labels } from './tokenizer.ts';
import { type Position, type Style, usualGap, type WrittenBlock, writeBlock } from './write-blocks.ts';

/** A block of the document, and the block of the source that it is or once was. */
interface Match {
  node: Node;
  index?: number;
  source?: string;
  untouched: boolean;
}

interface Placed extends WrittenBlock, Pick<Match, 'index' | 'untouched'> {
  gapBefore: string;
}

/**
 * Writes a document as Markdown. Blocks that still say what they said in `origin`, and the gaps between them,
 * are copied from its source. With no origin, all is written in our form.
 */
export function* exportMarkdown(blocks: readonly Node[], origin: Origin = NO_ORIGIN): Steps<string> {
  const style = { labels: labelsOf(blocks), canonical: origin === NO_ORIGIN };
  const lineEnd = /\r\n?|\n/.exec(origin.source)?.[0] ?? '\n';
  const matches = yield* matchToSource(blocks, origin, style.labels);
  const placed: Placed[] = [];
  for (const [at, match] of matches.entries()) {
    const block = yield* place(match, placed.at(-1), matches[at + 1], { origin, style, lineEnd });
    if (block.text) placed.push(block);
    yield;
  }
  if (placed.length === 0) return origin.blocks.length === 0 ? origin.source : '';

  const body = placed.map((block) => block.gapBefore + block.text).join('');
  const bom = origin.source.startsWith('\uFEFF') ? '\uFEFF' : '';
  const tail = origin.blocks.length > 0 ? origin.source.slice(origin.blocks.at(-1)?.end) : lineEnd;
  if (placed[0]?.name === 'frontMatter') return bom + body + tail;
  const head = origin.source.slice(bom.length, origin.blocks[0]?.start ?? 0);
  // A rule on the first line, with another further down, would make front matter of all between them.
  return bom + (head || (FRONT_MATTER.test(body) ? lineEnd : '')) + body + tail;
}

/** A block is known by its id, or else by what it says: cutting and pasting it does not count as an edit. */
function* matchToSource(blocks: readonly Node[], origin: Origin, labels: Labels): Steps<Match[]> {
  const byId = new Map(origin.blocks.map((block, index) => [block.id, index]));
  const byDigest = new Map(origin.blocks.map((block, index) => [block.digest, index]));
  const knownLabels = new Set(origin.labels);
  const newLabels = new Set(labelNames(labels).filter((name) => !knownLabels.has(name)));
  const matches: Match[] = [];
  for (const node of blocks) {
    const digest = origin.blocks.length > 0 ? digestOf(node) : '';
    const own = byId.get(node.attrs.id);
    const same = own !== undefined && origin.blocks[own]?.digest === digest ? own : byDigest.get(digest);
    const index = own ?? same;
    const source = textOf(origin, same ?? own);
    // Adding or removing a definition elsewhere can change what the same source means.
    const untouched =
      same !== undefined && referencesHold(node, labels) && !mentionsAny(source ?? '', newLabels);
    const isEmpty = nameOf(node) === 'paragraph' && node.childCount === 0;
    if (untouched) matches.push({ node, index: same, source, untouched });
    else if (!isEmpty) matches.push({ node, index, source, untouched });
    yield;
  }
  return matches;
}

function textOf({ source, blocks }: Origin, index: number | undefined): string | undefined {
  const block = index === undefined ? undefined : blocks[index];
  return block && source.slice(block.start, block.end);
}

interface Output {
  origin: Origin;
  style: Style;
  lineEnd: string;
}

/** Takes the text and gap closest to the source with which the block neither joins nor swallows a neighbour. */
function* place(
  match: Match,
  previous: Placed | undefined,
  next: Match | undefined,
  output: Output,
): Steps<Placed> {
  const { origin, style, lineEnd } = output;
  const { node, index, source } = match;
  const withLineEnds = (text: string): string => text.replaceAll('\n', lineEnd);
  const sourceGap = previous ? gapBetween(origin, previous.index, index) : index === 0 ? '' : undefined;
  const settle = (block: WrittenBlock, untouched: boolean): Placed | undefined => {
    const usual = previous ? [usualGap(previous.name, block.name), '\n\n'].map(withLineEnds) : [''];
    const gapBefore = [sourceGap ?? [], usual].flat().find((gap) => fits(previous, gap, block));
    return gapBefore === undefined ? undefined : { ...block, index, untouched, gapBefore };
  };

  const endedSource = index === origin.blocks.length - 1;
  if (match.untouched && source !== undefined && (!endedSource || !next || isClosed(source))) {
    const block = { name: nameOf(node), text: source, marker: node.attrs.marker };
    const followsAsBefore = sourceGap !== undefined && (previous?.untouched ?? true);
    if (followsAsBefore) return { ...block, index, untouched: true, gapBefore: sourceGap };
    const kept = settle(block, true);
    if (kept) return kept;
  }

  const position: Position = {
    startsFile: !previous,
    isLast: !next,
    takenMarkers: [previous?.marker, next?.untouched ? next.node.attrs.marker : undefined],
  };
  const written = yield* writeBlock(node, style, position);
  const closest = source === undefined ? written.text : yield* keepLines(written.text, source, style);
  const usable = closest !== written.text && (!next || isClosed(closest));
  const fresh = { ...written, text: withLineEnds(written.text) };
  const blankLine = previous ? withLineEnds('\n\n') : '';
  return (
    (usable ? settle({ ...written, text: withLineEnds(closest) }, false) : undefined) ??
    settle(fresh, false) ?? { ...fresh, index, untouched: false, gapBefore: blankLine }
  );
}

function gapBetween({ source, blocks }: Origin, before?: number, after?: number): string | undefined {
  if (before === undefined || after !== before + 1) return undefined;
  return source.slice((blocks[before] as SourceBlock).end, blocks[after]?.start);
}

function fits(previous: Placed | undefined, gap: string, block: WrittenBlock): boolean {
  if (block.name === 'frontMatter') return !previous;
  const before = !previous || previous.name === 'frontMatter' ? '' : previous.text;
  return standsApart(before + gap, block);
}
