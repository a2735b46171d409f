// Runs written straight into a server's SQLite store: more than could be launched, or in a chosen state.
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { newId } from '../../src/common/ids.ts';
import type { TestServer } from '../support/servers.ts';

type Row = Record<string, unknown>;

/** Copies an ended run, once for each set of changed columns. `name` and `owner_id` are its resource's. */
export function copyRun(server: TestServer, original: string, changes: Row[]) {
  const db = new Database(join(server.dataDir, 'aether.db'));
  const rowsOf = (table: string, key: string) =>
    db.prepare(`select * from ${table} where ${key} = ?`).all(original) as Row[];
  function copier(table: string, key: string) {
    const rows = rowsOf(table, key);
    const columns = Object.keys(rows[0]);
    const insert = db.prepare(`insert into ${table} (${columns}) values (${columns.map(() => '?')})`);
    return (id: string, changed: Row) => {
      for (const row of rows) {
        const copy = { ...row, ...changed };
        insert.run(columns.map((column) => (copy[column] === original ? id : copy[column])));
      }
    };
  }
  const copiers = [
    copier('resources', 'id'),
    copier('resource_ancestors', 'resource_id'),
    copier('runs', 'id'),
    copier('run_launches', 'run_id'),
  ];
  const now = Date.now();
  const copyAll = db.transaction(() =>
    changes.map((changed, index) => {
      const id = newId(now + index);
      // No server drives a run of another runtime, so a live copy stays as it is.
      for (const copy of copiers) copy(id, { branch: `aether/${id}`, runtime_id: 'nowhere', ...changed });
      return id;
    }),
  );
  const ids = copyAll.immediate();
  db.close();
  return ids;
}
