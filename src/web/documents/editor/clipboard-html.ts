// Copied HTML names each node and mark with its attributes, so that pasting within Aether loses nothing.
import {
  type Attrs,
  type DOMOutputSpec,
  DOMSerializer,
  type Mark,
  type MarkSpec,
  type Node,
  type NodeSpec,
  type Schema,
  type TagParseRule,
} from '@tiptap/pm/model';
import { allowsAttributes } from '../../../common/documents/schema.ts';

function labelled(output: DOMOutputSpec, { type, attrs }: Node | Mark, more?: Attrs): DOMOutputSpec {
  const [tag, attributes, ...children] = output as [string, Attrs, ...unknown[]];
  return [
    tag,
    { ...attributes, ...more, 'data-aether': type.name, 'data-attrs': JSON.stringify(attrs) },
    ...children,
  ];
}

export function clipboardSerializer(schema: Schema, documentId: string): DOMSerializer {
  const home = { 'data-document': documentId };
  const { nodes, marks } = DOMSerializer.fromSchema(schema);
  const nodeEntries = Object.entries(nodes).map(([name, write]) => [
    name,
    (node: Node) => (node.isText ? write(node) : labelled(write(node), node, name === 'image' ? home : {})),
  ]);
  const markEntries = Object.entries(marks).map(([name, write]) => [
    name,
    (mark: Mark, inline: boolean) => labelled(write(mark, inline), mark),
  ]);
  return new DOMSerializer(Object.fromEntries(nodeEntries), Object.fromEntries(markEntries));
}

/** The document from which the images in some HTML were copied, if they come from one. */
export function homeOfImages(html: string): string | undefined {
  return / data-document="(\w+)"/.exec(html)?.[1];
}

/** Reads what `clipboardSerializer` wrote. Any page can put such HTML on the clipboard, so it is checked. */
export function ownRule(name: string, spec: NodeSpec | MarkSpec): TagParseRule {
  return {
    tag: `[data-aether="${name}"]`,
    priority: 100,
    preserveWhitespace: spec.content && spec.code ? 'full' : undefined,
    getAttrs(element) {
      try {
        const attrs = JSON.parse(element.dataset.attrs ?? '');
        return allowsAttributes(spec.attrs, attrs) && attrs;
      } catch {
        return false;
      }
    },
  };
}
