import type { NodeType } from '@tiptap/pm/model';
import * as Y from 'yjs';
import { checkDraftItem } from '../decisions/drafts.ts';
import { AetherError } from '../errors.ts';
import { MAX_DEPTH } from './limits.ts';
import { allowsAttributes, schema } from './schema.ts';
import { addedItems, contentOf } from './shared-tree.ts';

type Parent = Y.Item['parent'];

/**
 * Refuses a transaction that added anything outside the schema. Yjs items never change or move, so it is enough
 * to check each new one against its parent: the cost follows the edit, not the block or the document.
 */
export function checkUpdate(doc: Y.Doc, transaction: Y.Transaction): void {
  const root = contentOf(doc);
  for (const item of addedItems(doc, transaction)) if (!checkDraftItem(doc, item)) checkItem(item, root);
}

function checkItem(item: Y.Item, root: Y.XmlFragment): void {
  const { parent, parentSub, content } = item;
  if (parentSub !== null) checkAttribute(parent, parentSub, content);
  else if (parent instanceof Y.XmlText) checkText(typeOf(parent.parent, root), content);
  else checkChild(item, typeOf(parent, root));
}

function typeOf(shared: Parent, root?: Y.XmlFragment): NodeType {
  if (shared === root) return schema.topNodeType;
  if (!(shared instanceof Y.XmlElement)) throw refusal('data outside its text');
  const type = schema.nodes[shared.nodeName];
  if (!type || type.isText) throw refusal(`the unknown node ${quoted(shared.nodeName)}`);
  return type;
}

function checkAttribute(owner: Parent, name: string, content: Y.Item['content']): void {
  const type = typeOf(owner);
  const values = content instanceof Y.ContentAny ? { [name]: content.arr.at(-1) } : null;
  if (!allowsAttributes(type.spec.attrs, values)) {
    throw refusal(`an unknown attribute or value, ${quoted(name)} on ${type.name}`);
  }
}

function checkText(block: NodeType, content: Y.Item['content']): void {
  if (content instanceof Y.ContentString) return;
  if (!(content instanceof Y.ContentFormat)) throw refusal('an object embedded in text');
  const mark = schema.marks[content.key];
  if (!mark) throw refusal(`the unknown mark ${quoted(content.key)}`);
  const endsMark = content.value === null;
  if (endsMark) return;
  if (!block.allowsMarkType(mark)) throw refusal(`${mark.name} inside ${block.name}`);
  if (!allowsAttributes(mark.spec.attrs, content.value)) {
    throw refusal(`an unknown attribute or value on ${mark.name}`);
  }
}

function checkChild(item: Y.Item, parent: NodeType): void {
  const child = item.content instanceof Y.ContentType ? item.content.type : null;
  const type = child instanceof Y.XmlText ? schema.nodes.text : typeOf(child);
  if (!parent.contentMatch.matchType(type)) throw refusal(`${type.name} inside ${parent.name}`);
  if (type.isInline) return;
  let depth = 0;
  for (let above = child?.parent; above; above = above.parent) {
    if (++depth > MAX_DEPTH) throw refusal(`blocks nested more than ${MAX_DEPTH} deep`);
  }
}

function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 40));
}

function refusal(what: string): AetherError {
  return new AetherError('edit_refused', `A document cannot hold ${what}.`, {
    remedy: 'Copy your text, reload the page, and paste it as plain text.',
  });
}
