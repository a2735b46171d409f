// What a workspace says about its runs, as stored.
import type { Selectable } from 'kysely';
import type { Db, Tables, Tx } from '../../platform/index.ts';

export type Settings = Selectable<Tables['run_settings']>;

const MICROS_PER_DOLLAR = 1e6;

const DEFAULTS: Omit<Settings, 'workspace_id'> = {
  setup_script: '',
  max_runs: null,
  time_limit_seconds: null,
  budget_micros: null,
  warn_percent: 80,
  spent_micros: 0,
};

export async function readSettings(db: Db, workspaceId: string): Promise<Settings> {
  const query = db.selectFrom('run_settings').selectAll().where('workspace_id', '=', workspaceId);
  return (await query.executeTakeFirst()) ?? { ...DEFAULTS, workspace_id: workspaceId };
}

/** The caller holds the lock on runs, and read them under it. */
export async function writeSettings(tx: Tx, settings: Settings): Promise<void> {
  await tx
    .insertInto('run_settings')
    .values(settings)
    .onConflict((conflict) => conflict.column('workspace_id').doUpdateSet(settings))
    .execute();
}

export function budgetStateOf(settings: Settings): 'open' | 'warning' | 'spent' {
  const { budget_micros: budget, spent_micros: spent, warn_percent: percent } = settings;
  if (budget === null) return 'open';
  if (spent >= budget) return 'spent';
  return spent * 100 >= budget * percent ? 'warning' : 'open';
}

export function microsOf(dollars: number): number {
  return Math.round(dollars * MICROS_PER_DOLLAR);
}

export function dollarsOf(micros: number): number;
export function dollarsOf(micros: number | null): number | null;
export function dollarsOf(micros: number | null): number | null {
  return micros === null ? null : micros / MICROS_PER_DOLLAR;
}
