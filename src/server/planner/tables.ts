import type { PlannerTurn } from '../../common/operations/planner.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** A turn that is taken off the queue has no row. */
    planner_turns: {
      /** Also its chat's, which is created when it begins. */
      id: string;
      document_id: string;
      /** Rises within a document. */
      number: number;
      org_id: string;
      asker_id: string;
      cause: PlannerTurn['cause'];
      /** The message, thread or question that started it. */
      source_id: string;
      request: string;
      state: PlannerTurn['state'] | 'ended';
      /** The name of whoever stopped it. */
      stopped_by: string | null;
      asked_at: number;
    };
  }
}

export const plannerMigrations: Migration[] = [
  {
    name: 'planner/1-turns',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('planner_turns')
        .addColumn('id', 'text', primary)
        .addColumn('document_id', 'text', ownedBy('resources.id'))
        .addColumn('number', 'integer', required)
        .addColumn('org_id', 'text', required)
        .addColumn('asker_id', 'text', ownedBy('users.id'))
        .addColumn('cause', 'text', required)
        .addColumn('source_id', 'text', required)
        .addColumn('request', 'text', required)
        .addColumn('state', 'text', required)
        .addColumn('stopped_by', 'text')
        .addColumn('asked_at', 'bigint', required)
        .addUniqueConstraint('planner_turns_in_order', ['document_id', 'number'])
        .execute();
    },
  },
];
