// The parts that node views are made of.
import type { NodeViewRendererProps } from '@tiptap/core';
import type { NodeView } from '@tiptap/pm/view';

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Element | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** Styles find a node by its `data-kind`. */
export function ofKind<Made extends HTMLElement>(kind: string, made: Made): Made {
  made.dataset.kind = kind;
  return made;
}

export function setAttribute({ editor, getPos }: NodeViewRendererProps, name: string, value: unknown): void {
  const position = getPos();
  if (position !== undefined) editor.view.dispatch(editor.state.tr.setNodeAttribute(position, name, value));
}

/** ProseMirror must leave alone what happens in a node's controls, and the attributes that its view sets. */
export function ignoring(...controls: HTMLElement[]): Pick<NodeView, 'stopEvent' | 'ignoreMutation'> {
  const holds = (target: unknown): boolean => controls.some((each) => each.contains(target as Node));
  return {
    stopEvent: (event) => holds(event.target),
    ignoreMutation: ({ type, target }) => type === 'attributes' || holds(target),
  };
}
