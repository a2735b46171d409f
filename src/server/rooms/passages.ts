// The text of each room, copied into rows that SQL can search.
import { sql } from 'kysely';
import { nameKey } from '../access/index.ts';
import type { Job, Platform, Tx } from '../platform/index.ts';
import { cut } from './cutting.ts';

const KIND = 'rooms.index-text';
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
    await store.transact(async (tx) => {
      if ((await lockedHead(tx, id)) !== undefined) await storePassages(tx, id, seq, text);
    });
  }

  return { kind: KIND, run };
}

/** Writes only the passages that have changed. */
async function storePassages(tx: Tx, id: string, seq: number, text: string): Promise<void> {
  const old = await tx
    .selectFrom('room_passages')
    .select(['position', 'seq', 'text'])
    .where('room_id', '=', id)
    .orderBy('position')
    .execute();
  if ((old[0]?.seq ?? 0) > seq) return;
  const added = new Set(cut(text, old));
  const gone = old.filter((passage) => !added.delete(passage)).map((passage) => passage.position);
  for (const positions of inBatches(gone))
    await tx
      .deleteFrom('room_passages')
      .where('room_id', '=', id)
      .where('position', 'in', positions)
      .execute();
  const rows = [...added].map((passage) => ({ ...passage, room_id: id, seq, key: nameKey(passage.text) }));
  for (const batch of inBatches(rows)) await tx.insertInto('room_passages').values(batch).execute();
  await tx
    .updateTable('room_passages')
    .set({ seq })
    .where('room_id', '=', id)
    .where('position', '=', 0)
    .execute();
}

function* inBatches<Item>(items: Item[]): Generator<Item[]> {
  for (let start = 0; start < items.length; start += ROWS_AT_ONCE)
    yield items.slice(start, start + ROWS_AT_ONCE);
}
