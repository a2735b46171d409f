// Yjs cannot move text. To split, join, move or retype a block, an editor deletes its text and writes a copy, which
// lacks what others typed there meanwhile. This finds where in the copy that typing belongs.
import type * as Y from 'yjs';
import { comesAfter, type Letter, runsOf, spell, wordsOf } from './letters.ts';

/** How many letters on each side identify a place. Fewer are tried if the rewriter changed something near it. */
const CONTEXTS = [24, 6];

/** How far back in a run the rewriter's knowledge of it is looked for. */
const MAX_UNSEEN = 20_000;

export interface Place {
  text: Y.XmlText;
  index: number;
}

export interface Carried extends Place {
  /** The run that was typed, whose start the copy may have. */
  run: Letter[];
  missing: string;
}

/** The texts that a transaction wrote in, with what they say now. */
export type Copies = Map<Y.XmlText, string>;

export function copiesOf(texts: Iterable<Y.XmlText>): Copies {
  return new Map([...texts].map((text) => [text, wordsOf(text)]));
}

/** The one place with `left` before it and `right` after it. An empty side means the edge of a text. */
function placeWith(copies: Copies, left: string, right: string): Place | undefined {
  const places: Place[] = [];
  if (!left && !right) return undefined;
  for (const [text, words] of copies) {
    if (!right && words.endsWith(left)) places.push({ text, index: words.length });
    if (!left && words.startsWith(right)) places.push({ text, index: 0 });
    const first = left && right ? words.indexOf(left + right) : -1;
    if (first >= 0) places.push({ text, index: first + left.length });
    if (first >= 0 && first !== words.lastIndexOf(left + right)) return undefined;
  }
  return places.length === 1 ? places[0] : undefined;
}

export function placeBetween(copies: Copies, left: string, right: string): Place | undefined {
  for (const size of [Infinity, ...CONTEXTS]) {
    const place = placeWith(copies, left.slice(-size), right.slice(0, size));
    if (place) return place;
  }
  return undefined;
}

/** For a text that was deleted whole. */
export function droppedTyping(letters: Letter[], client: number, copies: Copies): Carried[] {
  const words = spell(letters);
  // It may have been split, or joined to another, and still be all there.
  if ([...copies.values()].join('').includes(words)) return [];
  return runsOf(letters, client).flatMap(([start, end]) => {
    const found = placeOfRun(copies, words, start, end);
    return found
      ? { ...found.place, run: letters.slice(start, end), missing: words.slice(found.seen, end) }
      : [];
  });
}

/** The rewriter had seen a run up to some letter, or none of it. This finds that letter, and its place in a copy. */
function placeOfRun(
  copies: Copies,
  words: string,
  start: number,
  end: number,
): { place: Place; seen: number } | undefined {
  const rest = words.slice(end);
  for (const [text, copy] of copies) {
    const seen = copy.length - rest.length;
    if (start <= seen && seen <= end && copy === words.slice(0, seen) + rest)
      return { place: { text, index: seen }, seen };
  }
  for (const size of CONTEXTS) {
    const leftOf = (index: number): string => words.slice(Math.max(0, index - size), index);
    const right = rest.slice(0, size);
    const landmarks = [leftOf(start), right].filter(Boolean);
    if (landmarks.length === 0) landmarks.push(words.slice(0, size));
    const likely = new Map(
      [...copies].filter(([, copy]) => landmarks.every((landmark) => copy.includes(landmark))),
    );
    for (let seen = end; likely.size > 0 && seen >= Math.max(start, end - MAX_UNSEEN); seen--) {
      const place = placeWith(likely, leftOf(seen), right);
      if (place) return { place, seen };
    }
  }
  return undefined;
}

/** For a text that lost one half to a split. What was typed in that half has stayed behind, between its remains. */
export function strandedTyping(
  text: Y.XmlText,
  letters: Letter[],
  client: number,
  copies: Copies,
): Carried[] {
  const goneOf = (some: Letter[]): string => spell(some.filter(({ isGone }) => isGone));
  return runsOf(letters, client).flatMap(([start, end]) => {
    const run = letters.slice(start, end);
    if (run[0]?.isGone || !(letters[start - 1]?.isGone || letters[end]?.isGone)) return [];
    const place = placeBetween(copies, goneOf(letters.slice(0, start)), goneOf(letters.slice(end)));
    // A run that only borders on the half that left was seen, and is where the rewriter put it.
    const inner = place && (comesAfter(place.text, text) ? letters[start - 1] : letters[end]);
    return place && inner?.isGone ? { ...place, run, missing: spell(run) } : [];
  });
}
