import type { PastQuery } from '../../common/operations/query-history.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    query_history: {
      id: string;
      user_id: string;
      org_id: string;
      /** No reference: an entry outlives its connector. */
      connector_id: string | null;
      state: PastQuery['state'];
      error: string | null;
      row_count: number | null;
      duration_ms: number;
      started_at: number;
      is_whole: number;
      sql: string;
      /** The SQL as it is searched. */
      sql_key: string;
    };
  }
}

export const queryHistoryMigration: Migration = {
  name: 'queries/6-history',
  async up({ schema }): Promise<void> {
    await schema
      .createTable('query_history')
      .addColumn('id', 'text', primary)
      .addColumn('user_id', 'text', ownedBy('users.id'))
      .addColumn('org_id', 'text', required)
      .addColumn('connector_id', 'text')
      .addColumn('state', 'text', required)
      .addColumn('error', 'text')
      .addColumn('row_count', 'bigint')
      .addColumn('duration_ms', 'bigint', required)
      .addColumn('started_at', 'bigint', required)
      .addColumn('is_whole', 'integer', required)
      .addColumn('sql', 'text', required)
      .addColumn('sql_key', 'text', required)
      .execute();
    await schema
      .createIndex('query_history_by_user')
      .on('query_history')
      .columns(['user_id', 'org_id', 'id'])
      .execute();
  },
};
