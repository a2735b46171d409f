// Block operations on a room's document. Call these inside `rooms.edit`. They change nothing unless all can be done.
import type { Node } from '@tiptap/pm/model';
import type * as Y from 'yjs';
import { finish } from '../../../common/documents/steps.ts';
import { AetherError } from '../../../common/errors.ts';
import type { BlockOperation } from '../../../common/operations/blocks.ts';
import { type Applied, applyLayout, newSlot, type Slot, slotOf, slotsFor } from './layout.ts';
import { type ParsedOperation, parseOperations, surroundingsOf } from './parsing.ts';
import { blockDigest, elementsOf, listBlocks, nodeOf } from './reading.ts';
import { keepingTrailingSpace } from './trailing-space.ts';

interface Place {
  after?: string | undefined;
  before?: string | undefined;
}

/** For a little Markdown. A lot should be parsed before the room is locked, for `applyParsed`. */
export function applyOperations(doc: Y.Doc, operations: BlockOperation[]): Applied[] {
  return applyParsed(doc, finish(parseOperations(operations, surroundingsOf(doc))));
}

export function applyParsed(doc: Y.Doc, operations: ParsedOperation[]): Applied[] {
  const draft = new Draft(elementsOf(doc));
  refuseContradictions(operations);
  refuseStale(doc, draft, operations);
  for (const operation of operations) {
    if (operation.op === 'insert') draft.put(operation.nodes.map(newSlot), operation);
    else if (operation.op === 'replace') draft.replace(operation.id, operation.nodes);
    else if (operation.op === 'move') draft.move(operation.id, operation);
    else draft.delete(operation.id);
  }
  return applyLayout(doc, draft.slots());
}

/** Makes the document say `nodes`, changing only what differs. */
export function rewrite(doc: Y.Doc, nodes: Node[]): Applied[] {
  return applyLayout(doc, slotsFor(elementsOf(doc), nodes));
}

function refuseContradictions(operations: BlockOperation[]): void {
  const rewritten = new Set<string>();
  for (const [index, operation] of operations.entries()) {
    const refuse = (fault: string): never => {
      throw new AetherError('invalid_input', `Operation ${index + 1} ${fault}.`);
    };
    const { after, before } = operation as Place;
    if (after && before) refuse('has both `after` and `before`: give one');
    if (operation.op === 'move' && operation.id === (after ?? before)) refuse('moves a block beside itself');
    if (operation.op !== 'replace' && operation.op !== 'delete') continue;
    if (rewritten.has(operation.id)) refuse(`replaces or deletes block ${operation.id} a second time`);
    rewritten.add(operation.id);
  }
}

function refuseStale(doc: Y.Doc, draft: Draft, operations: BlockOperation[]): void {
  const [changed, missing] = [new Set<Y.XmlElement>(), new Set<string>()];
  for (const operation of operations) {
    const { id, digest, after, before } = operation as Place & { id?: string; digest?: string };
    for (const named of [id, after, before]) if (named && !draft.element(named)) missing.add(named);
    const element = id && draft.element(id);
    if (element && blockDigest(element) !== digest) changed.add(element);
  }
  if (changed.size + missing.size === 0) return;
  const blocks = listBlocks(doc, [...changed]);
  const faults = [
    blocks.length > 0 && `Changed since you read it: ${blocks.map((block) => block.id).join(', ')}.`,
    missing.size > 0 && `Not in the document: ${[...missing].join(', ')}.`,
  ];
  throw new AetherError('conflict', ['No block was edited.', ...faults].filter(Boolean).join(' '), {
    remedy:
      missing.size > 0
        ? 'List the blocks again, and send the edit with the ids and digests that they have now.'
        : 'Work your change into the current text, and send it with the current digest.',
    details: { blocks, missing: [...missing] },
  });
}

/** One block as it was, and the blocks that now stand for it: none once it is deleted, though it keeps its place. */
interface Entry {
  element?: Y.XmlElement;
  slots: Slot[];
  /** The last entry that was put after this one, so that several keep the order in which they were given. */
  follower?: Entry;
  isMoved?: boolean;
}

class Draft {
  readonly #entries: Entry[];
  readonly #byId: Map<string | undefined, Entry>;
  /** An empty last paragraph is where a person would type next, and stays last. */
  readonly #blankEnd: Entry | undefined;

  constructor(elements: Y.XmlElement[]) {
    this.#entries = elements.map((element) => ({ element, slots: [slotOf(element)] }));
    this.#byId = new Map(this.#entries.map((entry) => [entry.slots[0]?.id, entry]));
    const last = this.#entries.at(-1);
    this.#blankEnd = last?.element?.nodeName === 'paragraph' && last.element.length === 0 ? last : undefined;
  }

  element(id: string): Y.XmlElement | undefined {
    return this.#byId.get(id)?.element;
  }

  put(slots: Slot[], place: Place): void {
    this.#insert({ slots }, place);
  }

  replace(id: string, given: Node[]): void {
    const entry = this.#byId.get(id) as Entry;
    const element = entry.element as Y.XmlElement;
    const nodes = keepingTrailingSpace(nodeOf(element), given);
    entry.slots = slotsFor([element], nodes);
    if (!entry.slots.some((slot) => slot.element)) entry.slots[0] = { id, element, node: nodes[0] };
  }

  move(id: string, place: Place): void {
    const entry = this.#byId.get(id) as Entry;
    const from = this.#entries.indexOf(entry);
    // Whatever was to follow it goes on following the place that it leaves.
    const gap: Entry = { slots: [] };
    this.#entries[from] = gap;
    for (const other of this.#entries) if (other.follower === entry) other.follower = gap;
    entry.follower = undefined;
    this.#insert(entry, place);
    const ends = [this.#entries.indexOf(gap), this.#entries.indexOf(entry)];
    const passed = this.#entries.slice(Math.min(...ends) + 1, Math.max(...ends));
    entry.isMoved ||= passed.some((other) => other.element);
  }

  delete(id: string): void {
    (this.#byId.get(id) as Entry).slots = [];
  }

  slots(): Slot[] {
    return this.#entries.flatMap(({ slots, isMoved }) =>
      isMoved ? slots.map((slot) => ({ ...slot, isMoved })) : slots,
    );
  }

  #insert(entry: Entry, { after, before }: Place): void {
    const leader = after ? this.#byId.get(after) : undefined;
    const isEndBlank = this.#entries.at(-1) === this.#blankEnd;
    let index = this.#entries.length - Number(isEndBlank);
    if (leader) index = this.#entries.indexOf(leader.follower ?? leader) + 1;
    else if (before) index = this.#entries.indexOf(this.#byId.get(before) as Entry);
    this.#entries.splice(index, 0, entry);
    if (leader) leader.follower = entry;
  }
}
