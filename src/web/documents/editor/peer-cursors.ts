import { Plugin } from '@tiptap/pm/state';
import { yCursorPlugin } from 'y-prosemirror';
import type { Awareness } from 'y-protocols/awareness';
import * as Y from 'yjs';
import type { CursorOwner } from '../../rooms/index.ts';

/** The carets and selections of the others in the room. */
export function peerCursors(awareness: Awareness): Plugin[] {
  const ownerOf = (client: number): Partial<CursorOwner> => awareness.getStates().get(client)?.user ?? {};
  const styleOf = (client: number): string => `--person: ${ownerOf(client).color}`;

  // y-prosemirror is shown the cursors alone: it warns at each keystroke about a colour that is not hexadecimal,
  // and a cursor that it cannot read, which any viewer could send, would stop this editor.
  const cursorsOnly: Awareness = Object.create(awareness);
  cursorsOnly.getStates = () => {
    const readable = [...awareness.getStates()].filter(([, { cursor }]) => isReadable(cursor, awareness.doc));
    return new Map(readable.map(([client, { cursor }]) => [client, { cursor }]));
  };

  const cursors = yCursorPlugin(cursorsOnly, {
    selectionBuilder: (_user, client) => ({ 'data-kind': 'peer-selection', style: styleOf(client) }),
    // The name is drawn by CSS, so that it is never copied, searched or read as part of the text.
    cursorBuilder(_user, client) {
      const caret = document.createElement('span');
      Object.assign(caret.dataset, { kind: 'peer-caret', client, name: ownerOf(client).name });
      caret.style.cssText = styleOf(client);
      return caret;
    },
  });
  return [cursors, showNamesOfTypists(awareness.doc)];
}

/** A name fades when its caret rests. Typing at the end of a line moves no caret, so it is shown again here. */
function showNamesOfTypists(doc: Y.Doc): Plugin {
  return new Plugin({
    view(view) {
      const show = ({ local, beforeState, afterState }: Y.Transaction): void => {
        if (local) return;
        for (const [client, clock] of afterState) {
          const caret =
            beforeState.get(client) !== clock && view.dom.querySelector(`[data-client="${client}"]`);
          for (const fading of caret ? caret.getAnimations({ subtree: true }) : []) fading.currentTime = 0;
        }
      };
      doc.on('afterTransaction', show);
      return { destroy: () => doc.off('afterTransaction', show) };
    },
  });
}

function isReadable(cursor: Record<string, { tname?: unknown }> | null, doc: Y.Doc): boolean {
  if (!cursor) return false;
  try {
    return [cursor.anchor, cursor.head].every((end) => {
      const isKnownRoot = end?.tname == null || doc.share.has(String(end.tname));
      return (
        isKnownRoot &&
        Y.createAbsolutePositionFromRelativePosition(Y.createRelativePositionFromJSON(end), doc)
      );
    });
  } catch {
    return false;
  }
}
