import * as Y from 'yjs';
import type { ErrorBody } from '../errors.ts';

export interface OutboxEntry {
  key: string;
  epoch: string;
  update: Uint8Array;
}

/** What a person had typed that a room would not take. */
export interface Refusal {
  error: ErrorBody;
  text: string;
}

/** Where one member's updates to one room wait, across reloads, until they are acknowledged. */
export interface Outbox {
  load(): Promise<{ entries: OutboxEntry[]; refusal: Refusal | undefined }>;
  add(entry: OutboxEntry): void;
  remove(keys: string[]): void;
  /** Replaces the kept refusal, and removes the entries that it was made of, as one step. */
  keepRefusal(refusal: Refusal | undefined, keys: string[]): void;
}

const MERGED_AT_ONCE = 32;

/** Yjs's own merge takes time by the square of the number of updates, and a backlog has one for each key. */
export function mergeMany(updates: Uint8Array[]): Uint8Array {
  if (updates.length <= MERGED_AT_ONCE) return Y.mergeUpdates(updates);
  const half = Math.ceil(updates.length / 2);
  return Y.mergeUpdates([mergeMany(updates.slice(0, half)), mergeMany(updates.slice(half))]);
}

/** The text that updates insert. */
export function insertedText(updates: Uint8Array[]): string {
  return textOf(Y.decodeUpdate(mergeMany(updates)).structs);
}

const carried = new WeakMap<Y.Doc, Set<number>>();

/** Says that the editor has itself put what was typed at these clocks into the text that replaced its own. */
export function markCarried(doc: Y.Doc, clocks: number[]): void {
  const known = carried.get(doc) ?? new Set();
  for (const clock of clocks) known.add(clock);
  carried.set(doc, known);
}

/**
 * The text of just acknowledged updates that is gone from `doc`, although neither they nor their author's `later`
 * ones deleted it. Nobody else had seen it, so it went only because the block or cell around it did.
 */
export function strandedText(doc: Y.Doc, acknowledged: Uint8Array[], later: Uint8Array[]): string {
  const { structs } = Y.decodeUpdate(mergeMany(acknowledged));
  const { ds: ownDeletions } = Y.decodeUpdate(mergeMany([...acknowledged, ...later]));
  const isStranded = ({ id }: Y.AbstractStruct): boolean =>
    id.clock < Y.getState(doc.store, id.client) &&
    Y.getItem(doc.store, id).deleted &&
    !(id.client === doc.clientID && carried.get(doc)?.has(id.clock)) &&
    !Y.isDeleted(ownDeletions, id);
  return textOf(structs.filter(isStranded));
}

/** With a line break wherever the typing moved elsewhere. */
function textOf(structs: Y.AbstractStruct[]): string {
  let text = '';
  let end: Y.ID | null = null;
  for (const struct of structs) {
    if (!(struct instanceof Y.Item && struct.content instanceof Y.ContentString)) continue;
    const continues = text === '' || Y.compareIDs(struct.origin, end);
    text += `${continues ? '' : '\n'}${struct.content.str}`;
    end = struct.lastId;
  }
  return text;
}
