import type { NodeViewRenderer, NodeViewRendererProps } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import type { NodeView } from '@tiptap/pm/view';
import type { NodeName } from '../../../common/documents/schema.ts';
import { copyText } from '../../ui/index.ts';
import { isLong, restUntilSeen } from './long-documents.ts';
import { recordView } from './records.tsx';

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: HTMLElement[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

function setAttribute({ editor, getPos }: NodeViewRendererProps, name: string, value: unknown): void {
  const position = getPos();
  if (position !== undefined) editor.view.dispatch(editor.state.tr.setNodeAttribute(position, name, value));
}

/** ProseMirror must leave alone what happens in a node's controls. */
function ignoring(controls: HTMLElement): Pick<NodeView, 'stopEvent' | 'ignoreMutation'> {
  return {
    stopEvent: (event) => controls.contains(event.target as HTMLElement),
    ignoreMutation: (mutation) => controls.contains(mutation.target),
  };
}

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

function codeBlock(props: NodeViewRendererProps): NodeView {
  const { editable } = props.editor.options;
  const language = element('input', { ariaLabel: 'Language', spellcheck: false, disabled: !editable });
  language.placeholder = editable ? 'Plain text' : '';
  language.oninput = () => setAttribute(props, 'info', language.value);
  language.onkeydown = (event) => {
    if (event.key !== 'Enter' && event.key !== 'Escape') return;
    event.preventDefault();
    props.editor.commands.focus((props.getPos() ?? 0) + 1);
  };
  const contentDOM = element('code');
  const copy = element('button', { type: 'button', textContent: 'Copy', ariaLabel: 'Copy code' });
  const controls = element('div', { contentEditable: 'false' }, language, copy);
  const dom = element('div', {}, controls, element('pre', { spellcheck: false }, contentDOM));
  dom.dataset.kind = 'code';
  const update = (node: Node): boolean => {
    if (node.type !== props.node.type) return false;
    if (language.value !== node.attrs.info) language.value = node.attrs.info;
    copy.onclick = () => copyText(node.textContent);
    return true;
  };
  update(props.node);
  const destroy = isLong(props.view.state) ? restUntilSeen(language) : undefined;
  return { dom, contentDOM, update, destroy, ...ignoring(controls) };
}

/** A wide table scrolls inside its frame. */
function table(): NodeView {
  const contentDOM = element('tbody');
  const dom = element('div', {}, element('table', {}, contentDOM));
  dom.dataset.kind = 'table';
  return { dom, contentDOM };
}

export const NODE_VIEWS: Partial<Record<NodeName, NodeViewRenderer>> = {
  listItem,
  codeBlock,
  table,
  question: recordView,
  evidence: recordView,
};
