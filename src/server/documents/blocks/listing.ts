import type * as Y from 'yjs';
import { AetherError } from '../../../common/errors.ts';
import type { OutputOf, ParsedInputOf } from '../../../common/operations/contract.ts';
import type { Operations } from '../../../common/operations/index.ts';
import { blockText } from '../plain-text.ts';
import { elementsOf, idOf, listBlocks, revisionOf } from './reading.ts';

type List = Operations['blocks']['list'];

export function pageOfBlocks(doc: Y.Doc, request: ParsedInputOf<List>): OutputOf<List> {
  const { ids, types, containing, limit, from, cursor = from } = request;
  const all = elementsOf(doc);
  const start = cursor === undefined ? 0 : all.findIndex((block) => idOf(block) === cursor);
  if (start < 0) {
    throw new AetherError('conflict', `The document has no block ${cursor} to start at.`, {
      remedy: 'Someone may have deleted it. Start from an earlier block, or from the first.',
    });
  }
  const wanted = all
    .slice(start)
    .filter((block) => !ids || ids.includes(idOf(block)))
    .filter((block) => !types || types.includes(block.nodeName))
    .filter((block) => !containing || blockText(block).toLowerCase().includes(containing.toLowerCase()));
  const next = wanted[limit];
  return {
    items: listBlocks(doc, wanted.slice(0, limit)),
    nextCursor: next ? idOf(next) : null,
    revision: revisionOf(doc),
  };
}
