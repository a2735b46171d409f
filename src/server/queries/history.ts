// Each person's own record of the queries that they ran.
import type { ExpressionBuilder, ExpressionWrapper, Selectable, SqlBool } from 'kysely';
import { AetherError, hasCode, notFound } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { DONE } from '../../common/operations/fields.ts';
import { type PastQuery, queryHistoryOperations } from '../../common/operations/query-history.ts';
import { nameKey, selectVisible, wordsOf } from '../access/index.ts';
import {
  type Caller,
  type Db,
  type Handler,
  holdsWord,
  implement,
  iso,
  MEMBER,
  newestFirst,
  type Platform,
  readPage,
  type Tables,
  type Tx,
} from '../platform/index.ts';
import type { Executed, Execution } from './interface.ts';
import type { Parts } from './parts.ts';

type Row = Selectable<Tables['query_history']>;
type Outcome = Pick<Row, 'state' | 'error' | 'row_count'>;
type Filter = (
  where: ExpressionBuilder<Tables, 'query_history'>,
) => ExpressionWrapper<Tables, 'query_history', SqlBool>;

const MAX_ENTRIES = 1000;
const MAX_SQL_LENGTH = 50_000;
const MAX_ERROR_LENGTH = 1000;

function ownOf(caller: Caller): Filter {
  return (where) => where.and({ user_id: caller.userId, org_id: caller.orgId });
}

/** Runs a query and records it, however it ends. A success shares its result's commit, and so costs no other. */
export async function remembering(
  { store, now, log }: Platform,
  caller: Caller,
  execution: Execution,
  run: (execution: Execution) => Promise<Executed>,
): Promise<Executed> {
  const startedAt = now();
  const sql = storable(execution.sql, MAX_SQL_LENGTH);
  if (sql.trim() === '' || execution.readers || execution.scheduled) return run(execution);
  const asked = {
    id: newId(startedAt),
    user_id: caller.userId,
    org_id: caller.orgId,
    connector_id: execution.connectorId ?? null,
    started_at: startedAt,
    is_whole: Number(execution.sql.length <= MAX_SQL_LENGTH),
    sql,
    sql_key: nameKey(sql),
  };
  const record = (tx: Tx, outcome: Outcome): Promise<void> =>
    addEntry(tx, caller, { ...asked, ...outcome, duration_ms: Math.max(0, now() - startedAt) });
  try {
    return await run({
      ...execution,
      withResult: (tx, row_count) => record(tx, { state: 'succeeded', error: null, row_count }),
    });
  } catch (error) {
    await store
      .transact((tx) => record(tx, outcomeOfError(error)))
      .catch((err: unknown) => log.warn({ err }, 'could not add a query to its history'));
    throw error;
  }
}

/** A query whose result's file could not be stored is recorded twice, and the failure stands. */
async function addEntry(tx: Tx, caller: Caller, row: Row): Promise<void> {
  const { state, error, row_count } = row;
  await tx
    .insertInto('query_history')
    .values(row)
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ state, error, row_count }))
    .execute();
  const own = tx.selectFrom('query_history').select('id').where(ownOf(caller));
  const newestSurplus = own.orderBy('id', 'desc').limit(1).offset(MAX_ENTRIES);
  await tx.deleteFrom('query_history').where(ownOf(caller)).where('id', '<=', newestSurplus).execute();
}

function outcomeOfError(error: unknown): Outcome {
  const message = error instanceof AetherError ? storable(error.message, MAX_ERROR_LENGTH) : null;
  return hasCode(error, 'cancelled')
    ? { state: 'cancelled', error: null, row_count: null }
    : { state: 'failed', error: message, row_count: null };
}

/** PostgreSQL stores no NUL. */
function storable(text: string, maxLength: number): string {
  return text.slice(0, maxLength).replaceAll('\0', '\ufffd');
}

async function describe(db: Db, caller: Caller, rows: Row[]): Promise<PastQuery[]> {
  const connectors = await selectVisible(db, caller).where('resources.type', '=', 'connector').execute();
  const nameOf = (id: string): string =>
    connectors.find((connector) => connector.id === id)?.name ?? 'Unavailable connector';
  return rows.map((row) => ({
    id: row.id,
    sql: row.sql,
    isWhole: row.is_whole === 1,
    connector: row.connector_id === null ? null : { id: row.connector_id, name: nameOf(row.connector_id) },
    state: row.state,
    error: row.error,
    rowCount: row.row_count,
    durationMs: row.duration_ms,
    at: iso(row.started_at),
  }));
}

export function historyHandlers({ platform }: Parts): Handler[] {
  const { history } = queryHistoryOperations;
  const { db } = platform.store;
  return [
    implement(history.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ input, caller }) {
        let found = db.selectFrom('query_history').selectAll().where(ownOf(caller));
        for (const word of wordsOf(input.search ?? '')) found = found.where(holdsWord('sql_key', word));
        const page = await readPage(found, newestFirst('query_history'), input);
        return { ...page, items: await describe(db, caller, page.items) };
      },
    }),
    implement(history.delete, {
      effect: 'destroy',
      needs: () => MEMBER,
      async run({ input, caller, transact }) {
        await transact((tx) =>
          tx
            .deleteFrom('query_history')
            .where(ownOf(caller))
            .where('id', '=', input.id)
            .returning('id')
            .executeTakeFirstOrThrow(() => notFound('query in your history')),
        );
        return DONE;
      },
    }),
    implement(history.clear, {
      effect: 'destroy',
      needs: () => MEMBER,
      async run({ caller, transact }) {
        await transact((tx) => tx.deleteFrom('query_history').where(ownOf(caller)).execute());
        return DONE;
      },
    }),
  ];
}
