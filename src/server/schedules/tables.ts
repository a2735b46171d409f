import type { Schedule } from '../../common/operations/schedules.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    schedules: {
      id: string;
      target_type: Schedule['target']['type'];
      /** No reference: a schedule outlives what it ran, to say why it has paused. */
      target_id: string;
      cron: string;
      timezone: string;
      /** JSON: `params`, and whom it tells and when. */
      options: string;
      /** JSON: what it runs, in the form that its kind of target gives. */
      revision: string;
      revision_digest: string;
      /** Whether the target differs from the revision. */
      is_behind: number;
      /** The member who has seen it. Unless that is its owner, it may only read. */
      accepted_by: string | null;
      proposed_by: string | null;
      /** Null while it is paused. */
      next_at: number | null;
      problem: string | null;
    };
    /** The resources whose changes can change what a schedule would run. */
    schedule_sources: { schedule_id: string; source_id: string };
    firings: {
      id: string;
      schedule_id: string;
      /** Counts from 1 in each schedule. */
      number: number;
      status: 'running' | 'succeeded' | 'failed';
      due_at: number | null;
      started_at: number;
      ended_at: number | null;
      is_read_only: number;
      is_stopping: number;
      is_told: number;
      skipped: number;
      error: string | null;
      run_id: string | null;
      /** The member whose own database user it read with. Only they see its errors and what it found. */
      personal_to: string | null;
    };
    firing_steps: {
      firing_id: string;
      position: number;
      part_id: string;
      label: string;
      row_count: number | null;
      command: string | null;
      result_id: string | null;
      byte_size: number;
      error: string | null;
    };
    saved_tasks: {
      id: string;
      text: string;
      agent_id: string;
      base: string | null;
      time_limit_seconds: number | null;
    };
  }
}

const createSchedules: Migration['up'] = async ({ schema }) => {
  await schema
    .createTable('schedules')
    .addColumn('id', 'text', (column) => ownedBy('resources.id')(column).primaryKey())
    .addColumn('target_type', 'text', required)
    .addColumn('target_id', 'text', required)
    .addColumn('cron', 'text', required)
    .addColumn('timezone', 'text', required)
    .addColumn('options', 'text', required)
    .addColumn('revision', 'text', required)
    .addColumn('revision_digest', 'text', required)
    .addColumn('is_behind', 'integer', required)
    .addColumn('accepted_by', 'text')
    .addColumn('proposed_by', 'text')
    .addColumn('next_at', 'bigint')
    .addColumn('problem', 'text')
    .execute();
  await schema.createIndex('schedules_by_target').on('schedules').column('target_id').execute();
  await schema
    .createTable('schedule_sources')
    .addColumn('schedule_id', 'text', ownedBy('schedules.id'))
    .addColumn('source_id', 'text', required)
    .addPrimaryKeyConstraint('schedule_sources_key', ['schedule_id', 'source_id'])
    .execute();
  await schema.createIndex('schedules_by_source').on('schedule_sources').column('source_id').execute();
};

const createFirings: Migration['up'] = async ({ schema }) => {
  await schema
    .createTable('firings')
    .addColumn('id', 'text', primary)
    .addColumn('schedule_id', 'text', ownedBy('schedules.id'))
    .addColumn('number', 'integer', required)
    .addColumn('status', 'text', required)
    .addColumn('due_at', 'bigint')
    .addColumn('started_at', 'bigint', required)
    .addColumn('ended_at', 'bigint')
    .addColumn('is_read_only', 'integer', required)
    .addColumn('is_stopping', 'integer', required)
    .addColumn('is_told', 'integer', required)
    .addColumn('skipped', 'integer', required)
    .addColumn('error', 'text')
    .addColumn('run_id', 'text')
    .addUniqueConstraint('firings_in_order', ['schedule_id', 'number'])
    .execute();
  await schema.createIndex('firings_by_run').on('firings').column('run_id').execute();
  await schema
    .createTable('firing_steps')
    .addColumn('firing_id', 'text', ownedBy('firings.id'))
    .addColumn('position', 'integer', required)
    .addColumn('part_id', 'text', required)
    .addColumn('label', 'text', required)
    .addColumn('row_count', 'bigint')
    .addColumn('command', 'text')
    .addColumn('result_id', 'text')
    .addColumn('byte_size', 'bigint', required)
    .addColumn('error', 'text')
    .addPrimaryKeyConstraint('firing_steps_key', ['firing_id', 'position'])
    .execute();
};

const createSavedTasks: Migration['up'] = ({ schema }) =>
  schema
    .createTable('saved_tasks')
    .addColumn('id', 'text', (column) => ownedBy('resources.id')(column).primaryKey())
    .addColumn('text', 'text', required)
    .addColumn('agent_id', 'text', required)
    .addColumn('base', 'text')
    .addColumn('time_limit_seconds', 'integer')
    .execute();

export const scheduleMigrations: Migration[] = [
  { name: 'schedules/1-schedules', up: createSchedules },
  { name: 'schedules/2-firings', up: createFirings },
  { name: 'schedules/3-saved-tasks', up: createSavedTasks },
  {
    name: 'schedules/4-personal-firings',
    up: ({ schema }) => schema.alterTable('firings').addColumn('personal_to', 'text').execute(),
  },
];
