import { type Migration, ownedBy, required } from '../platform/index.ts';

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
    };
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
];
