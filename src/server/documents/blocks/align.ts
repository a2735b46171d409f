// Finding, for each thing in a new list, the thing in an old list that it continues.
import { diffArrays } from 'diff';

/** For each new thing, the index of its old one. */
export type Sources = (number | undefined)[];

export interface Piece {
  /** Equal for pieces that say the same. */
  key: string;
  /** Only a piece of the same kind can be changed into another. */
  kind: string;
  text(): string;
}

/** Past these, the search for the closest match would be slow, and a rougher one is taken. */
const MAX_DIFFERENCES = 1000;
const MAX_COMPARISONS = 10_000;

/** The longest run of keys that both lists have in the same order. */
export function matchInOrder(old: string[], next: string[]): Sources {
  const sources: Sources = next.map(() => undefined);
  let [start, oldEnd, nextEnd] = [0, old.length, next.length];
  for (; start < oldEnd && start < nextEnd && old[start] === next[start]; start++) sources[start] = start;
  while (oldEnd > start && nextEnd > start && old[oldEnd - 1] === next[nextEnd - 1])
    sources[--nextEnd] = --oldEnd;

  // What only one side has cannot match, and leaving it out keeps the differences few.
  const shared = (keys: string[], end: number, others: Set<string>): number[] =>
    range(start, end).filter((index) => others.has(keys[index] as string));
  const olds = shared(old, oldEnd, new Set(next.slice(start, nextEnd)));
  const nexts = shared(next, nextEnd, new Set(old.slice(start, oldEnd)));
  const [oldKeys, nextKeys] = [olds.map((index) => old[index]), nexts.map((index) => next[index])];
  let [oldAt, nextAt] = [0, 0];
  for (const { added, removed, count } of diffArrays(oldKeys, nextKeys, { maxEditLength: MAX_DIFFERENCES }) ??
    []) {
    if (added) nextAt += count;
    else if (removed) oldAt += count;
    else for (let left = count; left > 0; left--) sources[nexts[nextAt++] as number] = olds[oldAt++];
  }
  return sources;
}

/**
 * Matches equal pieces in order, then equal pieces out of order, which are `moved`. Between those that stayed, it
 * pairs the pieces that have most words in common.
 */
export function align(old: Piece[], next: Piece[]): { sources: Sources; moved: Set<number> } {
  const inOrder = matchInOrder(
    old.map(({ key }) => key),
    next.map(({ key }) => key),
  );
  const sources = [...inOrder];
  const moved = matchMoved(old, next, sources);
  const taken = new Set(sources);
  let [oldStart, nextStart] = [0, 0];
  for (const [nextEnd, oldEnd] of [...inOrder, old.length].entries()) {
    if (oldEnd === undefined) continue;
    const olds = range(oldStart, oldEnd).filter((index) => !taken.has(index));
    const nexts = range(nextStart, nextEnd).filter((index) => !moved.has(index));
    const pairs = pairAlike(
      olds.map((index) => old[index] as Piece),
      nexts.map((index) => next[index] as Piece),
    );
    for (const [from, to] of pairs) sources[nexts[to] as number] = olds[from];
    [oldStart, nextStart] = [oldEnd + 1, nextEnd + 1];
  }
  return { sources, moved };
}

function matchMoved(old: Piece[], next: Piece[], sources: Sources): Set<number> {
  const taken = new Set(sources);
  const spare = new Map(old.flatMap(({ key }, index) => (taken.has(index) ? [] : [[key, index] as const])));
  const moved = new Set<number>();
  for (const [index, { key }] of next.entries()) {
    if (sources[index] !== undefined || !spare.has(key)) continue;
    sources[index] = spare.get(key);
    spare.delete(key);
    moved.add(index);
  }
  return moved;
}

function pairAlike(old: Piece[], next: Piece[]): [number, number][] {
  if (old.length === 0 || next.length === 0) return [];
  if (old.length * next.length > MAX_COMPARISONS) {
    const sources = matchInOrder(
      old.map(({ kind }) => kind),
      next.map(({ kind }) => kind),
    );
    return sources.flatMap((from, to) => (from === undefined ? [] : [[from, to]]));
  }
  const [oldWords, nextWords] = [old.map(wordsOf), next.map(wordsOf)];
  // The most that pairing can score with the pieces from `from` and `to` onwards.
  const scores = new Float64Array((old.length + 1) * (next.length + 1));
  const best = (from: number, to: number): number => scores[from * (next.length + 1) + to] as number;
  const paired = (from: number, to: number): number =>
    old[from]?.kind === next[to]?.kind
      ? likeness(oldWords[from], nextWords[to]) + best(from + 1, to + 1)
      : -1;
  for (const from of range(0, old.length).reverse()) {
    for (const to of range(0, next.length).reverse())
      scores[from * (next.length + 1) + to] = Math.max(
        paired(from, to),
        best(from + 1, to),
        best(from, to + 1),
      );
  }
  const pairs: [number, number][] = [];
  for (let [from, to] = [0, 0]; from < old.length && to < next.length; ) {
    if (best(from, to) === paired(from, to)) pairs.push([from++, to++]);
    else if (best(from, to) === best(from + 1, to)) from++;
    else to++;
  }
  return pairs;
}

function wordsOf(piece: Piece): Set<string> {
  return new Set(
    piece
      .text()
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu),
  );
}

/** Never 0, so that pieces with nothing in common are still paired where that costs no better pair. */
function likeness(some = new Set<string>(), others = new Set<string>()): number {
  const [fewer, more] = some.size < others.size ? [some, others] : [others, some];
  const common = [...fewer].filter((word) => more.has(word)).length;
  return 0.001 + common / (some.size + others.size + 1);
}

function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}
