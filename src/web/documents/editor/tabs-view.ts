// Which tab is open is each reader's own affair, and is not in the document.
import type { NodeViewRendererProps } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { Selection } from '@tiptap/pm/state';
import type { NodeView } from '@tiptap/pm/view';
import { askForTabName } from '../controls/address-dialogs.tsx';
import { element, ignoring, ofKind } from './elements.ts';
import { REVEAL } from './reveal.ts';

export function tabView({ node }: NodeViewRendererProps): NodeView {
  const dom = element('div', { role: 'tabpanel' });
  return { dom, contentDOM: dom, update: ({ type }) => type === node.type, ...ignoring() };
}

export function tabsView(props: NodeViewRendererProps): NodeView {
  const { editor } = props;
  const list = element('div', { role: 'tablist' });
  const bar = element('div', { contentEditable: 'false' }, list);
  const contentDOM = element('div');
  let tabs = props.node;
  let open = 0;

  const show = (index: number): void => {
    open = Math.max(0, Math.min(index, tabs.childCount - 1));
    while (list.children.length > tabs.childCount) list.lastChild?.remove();
    tabs.forEach(({ attrs }, _offset, at) => {
      const button = list.children[at] ?? list.appendChild(tabButton(at));
      const label = attrs.label || `Tab ${at + 1}`;
      if (button.textContent !== label) button.textContent = label;
      Object.assign(button, { ariaSelected: String(at === open), tabIndex: at === open ? 0 : -1 });
      Object.assign(contentDOM.children[at] ?? {}, { hidden: at !== open, ariaLabel: label });
    });
  };
  const positionOf = (index: number): number =>
    editor.state.doc.resolve((props.getPos() ?? 0) + 1).posAtIndex(index);
  const tabButton = (index: number): HTMLElement =>
    element('button', {
      type: 'button',
      role: 'tab',
      onclick: () => show(index),
      ondblclick: () => editor.isEditable && actions.Rename(),
    });
  const actions = {
    Add(): void {
      const { tr, schema } = editor.state;
      const end = positionOf(tabs.childCount);
      tr.insert(end, schema.node('tab', { label: `Tab ${tabs.childCount + 1}` }, schema.node('paragraph')));
      editor.view.focus();
      editor.view.dispatch(tr.setSelection(Selection.near(tr.doc.resolve(end))));
    },
    Rename: (): void =>
      askForTabName(tabs.child(open).attrs.label, (label) => {
        if (props.getPos() !== undefined)
          editor.view.dispatch(editor.state.tr.setNodeAttribute(positionOf(open), 'label', label));
      }),
    Delete(): void {
      const around = tabs.childCount === 1 ? 1 : 0;
      editor
        .chain()
        .deleteRange({ from: positionOf(open) - around, to: positionOf(open + 1) + around })
        .focus()
        .run();
    },
  };
  for (const [name, onclick] of editor.options.editable ? Object.entries(actions) : []) {
    bar.append(element('button', { type: 'button', ariaLabel: `${name} tab`, onclick }, name));
  }
  list.onkeydown = ({ key }) => {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return;
    show((open + (key === 'ArrowRight' ? 1 : tabs.childCount - 1)) % tabs.childCount);
    (list.children[open] as HTMLElement).focus();
  };
  contentDOM.addEventListener(REVEAL, ({ target }) => {
    show([...contentDOM.children].findIndex((panel) => panel.contains(target as Element)));
  });
  const tabOfCaret = (): number | undefined => {
    const index = [...contentDOM.children].findIndex((panel) =>
      panel.contains(getSelection()?.focusNode ?? null),
    );
    return index >= 0 && !editor.isDestroyed && editor.view.hasFocus() ? index : undefined;
  };
  const update = (node: Node): boolean => {
    if (node.type !== tabs.type) return false;
    tabs = node;
    // ProseMirror draws the panels after this returns.
    queueMicrotask(() => show(tabOfCaret() ?? open));
    return true;
  };
  update(tabs);
  return { dom: ofKind('tabs', element('div', {}, bar, contentDOM)), contentDOM, update, ...ignoring(bar) };
}
