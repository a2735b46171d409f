// A room as it is stored: a snapshot, and the updates since.
import { type Selectable, sql } from 'kysely';
import { notFound } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Db, Tables, Tx } from '../platform/index.ts';

export type Head = Selectable<Tables['rooms']>;

export interface Entry {
  seq: number;
  data: Uint8Array;
}

const SNAPSHOT_AFTER_UPDATES = 1000;
const SNAPSHOT_AFTER_BYTES = 256 * 1024;
/** Kept behind a snapshot, so that a server a moment behind need not read the whole of it. */
const UPDATES_KEPT = 50;

export async function createLog(tx: Tx, id: string, state: Uint8Array, now: number): Promise<void> {
  const { owner_id } = await tx
    .selectFrom('resources')
    .select('owner_id')
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  await tx
    .insertInto('rooms')
    .values({
      id,
      epoch: newId(now),
      head: 1,
      snapshot_seq: 1,
      snapshot_bytes: state.length,
      log_bytes: 0,
      trimmed_seq: 1,
      sitting: 'created',
      authors: JSON.stringify([owner_id]),
      sitting_at: now,
      edited_at: now,
      settles_at: now,
    })
    .execute();
  await tx
    .insertInto('room_snapshots')
    .values({ room_id: id, seq: 1, data: state, created_at: now })
    .execute();
}

export async function epochOf(db: Db, id: string): Promise<string> {
  return (
    await db
      .selectFrom('rooms')
      .select('epoch')
      .where('id', '=', id)
      .executeTakeFirstOrThrow(() => notFound('room'))
  ).epoch;
}

/** Locks the room until `tx` ends, and takes the next sequence number, which is the answer's `head`. */
export function lockHead(tx: Tx, id: string, incomingBytes: number): Promise<Head> {
  return tx
    .updateTable('rooms')
    .set({ head: sql`head + 1`, log_bytes: sql`log_bytes + ${incomingBytes}` })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow(() => notFound('room'));
}

/** All that a copy at `seq` lacks. One statement, so a snapshot taken meanwhile cannot leave a hole in it. */
export async function readAfter(db: Db, id: string, seq: number): Promise<Entry[]> {
  const { rows } = await sql<Entry>`
    select seq, data from rooms join room_snapshots on room_id = id and seq = snapshot_seq
    where id = ${id} and trimmed_seq > ${seq}
    union all
    select seq, data from rooms join room_updates on room_id = id
    where id = ${id} and seq > case when trimmed_seq > ${seq} then snapshot_seq else ${seq} end
    order by seq`.execute(db);
  return rows;
}

interface Appended {
  update: Uint8Array;
  authorIds: string[];
  /** The whole document with the update in it; asked for only when a snapshot is due. */
  state(): Uint8Array;
}

export async function append(
  tx: Tx,
  head: Head,
  { update, authorIds, state }: Appended,
  now: number,
): Promise<void> {
  await tx
    .insertInto('room_updates')
    .values({
      room_id: head.id,
      seq: head.head,
      data: update,
      authors: JSON.stringify(authorIds),
      created_at: now,
    })
    .execute();
  const isDue =
    head.head - head.snapshot_seq >= SNAPSHOT_AFTER_UPDATES ||
    head.log_bytes > Math.max(SNAPSHOT_AFTER_BYTES, head.snapshot_bytes / 2);
  if (isDue) await takeSnapshot(tx, head, state(), now);
}

/** Counts bytes whose number was not known when the head was locked. */
export async function addLogBytes(tx: Tx, head: Head, bytes: number): Promise<Head> {
  const log_bytes = head.log_bytes + bytes;
  await tx.updateTable('rooms').set({ log_bytes }).where('id', '=', head.id).execute();
  return { ...head, log_bytes };
}

async function takeSnapshot(
  tx: Tx,
  { id, head, trimmed_seq }: Head,
  data: Uint8Array,
  now: number,
): Promise<void> {
  const trimmed = Math.max(trimmed_seq, head - UPDATES_KEPT);
  await tx.deleteFrom('room_snapshots').where('room_id', '=', id).execute();
  await tx.insertInto('room_snapshots').values({ room_id: id, seq: head, data, created_at: now }).execute();
  await tx.deleteFrom('room_updates').where('room_id', '=', id).where('seq', '<=', trimmed).execute();
  await tx
    .updateTable('rooms')
    .set({ snapshot_seq: head, snapshot_bytes: data.length, log_bytes: 0, trimmed_seq: trimmed })
    .where('id', '=', id)
    .execute();
}

/** For a store that has been put back to an earlier state. A browser then keeps what it had typed, but merges nothing. */
export async function renewEpochs(tx: Tx): Promise<void> {
  await tx.updateTable('rooms').set({ epoch: newId() }).execute();
}
