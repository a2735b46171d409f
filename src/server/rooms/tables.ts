import { sql } from 'kysely';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

/** What has happened since the last version. */
type Sitting = 'created' | 'editing' | 'removing' | 'restored';

declare module '../platform/index.ts' {
  interface Tables {
    /** A room's head: the row that a writer locks. */
    rooms: {
      id: string;
      /** Changes when the room's past is replaced, so that no client merges into a different past. */
      epoch: string;
      /** The last sequence number given out. A number that stored nothing is skipped. */
      head: number;
      snapshot_seq: number;
      snapshot_bytes: number;
      /** The size of what came after that snapshot. */
      log_bytes: number;
      /** Updates up to here are gone from the log, and live on in the snapshot. */
      trimmed_seq: number;
      sitting: Sitting;
      /** JSON: the ids of the users who edited in this sitting. */
      authors: string;
      sitting_at: number;
      /** Behind by no more than edits take to settle. */
      edited_at: number;
      /** An edit before this moment is covered by an indexing job that is already queued. */
      settles_at: number;
    };
    room_versions: {
      id: string;
      room_id: string;
      seq: number;
      sitting: Sitting;
      authors: string;
      edited_at: number;
      byte_size: number;
      /** Raw DEFLATE of Yjs updates in their first encoding, each after its length as a varint. */
      data: Uint8Array;
    };
    /** The room's text in pieces, as it was at the `seq` of the one at position 0. `key` is a piece as it is searched. */
    room_passages: { room_id: string; position: number; seq: number; key: string; text: string };
    /** `data` is a Yjs update in its first encoding. `authors` is a JSON list of user ids. */
    room_updates: { room_id: string; seq: number; data: Uint8Array; authors: string; created_at: number };
    room_snapshots: { room_id: string; seq: number; data: Uint8Array; created_at: number };
  }
}

export const roomMigrations: Migration[] = [
  {
    name: 'rooms/1-log',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('rooms')
        .addColumn('id', 'text', (column) => ownedBy('resources.id')(column).primaryKey())
        .addColumn('epoch', 'text', required)
        .addColumn('head', 'bigint', required)
        .addColumn('snapshot_seq', 'bigint', required)
        .addColumn('snapshot_bytes', 'bigint', required)
        .addColumn('log_bytes', 'bigint', required)
        .addColumn('trimmed_seq', 'bigint', required)
        .execute();
      for (const name of ['room_updates', 'room_snapshots']) {
        await schema
          .createTable(name)
          .addColumn('room_id', 'text', ownedBy('rooms.id'))
          .addColumn('seq', 'bigint', required)
          .addColumn('data', 'bytea', required)
          .addColumn('created_at', 'bigint', required)
          .addPrimaryKeyConstraint(`${name}_key`, ['room_id', 'seq'])
          .$call((table) => (name === 'room_updates' ? table.addColumn('authors', 'text', required) : table))
          .execute();
      }
    },
  },
  {
    name: 'rooms/2-versions',
    async up(tx): Promise<void> {
      const added = [
        ['sitting', 'text', 'created'],
        ['authors', 'text', '[]'],
        ['sitting_at', 'bigint', 0],
        ['edited_at', 'bigint', 0],
        ['settles_at', 'bigint', 0],
      ] as const;
      for (const [name, type, value] of added) {
        await tx.schema
          .alterTable('rooms')
          .addColumn(name, type, (column) => column.notNull().defaultTo(value))
          .execute();
      }
      await sql`update rooms set (authors, edited_at) =
        (select '["' || owner_id || '"]', updated_at from resources where resources.id = rooms.id)`.execute(
        tx,
      );
      await tx.schema
        .createTable('room_versions')
        .addColumn('id', 'text', primary)
        .addColumn('room_id', 'text', ownedBy('rooms.id'))
        .addColumn('seq', 'bigint', required)
        .addColumn('sitting', 'text', required)
        .addColumn('authors', 'text', required)
        .addColumn('edited_at', 'bigint', required)
        .addColumn('byte_size', 'bigint', required)
        .addColumn('data', 'bytea', required)
        .addUniqueConstraint('room_versions_in_order', ['room_id', 'seq'])
        .execute();
    },
  },
  {
    name: 'rooms/3-passages',
    async up(tx): Promise<void> {
      await tx.schema
        .createTable('room_passages')
        .addColumn('room_id', 'text', ownedBy('rooms.id'))
        .addColumn('position', 'integer', required)
        .addColumn('seq', 'bigint', required)
        .addColumn('key', 'text', required)
        .addColumn('text', 'text', required)
        .addPrimaryKeyConstraint('room_passages_key', ['room_id', 'position'])
        .execute();
      await sql`insert into jobs (id, kind, payload, run_at, attempts)
        select id, 'rooms.index-text', '"' || id || '"', 0, 0 from rooms`.execute(tx);
    },
  },
  {
    name: 'rooms/4-text-index',
    up: (tx, { textIndexes }) =>
      textIndexes.create(tx, { table: 'room_passages', column: 'key', id: 'room_id', part: 'position' }),
  },
];
