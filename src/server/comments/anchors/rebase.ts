// How an anchor follows an edit. Relative positions survive typing, but Yjs has no move: to split, join, drag or
// replace a block is to delete text and write it again. So a passage is looked for in what the same edit wrote.
import { type Anchor, anchorAt, EDGE, type Sighting, sightingOf } from './anchor.ts';
import type { EditedText, EditedTexts, Hit } from './edited-texts.ts';
import { changedSpans, overlap, type Span, spanAt } from './snapshot.ts';

/** A quote this long is known by itself. A shorter one needs the words beside it. */
const TELLING_LENGTH = 24;
const WORD = /[\p{L}\p{N}_]/u;

/** Each way of looking, from the surest down. The first that finds anything decides. */
function firstFound(searches: (() => Hit[])[]): Hit[] {
  for (const search of searches) {
    const hits = search();
    if (hits.length > 0) return hits;
  }
  return [];
}

/** What becomes of an anchor: itself if nothing needs storing, and several if its passage was divided. */
export function rebase(anchor: Anchor, edit: EditedTexts): Anchor[] {
  if (!anchor.at) return [recovered(anchor, edit)];
  const text = edit.get(anchor.at.key);
  if (!text) return [anchor];
  const { snapshot } = text;
  const was = spanAt(snapshot, anchor.at, 'before');
  const now = spanAt(snapshot, anchor.at, 'after');
  const removed = changedSpans(snapshot, 'before').filter((span) => overlap(span, was));
  const seen = sightingOf(snapshot, was, 'before');

  const [hit, rival] = firstFound([
    // An editor may move a block by rewriting its neighbours, which leaves the words that they share in place.
    () => (text.before === text.after ? [] : inEqualTexts(seen, edit)),
    ...(removed.length > 0 ? searchesFor(text, was, removed, seen, edit) : []),
  ]);
  if (hit && !rival) return [anchorAt(hit.snapshot, hit, anchor.quote)];
  if (removed.length === 0) return [regrown(anchor, text, now)];

  const parts = hit ? [] : removed.flatMap((span) => movedPart(text, span, was, edit));
  const survives = !removed.some((span) => span.from <= was.from && was.to <= span.to) && now.from < now.to;
  if (survives && parts.length === 0) return [anchor];
  const hits = survives ? [{ snapshot, ...now }, ...parts] : parts;
  if (hits.length === 0) return [{ ...anchor, at: null, seen }];
  const startsElsewhere = survives && (removed[0] as Span).from <= was.from;
  return (startsElsewhere ? hits.reverse() : hits).map((each) => anchorAt(each.snapshot, each));
}

function inEqualTexts({ digest, offset, text }: Sighting, edit: EditedTexts): Hit[] {
  if (!text) return [];
  return edit
    .withDigest(digest)
    .filter(({ before, after }) => before !== after)
    .map(({ snapshot }) => ({ snapshot, from: offset, to: offset + text.length }));
}

function searchesFor(
  { before }: EditedText,
  was: Span,
  removed: Span[],
  { prefix, text, suffix }: Sighting,
  edit: EditedTexts,
): (() => Hit[])[] {
  const lead = before.slice(removed[0]?.from, was.from);
  const trail = before.slice(was.to, removed.at(-1)?.to);
  /** Not a piece of a longer word, unless it has one of its old neighbours. */
  const isWhole = ({ snapshot, from, to }: Hit): boolean => {
    const { after } = edit.get(snapshot.key) as EditedText;
    const isBeside =
      (EDGE + after.slice(0, from)).endsWith(prefix) || (after.slice(to) + EDGE).startsWith(suffix);
    const joins = (now = '', then = ''): boolean => WORD.test(now) && !WORD.test(then);
    return isBeside || !(joins(after[from - 1], prefix.at(-1)) || joins(after[to], suffix[0]));
  };
  const alone = (hits: Hit[]): Hit[] => (hits.length === 1 ? hits.filter(isWhole) : hits);
  return [
    // A split leaves the one half at the start or the end of a text.
    () => edit.find(EDGE + lead, text, trail + EDGE),
    () => (lead || trail ? edit.find(lead, text, trail) : []),
    () => edit.find(prefix, text, suffix),
    () => alone(edit.find('', text, '')),
  ];
}

/** The share of the passage that was in a removed stretch, if that stretch became a text of its own. */
function movedPart({ before }: EditedText, removed: Span, was: Span, edit: EditedTexts): Hit[] {
  const [from, to] = [Math.max(removed.from, was.from), Math.min(removed.to, was.to)];
  const hits = edit.find(
    EDGE + before.slice(removed.from, from),
    before.slice(from, to),
    before.slice(to, removed.to) + EDGE,
  );
  return hits.length === 1 ? hits : [];
}

/** Takes in the rest of the quote again, when an edit such as undo has put it back beside what was left. */
function regrown(anchor: Anchor, { snapshot, after, added }: EditedText, now: Span): Anchor {
  const { quote } = anchor;
  if (quote.length <= now.to - now.from) return anchor;
  const from = after.indexOf(quote, now.to - quote.length);
  const span = { from, to: from + quote.length };
  const isBack = from >= 0 && from <= now.from && added.some((each) => overlap(each, span));
  return isBack ? anchorAt(snapshot, span, quote) : anchor;
}

/** A lost anchor returns if the edit wrote its passage anew, once, in surroundings that it knows. */
function recovered(anchor: Anchor, edit: EditedTexts): Anchor {
  const { quote, seen } = anchor;
  // What the edit only moved was there when this anchor was lost, so it is some other passage.
  const anew = (prefix: string, text: string, suffix: string): Hit[] => {
    const hits = edit.find(prefix, text, suffix);
    return hits.length > 0 && edit.held(prefix + text + suffix) ? [] : hits;
  };
  const telling = (prefix: string, text: string, suffix: string): Hit[] =>
    (prefix + text + suffix).length >= TELLING_LENGTH ? anew(prefix, text, suffix) : [];
  const { prefix, suffix } = seen;
  const [hit, rival] = firstFound([
    () => (edit.held(prefix + seen.text + suffix) ? [] : inEqualTexts(seen, edit)),
    ...[...new Set([quote, seen.text || quote])].flatMap((text) => [
      () => anew(prefix, text, suffix),
      () => [...telling(prefix, text, ''), ...telling('', text, suffix)],
      () => telling('', text, ''),
    ]),
  ]);
  return hit && !rival ? anchorAt(hit.snapshot, hit, quote) : anchor;
}
