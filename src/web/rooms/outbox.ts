import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from 'idb';
import { AetherError } from '../../common/errors.ts';
import type { Outbox, OutboxEntry, Refusal } from '../../common/rooms/outbox.ts';
import { toastError } from '../ui/index.ts';

interface Schema extends DBSchema {
  entries: { key: [scope: string, key: string]; value: OutboxEntry };
  refusals: { key: string; value: Refusal };
}

const STORES = ['entries', 'refusals'] as const;
type Transaction = IDBPTransaction<Schema, typeof STORES, 'readwrite'>;

let opening: Promise<IDBPDatabase<Schema>> | undefined;
let hasWarned = false;

function database(): Promise<IDBPDatabase<Schema>> {
  opening ??= openDB<Schema>('aether-rooms', 1, {
    upgrade(created): void {
      for (const store of STORES) created.createObjectStore(store);
    },
  });
  return opening;
}

function warn(cause: unknown): void {
  if (hasWarned) return;
  hasWarned = true;
  const remedy = 'Wait for "Saved" before you close or reload this page.';
  toastError(new AetherError('unavailable', 'This browser cannot keep unsaved edits.', { remedy, cause }));
}

function write(work: (transaction: Transaction) => Promise<unknown>[]): void {
  database()
    .then((opened) => {
      const transaction = opened.transaction(STORES, 'readwrite');
      const requests = work(transaction);
      // Committing now, and not when the requests have answered, lets the write outlive a page that is closing.
      transaction.commit();
      return Promise.all([...requests, transaction.done]);
    })
    .catch(warn);
}

/** One member's outbox for one room, in IndexedDB. Their tabs share it, which is safe: an update applies once. */
export function browserOutbox(memberId: string, roomId: string): Outbox {
  const scope = `${memberId}/${roomId}`;
  const removing = (transaction: Transaction, keys: string[]): Promise<void>[] =>
    keys.map((key) => transaction.objectStore('entries').delete([scope, key]));

  return {
    async load() {
      try {
        const opened = await database();
        const entries = await opened.getAll('entries', IDBKeyRange.bound([scope], [scope, []]));
        return { entries, refusal: await opened.get('refusals', scope) };
      } catch (error) {
        warn(error);
        return { entries: [], refusal: undefined };
      }
    },
    add: (entry) =>
      write((transaction) => [transaction.objectStore('entries').put(entry, [scope, entry.key])]),
    remove: (keys) => write((transaction) => removing(transaction, keys)),
    keepRefusal: (refusal, keys) =>
      write((transaction) => {
        const refusals = transaction.objectStore('refusals');
        return [
          refusal ? refusals.put(refusal, scope) : refusals.delete(scope),
          ...removing(transaction, keys),
        ];
      }),
  };
}
