import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    run_messages: {
      id: string;
      run_id: string;
      /** Its place among the run's messages, from 1. */
      position: number;
      sender_id: string;
      idempotency_key: string | null;
      text: string;
      /** The attempt whose agent starts with it as its prompt, if any does. */
      opens_attempt: number | null;
      created_at: number;
      delivered_at: number | null;
    };
    /** Whoever has sent a run a message, typed in it or owned it. */
    run_steerers: { run_id: string; user_id: string };
    /** The end of what a run's set-up script printed, in whole lines. */
    run_setups: { run_id: string; output: string; skipped_lines: number };
    /** A workspace without a row has the defaults. Money is in millionths of a dollar. */
    run_settings: {
      workspace_id: string;
      setup_script: string;
      max_runs: number | null;
      time_limit_seconds: number | null;
      budget_micros: number | null;
      warn_percent: number;
      /** Counted here, so that deleting a run refunds nothing. */
      spent_micros: number;
    };
    /** Every value is sealed, secret or not. */
    run_variables: { workspace_id: string; name: string; sealed_value: string; is_secret: number };
  }
}

const TEXT_COLUMNS = [
  'attention',
  'summary',
  'launch_step',
  'launch_detail',
  'checkout_owner_id',
  'offered_to',
];
const NUMBER_COLUMNS = [
  'queue_number',
  'paused_at',
  'time_limit_seconds',
  'deadline_at',
  'cost_micros',
  'earlier_cost_micros',
  'archived_at',
  'offer_accepted_at',
];

export const lifecycleMigration: Migration = {
  name: 'runs/2-lifecycle',
  async up({ schema }): Promise<void> {
    const runs = schema.alterTable('runs');
    await runs.addColumn('attempt', 'integer', (column) => required(column).defaultTo(1)).execute();
    await runs.addColumn('follows_base', 'integer', (column) => required(column).defaultTo(0)).execute();
    for (const name of TEXT_COLUMNS) await runs.addColumn(name, 'text').execute();
    for (const name of NUMBER_COLUMNS) await runs.addColumn(name, 'bigint').execute();
    await schema.createIndex('runs_by_queue').on('runs').columns(['workspace_id', 'state']).execute();
    await schema
      .createTable('run_messages')
      .addColumn('id', 'text', primary)
      .addColumn('run_id', 'text', ownedBy('runs.id'))
      .addColumn('position', 'integer', required)
      .addColumn('sender_id', 'text', (column) => required(column).references('users.id'))
      .addColumn('idempotency_key', 'text')
      .addColumn('text', 'text', required)
      .addColumn('opens_attempt', 'integer')
      .addColumn('created_at', 'bigint', required)
      .addColumn('delivered_at', 'bigint')
      .addUniqueConstraint('run_messages_in_order', ['run_id', 'position'])
      .execute();
    await schema
      .createTable('run_steerers')
      .addColumn('run_id', 'text', ownedBy('runs.id'))
      .addColumn('user_id', 'text', ownedBy('users.id'))
      .addPrimaryKeyConstraint('run_steerers_key', ['run_id', 'user_id'])
      .execute();
    await schema
      .createTable('run_setups')
      .addColumn('run_id', 'text', (column) => primary(ownedBy('runs.id')(column)))
      .addColumn('output', 'text', required)
      .addColumn('skipped_lines', 'bigint', required)
      .execute();
    await schema
      .createTable('run_settings')
      .addColumn('workspace_id', 'text', (column) => primary(ownedBy('resources.id')(column)))
      .addColumn('setup_script', 'text', required)
      .addColumn('max_runs', 'integer')
      .addColumn('time_limit_seconds', 'integer')
      .addColumn('budget_micros', 'bigint')
      .addColumn('warn_percent', 'integer', required)
      .addColumn('spent_micros', 'bigint', required)
      .execute();
    await schema
      .createTable('run_variables')
      .addColumn('workspace_id', 'text', ownedBy('resources.id'))
      .addColumn('name', 'text', required)
      .addColumn('sealed_value', 'text', required)
      .addColumn('is_secret', 'integer', required)
      .addPrimaryKeyConstraint('run_variables_key', ['workspace_id', 'name'])
      .execute();
  },
};
