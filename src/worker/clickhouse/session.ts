import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { AetherError } from '../../common/errors.ts';
import { type Source, TEMPORARY_IDLE_MINUTES } from '../../common/results/tasks.ts';
import { isPlainQuery, type Statement } from '../../common/sql/statements.ts';
import type { TextRow } from '../duckdb/database.ts';
import type { Collector } from '../results/collector.ts';
import { offsetOfName, refusal } from '../sources/failures.ts';
import { excerptOf, HttpClient, unexpectedAnswer } from '../sources/http.ts';
import {
  type CatalogColumn,
  CONNECT_TIMEOUT_MS,
  INTERRUPT_TIMEOUT_MS,
  MAX_CATALOG_COLUMNS,
  type ServerFacts,
  type Session,
  type Sink,
} from '../sources/session.ts';
import { ERROR_START, FORMAT, RowReader, ServerError } from './rows.ts';
import { storageOf } from './types.ts';

const SESSION_SECONDS = '60';

const COLUMNS_SQL = `SELECT database, table, name, type,
    (database, table) IN (SELECT database, name FROM system.tables WHERE engine LIKE '%View')
  FROM system.columns WHERE lower(database) NOT IN ('', 'system', 'information_schema')
  ORDER BY database != currentDatabase(), database, table, position LIMIT ${MAX_CATALOG_COLUMNS + 1}`;

type Settings = Record<string, string>;

class ClickHouseSession implements Session {
  isOpen = true;
  private readonly http: HttpClient;
  /** Those that Aether wants and the user may change. */
  private settings: Settings = {};
  /** The database keeps a session only once a statement may have left something in it. */
  private session: Settings | undefined;
  private hasChangedDatabase = false;
  private running: { id: string; hangUp: AbortController } | undefined;

  constructor(private readonly source: Source) {
    this.http = new HttpClient(source);
  }

  async prepare(): Promise<void> {
    // The server's own timer comes first; this one is for when the server is gone.
    const seconds = this.source.timeoutSeconds + 1;
    const wanted: Settings = {
      date_time_output_format: 'iso',
      output_format_decimal_trailing_zeros: '1',
      cancel_http_readonly_queries_on_client_close: '1',
      max_execution_time: String(seconds),
      readonly: '1',
    };
    const names = Object.keys(wanted).map((name) => `'${name}'`);
    const sql = `SELECT name, value, readonly FROM system.settings WHERE name IN (${names.join(', ')})`;
    const found = await this.ask(sql, AbortSignal.timeout(CONNECT_TIMEOUT_MS));
    for (const [name = '', value, isFixed] of found) {
      if (name === 'readonly') {
        // Sent even if it is fixed, so that a user who can write is refused rather than let through.
        if (this.source.readOnly && value === '0') this.settings.readonly = '1';
        // A member's own user may not KILL QUERY, and hanging up stops only a read-only one. 2 still allows SETTINGS.
        else if (this.source.generation && value === '0' && isFixed === '0') this.settings.readonly = '2';
      } else if (
        isFixed === '0' &&
        !(name === 'max_execution_time' && Number(value) > 0 && Number(value) < seconds)
      ) {
        this.settings[name] = wanted[name] ?? '';
      }
    }
  }

  async describeServer(): Promise<ServerFacts> {
    const [[version, user = ''] = []] = await this.ask('SELECT version(), currentUser()');
    return { version: `ClickHouse ${version}`, user };
  }

  async listColumns(): Promise<CatalogColumn[]> {
    return (await this.ask(COLUMNS_SQL)).map(([schema = '', table = '', name = '', type = '', isView]) => {
      return { schema, table, isView: isView === '1', name, type, kind: storageOf(type, true).kind };
    });
  }

  async administer(sql: string, signal: AbortSignal): Promise<Record<string, string>[]> {
    let names: string[] = [];
    const rows = await this.ask(sql, signal, (columns) => {
      names = columns.map(({ name }) => name);
    });
    return rows.map((row) => Object.fromEntries(names.map((name, index) => [name, row[index] ?? ''])));
  }

  check(statement: Statement): void {
    const { keywords } = statement;
    if (
      keywords.some(
        (word, index) => word === 'totals' && keywords[index - 1] === 'with' && keywords[index + 1] !== 'as',
      )
    )
      throw refusal(statement, 'WITH TOTALS gives a row that is not part of the result.', 'Use WITH ROLLUP.');
  }

  async run(statement: Statement, sink?: Sink): Promise<string> {
    const [verb = ''] = statement.keywords;
    if (!isPlainQuery(statement))
      this.session ??= { session_id: randomUUID(), session_timeout: SESSION_SECONDS };
    const running = { id: randomUUID(), hangUp: new AbortController() };
    this.running = running;
    try {
      const settings = { ...this.session, query_id: running.id, ...this.settings };
      const response = await this.send(statement.text, settings, running.hangUp.signal);
      await this.readRows(response, statement, sink);
      this.hasChangedDatabase ||= verb === 'use';
      return verb.toUpperCase();
    } catch (error) {
      throw error instanceof ServerError ? failureOf(error.message, statement) : error;
    } finally {
      this.running = undefined;
    }
  }

  async hasOpenTransaction(): Promise<boolean> {
    return false;
  }

  async interrupt(): Promise<void> {
    const { running } = this;
    if (!running) return;
    const kill = `KILL QUERY WHERE query_id = '${running.id}'`;
    await this.ask(kill, AbortSignal.timeout(INTERRUPT_TIMEOUT_MS)).finally(() => running.hangUp.abort());
  }

  async keep(): Promise<void> {
    this.session ??= { session_id: randomUUID(), session_timeout: String((TEMPORARY_IDLE_MINUTES + 1) * 60) };
  }

  async reset(): Promise<void> {
    this.session = undefined;
    this.hasChangedDatabase = false;
  }

  close(): void {
    this.isOpen = false;
    this.http.close();
  }

  private async send(sql: string, settings: Settings, signal: AbortSignal): Promise<IncomingMessage> {
    const query = new URLSearchParams({ default_format: FORMAT, ...settings });
    if (this.source.database && !this.hasChangedDatabase) query.set('database', this.source.database);
    const response = await this.http.send({ path: `/?${query}`, body: sql, signal });
    if (response.statusCode === 200) return response;
    const text = await excerptOf(response);
    const start = text.search(ERROR_START);
    if (start >= 0) throw new ServerError(text.slice(start).trim());
    if (text.includes('clickhouse-client'))
      throw new Error('that port is for its native protocol, not for HTTP');
    throw unexpectedAnswer(response, 'ClickHouse');
  }

  /** Runs a statement of Aether's own. */
  private async ask(
    sql: string,
    signal: AbortSignal = new AbortController().signal,
    onColumns: (columns: { name: string }[]) => void = () => undefined,
  ): Promise<string[][]> {
    const response = await this.send(sql, {}, signal);
    if (response.headers['x-clickhouse-query-id'] === undefined) {
      response.destroy();
      throw unexpectedAnswer(response, 'ClickHouse');
    }
    const rows: string[][] = [];
    await new RowReader(response, onColumns, (row) => rows.push(row.map((value) => value ?? ''))).read();
    return rows;
  }

  private async readRows(response: IncomingMessage, statement: Statement, sink?: Sink): Promise<void> {
    if ((response.headers['x-clickhouse-format'] ?? FORMAT) !== FORMAT) {
      response.destroy();
      throw refusal(
        statement,
        'A query cannot choose its FORMAT here.',
        'Leave the clause out, and export the result.',
      );
    }
    const printsUtc = 'date_time_output_format' in this.settings;
    let collector: Collector | undefined;
    let moments: number[] = [];
    function onColumns(columns: { name: string; type: string }[]): void {
      const stored = columns.map((column) => ({ ...column, ...storageOf(column.type, printsUtc) }));
      moments = stored.flatMap(({ kind }, index) => (kind === 'timestamptz' ? index : []));
      collector = sink?.start(stored);
      if (collector) collector.source = response;
    }
    function onRow(row: TextRow): void {
      for (const index of moments) row[index] = momentOf(row[index] ?? null, statement);
      collector?.addRow(row);
      if (collector?.cut) sink?.stop();
    }
    await new RowReader(response, onColumns, onRow).read();
  }
}

function momentOf(text: string | null, statement: Statement): string | null {
  if (text === null) return null;
  if (text.endsWith('Z')) return `${text.slice(0, 10)} ${text.slice(11, -1)}+00`;
  throw refusal(statement, 'A query cannot change date_time_output_format here.', 'Use formatDateTime.');
}

function failureOf(text: string, statement: Statement): AetherError {
  const message = text
    .replace(ERROR_START, '')
    .replace(/\s*\(version \d.*$/s, '')
    .trim();
  const byte = /failed at position (\d+)/.exec(message)?.[1];
  const name = /(?:identifier|with name|Missing columns:) [`']([^`']+)/.exec(message)?.[1];
  const offset = byte
    ? Buffer.from(statement.text)
        .subarray(0, Number(byte) - 1)
        .toString().length
    : offsetOfName(statement, name, 'clickhouse');
  return new AetherError('query_failed', message, { details: { position: statement.start + offset } });
}

export async function open(source: Source): Promise<Session> {
  const session = new ClickHouseSession({ ...source, user: source.user || 'default' });
  await session.prepare().catch((error: unknown) => {
    session.close();
    throw error;
  });
  return session;
}
