import { AsyncLocalStorage } from 'node:async_hooks';
import { type Dialect, type Driver, Kysely } from 'kysely';
import type { Engine } from './engine.ts';
import type { Db, Tables, Tx } from './tables.ts';

export interface Transactor {
  /**
   * Runs `work` in a transaction, which commits unless it throws. `work` must await nothing but `tx`:
   * on SQLite every other request waits for it.
   */
  transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result>;
}

export interface Store extends Transactor, Pick<Engine, 'shared' | 'lock' | 'textIndexes'> {
  /** For statements outside a transaction. Using it inside one throws. */
  db: Db;
  close(): Promise<void>;
}

const currentTransaction = new AsyncLocalStorage<{ open: boolean }>();
const effectsOf = new WeakMap<Tx, (() => void)[]>();

/** Runs `effect` once `tx` has committed, and never if it rolls back. It must not throw. */
export function afterCommit(tx: Tx, effect: () => void): void {
  effectsOf.get(tx)?.push(effect);
}

export function createStore(engine: Engine): Store {
  const db = new Kysely<Tables>({ dialect: refusingOuterUse(engine.dialect) });

  async function transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
    const effects: (() => void)[] = [];
    const result = await db.transaction().execute(async (tx) => {
      const scope = { open: true };
      effectsOf.set(tx, effects);
      try {
        return await currentTransaction.run(scope, () => work(tx));
      } finally {
        scope.open = false;
      }
    });
    for (const effect of effects) effect();
    return result;
  }

  const { shared, lock, textIndexes } = engine;
  return { db, transact, shared, lock, textIndexes, close: () => db.destroy() };
}

/** On SQLite a second connection would wait for ever, and on PostgreSQL it would escape the transaction. */
function refusingOuterUse(dialect: Dialect): Dialect {
  const driver = dialect.createDriver();
  const acquire = driver.acquireConnection.bind(driver);
  driver.acquireConnection = async () => {
    if (currentTransaction.getStore()?.open) {
      throw new Error('The store was used inside a transaction. Use `tx`, or wait until it has committed.');
    }
    return acquire();
  };
  return Object.assign(dialect, { createDriver: (): Driver => driver });
}

/** Whether an error from either store says that a unique index refused a row. */
export function isDuplicate(error: unknown): boolean {
  const code = (error as { code?: unknown } | null)?.code;
  return code === '23505' || code === 'SQLITE_CONSTRAINT_UNIQUE' || code === 'SQLITE_CONSTRAINT_PRIMARYKEY';
}
