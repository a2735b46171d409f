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

/** The text that updates insert, with a line break wherever the typing moved elsewhere. */
export function insertedText(updates: Uint8Array[]): string {
  if (updates.length === 0) return '';
  let text = '';
  let end: Y.ID | null = null;
  for (const struct of Y.decodeUpdate(Y.mergeUpdates(updates)).structs) {
    if (!(struct instanceof Y.Item && struct.content instanceof Y.ContentString)) continue;
    const continues = text === '' || Y.compareIDs(struct.origin, end);
    text += `${continues ? '' : '\n'}${struct.content.str}`;
    end = struct.lastId;
  }
  return text;
}
