import type { CreateTableBuilder } from 'kysely';
import type { ThreadState } from '../../common/comments/states.ts';
import { type Migration, ownedBy, primary, required, type Tx } from '../platform/index.ts';

/** What a comment and a chat message have in common. */
export interface WritingRow {
  id: string;
  resource_id: string;
  author_id: string;
  /** For a comment, the assistant that wrote it for its author. */
  via?: string | null;
  /** Given by the sender, so that a retry adds nothing. */
  send_key: string;
  /** Empty once deleted. */
  body: string;
  /** The resource's version when it was written. */
  position: number;
  created_at: number;
  edited_at: number | null;
}

declare module '../platform/index.ts' {
  interface Tables {
    threads: {
      id: string;
      resource_id: string;
      /** A removed thread keeps its row, emptied, so that those who are catching up hear of it. */
      state: ThreadState | 'removed';
      quote: string;
      cell_id: string | null;
      resolved_by: string | null;
      resolved_at: number | null;
      /** The resource's version when the thread, a comment or an anchor last changed. */
      revision: number;
    };
    thread_anchors: {
      thread_id: string;
      part: number;
      resource_id: string;
      /** The run of text that it is in; empty while it is lost. */
      text_key: string;
      /** An `Anchor`, as JSON. */
      anchor: string;
    };
    comments: Omit<WritingRow, 'via'> & { thread_id: string; via: string | null };
    chat_messages: Omit<WritingRow, 'via'> & {
      assistant_id: string | null;
      assistant_name: string | null;
      assistant_chat_id: string | null;
      revision: number;
    };
    chat_readers: { resource_id: string; user_id: string; read_up_to: number };
  }
}

export const commentMigrations: Migration[] = [
  { name: 'comments/1-threads', up: createThreads },
  { name: 'comments/2-chat', up: createChat },
  { name: 'comments/3-assistants', up: addAssistants },
];

function writingTable({ schema }: Tx, name: string): CreateTableBuilder<string, string> {
  return schema
    .createTable(name)
    .addColumn('id', 'text', primary)
    .addColumn('resource_id', 'text', ownedBy('resources.id'))
    .addColumn('author_id', 'text', (column) => required(column).references('users.id'))
    .addColumn('send_key', 'text', required)
    .addColumn('body', 'text', required)
    .addColumn('position', 'bigint', required)
    .addColumn('created_at', 'bigint', required)
    .addColumn('edited_at', 'bigint')
    .addUniqueConstraint(`${name}_sent_once`, ['resource_id', 'author_id', 'send_key']);
}

async function createThreads(tx: Tx): Promise<void> {
  const { schema } = tx;
  await schema
    .createTable('threads')
    .addColumn('id', 'text', primary)
    .addColumn('resource_id', 'text', ownedBy('resources.id'))
    .addColumn('state', 'text', required)
    .addColumn('quote', 'text', required)
    .addColumn('cell_id', 'text')
    .addColumn('resolved_by', 'text', (column) => column.references('users.id'))
    .addColumn('resolved_at', 'bigint')
    .addColumn('revision', 'bigint', required)
    .execute();
  await schema
    .createIndex('threads_by_revision')
    .on('threads')
    .columns(['resource_id', 'revision'])
    .execute();
  await schema
    .createTable('thread_anchors')
    .addColumn('thread_id', 'text', ownedBy('threads.id'))
    .addColumn('part', 'integer', required)
    .addColumn('resource_id', 'text', required)
    .addColumn('text_key', 'text', required)
    .addColumn('anchor', 'text', required)
    .addPrimaryKeyConstraint('thread_anchors_key', ['thread_id', 'part'])
    .execute();
  await schema
    .createIndex('thread_anchors_by_text')
    .on('thread_anchors')
    .columns(['resource_id', 'text_key'])
    .execute();
  await writingTable(tx, 'comments').addColumn('thread_id', 'text', ownedBy('threads.id')).execute();
  await schema.createIndex('comments_by_thread').on('comments').columns(['thread_id', 'position']).execute();
}

async function createChat(tx: Tx): Promise<void> {
  const { schema } = tx;
  await writingTable(tx, 'chat_messages')
    .addColumn('assistant_id', 'text')
    .addColumn('assistant_name', 'text')
    .addColumn('revision', 'bigint', required)
    .execute();
  for (const column of ['position', 'revision']) {
    await schema
      .createIndex(`chat_by_${column}`)
      .on('chat_messages')
      .columns(['resource_id', column])
      .execute();
  }
  await schema
    .createTable('chat_readers')
    .addColumn('resource_id', 'text', ownedBy('resources.id'))
    .addColumn('user_id', 'text', ownedBy('users.id'))
    .addColumn('read_up_to', 'bigint', required)
    .addPrimaryKeyConstraint('chat_readers_key', ['resource_id', 'user_id'])
    .execute();
}

async function addAssistants({ schema }: Tx): Promise<void> {
  await schema.alterTable('comments').addColumn('via', 'text').execute();
  await schema.alterTable('chat_messages').addColumn('assistant_chat_id', 'text').execute();
}
