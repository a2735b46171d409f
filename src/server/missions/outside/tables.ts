import { type Migration, ownedBy, required } from '../../platform/index.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    /** What outside agents have said, in order. The first of a version is its claim. */
    mission_reports: {
      mission_id: string;
      position: number;
      version: number;
      user_id: string;
      via: string | null;
      idempotency_key: string;
      /** JSON: a `Report`. */
      report: string;
      at: number;
    };
  }
}

export const reportMigration: Migration = {
  name: 'missions/3-reports',
  async up({ schema }): Promise<void> {
    await schema
      .createTable('mission_reports')
      .addColumn('mission_id', 'text', ownedBy('missions.id'))
      .addColumn('position', 'integer', required)
      .addColumn('version', 'integer', required)
      .addColumn('user_id', 'text', (column) => required(column).references('users.id'))
      .addColumn('via', 'text')
      .addColumn('idempotency_key', 'text', required)
      .addColumn('report', 'text', required)
      .addColumn('at', 'bigint', required)
      .addPrimaryKeyConstraint('mission_reports_in_order', ['mission_id', 'position'])
      .execute();
  },
};
