import type { Selectable, SelectQueryBuilder } from 'kysely';
import { AetherError, notFound } from '../../common/errors.ts';
import type { Connection, ConnectionInput, Connector } from '../../common/operations/connectors.ts';
import { operations } from '../../common/operations/index.ts';
import type { Source, TaskOutput } from '../../common/results/tasks.ts';
import { BY_NAME, type ResourceRow, refuseNamesake, resourceOf, selectVisible } from '../access/index.ts';
import {
  type Caller,
  type Db,
  digestOf,
  type Handler,
  implement,
  MEMBER,
  MINUTE,
  may,
  type Platform,
  readPage,
  type Tables,
  type Tx,
} from '../platform/index.ts';
import { applyInput } from './connection-settings.ts';
import {
  checkedSource,
  loadConnector,
  resolveIdentity,
  type SavedConnector,
  sealPassword,
} from './identity.ts';
import type { Administration } from './interface.ts';
import type { Parts } from './parts.ts';

const CATALOG_TIMEOUT_SECONDS = 30;
const ADMINISTRATION_TIMEOUT_SECONDS = 120;
const SCHEMA_CACHE_MS = MINUTE;
/** An empty name would mean ClickHouse's `default`, who often may do anything and has no password. */
const NO_USER = 'choose_a_user';

type StoredFields = Omit<Selectable<Tables['connectors']>, 'id'>;
type ConnectorRow = ResourceRow & Omit<StoredFields, 'set_by_platform_admin'>;

function selectConnectors(
  db: Db,
  caller: Caller,
): SelectQueryBuilder<Tables, 'resources' | 'users' | 'connectors', ConnectorRow> {
  return selectVisible(db, caller)
    .innerJoin('connectors', 'connectors.id', 'resources.id')
    .select(['kind', 'settings', 'sealed_password']);
}

function connectorOf(row: ConnectorRow): Connector {
  const connection: Omit<Connection, 'kind'> = JSON.parse(row.settings);
  return { ...resourceOf(row), kind: row.kind, ...connection, hasPassword: row.sealed_password !== null };
}

async function getConnector(db: Db, caller: Caller, id: string): Promise<Connector> {
  return connectorOf(
    await selectConnectors(db, caller)
      .where('resources.id', '=', id)
      .executeTakeFirstOrThrow(() => notFound('connector')),
  );
}

/** Whoever points a connector somewhere new answers to the outbound guard for it. */
function withInput(
  caller: Caller,
  input: ConnectionInput,
  saved?: SavedConnector,
): SavedConnector & { isNewTarget: boolean } {
  const { credentials, isNewTarget } = applyInput(input, saved?.credentials);
  const author = saved && !isNewTarget ? saved.author : { platformAdmin: caller.platformAdmin };
  return { credentials, author, isNewTarget };
}

function storedFields(platform: Platform, id: string, { credentials, author }: SavedConnector): StoredFields {
  const { kind, password, ...connection } = credentials;
  return {
    kind,
    settings: JSON.stringify(connection),
    sealed_password: sealPassword(platform, id, password),
    set_by_platform_admin: Number(author.platformAdmin),
  };
}

/** Members' own passwords go wherever a warehouse's connectors point. */
async function refuseUnlessAdmin({ warehouses }: Parts, db: Db, caller: Caller, id: string): Promise<void> {
  if (caller.role === 'admin' || !(await warehouses.roleOf(db, id))) return;
  throw new AetherError('forbidden', 'This connector is in a warehouse, so only an admin may change it.', {
    remedy: 'Ask an admin.',
  });
}

export async function forgetLogin(tx: Tx, id: string): Promise<void> {
  const saved = tx.selectFrom('connectors').select('settings').where('id', '=', id);
  const settings = JSON.stringify({
    ...JSON.parse((await saved.executeTakeFirstOrThrow()).settings),
    user: NO_USER,
  });
  await tx.updateTable('connectors').set({ settings, sealed_password: null }).where('id', '=', id).execute();
}

export async function administer(
  { platform, pool }: Parts,
  { orgId, connectorId, statements, signal }: Administration,
): Promise<TaskOutput<'administer'>> {
  const saved = await loadConnector(platform, platform.store.db, { orgId }, connectorId);
  const task = { source: await checkedSource(platform, saved), statements };
  const options = { signal, timeoutSeconds: ADMINISTRATION_TIMEOUT_SECONDS };
  return pool.run({ orgId, userId: 'warehouses' }, 'administer', task, options);
}

export function connectorHandlers(parts: Parts): Handler[] {
  const { platform, resources } = parts;
  const { store } = platform;
  const { connectors } = operations;
  return [
    implement(connectors.create, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { name, ...input }, caller, transact }) {
        const connector = withInput(caller, input);
        await checkedSource(platform, connector);
        return transact(async (tx) => {
          const { id } = await resources.create(tx, caller, { type: 'connector', name });
          await refuseNamesake(tx, caller, id);
          await tx
            .insertInto('connectors')
            .values({ id, ...storedFields(platform, id, connector) })
            .execute();
          return getConnector(tx, caller, id);
        });
      },
    }),

    implement(connectors.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ input, caller }) {
        const page = await readPage(selectConnectors(store.db, caller), BY_NAME, input);
        return { ...page, items: page.items.map(connectorOf) };
      },
    }),

    implement(connectors.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'connector', id),
      run: ({ input, caller }) => getConnector(store.db, caller, input.id),
    }),

    implement(connectors.update, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'connector', id),
      async run({ input: { id, ...input }, caller, transact }) {
        const proposed = withInput(caller, input, await loadConnector(platform, store.db, caller, id));
        if (proposed.isNewTarget) await checkedSource(platform, proposed);
        return transact(async (tx) => {
          // Touching locks the resource, so the input is applied to the latest settings and loses nobody's change.
          await resources.touch(tx, id);
          await refuseUnlessAdmin(parts, tx, caller, id);
          const changed = withInput(caller, input, await loadConnector(platform, tx, caller, id));
          if (changed.credentials.kind !== 'clickhouse' && (await parts.warehouses.roleOf(tx, id)))
            throw new AetherError('conflict', 'A connector in a warehouse must stay a ClickHouse one.');
          await tx
            .updateTable('connectors')
            .set(storedFields(platform, id, changed))
            .where('id', '=', id)
            .execute();
          return getConnector(tx, caller, id);
        });
      },
    }),
  ];
}

/** A saved connector is tried as the caller's queries would run. An admin tries a provisioner as it provisions. */
async function sourceToTest(
  parts: Parts,
  caller: Caller,
  { id, ...input }: ConnectionInput & { id?: string | undefined },
  onTarget: (target: { host: string; port: number }) => void,
): Promise<Source> {
  const { platform, warehouses } = parts;
  const { db } = platform.store;
  const connector = withInput(caller, input, id ? await loadConnector(platform, db, caller, id) : undefined);
  onTarget({ host: connector.credentials.host, port: connector.credentials.port });
  if (id && Object.keys(input).length === 0) {
    const provisions = caller.role === 'admin' && (await warehouses.roleOf(db, id)) === 'provisioner';
    if (!provisions) return resolveIdentity(parts, caller, id);
  }
  if (id) await refuseUnlessAdmin(parts, db, caller, id);
  return checkedSource(platform, connector);
}

/** The operations that ask the database about itself. */
export function catalogHandlers(parts: Parts): Handler[] {
  const { pool } = parts;
  const { connectors } = operations;
  /** By a digest of the whole source, so that neither another identity nor changed settings find an entry. */
  const schemas = new Map<string, TaskOutput<'schema'>>();

  return [
    implement(connectors.test, {
      effect: 'read',
      needs: ({ id, ...changes }) =>
        id ? may(Object.keys(changes).length > 0 ? 'edit' : ['use', 'edit'], 'connector', id) : MEMBER,
      async run({ input, caller, signal, audit }) {
        const source = await sourceToTest(parts, caller, input, audit);
        return pool.run(caller, 'probe', { source }, { signal, timeoutSeconds: CATALOG_TIMEOUT_SECONDS });
      },
    }),

    implement(connectors.schema, {
      effect: 'read',
      needs: ({ id }) => may('use', 'connector', id),
      async run({ input, caller, signal }) {
        const source = await resolveIdentity(parts, caller, input.id);
        const key = digestOf(JSON.stringify(source));
        const cached = input.refresh ? undefined : schemas.get(key);
        if (cached) return cached;
        const schema = await pool.run(
          caller,
          'schema',
          { source },
          { signal, timeoutSeconds: CATALOG_TIMEOUT_SECONDS },
        );
        schemas.set(key, schema);
        setTimeout(() => schemas.delete(key), SCHEMA_CACHE_MS).unref();
        return schema;
      },
    }),
  ];
}
