import { join } from 'node:path';
import { AetherError, messageOf } from '../../../common/errors.ts';
import { type Config, STORE_FILE } from '../config.ts';
import type { Log } from '../log.ts';
import { type Migration, migrate } from './migrations.ts';
import { platformMigrations } from './schema.ts';
import { openSqlite } from './sqlite.ts';
import { createStore, type Store } from './store.ts';

/** The store that the settings name, migrated. */
export async function openStore(
  config: Config,
  migrations: Migration[],
  log: Log,
  now: number,
): Promise<Store> {
  const store = config.databaseUrl
    ? createStore(await (await import('./postgres.ts')).openPostgres(config.databaseUrl, log))
    : openSqliteStore(join(config.dataDir, STORE_FILE));
  try {
    await migrate(store, [...platformMigrations, ...migrations], now);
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
