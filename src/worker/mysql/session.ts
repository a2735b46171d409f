import type { Connection, ResultSetHeader } from 'mysql2';
import type { Source } from '../../common/results/tasks.ts';
import { isPlainQuery, type Statement } from '../../common/sql/statements.ts';
import {
  type CatalogColumn,
  CONNECT_TIMEOUT_MS,
  INTERRUPT_TIMEOUT_MS,
  MAX_CATALOG_COLUMNS,
  type ServerFacts,
  type Session,
  type Sink,
} from '../sources/session.ts';
import { ask, openConnection } from './connection.ts';
import { checkStatement, runStatement } from './query.ts';
import { kindOf } from './types.ts';

const NO_LIMIT = '18446744073709551615';
const IN_TRANSACTION = 1;

const NOT_SYSTEM = "table_schema NOT IN ('information_schema', 'mysql', 'performance_schema', 'sys')";
const VIEWS_SQL = `SELECT table_schema, table_name FROM information_schema.tables
  WHERE table_type = 'VIEW' AND ${NOT_SYSTEM}`;
const COLUMNS_SQL = `SELECT table_schema, table_name, column_name, CAST(column_type AS CHAR), CAST(data_type AS CHAR)
  FROM information_schema.columns WHERE ${NOT_SYSTEM}
  ORDER BY table_schema <> DATABASE(), CAST(table_schema AS BINARY), CAST(table_name AS BINARY), ordinal_position
  LIMIT ${MAX_CATALOG_COLUMNS + 1}`;

/** What the lexer and the writing of parameters rely on: UTF-8, and a backslash that escapes. */
const TEXT_SETTINGS = `NAMES utf8mb4,
  sql_mode = TRIM(BOTH ',' FROM REPLACE(CONCAT(',', @@sql_mode, ','), ',NO_BACKSLASH_ESCAPES,', ','))`;

class MySqlSession implements Session {
  isOpen = true;
  private version = '';
  private mayHaveOtherSettings = false;
  private hasOnlyQueried = true;

  constructor(
    private readonly connection: Connection,
    private readonly source: Source,
  ) {
    connection.on('error', () => this.close());
  }

  async prepare(): Promise<void> {
    const { connection, source } = this;
    this.version ||= (await ask(connection, 'SELECT VERSION()'))[0]?.[0] ?? '';
    // The server's own timer comes first; this one is for when the server is gone. A stricter one stays.
    const [timer, perSecond] = this.version.includes('MariaDB')
      ? ['max_statement_time', 1]
      : ['max_execution_time', 1000];
    const time = (source.timeoutSeconds + 1) * perSecond;
    const timeout = `${timer} = IF(@@${timer} > 0, LEAST(@@${timer}, ${time}), ${time})`;
    await ask(connection, `SET autocommit = 1, sql_select_limit = ${NO_LIMIT}, ${timeout}, ${TEXT_SETTINGS}`);
    this.mayHaveOtherSettings = false;
  }

  async describeServer(): Promise<ServerFacts> {
    const [[account = ''] = []] = await ask(this.connection, 'SELECT CURRENT_USER()');
    const product = this.version.includes('MariaDB') ? 'MariaDB' : 'MySQL';
    return { version: `${product} ${this.version.split('-')[0]}`, user: account.replace(/@[^@]*$/, '') };
  }

  async listColumns(): Promise<CatalogColumn[]> {
    const views = new Set((await ask(this.connection, VIEWS_SQL)).map((names) => names.join('\0')));
    const rows = await ask(this.connection, COLUMNS_SQL);
    return rows.map(([schema = '', table = '', name = '', type = '', dataType = '']) => {
      return { schema, table, isView: views.has(`${schema}\0${table}`), name, type, kind: kindOf(dataType) };
    });
  }

  check(statement: Statement): void {
    checkStatement(statement, this.source.readOnly);
  }

  async run(statement: Statement, sink?: Sink): Promise<string> {
    const { connection } = this;
    const onlyReads = isPlainQuery(statement);
    if (this.mayHaveOtherSettings) await ask(connection, `SET ${TEXT_SETTINGS}`);
    // Before each statement, since a function that the last one called could have undone it.
    if (this.source.readOnly) await ask(connection, 'SET SESSION TRANSACTION READ ONLY');
    if (onlyReads && sink?.limit !== undefined)
      await ask(connection, `SET sql_select_limit = ${sink.limit + 1}`);
    this.mayHaveOtherSettings = !onlyReads;
    this.hasOnlyQueried &&= onlyReads;
    return runStatement(connection, statement, sink);
  }

  async hasOpenTransaction(): Promise<boolean> {
    const { serverStatus } = await ask<ResultSetHeader>(this.connection, 'DO 0');
    return (serverStatus & IN_TRANSACTION) !== 0;
  }

  async interrupt(): Promise<void> {
    const other = await openConnection(this.source, INTERRUPT_TIMEOUT_MS);
    await ask(other, `KILL QUERY ${this.connection.threadId}`).finally(() => other.end());
  }

  async keep(): Promise<void> {
    await ask(this.connection, 'ROLLBACK');
    await ask(this.connection, 'UNLOCK TABLES');
    await this.prepare();
  }

  async reset(): Promise<void> {
    // The protocol's reset leaves the database and the role as they are, which other statements can change.
    if (!this.hasOnlyQueried) return this.close();
    await new Promise<void>((resolve, reject) => {
      this.connection.reset((error) => (error ? reject(error) : resolve()));
    });
    await this.prepare();
  }

  close(): void {
    this.isOpen = false;
    this.connection.destroy();
  }
}

export async function open(source: Source): Promise<Session> {
  const session = new MySqlSession(await openConnection(source, CONNECT_TIMEOUT_MS), source);
  await session.prepare().catch((error: unknown) => {
    session.close();
    throw error;
  });
  return session;
}
