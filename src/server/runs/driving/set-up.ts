// Runs a workspace's set-up script in a run's sandbox, and keeps the end of what it prints.

import { AetherError } from '../../../common/errors.ts';
import type { Run } from '../../../common/operations/runs.ts';
import type { Answers } from '../../../common/supervisor/protocol.ts';
import { type Db, MINUTE } from '../../platform/index.ts';
import { Supervisor } from '../../sandboxes/index.ts';
import { within } from '../deadlines.ts';
import type { Parts } from '../parts.ts';
import type { RunRow } from '../records.ts';
import type { Terms } from '../settings/terms.ts';
import { environmentOf } from '../settings/variables.ts';

const SETUP_MINUTES = 30;
const ANSWER_MS = MINUTE;

/** The supervisor starts the script the first time that it is asked, and after that only says how it stands. */
export async function setUp(parts: Parts, run: RunRow, terms: Terms, signal: AbortSignal): Promise<void> {
  const supervisor = new Supervisor(parts.runtime, run.id);
  const { env, secrets } = environmentOf(parts, terms.variables);
  const request = {
    script: terms.setupScript,
    env: { ...env, AETHER_RUN_ID: run.id },
    secrets,
    limitMs: SETUP_MINUTES * MINUTE,
  };
  let printed = 0;
  for (;;) {
    const status = await within(ANSWER_MS, signal, (limit) => supervisor.ask('setup', request, limit));
    if (status.skippedLines + status.lines.length !== printed) await storeOutput(parts, run.id, status);
    printed = status.skippedLines + status.lines.length;
    if (status.exitCode === 0) return;
    if (status.exitCode === null) continue;
    const how = status.timedOut
      ? `took over ${SETUP_MINUTES} minutes`
      : `exited with status ${status.exitCode}`;
    throw new AetherError('conflict', `The set-up script ${how}.`, {
      remedy: "Read its output, correct it in the workspace's settings, and relaunch the run.",
    });
  }
}

function storeOutput({ platform, resources }: Parts, id: string, status: Answers['setup']): Promise<void> {
  const output = status.lines.map((line) => `${line.replace(/[^\P{Cc}\t]/gu, '')}\n`).join('');
  const row = { run_id: id, output, skipped_lines: status.skippedLines };
  return platform.store.transact(async (tx) => {
    await tx
      .insertInto('run_setups')
      .values(row)
      .onConflict((conflict) => conflict.column('run_id').doUpdateSet(row))
      .execute();
    await resources.signal(tx, id);
  });
}

export async function readSetup(db: Db, id: string): Promise<Run['setup']> {
  const query = db.selectFrom('run_setups').select(['output', 'skipped_lines as skippedLines']);
  return (await query.where('run_id', '=', id).executeTakeFirst()) ?? null;
}
