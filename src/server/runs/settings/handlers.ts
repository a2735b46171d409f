import { operations } from '../../../common/operations/index.ts';
import type { RunLimits } from '../../../common/operations/run-settings.ts';
import { type Db, type Handler, implement, may } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import { countQueue } from '../queue.ts';
import { admitQueued, lockRun } from '../records.ts';
import { budgetStateOf, dollarsOf, microsOf, readSettings, writeSettings } from './settings.ts';

export function settingsHandlers(parts: Parts): Handler[] {
  const { db } = parts.platform.store;
  return [
    implement(operations.limits.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      run: ({ input }) => showLimits(db, input.id),
    }),

    implement(operations.limits.set, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'workspace', id),
      run: ({ input: { id, ...changes }, transact, audit }) =>
        transact(async (tx) => {
          await lockRun(parts, tx, id);
          const settings = await readSettings(tx, id);
          const { maxRuns = settings.max_runs, warnPercent = settings.warn_percent } = changes;
          const {
            budget = dollarsOf(settings.budget_micros),
            timeLimitSeconds = settings.time_limit_seconds,
          } = changes;
          await writeSettings(tx, {
            ...settings,
            max_runs: maxRuns,
            time_limit_seconds: timeLimitSeconds,
            budget_micros: budget === null ? null : microsOf(budget),
            warn_percent: warnPercent,
            spent_micros: changes.resetSpent ? 0 : settings.spent_micros,
          });
          await admitQueued(parts, tx, id);
          await parts.resources.touch(tx, id);
          audit(changes);
          return showLimits(tx, id);
        }),
    }),

    implement(operations.setup.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      run: async ({ input }) => ({ script: (await readSettings(db, input.id)).setup_script }),
    }),

    implement(operations.setup.set, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'workspace', id),
      run: ({ input, transact }) =>
        transact(async (tx) => {
          // A shell takes the line ends and the byte-order mark of a Windows editor for parts of its commands.
          const script = input.script.replaceAll('\r\n', '\n').trimStart();
          await lockRun(parts, tx, input.id);
          await writeSettings(tx, { ...(await readSettings(tx, input.id)), setup_script: script });
          await parts.resources.touch(tx, input.id);
          return { script };
        }),
    }),
  ];
}

async function showLimits(db: Db, workspaceId: string): Promise<RunLimits> {
  const settings = await readSettings(db, workspaceId);
  const { unmeteredRuns } = await db
    .selectFrom('runs')
    .select((select) => select.fn.countAll<number>().as('unmeteredRuns'))
    .where('workspace_id', '=', workspaceId)
    .where('started_at', 'is not', null)
    .where('cost_micros', 'is', null)
    .executeTakeFirstOrThrow();
  return {
    maxRuns: settings.max_runs,
    timeLimitSeconds: settings.time_limit_seconds,
    budget: dollarsOf(settings.budget_micros),
    warnPercent: settings.warn_percent,
    spent: dollarsOf(settings.spent_micros),
    budgetState: budgetStateOf(settings),
    unmeteredRuns,
    ...(await countQueue(db, workspaceId)),
  };
}
