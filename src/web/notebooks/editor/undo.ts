import * as Y from 'yjs';

/** These outlive editors, so that undo still works after a text cell has been shown and opened again. */
const undoManagers = new WeakMap<Y.Text, Y.UndoManager>();

/** An editor adds itself as an origin, and no one else's is there, so undo never takes back what they typed. */
export function undoManagerOf(text: Y.Text): Y.UndoManager {
  const undoManager = undoManagers.get(text) ?? new Y.UndoManager(text, { trackedOrigins: new Set() });
  undoManagers.set(text, undoManager);
  return undoManager;
}
