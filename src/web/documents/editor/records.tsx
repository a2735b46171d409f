// Questions and evidence are drawn by React, through portals, so that they share the page's providers.
import type { Editor, NodeViewRendererProps } from '@tiptap/core';
import type { NodeView } from '@tiptap/pm/view';
import { type ReactNode, Suspense } from 'react';
import { createPortal } from 'react-dom';
import { createStore, useStore } from '../../ui/index.ts';
import { type OpenDocument, RECORD_VIEWS, type RecordProps } from '../additions.ts';

interface Slot extends Pick<RecordProps, 'id' | 'getPos'> {
  key: number;
  editor: Editor;
  kind: keyof typeof RECORD_VIEWS;
  dom: HTMLElement;
}

const slots = createStore<Slot[]>([]);
let lastKey = 0;

export function recordView({ node, editor, getPos }: NodeViewRendererProps): NodeView {
  const dom = document.createElement('div');
  const kind = node.type.name as Slot['kind'];
  dom.dataset.kind = kind;
  const slot = { key: ++lastKey, editor, kind, dom, id: node.attrs.ref, getPos };
  slots.set([...slots.get(), slot]);
  return {
    dom,
    update: ({ type, attrs }) => type === node.type && attrs.ref === slot.id,
    stopEvent: (event) => event.target !== dom && !/^drag|^drop/.test(event.type),
    ignoreMutation: () => true,
    destroy: () => slots.set(slots.get().filter((other) => other !== slot)),
  };
}

export function Records(opened: OpenDocument): ReactNode {
  return useStore(slots).map(({ key, editor, kind, dom, id, getPos }) => {
    const View = RECORD_VIEWS[kind];
    if (!View || editor !== opened.editor) return null;
    return createPortal(
      <Suspense>
        <View {...opened} id={id} getPos={getPos} />
      </Suspense>,
      dom,
      key,
    );
  });
}
