import { join } from 'node:path';
import Database from 'better-sqlite3';
import { AetherError } from '../../common/errors.ts';

/**
 * Claims a data directory for this server, and returns the release. The lock is the kernel's, taken through
 * SQLite, so it goes with the process however that ends, and no stale file can block a restart.
 */
export function lockDirectory(dataDir: string): () => void {
  const lock = new Database(join(dataDir, 'server.lock'), { timeout: 0 });
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('begin exclusive');
  } catch (cause) {
    lock.close();
    if (!(cause instanceof Database.SqliteError) || cause.code !== 'SQLITE_BUSY') throw cause;
    throw new AetherError('bad_config', `Another Aether server is using ${dataDir}.`, {
      remedy: 'Stop it first, or choose another directory with --data.',
    });
  }
  return () => lock.close();
}
