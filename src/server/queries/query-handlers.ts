import { AetherError } from '../../common/errors.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import { type Caller, type Handler, HOUR, implement, MEMBER, may, type Platform } from '../platform/index.ts';
import { auditDetails, execute } from './execution.ts';
import { remembering } from './history.ts';
import type { Parts } from './parts.ts';

const RECHECK_MS = 2000;

function topicOf(caller: Caller, queryId: string): string {
  return `query-cancelled:${caller.userId}:${queryId}`;
}

/** A cancellation is a row, so it works on any server and even if it overtakes its query. The bus only makes it prompt. */
async function untilCancelled<T>(
  { store, bus, log }: Platform,
  caller: Caller,
  queryId: string,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  async function check(): Promise<void> {
    const row = await store.db
      .selectFrom('query_cancellations')
      .select('query_id')
      .where((where) => where.and({ user_id: caller.userId, query_id: queryId }))
      .executeTakeFirst();
    if (row) controller.abort();
  }
  const unsubscribe = bus.subscribe(topicOf(caller, queryId), () => controller.abort());
  const timer = setInterval(
    () => check().catch((err: unknown) => log.warn({ err }, 'could not check for a cancellation')),
    RECHECK_MS,
  );
  try {
    await check();
    return await work(controller.signal);
  } finally {
    unsubscribe();
    clearInterval(timer);
  }
}

export function queryHandlers(parts: Parts): Handler[] {
  const { platform } = parts;
  return [
    implement(operations.queries.execute, {
      effect: ({ readOnly, connectorId }) => (connectorId && !readOnly ? 'write' : 'read'),
      needs: ({ connectorId, tables = {} }) => [
        connectorId ? may('use', 'connector', connectorId) : MEMBER,
        ...Object.values(tables).map((id) => may('view', 'table', id)),
      ],
      async run(call) {
        const { queryId, ...execution } = call.input;
        if (execution.connectorId && Object.keys({ ...execution.tables, ...execution.results }).length > 0) {
          throw new AetherError(
            'invalid_input',
            'A query on a connector cannot read files or earlier results.',
            {
              remedy: 'Query the connector first, then join its result with them in the built-in DuckDB.',
            },
          );
        }
        call.audit(auditDetails(execution));
        const run = (signal: AbortSignal): ReturnType<typeof execute> =>
          remembering(platform, call.caller, { ...execution, signal }, (noted) =>
            execute(parts, call.caller, noted, call),
          );
        const { result, rows } = await (queryId
          ? untilCancelled(platform, call.caller, queryId, (signal) =>
              run(AbortSignal.any([signal, call.signal])),
            )
          : run(call.signal));
        return { result, rows };
      },
    }),

    implement(operations.queries.cancel, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { queryId }, caller, transact }) {
        await transact(async (tx) => {
          const now = platform.now();
          await tx
            .deleteFrom('query_cancellations')
            .where('created_at', '<', now - HOUR)
            .execute();
          await tx
            .insertInto('query_cancellations')
            .values({ user_id: caller.userId, query_id: queryId, created_at: now })
            .onConflict((conflict) => conflict.doNothing())
            .execute();
        });
        platform.bus.publish(topicOf(caller, queryId));
        return DONE;
      },
    }),
  ];
}
