import { notFound } from '../../common/errors.ts';
import type { Connection } from '../../common/operations/connectors.ts';
import type { Source } from '../../common/results/tasks.ts';
import type { Dialect } from '../../common/sql/lexer.ts';
import { type Caller, type Db, digestOf, type Platform } from '../platform/index.ts';
import type { Credentials } from './connection-settings.ts';
import type { Identity } from './interface.ts';

export interface SavedConnector {
  credentials: Credentials;
  /** Who chose its address, for the outbound guard. */
  author: { platformAdmin: boolean };
}

export async function loadConnector(
  { secrets }: Platform,
  db: Db,
  caller: Caller,
  id: string,
): Promise<SavedConnector> {
  const row = await db
    .selectFrom('connectors')
    .innerJoin('resources', 'resources.id', 'connectors.id')
    .select(['kind', 'settings', 'sealed_password', 'set_by_platform_admin'])
    .where('connectors.id', '=', id)
    .where('org_id', '=', caller.orgId)
    .executeTakeFirstOrThrow(() => notFound('connector'));
  const connection: Omit<Connection, 'kind'> = JSON.parse(row.settings);
  const password = row.sealed_password ? secrets.open(row.sealed_password, `connector:${id}`) : '';
  return {
    credentials: { kind: row.kind, ...connection, password },
    author: { platformAdmin: row.set_by_platform_admin === 1 },
  };
}

export function sealPassword({ secrets }: Platform, id: string, password: string): string | null {
  return password ? secrets.seal(password, `connector:${id}`) : null;
}

/** The host is resolved and checked on every use: its name may have come to point elsewhere. */
export async function checkedSource(
  { guard }: Platform,
  { credentials, author }: SavedConnector,
): Promise<Source> {
  return { ...credentials, address: await guard.checkHost(credentials.host, author) };
}

/**
 * The one place that decides as whom, and where, a caller's work on a connector runs. Everyone who may use a
 * connector runs as its saved user.
 */
export async function resolveIdentity(
  platform: Platform,
  caller: Caller,
  connectorId: string,
): Promise<Source> {
  return checkedSource(platform, await loadConnector(platform, platform.store.db, caller, connectorId));
}

/** Tells apart the identities that `resolveIdentity` gives, without looking up the host. */
export async function identityOn(platform: Platform, caller: Caller, connectorId: string): Promise<Identity> {
  const { password: _, ...settings } = (await loadConnector(platform, platform.store.db, caller, connectorId))
    .credentials;
  return { key: digestOf(JSON.stringify([connectorId, settings])), isPersonal: false };
}

export async function dialectOf(db: Db, connectorId: string | null): Promise<Dialect> {
  if (connectorId === null) return 'duckdb';
  const row = await db
    .selectFrom('connectors')
    .select('kind')
    .where('id', '=', connectorId)
    .executeTakeFirst();
  return row?.kind ?? 'duckdb';
}
