import { operations } from '../../../common/operations/index.ts';
import type { RunMessage } from '../../../common/operations/run-controls.ts';
import { type Handler, implement, type Job, may, type Tx } from '../../platform/index.ts';
import { listMessages, type NewMessage, sendMessage } from '../messages.ts';
import type { Parts } from '../parts.ts';
import { existingRun, readRun } from '../records.ts';
import { prepareUpdate } from './base-updates.ts';
import { targetOf } from './bases.ts';
import { assess } from './mergeability.ts';
import { mergeRun } from './merging.ts';
import { reviewText } from './review.ts';

export function changeHandlers(parts: Parts, recovery: Job<string>): Handler[] {
  const { db } = parts.platform.store;

  async function send(tx: Tx, message: NewMessage): Promise<RunMessage> {
    const id = await sendMessage(parts, tx, message);
    return (await listMessages(tx, message.runId, { id }))[0] as RunMessage;
  }

  return [
    implement(operations.runs.review, {
      effect: 'write',
      needs: ({ id }) => may('steer', 'run', id),
      run: ({ input: { id: runId, idempotencyKey, ...review }, caller, transact }) =>
        transact((tx) =>
          send(tx, { runId, senderId: caller.userId, text: reviewText(review), idempotencyKey }),
        ),
    }),

    implement(operations.runs.mergeability, {
      effect: 'read',
      needs: ({ id }) => may('view', 'run', id),
      async run({ input }) {
        const run = await existingRun(db, input.id);
        return assess(parts, run, await targetOf(parts, run));
      },
    }),

    implement(operations.runs.merge, {
      effect: 'write',
      async needs({ id }) {
        const run = await readRun(db, id);
        return [may('view', 'run', id), run && may('push', 'workspace', run.workspace_id)];
      },
      run: (call) => mergeRun(parts, recovery, call),
    }),

    implement(operations.runs.updateFromBase, {
      effect: 'write',
      needs: ({ id }) => may('steer', 'run', id),
      async run(call) {
        const { text, store } = await prepareUpdate(parts, call);
        return call.transact(async (tx) => {
          const message = await send(tx, { runId: call.input.id, senderId: call.caller.userId, text });
          await store(tx);
          return message;
        });
      },
    }),
  ];
}
