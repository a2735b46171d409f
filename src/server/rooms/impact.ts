// What an edit means for a room's history.
import type * as Y from 'yjs';
import type { RoomKind } from './kind.ts';

/** `removal` takes something away that a person may want back, and `replacement` also adds something. */
export type Impact = 'edit' | 'removal' | 'replacement' | 'restore';

/** The origin of a Yjs transaction that puts an earlier version back. */
export const RESTORING = Symbol('restoring');

/** Of one that removes a whole part, however short. */
export const REMOVING = Symbol('removing');
/** Of one that deletes only what it also puts elsewhere. */
export const MOVING = Symbol('moving');

/** Deleting this many characters at once is not part of typing. */
const LARGE_DELETION = 200;

export function impactOf(kind: RoomKind, doc: Y.Doc, transaction: Y.Transaction): Impact {
  if (transaction.origin === RESTORING) return 'restore';
  const ranges = [...transaction.deleteSet.clients.values()].flat();
  const deleted = ranges.reduce((sum, range) => sum + range.len, 0);
  if (deleted === 0 || transaction.origin === MOVING) return 'edit';
  const isLarge = deleted >= LARGE_DELETION || transaction.origin === REMOVING;
  if (!isLarge && !kind.removesPart?.(doc, transaction)) return 'edit';
  const { beforeState, afterState } = transaction;
  const adds = [...afterState].some(([client, clock]) => clock !== beforeState.get(client));
  return adds ? 'replacement' : 'removal';
}
