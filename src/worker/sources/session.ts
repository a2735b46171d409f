// What each kind of database provides. Pooling, scripts, limits and cancelling are written once, on top of it.
import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { Column } from '../../common/results/columns.ts';
import type { Source, StoredColumn } from '../../common/results/tasks.ts';
import type { Statement } from '../../common/sql/statements.ts';
import type { Collector } from '../results/collector.ts';

export const CONNECT_TIMEOUT_MS = 10_000;
export const INTERRUPT_TIMEOUT_MS = 800;
export const MAX_CATALOG_COLUMNS = 100_000;

export interface ServerFacts {
  /** With the product's name: `MariaDB 10.11.6`. */
  version: string;
  user: string;
}

export interface CatalogColumn extends Column {
  schema: string;
  table: string;
  isView: boolean;
  isImplied?: boolean;
}

/** Where the rows of a script's last statement go. */
export interface Sink {
  /** The database need send no more than one row beyond this. */
  limit: number | undefined;
  start(columns: StoredColumn[]): Collector;
  /** Says that the collector is full. The statement is then interrupted, unless it may be one that writes. */
  stop(): void;
}

/** One connection to a database, which runs one statement at a time. */
export interface Session {
  readonly isOpen: boolean;
  describeServer(): Promise<ServerFacts>;
  /** What the user may read, table by table. It may stop once past `MAX_CATALOG_COLUMNS`. */
  listColumns(): Promise<CatalogColumn[]>;
  /** Runs a statement of Aether's own, and gives its few rows by column name, with NULL as the empty text. */
  administer?(sql: string, signal: AbortSignal): Promise<Record<string, string>[]>;
  /** Throws if a statement must not be sent. A whole script is checked before any of it runs. */
  check(statement: Statement): void;
  /** Gives what the statement did, such as `UPDATE 3`. What the database refuses is thrown as `query_failed`. */
  run(statement: Statement, sink?: Sink): Promise<string>;
  hasOpenTransaction(): Promise<boolean>;
  /** Asks the database, on another connection, to stop the running statement. */
  interrupt(): Promise<void>;
  /** Readies it for another script, some time later, with its temporary tables but no open transaction. */
  keep(): Promise<void>;
  /** Forgets all that statements have set or made. */
  reset(): Promise<void>;
  close(): void;
}

export interface Driver {
  /** Connects to `source.address`, and never looks up or follows another. */
  open(source: Source): Promise<Session>;
}

/** What `open` throws when it asked for TLS and the server has none. */
export class NoTls extends Error {
  constructor() {
    super('the server does not support SSL/TLS');
  }
}

export function tlsOptions({ tls, host, caCertificate }: Source): ConnectionOptions | undefined {
  if (tls === 'disable') return undefined;
  const name = isIP(host) ? { host } : { servername: host };
  return { ...name, rejectUnauthorized: tls === 'verify-full', ca: caCertificate || undefined };
}
