import type * as Y from 'yjs';
import { cellsOf, NOTEBOOK_SCHEMA_VERSION, sourceOf } from '../../src/common/notebooks/model.ts';
import type { RoomClientOptions } from '../../src/common/rooms/client.ts';
import type { Outbox, OutboxEntry, Refusal } from '../../src/common/rooms/outbox.ts';
import type { Person } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';

/** Rooms are tested on a notebook of one cell, which is a plain shared text. */
export async function createText(owner: Person, source = '') {
  return (await owner.api.notebooks.create({ name: 'Text', cells: [{ source }] })).id;
}

export function textIn(doc: Y.Doc) {
  return sourceOf([...cellsOf(doc).values()][0]);
}

export async function storedText(person: Person, id: string) {
  return (await person.api.notebooks.get({ id })).cells[0].source;
}

export async function joinText(person: Person, id: string, options?: Partial<RoomClientOptions>) {
  const { client, awareness } = await joinRoom(person, id, NOTEBOOK_SCHEMA_VERSION, options);
  const text = () => textIn(client.getState().shared.doc);
  return {
    client,
    awareness,
    text,
    read: () => text().toString(),
    type: (words: string) => text().insert(text().length, words),
  };
}

/** Outlives its client, as a browser's storage outlives a page. `acknowledged` hears of each entry that leaves it. */
export function memoryOutbox(acknowledged: (entry: OutboxEntry) => void = () => {}): Outbox {
  const entries = new Map<string, OutboxEntry>();
  let refusal: Refusal | undefined;
  return {
    load: async () => ({ entries: [...entries.values()], refusal }),
    add: (entry) => void entries.set(entry.key, entry),
    remove(keys) {
      for (const key of keys) {
        acknowledged(entries.get(key));
        entries.delete(key);
      }
    },
    keepRefusal(kept, keys) {
      refusal = kept;
      for (const key of keys) entries.delete(key);
    },
  };
}

/** Numbers from 0 up to a bound, the same for the same seed. */
export function seededRandom(seed: number) {
  let state = seed;
  return (bound: number) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}
