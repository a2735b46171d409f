// Whoever manages a workspace can make its set-up script, variables or image run anything with a launcher's home.
// So a run keeps them as they stood when someone who may steer it last asked it to work.
import { isLive } from '../../../common/runs/states.ts';
import { type Db, type Migration, ownedBy, primary, required, type Tx } from '../../platform/index.ts';
import { sandboxSettingsOf } from '../../sandboxes/index.ts';
import type { RunRow, Transition } from '../records.ts';
import { readSettings } from './settings.ts';
import { type SealedVariable, sealedVariables } from './variables.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    /** `Terms` as JSON, for as long as the run may start unasked. */
    run_terms: { run_id: string; terms: string };
  }
}

export const termsMigration: Migration = {
  name: 'runs/5-terms',
  up: ({ schema }) =>
    schema
      .createTable('run_terms')
      .addColumn('run_id', 'text', (column) => primary(ownedBy('runs.id')(column)))
      .addColumn('terms', 'text', required)
      .execute(),
};

export interface Terms {
  setupScript: string;
  image: string | null;
  variables: SealedVariable[];
}

type Subject = Pick<RunRow, 'id' | 'workspace_id'>;

export async function presentTerms(db: Db, workspaceId: string): Promise<Terms> {
  return {
    setupScript: (await readSettings(db, workspaceId)).setup_script,
    image: (await sandboxSettingsOf(db, workspaceId)).image,
    variables: await sealedVariables(db, workspaceId),
  };
}

export async function acceptTerms(tx: Tx, run: Subject): Promise<void> {
  const terms = JSON.stringify(await presentTerms(tx, run.workspace_id));
  await tx
    .insertInto('run_terms')
    .values({ run_id: run.id, terms })
    .onConflict((conflict) => conflict.column('run_id').doUpdateSet({ terms }))
    .execute();
}

export async function acceptedTerms(db: Db, run: Subject): Promise<Terms> {
  const row = await db
    .selectFrom('run_terms')
    .select('terms')
    .where('run_id', '=', run.id)
    .executeTakeFirst();
  // A run may have been launched by a release that stored none.
  return row ? JSON.parse(row.terms) : presentTerms(db, run.workspace_id);
}

/** A secret that has been removed must not live on in every run that had it. */
export async function forgetTerms(tx: Tx, { after: run }: Transition): Promise<void> {
  if (isLive(run.state) || run.unpublished) return;
  await tx.deleteFrom('run_terms').where('run_id', '=', run.id).execute();
}
