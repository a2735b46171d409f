import type { Selectable, SelectQueryBuilder } from 'kysely';
import { notFound } from '../../common/errors.ts';
import type { Connection, ConnectionInput, Connector } from '../../common/operations/connectors.ts';
import { operations } from '../../common/operations/index.ts';
import type { TaskOutput } from '../../common/results/tasks.ts';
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
} from '../platform/index.ts';
import { applyInput } from './connection-settings.ts';
import {
  checkedSource,
  loadConnector,
  resolveIdentity,
  type SavedConnector,
  sealPassword,
} from './identity.ts';
import type { Parts } from './parts.ts';

const CATALOG_TIMEOUT_SECONDS = 30;
const SCHEMA_CACHE_MS = MINUTE;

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

export function connectorHandlers({ platform, resources }: Parts): Handler[] {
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
          const changed = withInput(caller, input, await loadConnector(platform, tx, caller, id));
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

/** The operations that ask the database about itself. */
export function catalogHandlers({ platform, pool }: Parts): Handler[] {
  const { connectors } = operations;
  /** By a digest of the whole source, so that neither another identity nor changed settings find an entry. */
  const schemas = new Map<string, TaskOutput<'schema'>>();

  return [
    implement(connectors.test, {
      effect: 'read',
      needs: ({ id, ...changes }) =>
        id ? may(Object.keys(changes).length > 0 ? 'edit' : ['use', 'edit'], 'connector', id) : MEMBER,
      async run({ input: { id, ...input }, caller, signal, audit }) {
        const saved = id ? await loadConnector(platform, platform.store.db, caller, id) : undefined;
        const connector = withInput(caller, input, saved);
        audit({ host: connector.credentials.host, port: connector.credentials.port });
        const source = await checkedSource(platform, connector);
        return pool.run(caller, 'probe', { source }, { signal, timeoutSeconds: CATALOG_TIMEOUT_SECONDS });
      },
    }),

    implement(connectors.schema, {
      effect: 'read',
      needs: ({ id }) => may('use', 'connector', id),
      async run({ input, caller, signal }) {
        const source = await resolveIdentity(platform, caller, input.id);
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
