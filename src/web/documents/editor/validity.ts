// Keeps the editor's own edits within what the server accepts, so that it need not refuse or repair them.
import type { Node } from '@tiptap/pm/model';
import { Plugin } from '@tiptap/pm/state';
import { tableEditing } from '@tiptap/pm/tables';
import { MAX_DEPTH } from '../../../common/documents/limits.ts';
import { newBlockId } from '../../../common/documents/schema.ts';
import { toast } from '../../ui/index.ts';
import { changeBetween, hasOwnEdit, isFromRoom } from './changes.ts';

/** Splitting or pasting a block copies its id. The block that was there keeps it, or else the first with text. */
export function blockIds(): Plugin {
  return new Plugin({
    appendTransaction(transactions, before, { doc, tr, storedMarks }) {
      if (!hasOwnEdit(transactions)) return null;
      const holders = new Map<string, { block: Node; position: number }>();
      doc.forEach((block, position) => {
        const holder = holders.get(block.attrs.id);
        const takesOver = holder && (holder.block.content.size === 0 || before.doc.children.includes(block));
        if (takesOver) tr.setNodeAttribute(holder.position, 'id', newBlockId());
        if (block.attrs.id && (!holder || takesOver)) holders.set(block.attrs.id, { block, position });
        else tr.setNodeAttribute(position, 'id', newBlockId());
      });
      return tr.docChanged ? tr.setStoredMarks(storedMarks) : null;
    },
  });
}

export function depthLimit(): Plugin {
  return new Plugin({
    filterTransaction(transaction, { doc }) {
      const change =
        transaction.docChanged && !isFromRoom(transaction) && changeBetween(doc, transaction.doc);
      if (!change || depthBetween(transaction.doc, change.from, change.newTo) <= MAX_DEPTH) return true;
      toast('Lists and quotes cannot nest any deeper.');
      return false;
    },
  });
}

function depthBetween(doc: Node, from: number, to: number): number {
  const depths = new Map<Node | null, number>();
  let deepest = 0;
  doc.nodesBetween(from, to, (node, _position, parent) => {
    const depth = (depths.get(parent) ?? 0) + 1;
    depths.set(node, depth);
    deepest = Math.max(deepest, depth);
    return !node.isTextblock;
  });
  return deepest;
}

/** If every peer also padded a table that a merge left ragged, it would gain a cell from each of them. */
export function tables(): Plugin {
  const plugin = tableEditing();
  return new Plugin({
    ...plugin.spec,
    appendTransaction: (transactions, before, after) =>
      transactions.some(isFromRoom)
        ? null
        : plugin.spec.appendTransaction?.call(plugin, transactions, before, after),
  });
}
