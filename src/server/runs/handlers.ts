import { operations } from '../../common/operations/index.ts';
import type { RunMessage } from '../../common/operations/run-controls.ts';
import type { Run } from '../../common/operations/runs.ts';
import { isLive } from '../../common/runs/states.ts';
import { type Call, type Handler, implement, MEMBER, may } from '../platform/index.ts';
import { mayStop } from './controls.ts';
import type { Drivers } from './driving/drivers.ts';
import { readDiff, readLogs, untilEnded } from './inspection.ts';
import { launch } from './launch.ts';
import type { RunEvent } from './lifecycle.ts';
import { getRun, listRuns } from './listing.ts';
import { listMessages, sendMessage } from './messages.ts';
import type { Parts } from './parts.ts';
import { amend, record } from './records.ts';
import { lockedRun } from './reopening.ts';

export function runHandlers(parts: Parts, drivers: Drivers): Handler[] {
  const { db } = parts.platform.store;

  /** The request goes through the store, so it reaches the run's driver on any server, and survives a crash. */
  async function stop(
    { input: { id }, caller, transact, signal }: Call<{ id: string }>,
    event: RunEvent,
  ): Promise<Run> {
    const stopped = await transact(async (tx) => {
      const run = await lockedRun(parts, tx, id);
      if (isLive(run.state)) await amend(parts, tx, id, { stopped_by: run.stopped_by ?? caller.userId });
      const discarded = event.type === 'discarded' && { checkout_owner_id: null };
      await record(parts, tx, id, { event, also: { stopped_by: caller.userId, ...discarded } });
      return run;
    });
    await untilEnded(parts, stopped, signal);
    return getRun(db, caller, id, parts.platform.config);
  }

  return [
    implement(operations.runs.create, {
      effect: 'write',
      needs: ({ workspaceId, agentId }) => [
        may('launch', 'workspace', workspaceId),
        may('use', 'agent', agentId),
      ],
      run: (call) => launch(parts, drivers, call),
    }),

    implement(operations.runs.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ input, caller }) => listRuns(db, caller, input),
    }),

    implement(operations.runs.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'run', id),
      run: ({ input, caller }) => getRun(db, caller, input.id, parts.platform.config),
    }),

    implement(operations.runs.diff, {
      effect: 'read',
      needs: ({ id }) => may('view', 'run', id),
      run: ({ input, signal }) => readDiff(parts, input, signal),
    }),

    implement(operations.runs.logs, {
      effect: 'read',
      needs: ({ id }) => may('view', 'run', id),
      run: ({ input, signal }) => readLogs(parts, input.id, input.format, signal),
    }),

    implement(operations.runs.message, {
      effect: 'write',
      needs: ({ id }) => may('steer', 'run', id),
      run: ({ input: { id: runId, ...message }, caller, transact }) =>
        transact(async (tx) => {
          const id = await sendMessage(parts, tx, { ...message, runId, senderId: caller.userId });
          return (await listMessages(tx, runId, { id }))[0] as RunMessage;
        }),
    }),

    implement(operations.runs.messages, {
      effect: 'read',
      needs: ({ id }) => may('view', 'run', id),
      run: async ({ input: { id, limit } }) => ({ items: await listMessages(db, id, { limit }) }),
    }),

    implement(operations.runs.close, {
      effect: 'write',
      needs: mayStop,
      run: (call) => stop(call, { type: 'stop-requested', how: 'closed' }),
    }),

    implement(operations.runs.kill, {
      effect: ({ discard }) => (discard ? 'destroy' : 'write'),
      needs: ({ id, discard }) => may(discard ? 'delete' : ['steer', 'manage'], 'run', id),
      run: (call) =>
        stop(call, call.input.discard ? { type: 'discarded' } : { type: 'stop-requested', how: 'killed' }),
    }),
  ];
}
