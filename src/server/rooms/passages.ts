// The text of each room, copied into rows that SQL can search.
import { sql } from 'kysely';
import { nameKey } from '../access/index.ts';
import type { Job, Platform, Tx } from '../platform/index.ts';

const KIND = 'rooms.index-text';
/** Up to 2,000 characters that end with a word, unless one word is longer than that. */
const PASSAGE = /\S[\s\S]{0,1999}(?!\S)|\S{1,2000}/gu;
const ROWS_AT_ONCE = 200;

/** The job commits with the edit, so the index catches up even if the server is killed first. */
export function queueIndexing(platform: Platform, tx: Tx, id: string, delayMs: number): Promise<void> {
  return platform.jobs.enqueue(tx, { kind: KIND }, id, delayMs);
}

export function indexingJob({ store }: Platform, textOf: (id: string) => Promise<string>): Job<string> {
  /** Waits for a commit under way, which may be counting on this job, and says how far the room is. */
  async function lockedHead(tx: Tx, id: string): Promise<number | undefined> {
    const locking = tx.updateTable('rooms').set({ head: sql`head` }).where('id', '=', id);
    return (await locking.returning('head').executeTakeFirst())?.head;
  }

  async function run(id: string): Promise<void> {
    const seq = await store.transact((tx) => lockedHead(tx, id));
    if (seq === undefined) return;
    const text = (await textOf(id)).replaceAll('\0', ' ').normalize('NFC');
    // Even an empty room has a row, which says how far it was indexed.
    const passages = text.match(PASSAGE) ?? [''];
    const rows = passages.map((text, position) => ({ room_id: id, position, seq, text, key: nameKey(text) }));
    await store.transact(async (tx) => {
      if ((await lockedHead(tx, id)) === undefined) return;
      const newer = tx.selectFrom('room_passages').select('seq').where('room_id', '=', id);
      if (await newer.where('position', '=', 0).where('seq', '>', seq).executeTakeFirst()) return;
      await tx.deleteFrom('room_passages').where('room_id', '=', id).execute();
      for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
        await tx
          .insertInto('room_passages')
          .values(rows.slice(start, start + ROWS_AT_ONCE))
          .execute();
      }
    });
  }

  return { kind: KIND, run };
}
