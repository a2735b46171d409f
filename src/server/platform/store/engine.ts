import type { Dialect } from 'kysely';
import type { Tx } from './tables.ts';
import type { TextIndexes } from './text-index.ts';

/** The few things in which SQLite and PostgreSQL differ. */
export interface Engine {
  dialect: Dialect;
  /** Whether other servers may be using the same database. */
  shared: boolean;
  /** Holds a named lock until the transaction ends. */
  lock(tx: Tx, name: string): Promise<void>;
  textIndexes: TextIndexes;
}
