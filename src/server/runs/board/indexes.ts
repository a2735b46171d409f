import type { Migration } from '../../platform/index.ts';

export const boardMigration: Migration = {
  name: 'runs/3-board-indexes',
  async up({ schema }): Promise<void> {
    await schema.createIndex('runs_by_end').on('runs').columns(['ended_at', 'id']).execute();
    await schema
      .createIndex('runs_by_workspace_end')
      .on('runs')
      .columns(['workspace_id', 'ended_at', 'id'])
      .execute();
    await schema.createIndex('runs_by_unpublished').on('runs').column('unpublished').execute();
  },
};
