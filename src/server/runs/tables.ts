import type { Generated } from 'kysely';
import type { ProfileName } from '../../common/agents/profiles.ts';
import type { AttentionCause, LaunchStep, RunMode, RunState } from '../../common/runs/states.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';
import { agentSetupMigration, installationsByHomeMigration } from './agents/setup/tables.ts';
import { agentMigration } from './agents/tables.ts';
import { boardMigration } from './board/indexes.ts';
import { mergeMigration } from './changes/tables.ts';
import type { Ending } from './lifecycle.ts';
import { lifecycleMigration } from './lifecycle-tables.ts';
import { termsMigration } from './settings/terms.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** Each command is JSON: an array, or null for none. What is not stored is a built-in's default, or none. */
    agents: Record<RunMode, string | null> & {
      id: string;
      description: string;
      profile: ProfileName | null;
      /** Which built-in agent it is, whatever it has been renamed to. */
      built_in: string | null;
    };
    runs: {
      id: string;
      workspace_id: string;
      /** No reference: a run outlasts its agent. */
      agent_id: string;
      agent_name: string;
      mode: RunMode;
      /** Set if another feature launched it: to do a `part` of some work, or to `check` a commit. */
      role: 'part' | 'check' | null;
      branch: string;
      base_branch: string;
      base_commit: string;
      /** The runtime that has the sandbox. Only a server with that runtime drives the run. */
      runtime_id: string;
      state: RunState;
      ending: Ending | null;
      /** When `ending` was set, which is the date of the commit. */
      ending_at: number | null;
      stopped_by: string | null;
      exit_code: number | null;
      problem: string | null;
      remedy: string | null;
      unpublished: number;
      published_commit: string | null;
      /** JSON, as in the API. */
      stats: string | null;
      notices: string;
      /** Whether its recording and last screen are stored as blobs. */
      recorded: number;
      started_at: number | null;
      ended_at: number | null;
      attempt: Generated<number>;
      /** Whether the base commit is to be read again, once a mirror has been fetched. */
      follows_base: Generated<number>;
      /** Orders the queued runs of a workspace. */
      queue_number: number | null;
      launch_step: LaunchStep | null;
      launch_detail: string | null;
      /** For whom the sandbox's files were made ready, until they are deleted. */
      checkout_owner_id: string | null;
      attention: AttentionCause | null;
      paused_at: number | null;
      time_limit_seconds: number | null;
      /** When the attempt's time is up. A pause moves it. */
      deadline_at: number | null;
      summary: string | null;
      /** Millionths of a dollar, in all and before this attempt. Null is unmetered. */
      cost_micros: number | null;
      earlier_cost_micros: number | null;
      archived_at: number | null;
      /** The member who is asked to take the run over. */
      offered_to: string | null;
      offer_accepted_at: number | null;
    };
    /** What was asked for. Apart from `runs`, because a task can be large and lists do not need it. */
    run_launches: {
      run_id: string;
      launcher_id: string;
      idempotency_key: string | null;
      task: string;
      /** The agent's command at launch, as a JSON array. */
      command: string;
      profile: ProfileName | null;
    };
  }
}

export const runMigrations: Migration[] = [
  {
    name: 'runs/1-tables',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('agents')
        .addColumn('id', 'text', (column) => primary(ownedBy('resources.id')(column)))
        .addColumn('description', 'text', required)
        .addColumn('headless', 'text')
        .addColumn('interactive', 'text')
        .execute();
      await schema
        .createTable('runs')
        .addColumn('id', 'text', (column) => primary(ownedBy('resources.id')(column)))
        .addColumn('workspace_id', 'text', ownedBy('resources.id'))
        .addColumn('agent_id', 'text', required)
        .addColumn('agent_name', 'text', required)
        .addColumn('mode', 'text', required)
        .addColumn('branch', 'text', required)
        .addColumn('base_branch', 'text', required)
        .addColumn('base_commit', 'text', required)
        .addColumn('runtime_id', 'text', required)
        .addColumn('state', 'text', required)
        .addColumn('ending', 'text')
        .addColumn('ending_at', 'bigint')
        .addColumn('stopped_by', 'text')
        .addColumn('exit_code', 'integer')
        .addColumn('problem', 'text')
        .addColumn('remedy', 'text')
        .addColumn('unpublished', 'integer', required)
        .addColumn('published_commit', 'text')
        .addColumn('stats', 'text')
        .addColumn('notices', 'text', required)
        .addColumn('recorded', 'integer', required)
        .addColumn('started_at', 'bigint')
        .addColumn('ended_at', 'bigint')
        .addUniqueConstraint('runs_by_branch', ['workspace_id', 'branch'])
        .execute();
      await schema.createIndex('runs_by_state').on('runs').columns(['state', 'runtime_id']).execute();
      await schema
        .createTable('run_launches')
        .addColumn('run_id', 'text', (column) => primary(ownedBy('runs.id')(column)))
        .addColumn('launcher_id', 'text', required)
        .addColumn('idempotency_key', 'text')
        .addColumn('task', 'text', required)
        .addColumn('command', 'text', required)
        .addUniqueConstraint('run_launches_by_key', ['launcher_id', 'idempotency_key'])
        .execute();
    },
  },
  lifecycleMigration,
  mergeMigration,
  agentMigration,
  boardMigration,
  { name: 'runs/4-roles', up: ({ schema }) => schema.alterTable('runs').addColumn('role', 'text').execute() },
  termsMigration,
  agentSetupMigration,
  installationsByHomeMigration,
];
