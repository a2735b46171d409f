import type { Node } from '@tiptap/pm/model';
import type * as Y from 'yjs';
import { digestOf } from '../../../common/documents/digest.ts';
import { labelsOf } from '../../../common/documents/markdown/labels.ts';
import { type NodeName, nameOf } from '../../../common/documents/schema.ts';
import type { Steps } from '../../../common/documents/steps.ts';
import { notFound } from '../../../common/errors.ts';
import type { DocumentDiff } from '../../../common/operations/versions.ts';
import { changeOf, diffText, pairUp } from '../../../common/versions.ts';
import { applyLayout, type Slot, slotOf } from '../blocks/layout.ts';
import { blockDigest, elementsOf, idOf, markdownOf } from '../blocks/reading.ts';

const KINDS: Partial<Record<NodeName, string>> = {
  paragraph: 'Text',
  blockquote: 'Quote',
  bulletList: 'List',
  orderedList: 'List',
  codeBlock: 'Code',
  mathBlock: 'Math',
  rawBlock: 'HTML',
  horizontalRule: 'Divider',
  definition: 'Link',
  footnoteDefinition: 'Footnote',
  frontMatter: 'Front matter',
};

function byId(blocks: Node[]): Map<string, Node> {
  return new Map(blocks.map((block) => [block.attrs.id, block]));
}

function labelOf(block: Node, heading: string): string {
  const name = nameOf(block);
  const kind = KINDS[name] ?? name.charAt(0).toUpperCase() + name.slice(1);
  return heading && name !== 'heading' ? `${kind} under “${[...heading].slice(0, 60).join('')}”` : kind;
}

/** The blocks that differ, as Markdown. Empty paragraphs are no part of that. */
export function* diffBlocks(before: Node[], after: Node[]): Steps<DocumentDiff['blocks']> {
  const [oldLabels, labels] = [labelsOf(before), labelsOf(after)];
  const changes: DocumentDiff['blocks'] = [];
  let heading = '';
  for (const { id, was, is, isMoved } of pairUp(byId(before), byId(after))) {
    const block = (is ?? was) as Node;
    if (nameOf(block) === 'heading') heading = block.textContent;
    if (was && is?.eq(was) && !isMoved) continue;
    yield;
    const old = was ? markdownOf(was, oldLabels) : '';
    const text = is ? markdownOf(is, labels) : '';
    if (old === text && !(isMoved && text)) continue;
    const lines = old === text ? [{ change: 'none' as const, text }] : diffText(old, text);
    const notes = isMoved ? ['Moved'] : [];
    changes.push({ blockId: id, label: labelOf(block, heading), change: changeOf(was, is), notes, lines });
  }
  return changes;
}

/** The edit that puts back a version's blocks, or one of them. What is the same stays, with its carets and comments. */
export function restoring(version: Node[], onlyId: string | undefined): (doc: Y.Doc) => void {
  const only = version.find((block) => block.attrs.id === onlyId);
  if (onlyId !== undefined && !only) throw notFound('block');
  return (doc) => {
    const present = new Map(elementsOf(doc).map((element) => [idOf(element), element]));
    applyLayout(doc, only ? withBlock(present, only, version) : slotsOf(present, version));
  };
}

function slotOfBlock(node: Node, element: Y.XmlElement | undefined, isMoved: boolean): Slot {
  const isSame = element && blockDigest(element) === digestOf(node);
  return { id: node.attrs.id, element, node: isSame ? undefined : node, isMoved };
}

function slotsOf(present: Map<string, Y.XmlElement>, version: Node[]): Slot[] {
  return pairUp<unknown>(present, byId(version)).flatMap(({ id, is, isMoved }) =>
    is ? slotOfBlock(is as Node, present.get(id), isMoved) : [],
  );
}

/** A block that is gone, or has moved, goes back below the nearest of the blocks that were above it. */
function withBlock(present: Map<string, Y.XmlElement>, block: Node, version: Node[]): Slot[] {
  const { id } = block.attrs;
  const pairs = pairUp<unknown>(byId(version), present);
  const isMoved = pairs.some((pair) => pair.id === id && pair.isMoved);
  const restored = slotOfBlock(block, present.get(id), isMoved);
  const slots = [...present.values()].map(slotOf);
  if (present.has(id) && !isMoved) return slots.map((slot) => (slot.id === id ? restored : slot));
  const others = slots.filter((slot) => slot.id !== id);
  const above = version.slice(0, version.indexOf(block)).findLast(({ attrs }) => present.has(attrs.id));
  const isHeader = others[0]?.element?.nodeName === 'frontMatter';
  const index = above ? others.findIndex((slot) => slot.id === above.attrs.id) + 1 : Number(isHeader);
  return others.toSpliced(index, 0, restored);
}
