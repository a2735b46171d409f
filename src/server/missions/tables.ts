import type { ColumnDefinitionBuilder, CreateTableBuilder } from 'kysely';
import type { MissionState, TaskState } from '../../common/missions/states.ts';
import { type Migration, ownedBy, primary, required, type Tx } from '../platform/index.ts';
import { reportMigration } from './outside/tables.ts';

declare module '../platform/index.ts' {
  interface Tables {
    missions: {
      id: string;
      /** Its parent is its document, or else its workspace. */
      document_id: string | null;
      workspace_id: string | null;
      agent_id: string | null;
      objective: string | null;
      /** JSON: `Task[]` and `MissionSettings`. Both change only in a draft, and `graph_revision` with them. */
      tasks: string;
      settings: string;
      graph_revision: number;
      state: MissionState;
      /** The number of its latest approval, or 0. */
      version: number;
      /** Grows with every change, so that what was worked out from an earlier state is not stored. */
      seq: number;
      /** Why it cannot launch just now. It tries again by itself. */
      held_by: string | null;
      needs_person: number;
      candidate_id: string | null;
    };
    /** What a person approved. It never changes. */
    mission_versions: {
      mission_id: string;
      number: number;
      approved_by: string;
      approved_at: number;
      graph_revision: number;
      plan_revision: string | null;
      /** JSON: an `Approved`. */
      approved: string;
    };
    /** The tasks of the version that was last started. */
    mission_tasks: {
      mission_id: string;
      task_id: string;
      state: TaskState;
      /** Stands for all that it was asked to do. */
      fingerprint: string;
      /** Whose runs do it, and with which `PinnedAgent`, as JSON. */
      assignee_id: string;
      agent: string;
      /** What its work is compared with, and what its next run starts from. Null until it is dispatched. */
      base_commit: string | null;
      start_commit: string | null;
      /** Whether its next submission goes on top of the whole candidate. */
      is_fix: number;
      run_id: string | null;
      /** The run's attempt whose end has been taken in, or 0. */
      seen_attempt: number;
      note: string | null;
      problem: string | null;
    };
    /** A ref keeps each one's commit, whatever becomes of its run. */
    mission_submissions: {
      id: string;
      mission_id: string;
      version: number;
      task_id: string;
      /** `dropped`: a revision has left it behind. */
      state: 'pending' | 'accepted' | 'rejected' | 'dropped';
      is_fix: number;
      run_id: string | null;
      author_id: string;
      base_commit: string;
      base_tree: string;
      commit_id: string;
      tree: string;
      summary: string | null;
      /** JSON, as in the API. */
      stats: string;
      outside_paths: string;
      created_at: number;
    };
    mission_integrators: {
      id: string;
      mission_id: string;
      state: 'running' | 'failed' | 'done' | 'replaced';
      /** JSON: a `Conflict`, or null for one that breaks down the objective. */
      conflict: string;
      start_commit: string;
      run_id: string;
      seen_attempt: number;
      /** The tree in which it resolved the conflict. */
      tree: string | null;
      problem: string | null;
    };
    /** Its commit never changes. A ref keeps it. */
    mission_candidates: {
      id: string;
      mission_id: string;
      version: number;
      onto_commit: string;
      commit_id: string;
      /** JSON, as in the API. */
      commits: string;
      stats: string;
      verification: string;
      /** Stored before the branch moves. */
      delivered_by: string | null;
      delivered_at: number | null;
      /** Set once it has. */
      delivered_to: string | null;
    };
    /** Every run that a mission has launched. It outlasts the run, with what that cost. */
    mission_runs: {
      run_id: string;
      mission_id: string;
      role: 'task' | 'integrator' | 'verification';
      task_id: string | null;
      cost_micros: number | null;
    };
  }
}

type Builder = CreateTableBuilder<string, string>;

/** A table of a mission's own rows. A name that ends in `?` may be null. */
function tableOf(
  { schema }: Tx,
  name: string,
  columns: Record<'text' | 'integer' | 'bigint', string[]>,
): Builder {
  let table: Builder = schema.createTable(name);
  for (const type of ['text', 'integer', 'bigint'] as const) {
    for (const column of columns[type]) {
      const constrain = (built: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
        column.endsWith('?') ? built : required(built);
      table = table.addColumn(column.replace('?', ''), type, constrain);
    }
  }
  return name === 'missions' ? table : table.addColumn('mission_id', 'text', ownedBy('missions.id'));
}

async function createMissions(tx: Tx): Promise<void> {
  await tableOf(tx, 'missions', {
    text: [
      'document_id?',
      'agent_id?',
      'objective?',
      'tasks',
      'settings',
      'state',
      'held_by?',
      'candidate_id?',
    ],
    integer: ['graph_revision', 'version', 'seq', 'needs_person'],
    bigint: [],
  })
    .addColumn('id', 'text', (column) => primary(ownedBy('resources.id')(column)))
    .addColumn('workspace_id', 'text', (column) => column.references('resources.id').onDelete('set null'))
    .execute();
  for (const column of ['document_id', 'workspace_id', 'state'])
    await tx.schema.createIndex(`missions_by_${column}`).on('missions').column(column).execute();
  await tableOf(tx, 'mission_versions', {
    text: ['approved_by', 'plan_revision?', 'approved'],
    integer: ['number', 'graph_revision'],
    bigint: ['approved_at'],
  })
    .addPrimaryKeyConstraint('mission_versions_key', ['mission_id', 'number'])
    .execute();
  await tableOf(tx, 'mission_tasks', {
    text: [
      'task_id',
      'state',
      'fingerprint',
      'assignee_id',
      'agent',
      'base_commit?',
      'start_commit?',
      'run_id?',
      'note?',
      'problem?',
    ],
    integer: ['is_fix', 'seen_attempt'],
    bigint: [],
  })
    .addPrimaryKeyConstraint('mission_tasks_key', ['mission_id', 'task_id'])
    .execute();
}

async function createWork(tx: Tx): Promise<void> {
  const tables = {
    mission_submissions: {
      text: [
        'id',
        'task_id',
        'state',
        'run_id?',
        'author_id',
        'base_commit',
        'base_tree',
        'commit_id',
        'tree',
        'summary?',
        'stats',
        'outside_paths',
      ],
      integer: ['version', 'is_fix'],
      bigint: ['created_at'],
    },
    mission_integrators: {
      text: ['id', 'state', 'conflict', 'start_commit', 'run_id', 'tree?', 'problem?'],
      integer: ['seen_attempt'],
      bigint: [],
    },
    mission_candidates: {
      text: [
        'id',
        'onto_commit',
        'commit_id',
        'commits',
        'stats',
        'verification',
        'delivered_by?',
        'delivered_to?',
      ],
      integer: ['version'],
      bigint: ['delivered_at?'],
    },
    mission_runs: { text: ['run_id', 'role', 'task_id?'], integer: [], bigint: ['cost_micros?'] },
  };
  for (const [name, columns] of Object.entries(tables)) {
    await tableOf(tx, name, columns)
      .addPrimaryKeyConstraint(`${name}_key`, columns.text.slice(0, 1))
      .execute();
    await tx.schema.createIndex(`${name}_by_mission`).on(name).column('mission_id').execute();
  }
}

export const missionMigrations: Migration[] = [
  { name: 'missions/1-missions', up: createMissions },
  { name: 'missions/2-work', up: createWork },
  reportMigration,
];
