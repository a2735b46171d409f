import { connect } from 'node:net';
import pg from 'pg';
import { messageOf } from '../../common/errors.ts';
import type { Source } from '../../common/results/tasks.ts';
import type { Statement } from '../../common/sql/statements.ts';
import {
  type CatalogColumn,
  CONNECT_TIMEOUT_MS,
  INTERRUPT_TIMEOUT_MS,
  NoTls,
  type ServerFacts,
  type Session,
  type Sink,
  tlsOptions,
} from '../sources/session.ts';
import { listColumns } from './catalog.ts';
import { exchange } from './exchange.ts';
import { checkCopy, failureOf, fetchRows } from './query.ts';

const CANCEL_REQUEST_CODE = 80_877_102;

/** How values must be printed to be read back exactly. The time zone is left alone: it changes what queries mean. */
const OUTPUT_SETTINGS = `SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3;
  SET bytea_output = hex; SET client_encoding = 'UTF8'`;

/** Ends a query whose worker was killed. Only some versions and systems can. */
const WATCH_CLIENT = 'SET client_connection_check_interval = 1000';
const CAN_WATCH_CLIENT = `SELECT FROM pg_settings
  WHERE name = 'client_connection_check_interval' AND version() ILIKE '%linux%'`;

type Client = pg.Client & { processID: number; secretKey: number };

export class PostgresSession implements Session {
  /** Type names by OID and modifier. */
  readonly typeNames = new Map<string, string>();
  isOpen = true;
  private canWatchClient: boolean | undefined;
  private mayHaveOtherSettings = false;

  constructor(
    readonly client: Client,
    private readonly source: Source,
  ) {
    client.on('error', () => this.close());
  }

  async prepare(): Promise<void> {
    this.canWatchClient ??= (await this.client.query(CAN_WATCH_CLIENT)).rowCount === 1;
    const watch = this.canWatchClient ? WATCH_CLIENT : '';
    // The server's own timer comes first; this one is for when the server is gone.
    const timeout = `SET statement_timeout = ${(this.source.timeoutSeconds + 1) * 1000}`;
    await this.client.query(`${OUTPUT_SETTINGS}; SET standard_conforming_strings = on; ${timeout}; ${watch}`);
    this.mayHaveOtherSettings = false;
  }

  async describeServer(): Promise<ServerFacts> {
    const { rows } = await this.client.query(
      "SELECT 'PostgreSQL ' || current_setting('server_version') AS version, current_user AS user",
    );
    return rows[0];
  }

  listColumns(): Promise<CatalogColumn[]> {
    return listColumns(this.client);
  }

  check(statement: Statement): void {
    checkCopy(statement, this.source.readOnly);
  }

  async run(statement: Statement, sink?: Sink): Promise<string> {
    const { client, source } = this;
    try {
      if (sink && this.mayHaveOtherSettings) await client.query(OUTPUT_SETTINGS);
      this.mayHaveOtherSettings = true;
      // Once a transaction has read something, it can no longer be made writable.
      if (source.readOnly) await client.query('BEGIN READ ONLY; SELECT 1');
      const tag = await (sink
        ? fetchRows(this, statement, sink)
        : exchange(client, statement.text, 'execute'));
      if (source.readOnly) await client.query('ROLLBACK');
      return tag;
    } catch (error) {
      throw failureOf(error, statement);
    }
  }

  async hasOpenTransaction(): Promise<boolean> {
    return this.client.getTransactionStatus() !== 'I';
  }

  interrupt(): Promise<void> {
    return new Promise<void>((resolve) => {
      const request = Buffer.alloc(16);
      const words = [request.length, CANCEL_REQUEST_CODE, this.client.processID, this.client.secretKey];
      for (const [index, word] of words.entries()) request.writeInt32BE(word, index * 4);
      const socket = connect({
        host: this.source.address,
        port: this.source.port,
        timeout: INTERRUPT_TIMEOUT_MS,
      });
      socket
        .on('timeout', () => socket.destroy())
        .on('error', () => resolve())
        .on('close', () => resolve());
      socket.resume().write(request);
    });
  }

  async keep(): Promise<void> {
    await this.client.query('ROLLBACK');
    await this.prepare();
  }

  async reset(): Promise<void> {
    await this.client.query('DISCARD ALL');
    await this.prepare();
  }

  close(): void {
    this.isOpen = false;
    void this.client.end();
  }
}

export async function open(source: Source): Promise<Session> {
  const client = new pg.Client({
    host: source.address,
    port: source.port,
    database: source.database,
    user: source.user,
    // As a function, even an empty password keeps the driver from looking in this machine's password file.
    password: () => source.password,
    ssl: tlsOptions(source) ?? false,
    application_name: 'Aether',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  });
  const session = new PostgresSession(client as Client, source);
  try {
    await client.connect();
    await session.prepare();
    return session;
  } catch (error) {
    session.close();
    if (messageOf(error).includes('does not support SSL')) throw new NoTls();
    throw messageOf(error).includes('password must be') ? new Error('it asks for a password') : error;
  }
}
