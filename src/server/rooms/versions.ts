// A room's earlier states: how they are kept, thinned and read.
import { promisify } from 'node:util';
import { constants, deflateRawSync, inflateRaw } from 'node:zlib';
import * as decoding from 'lib0/decoding';
import * as encoding from 'lib0/encoding';
import { AetherError, notFound } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { CURRENT_VERSION, type Version } from '../../common/operations/versions.ts';
import { type Db, iso, type Tx } from '../platform/index.ts';
import { type Head, readAfter } from './log.ts';

const MAX_VERSIONS = 200;
const MAX_HISTORY_BYTES = 64 * 2 ** 20;
/** The latest are thinned only when there is nothing else to thin. */
const LATEST_SPARED = 30;

interface Kept {
  id: string;
  authors: string;
  edited_at: number;
  byte_size: number;
}

export function withAuthors(authors: string, more: string[]): string {
  return JSON.stringify([...new Set([...JSON.parse(authors), ...more])]);
}

/** Keeps what is stored now. The log is copied as it is, so a commit never waits for Yjs to rebuild anything. */
export async function keepVersion(tx: Tx, head: Head): Promise<void> {
  const updates = (await readAfter(tx, head.id, 0)).map((entry) => entry.data);
  const packed = encoding.encode((encoder) => {
    for (const update of updates) encoding.writeVarUint8Array(encoder, update);
  });
  const data = deflateRawSync(packed, { level: constants.Z_BEST_SPEED });
  const { sitting, authors, edited_at } = head;
  const row = { id: newId(), room_id: head.id, seq: head.head - 1, sitting, authors, edited_at };
  await tx
    .insertInto('room_versions')
    .values({ ...row, byte_size: data.length, data })
    .execute();
  await thin(tx, head.id, edited_at);
}

async function thin(tx: Tx, roomId: string, now: number): Promise<void> {
  const kept = await tx
    .selectFrom('room_versions')
    .select(['id', 'authors', 'edited_at', 'byte_size'])
    .where('room_id', '=', roomId)
    .orderBy('seq')
    .execute();
  const bytes = (): number => kept.reduce((sum, version) => sum + version.byte_size, 0);
  while (kept.length > MAX_VERSIONS || (kept.length > 2 && bytes() > MAX_HISTORY_BYTES)) {
    const index = leastMissed(kept, now);
    const [dropped] = kept.splice(index, 1) as [Kept];
    // The next version now stands for the changes of both.
    const next = kept[index] as Kept;
    next.authors = withAuthors(dropped.authors, JSON.parse(next.authors));
    await tx.deleteFrom('room_versions').where('id', '=', dropped.id).execute();
    await tx.updateTable('room_versions').set({ authors: next.authors }).where('id', '=', next.id).execute();
  }
}

/** The version that leaves the smallest gap for its age, so history gets sparser with time. Never the first or last. */
function leastMissed(kept: Kept[], now: number): number {
  const times = kept.map((version) => version.edited_at);
  const gaps = times
    .slice(1, Math.max(2, kept.length - LATEST_SPARED))
    .map((time, before) => ((times[before + 2] ?? now) - (times[before] ?? 0)) / (Math.abs(now - time) + 1));
  return 1 + gaps.indexOf(Math.min(...gaps));
}

/** Newest first, starting with the current one. */
export async function listVersions(db: Db, roomId: string): Promise<Version[]> {
  const columns = ['id', 'sitting', 'authors', 'edited_at'] as const;
  const head = await db
    .selectFrom('rooms')
    .select(columns)
    .where('id', '=', roomId)
    .executeTakeFirstOrThrow(() => notFound('notebook or document'));
  const kept = await db
    .selectFrom('room_versions')
    .select(columns)
    .where('room_id', '=', roomId)
    .orderBy('seq', 'desc')
    .execute();
  const rows = [{ ...head, id: CURRENT_VERSION }, ...kept].map((row) => ({
    ...row,
    authorIds: JSON.parse(row.authors) as string[],
  }));
  const people = await db
    .selectFrom('users')
    .select(['id', 'name', 'email'])
    .where('id', 'in', [...new Set(rows.flatMap((row) => row.authorIds))])
    .execute();
  return rows.map(({ id, sitting, authorIds, edited_at }) => ({
    id,
    kind: sitting === 'created' || sitting === 'restored' ? sitting : 'edited',
    at: iso(edited_at),
    authors: authorIds.flatMap((authorId) => people.filter((person) => person.id === authorId)),
  }));
}

export function noSuchVersion(): AetherError {
  return new AetherError('not_found', 'There is no such version.', {
    remedy: 'Old versions are thinned out. List the versions to see those that there are.',
  });
}

/** The updates that make up a kept version. */
export async function readVersion(db: Db, roomId: string, id: string): Promise<Uint8Array[]> {
  const { data } = await db
    .selectFrom('room_versions')
    .select('data')
    .where((where) => where.and({ id, room_id: roomId }))
    .executeTakeFirstOrThrow(noSuchVersion);
  const decoder = decoding.createDecoder(await promisify(inflateRaw)(data));
  const updates: Uint8Array[] = [];
  while (decoding.hasContent(decoder)) updates.push(decoding.readVarUint8Array(decoder));
  return updates;
}
