import * as Y from 'yjs';
import { contentOf, isAddedBy } from '../../../common/documents/shared-tree.ts';
import type { ChangedParts } from '../../rooms/index.ts';
import { elementsOf, idOf } from './reading.ts';

/** The top-level blocks that a transaction reached. One that only types looks at no other block. */
export function changedBlocks(doc: Y.Doc, transaction: Y.Transaction): ChangedParts {
  const root: unknown = contentOf(doc);
  const isBlock = (shared: unknown): shared is Y.XmlElement =>
    shared instanceof Y.XmlElement && shared.parent === root;
  const touched = Array.from<unknown>(transaction.changedParentTypes.keys()).filter(isBlock);
  const removed = new Set<string>();
  if ([...transaction.changed].some(([shared, keys]) => shared === root || keys.has('id'))) {
    Y.iterateDeletedStructs(transaction, transaction.deleteSet, (item) => {
      if (item instanceof Y.Item && item.parentSub === 'id' && isBlock(item.parent))
        removed.add(item.content.getContent().at(-1));
    });
    for (const block of elementsOf(doc)) {
      if (removed.delete(idOf(block)) || isAddedBy(transaction, block)) touched.push(block);
    }
  }
  // A block that has no id yet is heard of when the repair gives it one.
  return { touched: new Set(touched.map(idOf).filter(Boolean)), removed };
}
