// The locks are the kernel's, taken through SQLite, so they go with the process however that ends, and no stale file
// can block a restart.
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { AetherError } from '../../common/errors.ts';

const STATEMENTS = { alone: 'begin exclusive', shared: 'begin; select * from sqlite_master' };

/** Returns the release, or undefined if someone else's lock is in the way. */
export function tryLock(file: string, mode: keyof typeof STATEMENTS = 'alone'): (() => void) | undefined {
  const lock = new Database(file, { timeout: 0 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec(STATEMENTS[mode]);
    return () => lock.close();
  } catch (cause) {
    lock.close();
    if (cause instanceof Database.SqliteError && cause.code === 'SQLITE_BUSY') return undefined;
    throw cause;
  }
}

/** Claims a data directory, and returns the release. The servers of one PostgreSQL store share it. */
export function lockDirectory(dataDir: string, mode?: keyof typeof STATEMENTS): () => void {
  const release = tryLock(join(dataDir, 'server.lock'), mode);
  if (!release) throw directoryInUse(dataDir);
  return release;
}

export function directoryInUse(dataDir: string): AetherError {
  return new AetherError('bad_config', `Another Aether server is using ${dataDir}.`, {
    remedy: 'Stop it first, or choose another directory with --data.',
  });
}
