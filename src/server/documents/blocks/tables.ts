import type { BlockChange } from '../../../common/operations/blocks.ts';
import { type Migration, ownedBy, primary, required } from '../../platform/index.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    /** One row for each block that a block operation changed. `number` rises within a document. */
    block_changes: {
      id: string;
      document_id: string;
      number: number;
      block_id: string;
      change: BlockChange;
      author_id: string;
      /** The assistant that acted for the author, and the chat in which it did. */
      via: string | null;
      via_chat_id: string | null;
      /** The start of the block's Markdown before the change. */
      was: string | null;
      after_id: string | null;
      created_at: number;
    };
    block_changes_seen: { change_id: string; user_id: string };
  }
}

export const blockMigrations: Migration[] = [
  {
    name: 'blocks/1-changes',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('block_changes')
        .addColumn('id', 'text', primary)
        .addColumn('document_id', 'text', ownedBy('documents.id'))
        .addColumn('number', 'bigint', required)
        .addColumn('block_id', 'text', required)
        .addColumn('change', 'text', required)
        .addColumn('author_id', 'text', ownedBy('users.id'))
        .addColumn('was', 'text')
        .addColumn('after_id', 'text')
        .addColumn('created_at', 'bigint', required)
        .addUniqueConstraint('block_changes_in_order', ['document_id', 'number'])
        .execute();
      await schema
        .createTable('block_changes_seen')
        .addColumn('change_id', 'text', ownedBy('block_changes.id'))
        .addColumn('user_id', 'text', ownedBy('users.id'))
        .addPrimaryKeyConstraint('block_changes_seen_key', ['change_id', 'user_id'])
        .execute();
    },
  },
  {
    name: 'blocks/2-via',
    async up({ schema }): Promise<void> {
      for (const column of ['via', 'via_chat_id'])
        await schema.alterTable('block_changes').addColumn(column, 'text').execute();
    },
  },
];
