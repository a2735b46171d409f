import { type Content, Extension } from '@tiptap/core';
import { Plugin } from '@tiptap/pm/state';
import { initProseMirrorDoc, ySyncPlugin, ySyncPluginKey, yUndoPlugin } from 'y-prosemirror';
import type { Awareness } from 'y-protocols/awareness';
import type * as Y from 'yjs';
import { nodeSpecs } from '../../../common/documents/schema.ts';
import { contentOf } from '../../../common/documents/shared-tree.ts';
import { peerCursors } from './peer-cursors.ts';

type Mapping = ReturnType<typeof initProseMirrorDoc>['mapping'];

/** Binds an editor to a shared document, which it opens with. */
export function collaboration(doc: Y.Doc, awareness: Awareness): Extension {
  let mapping: Mapping;
  return Extension.create({
    name: 'collaboration',
    onBeforeCreate() {
      const initial = initProseMirrorDoc(contentOf(doc), this.editor.schema);
      mapping = initial.mapping;
      this.editor.options.content = initial.doc as unknown as Content;
    },
    addProseMirrorPlugins: () => [
      ySyncPlugin(contentOf(doc), { mapping }),
      ...peerCursors(awareness),
      // Undoing the creation of a block leaves it standing if someone else has written in it.
      yUndoPlugin({ protectedNodes: new Set(Object.keys(nodeSpecs)) }),
      forgetSelectedNode(doc),
    ],
  });
}

/**
 * y-prosemirror throws when it restores the selection of a node that a peer has deleted. The editor then misses
 * that edit, and takes it back at the next keystroke. A text selection can always be restored.
 */
function forgetSelectedNode(doc: Y.Doc): Plugin {
  return new Plugin({
    view(view) {
      const forget = (): void => {
        const selection = ySyncPluginKey.getState(view.state)?.binding.beforeTransactionSelection;
        if (selection?.type === 'node') selection.type = 'text';
      };
      doc.on('beforeObserverCalls', forget);
      return { destroy: () => doc.off('beforeObserverCalls', forget) };
    },
  });
}
