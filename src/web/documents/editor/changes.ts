import type { Node } from '@tiptap/pm/model';
import type { Transaction } from '@tiptap/pm/state';
import { ySyncPluginKey } from 'y-prosemirror';

/** Whether a transaction only shows what is in the shared document. Nothing may be written in answer to one. */
export function isFromRoom(transaction: Transaction): boolean {
  return transaction.getMeta(ySyncPluginKey) !== undefined;
}

export function hasOwnEdit(transactions: readonly Transaction[]): boolean {
  return transactions.some((each) => each.docChanged) && !transactions.some(isFromRoom);
}

export interface Change {
  from: number;
  oldTo: number;
  newTo: number;
}

/** What differs between two documents. Steps cannot tell: y-prosemirror replaces all for each remote edit. */
export function changeBetween(before: Node, after: Node): Change | null {
  const from = before.content.findDiffStart(after.content);
  const ends = from === null ? null : before.content.findDiffEnd(after.content);
  if (from === null || !ends) return null;
  const overlap = Math.max(0, from - Math.min(ends.a, ends.b));
  return { from, oldTo: ends.a + overlap, newTo: ends.b + overlap };
}
