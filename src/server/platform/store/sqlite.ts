import { chmodSync, existsSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import Database from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
} from 'kysely';
import type { Engine } from './engine.ts';
import { SQLITE_TEXT_INDEXES } from './text-index.ts';

const MAX_CACHED_STATEMENTS = 1000;
const MAX_HOLD_MS = 10;

export function openSqlite(file: string): Engine {
  const isNew = !existsSync(file);
  const database = new Database(file);
  // The directory may be open to others. SQLite gives its log the same mode.
  if (isNew) chmodSync(file, 0o600);
  database.pragma('journal_mode = WAL');
  // In WAL mode anything less than FULL reports a commit that is not yet on disk.
  database.pragma('synchronous = FULL');
  database.pragma('foreign_keys = ON');
  // PostgreSQL has this built in, and the permission rule needs it to add groups together.
  database.aggregate('bit_or', {
    start: 0,
    step: (all: number, bits: number) => all | bits,
    deterministic: true,
  });

  const config = { database: withStatementCache(database) };
  const dialect = Object.assign(new SqliteDialect(config), {
    createDriver: () => new Driver(config),
  });
  // One transaction runs at a time, so each already holds every lock.
  return { dialect, shared: false, lock: async () => {}, textIndexes: SQLITE_TEXT_INDEXES };
}

class Driver extends SqliteDriver {
  #turn: { startedAt: number; ended: Promise<void> } | undefined;

  /** SQLite answers at once, so a loop that awaits only the store would keep every socket and timer waiting. */
  override async acquireConnection(): Promise<DatabaseConnection> {
    const connection = await super.acquireConnection();
    this.#turn ??= {
      startedAt: performance.now(),
      ended: nextTurn().then(() => {
        this.#turn = undefined;
      }),
    };
    if (performance.now() - this.#turn.startedAt > MAX_HOLD_MS) await this.#turn.ended;
    return connection;
  }

  /** Takes the write lock at once. Taken later, it fails if `aether init` wrote beside the server meanwhile. */
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }

  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    // A full disk makes SQLite roll back by itself; a second rollback would fail and hide that cause.
    await connection.executeQuery(CompiledQuery.raw('savepoint ensure_open'));
    await super.rollbackTransaction(connection);
  }
}

function withStatementCache(database: Database.Database): SqliteDatabase {
  const statements = new Map<string, SqliteStatement>();
  return {
    close: () => database.close(),
    prepare(text: string): SqliteStatement {
      if (statements.size >= MAX_CACHED_STATEMENTS) statements.clear();
      const statement = statements.get(text) ?? database.prepare(text);
      statements.set(text, statement);
      return statement;
    },
  };
}
