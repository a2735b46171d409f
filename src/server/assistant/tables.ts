import type { Generated } from 'kysely';
import type { Chat } from '../../common/operations/chats.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** Updating a row is the lock under which its log grows. */
    chats: {
      id: string;
      /** No references: a chat outlasts its assistant and its model. */
      assistant_id: string;
      assistant_name: string;
      model_id: string | null;
      effort: string | null;
      notebook_id: string | null;
      /** Whether it is a member's own chat, and not a subagent's or one that a feature keeps. */
      listed: number;
      auto_approve: number;
      auto_approve_tools: number;
      auto_answer_questions: number;
      state: Generated<Chat['state']>;
      /** The turn under way. One that has been replaced can write nothing more. */
      turn_id: string | null;
      stop_requested: Generated<number>;
      /** The tool call that waits for a person. */
      waiting_call_id: string | null;
      /** The `seq` of its last event, and of its last message. */
      head: Generated<number>;
      last_message: Generated<number>;
      /** The `seq` up to which its owner needs no notice. */
      seen: Generated<number>;
      input_tokens: Generated<number>;
      cached_tokens: Generated<number>;
      output_tokens: Generated<number>;
      cost: Generated<number>;
      /** JSON: the last `Estimate`. */
      estimate: string | null;
    };
    chat_events: {
      chat_id: string;
      seq: number;
      at: number;
      type: string;
      /** JSON: a `ChatEvent`. */
      event: string;
      /** What makes an event one of a kind in its chat, such as a message's idempotency key. */
      once: string | null;
    };
  }
}

export const assistantMigrations: Migration[] = [
  {
    name: 'assistant/1-chats',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('chats')
        .addColumn('id', 'text', (column) => primary(ownedBy('resources.id')(column)))
        .addColumn('assistant_id', 'text', required)
        .addColumn('assistant_name', 'text', required)
        .addColumn('model_id', 'text')
        .addColumn('effort', 'text')
        .addColumn('notebook_id', 'text', (column) => column.references('resources.id').onDelete('set null'))
        .addColumn('listed', 'integer', required)
        .addColumn('auto_approve', 'integer', required)
        .addColumn('auto_approve_tools', 'integer', required)
        .addColumn('auto_answer_questions', 'integer', required)
        .addColumn('state', 'text', (column) => required(column).defaultTo('idle'))
        .addColumn('turn_id', 'text')
        .addColumn('stop_requested', 'integer', (column) => required(column).defaultTo(0))
        .addColumn('waiting_call_id', 'text')
        .addColumn('head', 'integer', (column) => required(column).defaultTo(0))
        .addColumn('last_message', 'integer', (column) => required(column).defaultTo(0))
        .addColumn('seen', 'integer', (column) => required(column).defaultTo(0))
        .addColumn('input_tokens', 'bigint', (column) => required(column).defaultTo(0))
        .addColumn('cached_tokens', 'bigint', (column) => required(column).defaultTo(0))
        .addColumn('output_tokens', 'bigint', (column) => required(column).defaultTo(0))
        .addColumn('cost', 'double precision', (column) => required(column).defaultTo(0))
        .addColumn('estimate', 'text')
        .execute();
      await schema.createIndex('chats_by_notebook').on('chats').column('notebook_id').execute();
      await schema.createIndex('chats_by_turn').on('chats').column('turn_id').execute();
      await schema
        .createTable('chat_events')
        .addColumn('chat_id', 'text', ownedBy('chats.id'))
        .addColumn('seq', 'integer', required)
        .addColumn('at', 'bigint', required)
        .addColumn('type', 'text', required)
        .addColumn('event', 'text', required)
        .addColumn('once', 'text')
        .addPrimaryKeyConstraint('chat_events_in_order', ['chat_id', 'seq'])
        .addUniqueConstraint('chat_events_once', ['chat_id', 'once'])
        .execute();
    },
  },
];
