// Opens, lends and pools sessions. All are one member's, as the worker is.
import { AetherError } from '../../common/errors.ts';
import type { Source, TemporaryScope } from '../../common/results/tasks.ts';
import { type ConnectorKind, KINDS } from '../../common/sql/connector-kinds.ts';
import { Holders } from '../temporary.ts';
import { reasonOf } from './failures.ts';
import { type Driver, NoTls, type Session } from './session.ts';

const IDLE_MS = 60_000;
const INTERRUPT_AGAIN_MS = 200;

const DRIVERS: Record<ConnectorKind, () => Promise<Driver>> = {
  postgres: () => import('../postgres/session.ts'),
  mysql: () => import('../mysql/session.ts'),
  clickhouse: () => import('../clickhouse/session.ts'),
  opensearch: () => import('../opensearch/session.ts'),
};

async function open(source: Source): Promise<Session> {
  const driver = await DRIVERS[source.kind]();
  try {
    return await driver.open(source);
  } catch (error) {
    if (error instanceof NoTls && source.tls === 'prefer') return open({ ...source, tls: 'disable' });
    const place = `${KINDS[source.kind].label} at ${source.host}:${source.port}`;
    throw new AetherError('connection_failed', `Could not connect to ${place}: ${reasonOf(error)}.`, {
      remedy: "Check the connector's host, port, database, user, password and TLS setting.",
    });
  }
}

/** Sessions that are being reset, or have been, by their source. */
const idle = new Map<string, { session: Session; ready: Promise<void>; timer: NodeJS.Timeout }>();

function park(key: string, session: Session): void {
  const ready = session.reset().catch(() => session.close());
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

/**
 * Stops the statement that `work` runs when the signal aborts, or when `work` itself calls `interrupt`. It ends
 * only when no such request is on its way, since one could land on whatever runs next.
 */
export async function interruptibly<T>(
  session: { interrupt(): unknown },
  signal: AbortSignal,
  work: (interrupt: () => void) => Promise<T>,
): Promise<T> {
  const sent: Promise<unknown>[] = [];
  let timer: NodeJS.Timeout | undefined;
  const send = (): void => void sent.push(Promise.allSettled([session.interrupt()]));
  function interrupt(): void {
    if (timer) return;
    // A request that arrives before the statement does nothing.
    timer = setInterval(send, INTERRUPT_AGAIN_MS);
    send();
  }
  signal.addEventListener('abort', interrupt);
  try {
    signal.throwIfAborted();
    return await work(interrupt);
  } finally {
    signal.removeEventListener('abort', interrupt);
    clearInterval(timer);
    await Promise.all(sent);
  }
}

/** Lends a session in its initial state. Nothing set in it, and no open transaction, outlasts `work`. */
export async function withSession<T>(source: Source, work: (session: Session) => Promise<T>): Promise<T> {
  const key = JSON.stringify(source);
  const session = (await take(key)) ?? (await open(source));
  try {
    const outcome = await work(session);
    park(key, session);
    return outcome;
  } catch (error) {
    session.close();
    throw error;
  }
}

const holders = new Holders<Session>();

/** Lends the session that holds a scope's temporary tables. It is never pooled, and survives a failed statement. */
export function withKeptSession<T>(
  source: Source,
  scope: TemporaryScope,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  async function openKept(): Promise<Session> {
    const session = await open(source);
    await keep(session);
    return session;
  }
  return holders.use(scope, openKept, (session) => work(session).finally(() => keep(session)));
}

function keep(session: Session): Promise<void> {
  return session.keep().catch(() => session.close());
}
