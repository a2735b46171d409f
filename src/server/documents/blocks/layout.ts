// What a document's blocks are to become. It is worked out whole before anything changes, so a refusal costs nothing.
import type { Node } from '@tiptap/pm/model';
import type * as Y from 'yjs';
import { digestOf } from '../../../common/documents/digest.ts';
import { type Labels, noLabels } from '../../../common/documents/markdown/tokenizer.ts';
import { newBlockId, schema } from '../../../common/documents/schema.ts';
import { contentOf, toShared } from '../../../common/documents/shared-tree.ts';
import { AetherError } from '../../../common/errors.ts';
import type { BlockChange } from '../../../common/operations/blocks.ts';
import { MOVING, REMOVING } from '../../rooms/index.ts';
import { blockText } from '../plain-text.ts';
import { align } from './align.ts';
import { patchElement, pieceOf, removeShared } from './patch.ts';
import { blockDigest, elementsOf, idOf, labelsIn, nodeOf } from './reading.ts';
import { relink } from './relink.ts';

/** A block in its place: as it is now, what it is to say, or both. */
export interface Slot {
  id: string;
  element?: Y.XmlElement;
  node?: Node;
  isMoved?: boolean;
}

export interface Applied {
  id: string;
  type: string;
  digest: string;
  change: BlockChange;
  /** A changed block may have moved too. */
  isMoved?: boolean | undefined;
  /** What a changed or removed block said. */
  was?: Node;
  /** The block that a removed one followed. */
  afterId?: string;
}

export function slotOf(element: Y.XmlElement): Slot {
  return { id: idOf(element), element };
}

export function newSlot(node: Node): Slot {
  return { id: newBlockId(), node };
}

/** The slots of `nodes`, where each that is like one of `elements` continues it. */
export function slotsFor(elements: Y.XmlElement[], nodes: Node[]): Slot[] {
  const old = elements.map((element) => ({
    key: blockDigest(element),
    kind: element.nodeName,
    text: () => blockText(element),
  }));
  const next = nodes.map((node) => pieceOf([node]));
  const { sources, moved } = align(old, next);
  return nodes.map((node, index) => {
    const source = sources[index] ?? -1;
    const element = elements[source];
    if (!element) return newSlot(node);
    const isChanged = old[source]?.key !== next[index]?.key;
    return { ...slotOf(element), node: isChanged ? node : undefined, isMoved: moved.has(index) };
  });
}

/** Makes the document's blocks those of `slots`, in one Yjs transaction. */
export function applyLayout(doc: Y.Doc, slots: Slot[]): Applied[] {
  refuseMisplacedFrontMatter(doc, slots);
  const kept = new Set(slots.map((slot) => slot.element));
  const before = elementsOf(doc);
  const applied = [...slots.flatMap(describe), ...describeRemoved(before, slots)];
  const mayDefine = ({ node }: Slot): boolean => node !== undefined && holdsDefinition(node);
  const labels = slots.some(mayDefine) ? labelsIn(doc) : noLabels();
  doc.transact(() => {
    let previous: Y.XmlElement | null = null;
    for (const slot of slots) previous = place(contentOf(doc), slot, previous);
    if (!previous) place(contentOf(doc), newSlot(schema.nodes.paragraph.create()), null);
    for (const element of before) if (!kept.has(element)) removeShared(element);
  }, originOf(applied));
  renewLinks(doc, labels);
  return applied;
}

/** Tells history whether there is something to keep. */
function originOf(applied: Applied[]): symbol | null {
  if (applied.some(({ change }) => change === 'removed')) return REMOVING;
  return applied.some(({ change }) => change === 'changed') ? null : MOVING;
}

function place(
  root: Y.XmlFragment,
  { id, element, node, isMoved }: Slot,
  after: Y.XmlElement | null,
): Y.XmlElement {
  if (element && !isMoved && (!node || node.type.name === element.nodeName)) {
    if (node) patchElement(element, node);
    return element;
  }
  // Yjs can neither move an element nor change its name, so a copy takes over the id.
  const content = node ?? nodeOf(element as Y.XmlElement);
  const copy = toShared(content.type.create({ ...content.attrs, id }, content.content));
  root.insertAfter(after, [copy]);
  if (element) removeShared(element);
  return copy;
}

function describe({ id, element, node, isMoved }: Slot): Applied[] {
  if (node) {
    const change = element ? 'changed' : 'added';
    const was = element && nodeOf(element);
    return [{ id, type: node.type.name, digest: digestOf(node), change, isMoved, was }];
  }
  return element && isMoved
    ? [{ id, type: element.nodeName, digest: blockDigest(element), change: 'moved', isMoved }]
    : [];
}

function describeRemoved(before: Y.XmlElement[], slots: Slot[]): Applied[] {
  const slotsByElement = new Map(slots.map((slot) => [slot.element, slot]));
  const removed: Applied[] = [];
  let afterId: string | undefined;
  for (const element of before) {
    const slot = slotsByElement.get(element);
    if (!slot) {
      const [id, type, digest] = [idOf(element), element.nodeName, blockDigest(element)];
      removed.push({ id, type, digest, change: 'removed', was: nodeOf(element), afterId });
    } else if (!slot.isMoved) afterId = slot.id;
  }
  return removed;
}

function refuseMisplacedFrontMatter(doc: Y.Doc, slots: Slot[]): void {
  const first = contentOf(doc).firstChild;
  const isMisplaced = ({ element, node, isMoved }: Slot): boolean =>
    (node?.type.name ?? element?.nodeName) === 'frontMatter' &&
    (!element || isMoved === true || element === first);
  if (slots.slice(1).some(isMisplaced)) {
    throw new AetherError('invalid_input', 'Front matter must stay the first block.', {
      remedy: 'Put other blocks after it.',
    });
  }
}

function holdsDefinition(node: Node): boolean {
  return node.type.name === 'definition' || (!node.isTextblock && node.children.some(holdsDefinition));
}

function renewLinks(doc: Y.Doc, before: Labels): void {
  const known = Object.entries(before.references);
  if (known.length === 0) return;
  const labels = labelsIn(doc);
  const isRedefined = known.some(([label, { href, title }]) => {
    const now = labels.references[label];
    return now && (now.href !== href || now.title !== title);
  });
  if (!isRedefined) return;
  doc.transact(() => {
    for (const element of elementsOf(doc)) relink(element, labels);
  });
}
