import type { QuestionKind } from '../../common/decisions/limits.ts';
import type { Decision, Question } from '../../common/operations/decisions.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    questions: {
      id: string;
      document_id: string;
      kind: QuestionKind;
      prompt: string;
      context: string;
      /** JSON, as in the API. */
      options: string;
      state: Question['state'];
      asked_by: string;
      /** The assistant that asked for the member, and the chat in which it did. */
      via: string | null;
      via_chat_id: string | null;
      asked_at: number;
    };
    /** Once written, only its links change, and whether it was reopened. */
    decisions: {
      id: string;
      document_id: string;
      source: Decision['source'];
      source_id: string;
      subject: string;
      /** JSON: an `Answer`. */
      answer: string;
      decided_by: string;
      decided_at: number;
      reopened_by: string | null;
      reopened_at: number | null;
      /** JSON: `Target[]`. Null until someone has said what it led to. */
      targets: string | null;
    };
  }
}

export const decisionMigrations: Migration[] = [
  {
    name: 'decisions/1-tables',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('questions')
        .addColumn('id', 'text', primary)
        .addColumn('document_id', 'text', ownedBy('resources.id'))
        .addColumn('kind', 'text', required)
        .addColumn('prompt', 'text', required)
        .addColumn('context', 'text', required)
        .addColumn('options', 'text', required)
        .addColumn('state', 'text', required)
        .addColumn('asked_by', 'text', (column) => required(column).references('users.id'))
        .addColumn('asked_at', 'bigint', required)
        .execute();
      await schema.createIndex('questions_by_document').on('questions').column('document_id').execute();
      await schema
        .createTable('decisions')
        .addColumn('id', 'text', primary)
        .addColumn('document_id', 'text', ownedBy('resources.id'))
        .addColumn('source', 'text', required)
        .addColumn('source_id', 'text', required)
        .addColumn('subject', 'text', required)
        .addColumn('answer', 'text', required)
        .addColumn('decided_by', 'text', (column) => required(column).references('users.id'))
        .addColumn('decided_at', 'bigint', required)
        .addColumn('reopened_by', 'text', (column) => column.references('users.id'))
        .addColumn('reopened_at', 'bigint')
        .addColumn('targets', 'text')
        .execute();
      await schema
        .createIndex('decisions_by_source')
        .on('decisions')
        .columns(['document_id', 'source_id'])
        .execute();
    },
  },
  {
    name: 'decisions/2-via',
    async up({ schema }): Promise<void> {
      for (const column of ['via', 'via_chat_id'])
        await schema.alterTable('questions').addColumn(column, 'text').execute();
    },
  },
];
