import type { Node } from '@tiptap/pm/model';
import * as Y from 'yjs';
import { digestOf } from '../digest.ts';
import { newBlockId, schema } from '../schema.ts';
import { contentOf, writeBlocks } from '../shared-tree.ts';
import type { Steps } from '../steps.ts';
import { labelNames, labelsOf } from './labels.ts';
import { parseMarkdown } from './parse.ts';

/** Where a block stood in the source, without its last line end, and what it said. */
export interface SourceBlock {
  id: string;
  digest: string;
  start: number;
  end: number;
}

/** What an export needs in order to leave untouched blocks as they were. Stored as JSON, outside the Y.Doc. */
export interface Origin {
  source: string;
  blocks: SourceBlock[];
  /** The link and footnote labels that the source defined. */
  labels: string[];
}

const TRANSACTION_MS = 2;

export const NO_ORIGIN: Origin = { source: '', blocks: [], labels: [] };

export function* importMarkdown(source: string): Steps<{ doc: Y.Doc; origin: Origin }> {
  const parsed = yield* parseMarkdown(source);
  const starts = lineStarts(source);
  const nodes: Node[] = [];
  const blocks: SourceBlock[] = [];
  for (const { node, lines } of parsed) {
    const id = newBlockId();
    const start = starts[lines[0]] ?? 0;
    const end = endOfText(source, starts[lines[1]] ?? source.length);
    nodes.push(node.type.create({ ...node.attrs, id }, node.content));
    blocks.push({ id, digest: digestOf(node), start, end });
    yield;
  }
  if (nodes.length === 0) nodes.push(schema.nodes.paragraph.create({ id: newBlockId() }));
  const doc = new Y.Doc();
  yield* inTransactions(doc, writeBlocks(contentOf(doc), nodes));
  return { doc, origin: { source, blocks, labels: labelNames(labelsOf(nodes)) } };
}

/** Each write would otherwise be a transaction of its own, which costs more than the write. */
function* inTransactions(doc: Y.Doc, steps: Steps<void>): Steps<void> {
  const advance = (): boolean => {
    const until = performance.now() + TRANSACTION_MS;
    while (performance.now() < until) if (steps.next().done) return false;
    return true;
  };
  while (doc.transact(advance)) yield;
}

function lineStarts(source: string): number[] {
  const starts = [source.startsWith('\uFEFF') ? 1 : 0];
  const lineEnd = /\r\n?|\n/g;
  while (lineEnd.test(source)) starts.push(lineEnd.lastIndex);
  return starts;
}

/** Steps back from `limit` over blank lines, to the end of the last line that has text. */
function endOfText(source: string, limit: number): number {
  let end = limit;
  for (let index = limit - 1; index >= 0 && ' \t\r\n'.includes(source.charAt(index)); index--) {
    if ('\r\n'.includes(source.charAt(index))) end = index;
  }
  return end;
}
