// How an anchor follows an edit. Relative positions survive typing, but Yjs has no move: to split, join, drag or
// replace a block is to delete text and write it again. So a passage is looked for in what the same edit wrote.
import { type Anchor, anchorAt, EDGE, type Sighting } from './anchor.ts';
import type { EditedText, EditedTexts, Hit } from './edited-texts.ts';
import { overlap, type Span, spanAt } from './snapshot.ts';

/** A quote this long is known by itself. A shorter one needs the words beside it. */
const TELLING_LENGTH = 24;
const WORD = /[\p{L}\p{N}_]/u;

type Search = () => Hit[];

/** Takes ways of looking, from the surest down. The first that finds anything decides. */
function firstFound(searches: Search[]): Hit[] {
  for (const search of searches) {
    const hits = search();
    if (hits.length > 0) return hits;
  }
  return [];
}

/** What becomes of an anchor: itself if nothing needs storing, and several if its passage was divided. */
export function rebase(anchor: Anchor, edit: EditedTexts): Anchor[] {
  if (!anchor.at) return [recovered(anchor, edit)];
  const rebased = followed(anchor, anchor.at, edit);
  if (rebased[0]?.at) return rebased;
  const retried = followed(anchor, anchor.at, edit.withPassing);
  return retried[0]?.at ? retried : rebased;
}

function followed(anchor: Anchor, at: NonNullable<Anchor['at']>, edit: EditedTexts): Anchor[] {
  const text = edit.get(at.key);
  if (!text) return [anchor];
  const was = spanAt(text.snapshot, at, 'before');
  if (was.from >= was.to) return [{ ...anchor, at: null }];
  const now = spanAt(text.snapshot, at, 'after');
  const removed = text.removed.filter((span) => overlap(span, was));
  const seen = text.before.sighting(was);

  const [hit, rival] = firstFound([
    // An editor may move a block by rewriting its neighbours, which leaves the words that they share in place.
    () => (text.before.text === text.after.text ? [] : inEqualTexts(seen, edit)),
    ...(removed.length > 0 ? searchesFor(text, was, removed, seen, edit) : []),
  ]);
  if (hit && !rival) return [anchorAt(hit.within, hit, anchor.quote)];
  if (removed.length === 0) return [regrown(anchor, text, now)];

  const parts = hit ? [] : removed.flatMap((span) => movedPart(text, span, was, edit));
  const survives = now.from < now.to && isRemnant(text, was, removed);
  if (survives && parts.length === 0) return [anchor];
  const hits = survives ? [{ within: text, ...now }, ...parts] : parts;
  if (hits.length === 0) return [{ ...anchor, at: null, seen }];
  const startsElsewhere = survives && (removed[0] as Span).from <= was.from;
  return (startsElsewhere ? hits.reverse() : hits).map((each) => anchorAt(each.within, each));
}

/** Whether what an edit left of a passage is still that passage, and not a letter that a rewording happens to share. */
function isRemnant({ before, added }: EditedText, was: Span, removed: Span[]): boolean {
  const length = was.to - was.from;
  const lost = removed.reduce(
    (sum, span) => sum + Math.min(span.to, was.to) - Math.max(span.from, was.from),
    0,
  );
  if (lost === length) return false;
  if (added.length === 0 || lost <= length / 2) return true;
  const words = new Intl.Segmenter('en', { granularity: 'word' }).segment(
    before.text.slice(was.from, was.to),
  );
  return [...words].some(({ isWordLike, index, segment }) => {
    const word = { from: was.from + index, to: was.from + index + segment.length };
    return isWordLike && !removed.some((span) => overlap(span, word));
  });
}

function inEqualTexts({ digest, offset, text }: Sighting, edit: EditedTexts): Hit[] {
  return edit
    .withDigest(digest)
    .slice(0, 2)
    .map((within) => ({ within, from: offset, to: offset + text.length }));
}

function searchesFor(
  { before }: EditedText,
  was: Span,
  removed: Span[],
  seen: Sighting,
  edit: EditedTexts,
): Search[] {
  const { prefix, text, suffix } = seen;
  const lead = before.text.slice(removed[0]?.from, was.from);
  const trail = before.text.slice(was.to, removed.at(-1)?.to);
  const alone = (hits: Hit[]): Hit[] => (hits.length === 1 ? hits.filter((hit) => isWhole(hit, seen)) : hits);
  return [
    // A split makes what it removed a text of its own.
    () => edit.find(EDGE + lead, text, trail + EDGE),
    () => ((lead + trail).trim() ? edit.find(lead, text, trail) : []),
    () => edit.find(prefix, text, suffix),
    () => alone(edit.find('', text, '')),
  ];
}

/** Not a piece of a longer word, unless it has one of its old neighbours. */
function isWhole(hit: Hit, then: Sighting): boolean {
  const now = hit.within.after.sighting(hit);
  if (now.prefix === then.prefix || now.suffix === then.suffix) return true;
  const joins = (is = '', was = ''): boolean => WORD.test(is) && !WORD.test(was);
  return !joins(now.prefix.at(-1), then.prefix.at(-1)) && !joins(now.suffix[0], then.suffix[0]);
}

/** The share of the passage that was in a removed stretch, if that stretch became a text of its own. */
function movedPart({ before: { text } }: EditedText, removed: Span, was: Span, edit: EditedTexts): Hit[] {
  const [from, to] = [Math.max(removed.from, was.from), Math.min(removed.to, was.to)];
  const hits = edit.find(
    EDGE + text.slice(removed.from, from),
    text.slice(from, to),
    text.slice(to, removed.to) + EDGE,
  );
  return hits.length === 1 ? hits : [];
}

/** Takes in the rest of the quote again, when an edit such as undo has put it back beside what was left. */
function regrown(anchor: Anchor, text: EditedText, now: Span): Anchor {
  const { quote } = anchor;
  if (quote.length <= now.to - now.from) return anchor;
  const from = text.after.text.indexOf(quote, now.to - quote.length);
  const span = { from, to: from + quote.length };
  const isBack = from >= 0 && from <= now.from && text.added.some((each) => overlap(each, span));
  return isBack ? anchorAt(text, span, quote) : anchor;
}

/** A lost anchor returns if the edit wrote its passage anew, once, in surroundings that it knows. */
function recovered(anchor: Anchor, edit: EditedTexts): Anchor {
  const { quote, seen } = anchor;
  const texts = [...new Set([quote, seen.text])].filter((text) => edit.wrote(text));
  // What the edit only moved was there when this anchor was lost, so it is some other passage.
  const anew = (prefix: string, text: string, suffix: string): Hit[] =>
    edit.held(prefix + text + suffix) ? [] : edit.find(prefix, text, suffix);
  const telling = (prefix: string, text: string, suffix: string): Hit[] =>
    (prefix + text + suffix).length >= TELLING_LENGTH ? anew(prefix, text, suffix) : [];
  const { prefix, suffix } = seen;
  const [hit, rival] = firstFound([
    () => (texts.length === 0 || edit.held(prefix + seen.text + suffix) ? [] : inEqualTexts(seen, edit)),
    ...texts.flatMap((text) => [
      () => anew(prefix, text, suffix),
      () => [...telling(prefix, text, ''), ...telling('', text, suffix)],
      () => telling('', text, ''),
    ]),
  ]);
  return hit && !rival ? anchorAt(hit.within, hit, quote) : anchor;
}
