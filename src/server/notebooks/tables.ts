import { type Migration, ownedBy, primary, required } from '../platform/index.ts';
import { templateMigration } from './templates.ts';

/** The audience of a result that all who may view the notebook share. A personal one has a member's id. */
export const EVERYONE = '';

interface CellKey {
  notebook_id: string;
  cell_id: string;
  audience: string;
}

declare module '../platform/index.ts' {
  interface Tables {
    /** How the last run of each cell ended, and the cell's current result. */
    cell_results: CellKey & {
      state: 'succeeded' | 'failed' | 'cancelled' | 'skipped';
      user_id: string;
      since: number;
      result_id: string | null;
      /** JSON: the text and settings that gave the result, or failed. */
      query: string | null;
      error: string | null;
    };
    /** Cells that wait or run. A row lives only as long as its run's lease. */
    cell_runs: CellKey & {
      state: 'queued' | 'running' | 'stopping';
      user_id: string;
      since: number;
      run_id: string;
      /** A cell waits only for those with a lower turn, so two runs never wait for each other. */
      turn: number;
      connector_id: string | null;
      query: string;
      preview: string | null;
    };
    /** Runs that wait for the server that has their temporary tables, whose lease `residence` names. */
    passed_runs: { run_id: string; residence: string; run: string };
  }
}

export const notebookMigrations: Migration[] = [
  {
    name: 'notebooks/1-results',
    async up({ schema }): Promise<void> {
      const [results, runs] = ['cell_results', 'cell_runs'].map((table) =>
        schema
          .createTable(table)
          .addColumn('notebook_id', 'text', ownedBy('resources.id'))
          .addColumn('cell_id', 'text', required)
          .addColumn('audience', 'text', required)
          .addColumn('state', 'text', required)
          .addColumn('user_id', 'text', (column) => column.notNull().references('users.id'))
          .addColumn('since', 'bigint', required)
          .addPrimaryKeyConstraint(`${table}_key`, ['notebook_id', 'cell_id', 'audience']),
      );
      await results
        ?.addColumn('result_id', 'text')
        .addColumn('query', 'text')
        .addColumn('error', 'text')
        .execute();
      await runs
        ?.addColumn('run_id', 'text', required)
        .addColumn('turn', 'integer', required)
        .addColumn('connector_id', 'text')
        .addColumn('query', 'text', required)
        .addColumn('preview', 'text')
        .execute();
    },
  },
  templateMigration,
  {
    name: 'notebooks/3-passed-runs',
    up: ({ schema }) =>
      schema
        .createTable('passed_runs')
        .addColumn('run_id', 'text', primary)
        .addColumn('residence', 'text', required)
        .addColumn('run', 'text', required)
        .execute(),
  },
];
