import { type Migration, primary, ROLL_MIGRATION, required } from './migrations.ts';

export const platformMigrations: Migration[] = [
  {
    name: 'platform/1-tables',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('settings')
        .addColumn('name', 'text', primary)
        .addColumn('value', 'text', required)
        .execute();
      await schema
        .createTable('leases')
        .addColumn('name', 'text', primary)
        .addColumn('holder', 'text', required)
        .addColumn('expires_at', 'bigint', required)
        .execute();
      await schema
        .createTable('jobs')
        .addColumn('id', 'text', primary)
        .addColumn('kind', 'text', required)
        .addColumn('payload', 'text', required)
        .addColumn('run_at', 'bigint', required)
        .addColumn('attempts', 'integer', required)
        .addColumn('last_error', 'text')
        .execute();
      await schema.createIndex('jobs_by_time').on('jobs').column('run_at').execute();
    },
  },
  {
    name: ROLL_MIGRATION,
    async up({ schema }): Promise<void> {
      await schema
        .createTable('servers')
        .addColumn('id', 'text', primary)
        .addColumn('profile', 'text', required)
        .addColumn('beats', 'bigint', required)
        .addColumn('expires_at', 'bigint', required)
        .execute();
    },
  },
];
