import { AetherError, notFound } from '../../common/errors.ts';
import type { Connection } from '../../common/operations/connectors.ts';
import type { Source } from '../../common/results/tasks.ts';
import type { Dialect } from '../../common/sql/lexer.ts';
import { type Caller, type Db, digestOf, type Platform } from '../platform/index.ts';
import type { Credentials } from './connection-settings.ts';
import type { Parts } from './parts.ts';

export interface SavedConnector {
  credentials: Credentials & Pick<Source, 'generation'>;
  /** Who chose its address, for the outbound guard. */
  author: { platformAdmin: boolean };
}

export async function loadConnector(
  { secrets }: Platform,
  db: Db,
  caller: Pick<Caller, 'orgId'>,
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
 * The one place that decides as whom, and where, a caller's work on a connector runs. In a warehouse that is their
 * own user, on the service that they chose, or nothing. Anywhere else it is the connector's saved user.
 */
async function loginOf(
  { platform, warehouses }: Parts,
  caller: Caller,
  connectorId: string,
): Promise<SavedConnector> {
  const { db } = platform.store;
  // In this order, a connector that leaves its warehouse meanwhile cannot give the login that it had there.
  const role = await warehouses.roleOf(db, connectorId);
  const named = await loadConnector(platform, db, caller, connectorId);
  if (!role) return named;
  if (caller.sharedOnly) throw onlyPersonal();
  const { serviceId, ...own } = await warehouses.route(caller, connectorId);
  const service = serviceId === connectorId ? named : await loadConnector(platform, db, caller, serviceId);
  // The SQL must mean the same on whichever service it runs.
  const { database } = named.credentials;
  const readOnly = named.credentials.readOnly || service.credentials.readOnly;
  return { ...service, credentials: { ...service.credentials, database, readOnly, ...own } };
}

function onlyPersonal(): AetherError {
  return new AetherError(
    'forbidden',
    'This data is read with each person’s own database user, and others would see it here.',
    { remedy: 'Run the query yourself, and pin its result if they may see it.' },
  );
}

export async function resolveIdentity(parts: Parts, caller: Caller, connectorId: string): Promise<Source> {
  return checkedSource(parts.platform, await loginOf(parts, caller, connectorId));
}

/** Tells apart the identities that `resolveIdentity` gives, and refuses what it does, without looking up the host. */
export async function identityOn(parts: Parts, caller: Caller, connectorId: string): Promise<string> {
  const { password: _, ...settings } = (await loginOf(parts, caller, connectorId)).credentials;
  return digestOf(JSON.stringify([connectorId, settings]));
}

/** Whether each member is their own user on any of these connectors. */
export async function arePersonal(
  { platform, warehouses }: Parts,
  connectorIds: (string | null)[],
): Promise<boolean> {
  for (const id of new Set(connectorIds))
    if (id && (await warehouses.roleOf(platform.store.db, id))) return true;
  return false;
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
