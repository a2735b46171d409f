import pg, { type FieldDef } from 'pg';
import { AetherError } from '../../common/errors.ts';
import type { StoredColumn } from '../../common/results/tasks.ts';
import { quoteText } from '../../common/sql/binding.ts';
import { isPlainQuery, type Statement } from '../../common/sql/statements.ts';
import type { Collector } from '../results/collector.ts';
import { SPOOL_NULL } from '../results/spool.ts';
import type { Sink } from '../sources/session.ts';
import { exchange } from './exchange.ts';
import type { PostgresSession } from './session.ts';
import { MONEY, moneyAsNumber, storageOf } from './types.ts';

export function checkCopy({ keywords, start }: Statement, readOnly: boolean): void {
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

/** Gives the command's tag. */
export async function fetchRows(session: PostgresSession, statement: Statement, sink: Sink): Promise<string> {
  let fields: FieldDef[] = [];
  await exchange(session.client, statement.text, 'describe', {
    onFields(described) {
      fields = described;
    },
  });
  if (fields.length === 0) return exchange(session.client, statement.text, 'execute');

  const isMoney = fields.map((field) => field.dataTypeID === MONEY);
  const scale = isMoney.includes(true) ? await moneyScale(session) : undefined;
  const collector = sink.start(await columnsOf(session, fields));
  collector.source = session.client.connection.stream;
  const isPlain = isPlainQuery(statement);
  const query =
    isPlain && sink.limit !== undefined
      ? `SELECT * FROM (${statement.text}\n) AS limited LIMIT ${sink.limit + 1}`
      : statement.text;
  if (isPlain && scale === undefined) return copyRows(session, query, collector, sink);
  return exchange(session.client, query, 'execute', {
    onRow(values) {
      collector.addRow(
        values.map((text, index) => (text && isMoney[index] ? moneyAsNumber(text, scale ?? 0) : text)),
      );
      if (collector.cut === 'size_limit') sink.stop();
    },
  });
}

/** How many of an amount's digits come after the point, which the session's locale decides. */
async function moneyScale({ client }: PostgresSession): Promise<number> {
  const { rows } = await client.query('SELECT pg_catalog.scale(0::pg_catalog.money::numeric) AS scale');
  return rows[0].scale;
}

function copyRows(
  session: PostgresSession,
  query: string,
  collector: Collector,
  sink: Sink,
): Promise<string> {
  // Unquoted, a lone empty string would be an empty line.
  const quoting = collector.columns.length === 1 ? ', FORCE_QUOTE *' : '';
  const copy = `COPY (${query}\n) TO STDOUT (FORMAT csv, NULL ${quoteText(SPOOL_NULL, 'postgres')}${quoting})`;
  return exchange(session.client, copy, 'execute', {
    onCopyRow(line) {
      collector.addLine(line);
      if (collector.cut === 'size_limit') sink.stop();
    },
  });
}

async function columnsOf(session: PostgresSession, fields: FieldDef[]): Promise<StoredColumn[]> {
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

export function failureOf(error: unknown, statement: Statement): unknown {
  if (!(error instanceof pg.DatabaseError)) return error;
  // PostgreSQL counts characters from 1, where JavaScript counts UTF-16 units from 0.
  const before = [...statement.text].slice(0, Number(error.position ?? 1) - 1).join('');
  return new AetherError('query_failed', [error.message, error.detail].filter(Boolean).join('\n'), {
    remedy: error.hint,
    details: { position: statement.start + before.length, sqlState: error.code },
  });
}
