import type { InboxItem } from '../../common/operations/inbox.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';
import { pushMigration } from './push/tables.ts';

declare module '../platform/index.ts' {
  interface Tables {
    inbox_items: {
      id: string;
      user_id: string;
      kind: InboxItem['kind'];
      resource_id: string;
      actor_id: string | null;
      note: string | null;
      place: string | null;
      created_at: number;
      read_at: number | null;
    };
  }
}

export const inboxMigrations: Migration[] = [
  {
    name: 'inbox/1-items',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('inbox_items')
        .addColumn('id', 'text', primary)
        .addColumn('user_id', 'text', ownedBy('users.id'))
        .addColumn('kind', 'text', required)
        .addColumn('resource_id', 'text', ownedBy('resources.id'))
        .addColumn('actor_id', 'text', (column) => column.references('users.id'))
        .addColumn('note', 'text')
        .addColumn('created_at', 'bigint', required)
        .addColumn('read_at', 'bigint')
        .execute();
      await schema.createIndex('inbox_by_user').on('inbox_items').columns(['user_id', 'id']).execute();
      await schema.createIndex('inbox_by_resource').on('inbox_items').column('resource_id').execute();
    },
  },
  pushMigration,
  {
    name: 'inbox/3-places',
    up: ({ schema }) => schema.alterTable('inbox_items').addColumn('place', 'text').execute(),
  },
];
