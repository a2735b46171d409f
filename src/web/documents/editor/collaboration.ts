import { type Content, Extension } from '@tiptap/core';
import { Plugin, TextSelection } from '@tiptap/pm/state';
import type { EditorView } from '@tiptap/pm/view';
import {
  absolutePositionToRelativePosition,
  initProseMirrorDoc,
  relativePositionToAbsolutePosition,
  ySyncPlugin,
  ySyncPluginKey,
  yUndoPlugin,
} from 'y-prosemirror';
import type { Awareness } from 'y-protocols/awareness';
import * as Y from 'yjs';
import { nodeSpecs } from '../../../common/documents/schema.ts';
import { contentOf } from '../../../common/documents/shared-tree.ts';
import { carryTyping } from './carrying/typing.ts';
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
      holdCaret(doc),
      followRewrites(awareness),
    ],
  });
}

/** Returns what says where a position has got to since, through anyone's edits. It is null if its block is gone. */
export function bookmark(view: EditorView, position: number): () => number | null {
  const { doc, type, binding } = ySyncPluginKey.getState(view.state);
  const place = absolutePositionToRelativePosition(position, type, binding.mapping);
  return () => relativePositionToAbsolutePosition(doc, type, place, binding.mapping);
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

/**
 * y-prosemirror ties the caret to what follows it, so what a peer types at the same place pushes it along, and
 * two people's letters alternate. Tied to what precedes it, the caret stays with its owner's own words.
 */
function holdCaret(doc: Y.Doc): Plugin {
  return new Plugin({
    view(view) {
      const hold = ({ local }: Y.Transaction): void => {
        const selection = ySyncPluginKey.getState(view.state)?.binding.beforeTransactionSelection;
        if (local || !selection || !view.state.selection.empty) return;
        const caret = Y.createAbsolutePositionFromRelativePosition(selection.head, doc);
        if (!caret || !(caret.type instanceof Y.XmlText || caret.index === 0)) return;
        selection.head = Y.createRelativePositionFromTypeIndex(caret.type, caret.index, -1);
        selection.anchor = selection.head;
      };
      doc.on('beforeTransaction', hold);
      return { destroy: () => doc.off('beforeTransaction', hold) };
    },
  });
}

function followRewrites(awareness: Awareness): Plugin {
  const { doc } = awareness;
  return new Plugin({
    view: (view) => ({
      destroy: carryTyping(awareness, {
        origin: ySyncPluginKey,
        caret() {
          const head = ySyncPluginKey.getState(view.state)?.binding.beforeTransactionSelection?.head;
          const at =
            head && view.state.selection.empty && Y.createAbsolutePositionFromRelativePosition(head, doc);
          return at?.type instanceof Y.XmlText ? { text: at.type, index: at.index } : undefined;
        },
        moveCaret({ text, index }) {
          const { type, binding } = ySyncPluginKey.getState(view.state);
          const place = Y.createRelativePositionFromTypeIndex(text, index, -1);
          const position = relativePositionToAbsolutePosition(doc, type, place, binding.mapping);
          if (position !== null)
            view.dispatch(view.state.tr.setSelection(TextSelection.create(view.state.doc, position)));
        },
      }),
    }),
  });
}
