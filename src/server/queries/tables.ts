import type { CutReason } from '../../common/operations/results.ts';
import type { ConnectorKind } from '../../common/sql/connector-kinds.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';
import { queryHistoryMigration } from './history-table.ts';

declare module '../platform/index.ts' {
  interface Tables {
    connectors: {
      id: string;
      kind: ConnectorKind;
      /** JSON: the rest of a `Connection`. */
      settings: string;
      sealed_password: string | null;
      /** Whether the platform admin chose its address, which may then be a private one. */
      set_by_platform_admin: number;
    };
    results: {
      id: string;
      org_id: string;
      created_by: string;
      /** Who may read it: the viewers of its resource, or its creator alone. What is made from a personal one is personal. */
      audience: 'resource' | 'creator' | 'personal';
      /** Becomes null when the resource is purged, which leaves the result to be collected. */
      resource_id: string | null;
      /** JSON: `Readers`, if viewing the resource is not enough. */
      readers: string | null;
      /** JSON: `StoredColumn[]`. */
      columns: string;
      row_count: number;
      byte_size: number;
      cut: CutReason | null;
      /** JSON: an `Origin`. */
      origin: string;
      created_at: number;
      /** Null while something refers to it. */
      expires_at: number | null;
    };
    file_tables: {
      id: string;
      result_id: string;
      file_name: string;
      file_size: number;
      /** JSON: `FileSettings`, as chosen and as used. */
      settings: string;
      detected: string;
      /** JSON: `FileNote[]`. */
      notes: string;
    };
    /** A table that a notebook uses but does not hold. It keeps `sql_name` there, whatever it is renamed to. */
    table_links: { notebook_id: string; table_id: string; sql_name: string };
    result_limits: { org_id: string; max_bytes: number };
    query_cancellations: { user_id: string; query_id: string; created_at: number };
  }
}

export const queryMigrations: Migration[] = [
  {
    name: 'queries/1-connectors',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('connectors')
        .addColumn('id', 'text', (column) => ownedBy('resources.id')(column).primaryKey())
        .addColumn('kind', 'text', required)
        .addColumn('settings', 'text', required)
        .addColumn('sealed_password', 'text')
        .addColumn('set_by_platform_admin', 'integer', required)
        .execute();
    },
  },
  {
    name: 'queries/2-results',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('results')
        .addColumn('id', 'text', primary)
        .addColumn('org_id', 'text', required)
        .addColumn('created_by', 'text', required)
        .addColumn('audience', 'text', required)
        .addColumn('resource_id', 'text', (column) => column.references('resources.id').onDelete('set null'))
        .addColumn('columns', 'text', required)
        .addColumn('row_count', 'bigint', required)
        .addColumn('byte_size', 'bigint', required)
        .addColumn('cut', 'text')
        .addColumn('origin', 'text', required)
        .addColumn('created_at', 'bigint', required)
        .addColumn('expires_at', 'bigint')
        .execute();
      await schema
        .createIndex('results_by_resource')
        .on('results')
        .columns(['resource_id', 'audience'])
        .execute();
      await schema.createIndex('results_by_expiry').on('results').column('expires_at').execute();
      await schema
        .createTable('query_cancellations')
        .addColumn('user_id', 'text', required)
        .addColumn('query_id', 'text', required)
        .addColumn('created_at', 'bigint', required)
        .addPrimaryKeyConstraint('query_cancellations_key', ['user_id', 'query_id'])
        .execute();
    },
  },
  {
    name: 'queries/3-file-tables',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('file_tables')
        .addColumn('id', 'text', (column) => ownedBy('resources.id')(column).primaryKey())
        .addColumn('result_id', 'text', (column) => column.notNull().unique().references('results.id'))
        .addColumn('file_name', 'text', required)
        .addColumn('file_size', 'bigint', required)
        .addColumn('settings', 'text', required)
        .addColumn('detected', 'text', required)
        .addColumn('notes', 'text', required)
        .execute();
    },
  },
  {
    name: 'queries/4-table-links',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('table_links')
        .addColumn('notebook_id', 'text', ownedBy('resources.id'))
        .addColumn('table_id', 'text', ownedBy('resources.id'))
        .addColumn('sql_name', 'text', required)
        .addPrimaryKeyConstraint('table_links_key', ['notebook_id', 'table_id'])
        .execute();
      await schema.createIndex('table_links_by_table').on('table_links').column('table_id').execute();
    },
  },
  {
    name: 'queries/5-result-limits',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('result_limits')
        .addColumn('org_id', 'text', (column) => ownedBy('orgs.id')(column).primaryKey())
        .addColumn('max_bytes', 'bigint', required)
        .execute();
    },
  },
  queryHistoryMigration,
  {
    name: 'queries/7-result-readers',
    up: ({ schema }) => schema.alterTable('results').addColumn('readers', 'text').execute(),
  },
];
