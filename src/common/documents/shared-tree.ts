// A document in Yjs, laid out as y-prosemirror lays it out: an XmlElement for each node, and an XmlText for each
// run of text, with marks as its formats. y-prosemirror's own reader edits what it reads, so this one replaces it.
import type { Attrs, Node } from '@tiptap/pm/model';
import * as Y from 'yjs';
import { CONTENT } from './format.ts';
import { schema } from './schema.ts';
import type { Steps } from './steps.ts';

export type SharedNode = Y.XmlElement | Y.XmlText;

export interface Run {
  insert: string;
  attributes?: Record<string, Attrs>;
}

/** Always 1, and a table has many cells. */
const UNSTORED_ATTRIBUTES = ['colspan', 'rowspan'];

export function contentOf(doc: Y.Doc): Y.XmlFragment {
  return doc.getXmlFragment(CONTENT);
}

export function childrenOf(parent: Y.XmlFragment): SharedNode[] {
  return parent.toArray() as SharedNode[];
}

/** What a transaction added and did not delete again. */
export function* addedItems(doc: Y.Doc, transaction: Y.Transaction): Generator<Y.Item> {
  for (const [client, structs] of doc.store.clients) {
    const knownUntil = transaction.beforeState.get(client) ?? 0;
    for (let index = structs.length - 1; index >= 0; index--) {
      const struct = structs[index];
      if (!struct || struct.id.clock + struct.length <= knownUntil) break;
      if (struct instanceof Y.Item && !struct.deleted) yield struct;
    }
  }
}

/** Whether a transaction added this node. */
export function isAddedBy({ beforeState }: Y.Transaction, { _item: item }: SharedNode): boolean {
  return item !== null && item.id.clock >= (beforeState.get(item.id.client) ?? 0);
}

/** The top-level blocks. Reading changes nothing. */
export function readBlocks(doc: Y.Doc): Node[] {
  return childrenOf(contentOf(doc)).flatMap(readNodes);
}

/** An element is one node, and a text is one for each run of like formats. */
export function readNodes(shared: SharedNode): Node[] {
  if (shared instanceof Y.XmlText) return (shared.toDelta() as Run[]).map(readRun);
  const type = schema.nodes[shared.nodeName];
  if (!type) throw new Error(`A stored document holds an unknown node, "${shared.nodeName}".`);
  return [type.create(shared.getAttributes(), childrenOf(shared).flatMap(readNodes))];
}

function readRun({ insert, attributes = {} }: Run): Node {
  const marks = Object.entries(attributes).map(([name, attrs]) => schema.mark(name, attrs));
  return schema.text(insert, marks);
}

/** A node that is ready to be inserted into a document. */
export function toShared(node: Node): Y.XmlElement {
  const element = emptyElement(node);
  element.insert(0, groupsOf(node).map(groupToShared));
  return element;
}

/** Fills an empty document or element, one text block at a step, so that a huge list is no huge step. */
export function* writeBlocks(parent: Y.XmlFragment, blocks: readonly Node[]): Steps<void> {
  let last: Y.XmlElement | null = null;
  for (const block of blocks) {
    const element = block.inlineContent ? toShared(block) : emptyElement(block);
    parent.insertAfter(last, [element]);
    last = element;
    if (block.inlineContent || block.isLeaf) yield;
    else yield* writeBlocks(element, block.children);
  }
}

function emptyElement(node: Node): Y.XmlElement {
  const element = new Y.XmlElement(node.type.name);
  for (const name in node.attrs) {
    const value = node.attrs[name];
    if (value !== null && !UNSTORED_ATTRIBUTES.includes(name)) element.setAttribute(name, value);
  }
  return element;
}

/** A node's children, in the groups that each make one shared node: texts together, and all else alone. */
export function groupsOf(parent: Node): Node[][] {
  const groups: Node[][] = [];
  for (const child of parent.children) {
    const last = groups.at(-1);
    if (child.isText && last?.[0]?.isText) last.push(child);
    else groups.push([child]);
  }
  return groups;
}

export function groupToShared(group: Node[]): SharedNode {
  if (group[0]?.isText === false) return toShared(group[0]);
  const text = new Y.XmlText();
  text.applyDelta(group.map(toRun));
  return text;
}

export function toRun(text: Node): Run {
  const attributes: Run['attributes'] = {};
  for (const mark of text.marks) attributes[mark.type.name] = { ...mark.attrs };
  return { insert: text.textContent, attributes };
}
