// The operations that take an edit back, worked out while the room is held, so that nothing comes between.
import type * as Y from 'yjs';
import { MAX_OPERATIONS } from '../../../common/documents/limits.ts';
import { AetherError } from '../../../common/errors.ts';
import type { BlockOperation, Reversal } from '../../../common/operations/blocks.ts';
import type { Applied } from './layout.ts';
import { elementsOf, idOf, labelsIn, listBlocks, markdownOf } from './reading.ts';

type Place = { after: string } | { before: string | undefined };

/** Call it before an edit, and what it gives just after. */
export function watchEdit(doc: Y.Doc): (applied: Applied[]) => Reversal {
  const [earlierIds, labels] = [elementsOf(doc).map(idOf), labelsIn(doc)];
  return (applied) => {
    const byId = new Map(applied.map((each) => [each.id, each]));
    const elements = elementsOf(doc);
    const operations = applied
      .filter(({ change }) => change === 'added')
      .map(({ id, digest }): BlockOperation => ({ op: 'delete', id, digest }));
    const said: string[] = [];
    let place: Place = { before: elements.map(idOf).find((id) => !byId.get(id)?.isMoved) };
    for (const id of earlierIds) {
      const block = byId.get(id);
      const markdown = block?.was ? markdownOf(block.was, labels) : '';
      if (markdown) said.push(markdown);
      if (block) operations.push(...restoring(block, markdown, place));
      if (!block || (block.change === 'changed' && !block.isMoved)) place = { after: id };
    }
    refuseTooMany(operations);
    const written = elements.filter((element) => (byId.get(idOf(element))?.change ?? 'moved') !== 'moved');
    const says = listBlocks(doc, written).map(({ markdown }) => markdown);
    return { operations, before: said.join('\n\n'), after: says.join('\n\n') };
  };
}

/** An empty paragraph has no Markdown, and is not put back. */
function restoring(
  { id, digest, change, isMoved }: Applied,
  markdown: string,
  place: Place,
): BlockOperation[] {
  const isBlank = markdown.trim() === '';
  if (change === 'removed') return isBlank ? [] : [{ op: 'insert', markdown, ...place }];
  const moves: BlockOperation[] = isMoved ? [{ op: 'move', id, digest, ...place }] : [];
  if (change === 'moved') return moves;
  return isBlank ? [{ op: 'delete', id, digest }] : [...moves, { op: 'replace', id, digest, markdown }];
}

function refuseTooMany(operations: BlockOperation[]): void {
  if (operations.length <= MAX_OPERATIONS) return;
  throw new AetherError(
    'too_large',
    `No block was edited. Taking this edit back would need more than ${MAX_OPERATIONS} operations.`,
    { remedy: 'Make it in several smaller edits.' },
  );
}
