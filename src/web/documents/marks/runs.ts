import type { Node } from '@tiptap/pm/model';
import { actorName } from '../../../common/access/actors.ts';
import type { BlockMark } from '../../../common/operations/blocks.ts';

/** Marks that are shown as one: blocks in a row that the same people changed in the same way. */
export interface Run {
  marks: [BlockMark, ...BlockMark[]];
  /** Where its label goes. */
  at: number;
  /** The start and end of each of its blocks. Removed ones have none. */
  blocks: [number, number][];
}

const VERBS = { added: 'Added', changed: 'Changed', moved: 'Moved', removed: 'Removed' };

function authorsOf({ by }: BlockMark): string {
  return new Intl.ListFormat('en').format(by.map(({ name, via }) => actorName(name, via)));
}

export function labelOf({ marks: [first, ...others] }: Run): string {
  const what = others.length > 0 ? `${others.length + 1} blocks ${first.change}` : VERBS[first.change];
  return `${what} by ${authorsOf(first)}`;
}

/** In the document's order. A mark whose place is no longer there is left out. */
export function runsOf(doc: Node, marks: BlockMark[]): Run[] {
  if (marks.length === 0) return [];
  const onBlocks = new Map<string, BlockMark>();
  const removedAfter = new Map<string | null, BlockMark[]>();
  for (const mark of marks) {
    if (mark.change !== 'removed') onBlocks.set(mark.blockId, mark);
    else removedAfter.set(mark.afterId, [...(removedAfter.get(mark.afterId) ?? []), mark]);
  }
  const runs: Run[] = [];
  const add = (mark: BlockMark, at: number, blocks: Run['blocks']): void => {
    const last = runs.at(-1);
    const isAlike = last?.marks[0].change === mark.change && authorsOf(last.marks[0]) === authorsOf(mark);
    if (isAlike && (last.blocks.at(-1)?.[1] ?? last.at) === at) {
      last.marks.push(mark);
      last.blocks.push(...blocks);
    } else runs.push({ marks: [mark], at, blocks });
  };
  for (const mark of removedAfter.get(null) ?? []) add(mark, 0, []);
  doc.forEach(({ attrs, nodeSize }, start) => {
    const mark = onBlocks.get(attrs.id);
    if (mark) add(mark, start, [[start, start + nodeSize]]);
    if (attrs.id) for (const removed of removedAfter.get(attrs.id) ?? []) add(removed, start + nodeSize, []);
  });
  return runs;
}
