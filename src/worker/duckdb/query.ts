import type { DuckDBResult } from '@duckdb/node-api';
import { AetherError, messageOf } from '../../common/errors.ts';
import { type CutReason, FIRST_PAGE_ROWS } from '../../common/operations/results.ts';
import type { Destination, Stored, StoredColumn, TaskInput } from '../../common/results/tasks.ts';
import { type Statement, splitStatements } from '../../common/sql/statements.ts';
import type { TaskContext } from '../context.ts';
import { commandOnly, RAW_BYTES_PER_STORED_BYTE, sendEarlyPage, storeRows } from '../results/store.ts';
import { interruptibly } from '../sources/sessions.ts';
import { Holders } from '../temporary.ts';
import { type Database, duckdb } from './database.ts';
import type { LastingSandbox } from './lasting-sandbox.ts';
import type { Sandboxes } from './sandboxes.ts';
import { columnOf } from './types.ts';

const FILE_STATEMENTS = new Set(['copy', 'export', 'import', 'install', 'load']);
const SIZE_CHECK_MS = 50;
const NO_FILES = 'Drop the file on the notebook, or pass it with --file, then use it as a table.';

const REMEDIES: Record<string, string> = {
  Permission: NO_FILES,
  'Out of Memory':
    'Work on fewer rows or columns at once, or ask an admin to raise AETHER_WORKER_MEMORY_BYTES.',
};

const holders = new Holders<LastingSandbox>();

export async function queryDuckDb(
  sandboxes: Sandboxes,
  query: TaskInput<'duckdb'>,
  context: TaskContext,
): Promise<Stored> {
  const { inputs, scope } = query;
  const run = (sandbox: Database): Promise<Stored> => runScript(sandbox, query, context);
  if (scope)
    return holders.use(
      scope,
      () => sandboxes.openLasting(),
      (lasting) => lasting.run(inputs, run),
    );
  const sandbox = await sandboxes.open(inputs, context.scratchPath());
  return run(sandbox).finally(() => sandboxes.retire(sandbox));
}

function runScript(
  sandbox: Database,
  { sql, to }: TaskInput<'duckdb'>,
  context: TaskContext,
): Promise<Stored> {
  return interruptibly(sandbox.connection, context.signal, async () => {
    const statements = splitStatements(sql, 'duckdb');
    let stored = commandOnly('');
    for (const statement of statements) {
      context.signal.throwIfAborted();
      const destination = statement === statements.at(-1) ? to : undefined;
      stored = await runStatement(sandbox, statement, destination, context).catch((error: unknown) => {
        throw failureOf(error, statement);
      });
    }
    return stored;
  });
}

async function runStatement(
  sandbox: Database,
  statement: Statement,
  to: Destination | undefined,
  context: TaskContext,
): Promise<Stored> {
  const [keyword = ''] = statement.keywords;
  const verb = keyword.toUpperCase();
  if (FILE_STATEMENTS.has(keyword)) {
    throw new AetherError(
      'query_failed',
      `The built-in DuckDB does not run ${verb}: it has no files of its own.`,
      {
        remedy: `${NO_FILES} To save rows, export the result.`,
        details: { position: statement.start },
      },
    );
  }
  const result = await sandbox.connection.stream(statement.text);
  try {
    if (to && result.returnType === duckdb.ResultReturnType.QUERY_RESULT)
      return await store(result, to, context);
    while ((await result.fetchChunk())?.rowCount) context.signal.throwIfAborted();
    const changedRows = result.returnType === duckdb.ResultReturnType.CHANGED_ROWS;
    return commandOnly(changedRows ? `${verb} ${result.rowsChanged}` : verb);
  } finally {
    result.closeSync();
  }
}

/** Rows leave the sandbox chunk by chunk, without becoming JavaScript values, so it needs no file to write to. */
async function store(result: DuckDBResult, to: Destination, context: TaskContext): Promise<Stored> {
  const { database } = context;
  const types = result.columnTypes();
  const columns = types.map((type, index) => columnOf(result.columnName(index), type));
  const definitions = types.map((type, index) => `c${index} ${type}`);
  await database.run(`CREATE OR REPLACE TABLE staged (${definitions.join(', ')})`);
  try {
    const casts = columns.map((column, index) => `CAST(c${index} AS ${column.storage}) AS c${index}`);
    const select = `SELECT ${casts.join(', ')} FROM staged`;
    const staged = await stage(result, { select, columns }, to, context);
    return await storeRows(database, { select, columns, ...staged }, to);
  } finally {
    await database.run('DROP TABLE staged');
  }
}

async function stage(
  result: DuckDBResult,
  source: { select: string; columns: StoredColumn[] },
  to: Destination,
  context: TaskContext,
): Promise<{ rowCount: number; rawBytes: number; cut: CutReason | null }> {
  const { database } = context;
  const limit = to.limit ?? Number.POSITIVE_INFINITY;
  const appender = await database.connection.createAppender('staged');
  let owesPage = to.wantsEarlyPage;
  let checkedAt = performance.now();
  let rowCount = 0;
  let cut: CutReason | null = null;
  try {
    for await (const chunk of result) {
      context.signal.throwIfAborted();
      if (performance.now() - checkedAt > SIZE_CHECK_MS && rowCount > 0) {
        appender.flushSync();
        if ((await stagedBytes(database)) > to.maxBytes * RAW_BYTES_PER_STORED_BYTE) cut = 'size_limit';
        checkedAt = performance.now();
      }
      if (cut) break;
      if (rowCount + chunk.rowCount > limit) {
        chunk.rowCount = limit - rowCount;
        cut = 'row_limit';
      }
      appender.appendDataChunk(chunk);
      rowCount += chunk.rowCount;
      if (cut) break;
      if (owesPage && rowCount >= FIRST_PAGE_ROWS) {
        owesPage = false;
        appender.flushSync();
        await sendEarlyPage(context, source.select, source.columns);
      }
    }
  } finally {
    appender.closeSync();
  }
  return { rowCount, cut, rawBytes: rowCount > FIRST_PAGE_ROWS ? await stagedBytes(database) : 0 };
}

async function stagedBytes(database: Database): Promise<number> {
  const [bytes] = await database.firstRow(
    'SELECT sum(memory_usage_bytes + temporary_storage_bytes) FROM duckdb_memory()',
  );
  return Number(bytes);
}

interface DuckDbFailure {
  exception_type: string;
  exception_message: string;
  /** In bytes of UTF-8. */
  position?: string;
  /** For a catalog error, what was looked for. */
  type?: string;
}

function failureOf(error: unknown, statement: Statement): AetherError {
  if (error instanceof AetherError) return error;
  const json = /\{"exception_type".*\}/s.exec(messageOf(error))?.[0];
  if (!json)
    return new AetherError('query_failed', messageOf(error), { details: { position: statement.start } });
  const failure: DuckDbFailure = JSON.parse(json);
  const before = Buffer.from(statement.text).subarray(0, Number(failure.position ?? 0));
  // DuckDB would suggest one of its own catalog's tables, or settings that are locked.
  const message = failure.exception_message
    .replace(/\nDid you mean "(pg_|duckdb_|sqlite_|information_schema|system\.).*/, '')
    .replace(/\s+Possible solutions:.*/s, '');
  return new AetherError('query_failed', message, {
    remedy: REMEDIES[failure.exception_type],
    details: {
      position: statement.start + before.toString().length,
      ...(failure.type === 'Table' && { missingTable: true }),
    },
  });
}
