// Block operations as a member's call makes them: parsed between other requests, then applied and marked together.
import type { Node } from '@tiptap/pm/model';
import type * as Y from 'yjs';
import type { Labels } from '../../../common/documents/markdown/tokenizer.ts';
import { AetherError } from '../../../common/errors.ts';
import type { BlockOperation, EditedBlocks, Reversal } from '../../../common/operations/blocks.ts';
import type { Call, Tx } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import { inTurns } from '../turns.ts';
import type { Applied } from './layout.ts';
import { recordMarks } from './marks.ts';
import { applyParsed, rewrite } from './operations.ts';
import { parseOperations, parseText, surroundingsOf } from './parsing.ts';
import { elementsOf, labelsIn, listBlocks, markdownOf, revisionOf } from './reading.ts';
import { watchEdit } from './reversal.ts';

/** A refused rewrite carries this many of the current blocks, as one page of a list would. */
const BLOCKS_IN_REFUSAL = 500;

interface EditOptions {
  /** Runs in the transaction that stores the edit. */
  alongside?(tx: Tx, doc: Y.Doc): Promise<void>;
  reversible?: boolean | undefined;
}

export async function editBlocks(
  parts: Parts,
  call: Call,
  id: string,
  operations: BlockOperation[],
  { alongside, reversible }: EditOptions = {},
): Promise<EditedBlocks & { reversal?: Reversal | undefined }> {
  const around = await parts.rooms.read(id, surroundingsOf);
  const parsed = await inTurns(parseOperations(operations, around), call.signal);
  return parts.rooms.edit(call, id, async (doc, tx) => {
    const reverse = reversible ? watchEdit(doc) : undefined;
    const applied = applyParsed(doc, parsed);
    const reversal = reverse?.(applied);
    await alongside?.(tx, doc);
    return { ...(await conclude(parts, call, { id, doc, tx }, applied)), reversal };
  });
}

export async function rewriteBlocks(
  parts: Parts,
  call: Call,
  { id, revision, markdown }: { id: string; revision: string; markdown: string },
): Promise<EditedBlocks> {
  const nodes = await inTurns(parseText(markdown), call.signal);
  return parts.rooms.edit(call, id, (doc, tx) => {
    if (revisionOf(doc) !== revision) throw editedMeanwhile(doc);
    return conclude(parts, call, { id, doc, tx }, rewrite(doc, nodes));
  });
}

/** Marks what was applied for the document's readers, and describes it for the caller. */
export async function conclude(
  parts: Parts,
  { caller }: Call,
  { id, doc, tx }: { id: string; doc: Y.Doc; tx: Tx },
  applied: Applied[],
): Promise<EditedBlocks> {
  let labels: Labels | undefined;
  const write = (node: Node): string => {
    labels ??= labelsIn(doc);
    return markdownOf(node, labels);
  };
  await recordMarks(parts, tx, { id, author: caller }, applied, write);
  const items = applied.map(({ change, id, type, digest }) => ({ change, id, type, digest }));
  return { items, revision: revisionOf(doc) };
}

function editedMeanwhile(doc: Y.Doc): AetherError {
  const elements = elementsOf(doc);
  return new AetherError('conflict', 'No block was edited. The document has changed since you read it.', {
    remedy:
      'Work your change into the current text, or edit single blocks, which typing elsewhere does not hold up.',
    details: {
      blocks: listBlocks(doc, elements.slice(0, BLOCKS_IN_REFUSAL)),
      nextCursor: elements[BLOCKS_IN_REFUSAL]?.getAttribute('id') ?? null,
      revision: revisionOf(doc),
    },
  });
}
