import type { NodeViewRenderer, NodeViewRendererProps } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import type { Decoration, NodeView } from '@tiptap/pm/view';
import { CALLOUT_KINDS, type NodeName } from '../../../common/documents/schema.ts';
import { codeView } from './code-view.ts';
import { element, ignoring, ofKind, setAttribute } from './elements.ts';
import { type ImageAddress, imageView } from './images.ts';
import { tabsView, tabView } from './tabs-view.ts';

function listItem(props: NodeViewRendererProps): NodeView {
  const isTask = (node: Node): boolean => node.attrs.checked !== null;
  if (!isTask(props.node)) {
    const dom = element('li');
    return { dom, contentDOM: dom };
  }
  const box = element('input', { type: 'checkbox', disabled: !props.editor.options.editable });
  box.onchange = () => setAttribute(props, 'checked', box.checked);
  box.onmousedown = (event) => event.preventDefault();
  const controls = element('label', { contentEditable: 'false' }, box);
  const contentDOM = element('div');
  const dom = element('li', {}, controls, contentDOM);
  dom.dataset.kind = 'task';
  const update = (node: Node): boolean => {
    if (node.type !== props.node.type || !isTask(node)) return false;
    box.checked = node.attrs.checked;
    box.ariaLabel = node.firstChild?.textContent.slice(0, 100) || 'Task';
    return true;
  };
  update(props.node);
  return { dom, contentDOM, update, ...ignoring(controls) };
}

/** Its title is the menu of its kinds. */
function callout(props: NodeViewRendererProps): NodeView {
  const options = CALLOUT_KINDS.map(
    (value) => new Option(value.charAt(0).toUpperCase() + value.slice(1), value),
  );
  const kind = element(
    'select',
    { ariaLabel: 'Kind of callout', disabled: !props.editor.options.editable },
    ...options,
  );
  kind.onchange = () => setAttribute(props, 'kind', kind.value);
  const title = element('div', { contentEditable: 'false' }, kind);
  const contentDOM = element('div');
  const dom = ofKind('callout', element('div', { role: 'note' }, title, contentDOM));
  const update = (node: Node): boolean => {
    if (node.type !== props.node.type) return false;
    kind.value = node.attrs.kind;
    dom.dataset.tone = node.attrs.kind;
    return true;
  };
  update(props.node);
  return { dom, contentDOM, update, ...ignoring(title) };
}

/** A wide table scrolls inside its frame. */
function table(): NodeView {
  const contentDOM = document.createElement('tbody');
  return { dom: ofKind('table', element('div', {}, element('table', {}, contentDOM))), contentDOM };
}

function tableCell({ node: cell, decorations }: NodeViewRendererProps): NodeView {
  const isHeader = (all: readonly Decoration[]): boolean => all.some(({ spec }) => spec.isHeader);
  const dom = isHeader(decorations) ? element('th', { scope: 'col' }) : document.createElement('td');
  if (cell.attrs.align) dom.dataset.align = cell.attrs.align;
  const update = (node: Node, now: readonly Decoration[]): boolean =>
    node.sameMarkup(cell) && isHeader(now) === isHeader(decorations);
  return { dom, contentDOM: dom, update };
}

export type NodeViews = Partial<Record<NodeName, NodeViewRenderer>>;

export function nodeViews(imageAddress: ImageAddress, recordView: NodeViewRenderer): NodeViews {
  return {
    listItem,
    callout,
    table,
    tableCell,
    codeBlock: codeView,
    mathBlock: codeView,
    tabs: tabsView,
    tab: tabView,
    image: ({ node }) => imageView(node, imageAddress),
    question: recordView,
    evidence: recordView,
  };
}
