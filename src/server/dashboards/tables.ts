import { type Migration, ownedBy, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    dashboards: {
      id: string;
      /** JSON: a `Draft`. */
      draft: string;
      /** JSON: a `Published`. */
      published: string | null;
    };
    /** The latest result of each query, for each set of values and database identity. */
    dashboard_cache: {
      key: string;
      dashboard_id: string;
      result_id: string;
      /** Stands for the results and tables that it was made from. */
      inputs: string;
      /** JSON: its first rows. */
      rows: string;
      made_at: number;
      /** When the oldest data in it was read. */
      as_of: number;
    };
    /** What a published widget last showed with the default values, for its public links. */
    widget_snapshots: {
      dashboard_id: string;
      widget_id: string;
      result_id: string;
      /** Stands for the query, the variables and the publisher. */
      key: string;
    };
  }
}

export const dashboardMigrations: Migration[] = [
  {
    name: 'dashboards/1-dashboards',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('dashboards')
        .addColumn('id', 'text', (column) => ownedBy('resources.id')(column).primaryKey())
        .addColumn('draft', 'text', required)
        .addColumn('published', 'text')
        .execute();
      await schema
        .createTable('dashboard_cache')
        .addColumn('dashboard_id', 'text', ownedBy('dashboards.id'))
        .addColumn('key', 'text', required)
        .addColumn('result_id', 'text', (column) => ownedBy('results.id')(column).unique())
        .addColumn('inputs', 'text', required)
        .addColumn('rows', 'text', required)
        .addColumn('made_at', 'bigint', required)
        .addColumn('as_of', 'bigint', required)
        .addPrimaryKeyConstraint('dashboard_cache_key', ['dashboard_id', 'key'])
        .execute();
      await schema
        .createTable('widget_snapshots')
        .addColumn('dashboard_id', 'text', ownedBy('dashboards.id'))
        .addColumn('widget_id', 'text', required)
        .addColumn('result_id', 'text', ownedBy('results.id'))
        .addColumn('key', 'text', required)
        .addPrimaryKeyConstraint('widget_snapshots_key', ['dashboard_id', 'widget_id'])
        .execute();
      await schema
        .createIndex('widget_snapshots_by_result')
        .on('widget_snapshots')
        .column('result_id')
        .execute();
    },
  },
];
