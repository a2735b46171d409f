import type { MergeMethod } from '../../../common/operations/run-changes.ts';
import { type Migration, ownedBy, primary, required } from '../../platform/index.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    /** The newest base that a run's agent has been asked to merge. */
    run_base_offers: { run_id: string; branch: string; offered_commit: string };
    /** Each is stored before the branch moves. Whether the branch holds `merge_commit` says if it happened. */
    run_merges: {
      run_id: string;
      merge_commit: string;
      /** What was merged, and the branch's commit that it was merged with. */
      run_commit: string;
      onto_commit: string;
      branch: string;
      method: MergeMethod;
      merged_by: string;
      created_at: number;
    };
  }
}

export const mergeMigration: Migration = {
  name: 'runs/merges-1-tables',
  async up({ schema }): Promise<void> {
    await schema
      .createTable('run_base_offers')
      .addColumn('run_id', 'text', (column) => primary(ownedBy('runs.id')(column)))
      .addColumn('branch', 'text', required)
      .addColumn('offered_commit', 'text', required)
      .execute();
    await schema
      .createTable('run_merges')
      .addColumn('run_id', 'text', ownedBy('runs.id'))
      .addColumn('merge_commit', 'text', required)
      .addColumn('run_commit', 'text', required)
      .addColumn('onto_commit', 'text', required)
      .addColumn('branch', 'text', required)
      .addColumn('method', 'text', required)
      .addColumn('merged_by', 'text', required)
      .addColumn('created_at', 'bigint', required)
      .addPrimaryKeyConstraint('run_merges_key', ['run_id', 'merge_commit'])
      .execute();
  },
};
