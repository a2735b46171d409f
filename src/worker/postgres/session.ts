import { connect, isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import pg from 'pg';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { PostgresSource } from '../../common/results/tasks.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const CANCEL_TIMEOUT_MS = 800;
const IDLE_MS = 60_000;
const CANCEL_REQUEST_CODE = 80_877_102;

/** How values must be printed to be read back exactly. The time zone is left alone: it changes what queries mean. */
export const OUTPUT_SETTINGS = `SET DateStyle = ISO; SET IntervalStyle = postgres; SET extra_float_digits = 3;
  SET bytea_output = hex; SET client_encoding = 'UTF8'`;

/** Ends a query whose worker was killed. Only some versions and systems can. */
const WATCH_CLIENT = 'SET client_connection_check_interval = 1000';
const CAN_WATCH_CLIENT = `SELECT FROM pg_settings
  WHERE name = 'client_connection_check_interval' AND version() ILIKE '%linux%'`;

type Client = pg.Client & { processID: number; secretKey: number };

export class Session {
  /** Type names by OID and modifier. */
  readonly typeNames = new Map<string, string>();
  isOpen = true;
  private canWatchClient: boolean | undefined;
  /** Set once a cancel is on its way, which could land on whatever runs next. */
  cancelling: Promise<void> | undefined;

  constructor(
    readonly client: Client,
    private readonly source: PostgresSource,
  ) {
    client.on('error', () => this.close());
  }

  async prepare(): Promise<void> {
    this.canWatchClient ??= (await this.client.query(CAN_WATCH_CLIENT)).rowCount === 1;
    const watch = this.canWatchClient ? WATCH_CLIENT : '';
    // The server's own timer comes first; this one is for when the server is gone.
    const timeout = `SET statement_timeout = ${(this.source.timeoutSeconds + 1) * 1000}`;
    await this.client.query(`${OUTPUT_SETTINGS}; SET standard_conforming_strings = on; ${timeout}; ${watch}`);
  }

  /** Asks the database, on a connection of its own, to stop the running statement, then hangs up. */
  cancel(): void {
    this.cancelling ??= new Promise<void>((resolve) => {
      const request = Buffer.alloc(16);
      const words = [request.length, CANCEL_REQUEST_CODE, this.client.processID, this.client.secretKey];
      for (const [index, word] of words.entries()) request.writeInt32BE(word, index * 4);
      const socket = connect({
        host: this.source.address,
        port: this.source.port,
        timeout: CANCEL_TIMEOUT_MS,
      });
      socket
        .on('timeout', () => socket.destroy())
        .on('error', () => resolve())
        .on('close', () => resolve());
      socket.resume().write(request);
    }).then(() => this.close());
  }

  close(): void {
    this.isOpen = false;
    void this.client.end();
  }
}

function tlsOptions({ tls, host, caCertificate }: PostgresSource): ConnectionOptions | false {
  if (tls === 'disable') return false;
  const servername = isIP(host) ? undefined : host;
  return { servername, rejectUnauthorized: tls === 'verify-full', ca: caCertificate || undefined };
}

async function open(source: PostgresSource): Promise<Session> {
  const client = new pg.Client({
    host: source.address,
    port: source.port,
    database: source.database,
    user: source.user,
    // As a function, even an empty password keeps the driver from looking in this machine's password file.
    password: () => source.password,
    ssl: tlsOptions(source),
    application_name: 'Aether',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  });
  const session = new Session(client as Client, source);
  try {
    await client.connect();
    await session.prepare();
    return session;
  } catch (error) {
    session.close();
    const reason = messageOf(error);
    if (source.tls === 'prefer' && reason.includes('does not support SSL'))
      return open({ ...source, tls: 'disable' });
    const cause = reason.includes('password must be') ? 'it asks for a password' : reason;
    throw new AetherError(
      'connection_failed',
      `Could not connect to PostgreSQL at ${source.host}:${source.port}: ${cause}.`,
      {
        remedy: "Check the connector's host, port, database, user, password and TLS setting.",
      },
    );
  }
}

/** Sessions that are being reset, or have been, by their source. All are one member's, as the worker is. */
const idle = new Map<string, { session: Session; ready: Promise<void>; timer: NodeJS.Timeout }>();

function park(key: string, session: Session): void {
  const ready = session.client
    .query('DISCARD ALL')
    .then(() => session.prepare())
    .catch(() => session.close());
  const timer = setTimeout(() => {
    idle.delete(key);
    session.close();
  }, IDLE_MS);
  idle.set(key, { session, ready, timer });
}

async function take(key: string): Promise<Session | undefined> {
  const parked = idle.get(key);
  if (!parked) return undefined;
  idle.delete(key);
  clearTimeout(parked.timer);
  await parked.ready;
  return parked.session.isOpen ? parked.session : undefined;
}

/** Lends a session in its initial state. Nothing set in it, and no open transaction, outlasts `work`. */
export async function withSession<T>(
  source: PostgresSource,
  signal: AbortSignal,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const key = JSON.stringify(source);
  const session = (await take(key)) ?? (await open(source));
  signal.addEventListener('abort', () => session.cancel());
  try {
    signal.throwIfAborted();
    const outcome = await work(session);
    if (!session.cancelling) park(key, session);
    return outcome;
  } catch (error) {
    session.close();
    throw error;
  } finally {
    await session.cancelling;
  }
}
