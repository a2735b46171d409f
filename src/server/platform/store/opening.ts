import { join } from 'node:path';
import { AetherError, messageOf } from '../../../common/errors.ts';
import type { Config } from '../config.ts';
import type { Log } from '../log.ts';
import { type Migration, migrate } from './migrations.ts';
import { platformMigrations } from './schema.ts';
import { openSqlite } from './sqlite.ts';
import { createStore, type Store } from './store.ts';

const MOVED = 'moved-to-postgres';

/** The store that the settings name, migrated. */
export async function openStore(
  config: Config,
  migrations: Migration[],
  log: Log,
  now: number,
): Promise<Store> {
  const store = config.databaseUrl
    ? createStore(await (await import('./postgres.ts')).openPostgres(config.databaseUrl, log))
    : openSqliteStore(join(config.dataDir, 'aether.db'));
  try {
    await migrate(store, [...platformMigrations, ...migrations], now);
    await refuseIfMoved(store);
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

function openSqliteStore(file: string): Store {
  try {
    return createStore(openSqlite(file));
  } catch (cause) {
    throw new AetherError('bad_config', `Cannot open ${file}: ${messageOf(cause)}.`, {
      remedy: 'Check that this user may write to it. If it is damaged, restore the directory from a backup.',
    });
  }
}

/** A server on the outdated copy would take the repositories and sandboxes that it does not know for leftovers. */
export async function markAsMoved(store: Store): Promise<void> {
  await store.db.insertInto('settings').values({ name: MOVED, value: 'true' }).execute();
}

async function refuseIfMoved({ db }: Store): Promise<void> {
  if (!(await db.selectFrom('settings').select('name').where('name', '=', MOVED).executeTakeFirst())) return;
  throw new AetherError('bad_config', "This installation's store has been moved to PostgreSQL.", {
    remedy: 'Start the server with AETHER_DATABASE_URL.',
  });
}
