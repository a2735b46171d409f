// For commands that work on an installation without being its server.
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { AetherError } from '../../common/errors.ts';
import { type Config, STORE_FILE } from './config.ts';
import { lockDirectory } from './directory-lock.ts';
import { createLog } from './log.ts';
import type { Migration } from './store/migrations.ts';
import { openStore } from './store/opening.ts';
import type { Store } from './store/store.ts';

/** The folder that a backup is unpacked in. */
export const RESTORING = 'restore-in-progress';

/** A server would start afresh there, and take what was restored for leftovers. */
export function refuseIfHalfRestored({ dataDir }: Config): void {
  if (!existsSync(join(dataDir, RESTORING)) || existsSync(join(dataDir, STORE_FILE))) return;
  throw new AetherError('bad_config', `A restore into ${dataDir} has not finished.`, {
    remedy: 'Run `aether restore` again.',
  });
}

export function refuseIfNoData({ databaseUrl, dataDir }: Config): void {
  if (databaseUrl || existsSync(join(dataDir, STORE_FILE))) return;
  throw new AetherError('bad_config', `There is no Aether data in ${dataDir}.`, { remedy: 'Give --data.' });
}

/** Keeps any server out of the data directory meanwhile, and refuses if one is in it. */
export async function whileStopped<Result>(config: Config, work: () => Promise<Result>): Promise<Result> {
  await mkdir(config.dataDir, { recursive: true, mode: 0o700 });
  const release = lockDirectory(config.dataDir);
  return work().finally(release);
}

export async function withStore<Result>(
  config: Config,
  migrations: Migration[],
  work: (store: Store) => Promise<Result>,
): Promise<Result> {
  refuseIfNoData(config);
  const store = await openStore(config, migrations, createLog(config.logLevel), Date.now());
  return work(store).finally(store.close);
}
