// How features hear of edits, whoever made them.
import type * as Y from 'yjs';
import type { Tx } from '../platform/index.ts';
import type { ChangedParts } from './kind.ts';

export interface RoomChange extends ChangedParts {
  /** The resource's id. */
  id: string;
  /** With the edit in it. Neither change it nor keep it. */
  doc: Y.Doc;
  authorIds: string[];
}

/**
 * Runs in the transaction that stores an edit, and fails that edit if it throws. While people type it runs up to
 * 140 times a second, so it should leave the store alone unless the change concerns it.
 */
export type ChangeHook = (tx: Tx, change: RoomChange) => void | Promise<void>;

/** What several edits, in this order, come to. */
export function combineParts(edits: ChangedParts[]): ChangedParts {
  const [touched, removed] = [new Set<string>(), new Set<string>()];
  for (const edit of edits) {
    for (const id of edit.removed) {
      touched.delete(id);
      removed.add(id);
    }
    for (const id of edit.touched) {
      removed.delete(id);
      touched.add(id);
    }
  }
  return { touched, removed };
}
