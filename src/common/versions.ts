// Comparing two versions of something that is made of parts: a notebook of cells, or a document of blocks.
import { diffArrays, diffLines } from 'diff';
import type { LineChange, PartChange } from './operations/versions.ts';

/** Past this many changed lines a part is shown as rewritten, since comparing costs their square. */
const MAX_CHANGED_LINES = 400;

/** Past this, likewise, all count as moved. */
const MAX_MOVES = 1000;

export interface Pair<Part> {
  id: string;
  was: Part | undefined;
  is: Part | undefined;
  isMoved: boolean;
}

/** Every part of either version, by id: in the later one's order, with a removed part where it was. */
export function pairUp<Part>(before: Map<string, Part>, after: Map<string, Part>): Pair<Part>[] {
  const shared = (one: Map<string, Part>, other: Map<string, Part>): string[] =>
    [...one.keys()].filter((id) => other.has(id));
  const runs =
    diffArrays(shared(before, after), shared(after, before), { maxEditLength: 2 * MAX_MOVES }) ?? [];
  const staying = new Set(runs.flatMap((run) => (run.added || run.removed ? [] : run.value)));
  const removedAfter = new Map<string | null, string[]>();
  let removed: string[] = [];
  removedAfter.set(null, removed);
  for (const id of before.keys()) {
    if (!after.has(id)) removed.push(id);
    if (!staying.has(id)) continue;
    removed = [];
    removedAfter.set(id, removed);
  }
  return [null, ...after.keys()]
    .flatMap((id) => [...(id === null ? [] : [id]), ...(removedAfter.get(id) ?? [])])
    .map((id) => ({
      id,
      was: before.get(id),
      is: after.get(id),
      isMoved: before.has(id) && after.has(id) && !staying.has(id),
    }));
}

export function changeOf(before: unknown, after: unknown): PartChange['change'] {
  if (!before) return 'added';
  return after ? 'changed' : 'removed';
}

export function diffText(before: string, after: string): LineChange[] {
  if (before === after) return [];
  const [was, is] = [before && `${before}\n`, after && `${after}\n`];
  const runs = diffLines(was, is, { maxEditLength: MAX_CHANGED_LINES }) ?? [
    { value: was, added: false, removed: true },
    { value: is, added: true, removed: false },
  ];
  return runs
    .filter(({ value }) => value !== '')
    .map(({ value, added, removed }) => ({
      change: added || removed ? changeOf(removed, added) : 'none',
      text: value.slice(0, -1),
    })) as LineChange[];
}
