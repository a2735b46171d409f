import pg, { type FieldDef } from 'pg';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { Destination, Stored, StoredColumn, TaskInput } from '../../common/results/tasks.ts';
import { quoteText } from '../../common/sql/binding.ts';
import { isPlainQuery, type Statement, splitStatements } from '../../common/sql/statements.ts';
import type { TaskContext } from '../context.ts';
import { Collector } from '../results/collector.ts';
import { SPOOL_NULL } from '../results/spool.ts';
import { commandOnly } from '../results/store.ts';
import { exchange } from './exchange.ts';
import { OUTPUT_SETTINGS, type Session, withSession } from './session.ts';
import { storageOf } from './types.ts';

export async function queryPostgres(
  { sql, source, to }: TaskInput<'postgres'>,
  context: TaskContext,
): Promise<Stored> {
  const statements = splitStatements(sql, 'postgres');
  for (const statement of statements) checkCopy(statement, source.readOnly);

  const outcome = await withSession(source, context.signal, async (session) => {
    let last: Collector | string = '';
    for (const statement of statements) {
      context.signal.throwIfAborted();
      const isLast = statement === statements.at(-1);
      const run = (): Promise<Collector | string> =>
        isLast
          ? fetchRows(session, statement, to, context)
          : exchange(session.client, statement.text, 'execute');
      try {
        if (isLast && statements.length > 1) await session.client.query(OUTPUT_SETTINGS);
        last = await (source.readOnly ? withoutWriting(session, run) : run());
      } catch (error) {
        throw failureOf(error, statement);
      }
    }
    if (!session.cancelling && session.client.getTransactionStatus() !== 'I') throw leftOpen();
    return last;
  });
  return typeof outcome === 'string' ? commandOnly(outcome) : outcome.store();
}

function checkCopy({ keywords, start }: Statement, readOnly: boolean): void {
  if (keywords[0] !== 'copy') return;
  // A read-only transaction still lets COPY write files and start programs.
  if (!readOnly && !keywords.includes('stdin') && !keywords.includes('stdout')) return;
  throw new AetherError(
    'query_failed',
    `COPY cannot run ${readOnly ? 'read-only' : 'with STDIN or STDOUT'}.`,
    {
      remedy: 'Run a SELECT and export its result.',
      details: { position: start },
    },
  );
}

function leftOpen(): AetherError {
  return new AetherError(
    'query_failed',
    'The SQL left a transaction open, so its changes were rolled back.',
    {
      remedy: 'End it with COMMIT or ROLLBACK in the same query.',
    },
  );
}

async function withoutWriting<T>(session: Session, run: () => Promise<T>): Promise<T> {
  // Once a transaction has read something, it can no longer be made writable.
  await session.client.query('BEGIN READ ONLY; SELECT 1');
  const outcome = await run();
  if (!session.cancelling) await session.client.query('ROLLBACK');
  return outcome;
}

/** Gives the rows, or the command's tag for a statement that has none. */
async function fetchRows(
  session: Session,
  statement: Statement,
  to: Destination,
  context: TaskContext,
): Promise<Collector | string> {
  let fields: FieldDef[] = [];
  await exchange(session.client, statement.text, 'describe', {
    onFields(described) {
      fields = described;
    },
  });
  if (fields.length === 0) return exchange(session.client, statement.text, 'execute');

  const collector = new Collector(await columnsOf(session, fields), to, context);
  try {
    if (isPlainQuery(statement)) {
      await copyRows(session, statement, collector, to);
    } else {
      // Rows past a limit are dropped rather than cancelled, because the statement may be one that writes.
      await exchange(session.client, statement.text, 'execute', {
        onRow: (values) => collector.addRow(values),
      });
    }
  } finally {
    await collector.close();
  }
  return collector;
}

async function copyRows(
  session: Session,
  { text }: Statement,
  collector: Collector,
  to: Destination,
): Promise<void> {
  const query = to.limit === undefined ? text : `SELECT * FROM (${text}\n) AS limited LIMIT ${to.limit + 1}`;
  // Unquoted, a lone empty string would be an empty line.
  const quoting = collector.columns.length === 1 ? ', FORCE_QUOTE *' : '';
  const copy = `COPY (${query}\n) TO STDOUT (FORMAT csv, NULL ${quoteText(SPOOL_NULL, 'postgres')}${quoting})`;
  await exchange(session.client, copy, 'execute', {
    onCopyRow(line) {
      collector.addLine(line);
      if (collector.cut === 'size_limit') session.cancel();
    },
  }).catch((error: unknown) => {
    if (collector.cut !== 'size_limit') throw error;
  });
}

async function columnsOf(session: Session, fields: FieldDef[]): Promise<StoredColumn[]> {
  const keyOf = (field: FieldDef): string => `${field.dataTypeID}, ${field.dataTypeModifier}`;
  const unnamed = [...new Set(fields.map(keyOf))].filter((key) => !session.typeNames.has(key));
  if (unnamed.length > 0) {
    const calls = unnamed.map((key) => `pg_catalog.format_type(${key})`);
    await exchange(session.client, `SELECT ${calls.join(', ')}`, 'execute', {
      onRow(names) {
        for (const [index, key] of unnamed.entries()) session.typeNames.set(key, names[index] ?? 'unknown');
      },
    });
  }
  return fields.map((field) => ({
    name: field.name,
    type: session.typeNames.get(keyOf(field)) ?? 'unknown',
    ...storageOf(field.dataTypeID, field.dataTypeModifier),
  }));
}

function failureOf(error: unknown, statement: Statement): AetherError {
  if (!(error instanceof pg.DatabaseError)) {
    return new AetherError('connection_failed', `The query was broken off: ${messageOf(error)}.`, {
      remedy: 'If it changes data, check whether it did before you run it again.',
    });
  }
  // PostgreSQL counts characters from 1, where JavaScript counts UTF-16 units from 0.
  const before = [...statement.text].slice(0, Number(error.position ?? 1) - 1).join('');
  return new AetherError('query_failed', [error.message, error.detail].filter(Boolean).join('\n'), {
    remedy: error.hint,
    details: { position: statement.start + before.length, sqlState: error.code },
  });
}
