// Moves an embedded installation's store to PostgreSQL and its blobs to S3. The originals are left as they are.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { AetherError } from '../../common/errors.ts';
import {
  areBlobsInS3,
  type Config,
  type Migration,
  moveBlobsToS3,
  moveOf,
  noteMove,
  refuseWrongCopy,
  STORE_FILE,
  type Store,
  type Tx,
  tablesOfData,
  withStore,
} from '../platform/index.ts';

/** PostgreSQL takes 65,535 values in one statement. */
const MAX_VALUES = 30_000;
const MAX_BATCH_BYTES = 8 * 1024 ** 2;

export interface Moved {
  /** Null for what was not asked for, or is there already. */
  rows: number | null;
  blobs: number | null;
}

type Row = Record<string, string | number | Buffer | null>;

/** Wherever this is cut off, running it again finishes it, and no server starts on a copy that is not whole. */
export async function moveStore(config: Config, migrations: Migration[]): Promise<Moved> {
  const hasBoth = config.databaseUrl !== undefined && existsSync(join(config.dataDir, STORE_FILE));
  if (!hasBoth && config.storageBackend !== 's3') {
    throw new AetherError('invalid_input', 'There is nothing to move.', {
      remedy:
        'Give --data, and set AETHER_DATABASE_URL, AETHER_STORAGE_BACKEND=s3, or both, to where it is to go.',
    });
  }
  return withStore(config, migrations, async (target) => {
    const rows = hasBoth
      ? await withStore({ ...config, databaseUrl: undefined }, migrations, (source) =>
          moveRows(source, target),
        )
      : null;
    if (!hasBoth) await refuseWrongCopy(config, target.db);
    if (config.storageBackend !== 's3' || (await areBlobsInS3(target.db))) return { rows, blobs: null };
    const blobs = await moveBlobsToS3(config, target.db);
    return { rows, blobs };
  });
}

/** Null if they are there already. */
async function moveRows(source: Store, target: Store): Promise<number | null> {
  const move = await moveOf(source.db);
  const own = await source.db.selectFrom('orgs').select('id').execute();
  const others = await target.db.selectFrom('orgs').select('id').execute();
  if (move === 'done' && others.length === 0 && own.length > 0)
    throw new AetherError('conflict', "This installation's store was moved to another PostgreSQL database.", {
      remedy: 'Give that one as AETHER_DATABASE_URL.',
    });
  if (move === 'done') return null;
  const hasArrived = move && others.some((other) => own.some(({ id }) => id === other.id));
  // The source is read outside the target's transaction, which forbids the use of any other handle.
  const count = hasArrived
    ? null
    : await target.db.transaction().execute(async (tx) => {
        const copied = await copyRows(source, tx);
        await noteMove(source.db, 'committing');
        return copied;
      });
  await noteMove(source.db, 'done');
  return count;
}

async function copyRows(source: Store, tx: Tx): Promise<number> {
  if (await tx.selectFrom('users').select('id').limit(1).executeTakeFirst())
    throw new AetherError('conflict', 'That PostgreSQL database holds an installation already.', {
      remedy: 'Give an empty one.',
    });
  const tables = (await tablesOfData(source.db)).map(({ name }) => name);
  await sql`truncate ${sql.join(tables.map((table) => sql.id(table)))}`.execute(tx);
  const { rows: references } = await sql<{ owner: string; name: string }>`
    select relname as owner, conname as name from pg_constraint join pg_class on pg_class.oid = conrelid
    where contype = 'f' and connamespace = current_schema()::regnamespace and relname in (${sql.join(tables)})`.execute(
    tx,
  );
  const declare = async (timing: string): Promise<void> => {
    for (const { owner, name } of references)
      await sql`alter table ${sql.id(owner)} alter constraint ${sql.id(name)} ${sql.raw(timing)}`.execute(tx);
  };
  // Rows refer to each other in circles, so no order of tables would do.
  await declare('deferrable initially deferred');
  let count = 0;
  for (const table of tables) count += await copyTable(source, tx, table);
  await sql`set constraints all immediate`.execute(tx);
  await declare('not deferrable');
  return count;
}

async function copyTable(source: Store, tx: Tx, table: string): Promise<number> {
  const loosely = (db: Store['db']): ReturnType<typeof db.withTables<Record<string, Row>>> =>
    db.withTables<Record<string, Row>>();
  let batch: Row[] = [];
  let [values, bytes, count] = [0, 0, 0];
  const flush = async (): Promise<void> => {
    if (batch.length > 0) await loosely(tx).insertInto(table).values(batch).execute();
    [batch, values, bytes] = [[], 0, 0];
  };
  for await (const row of loosely(source.db).selectFrom(table).selectAll().stream()) {
    for (const value of Object.values(row)) {
      values++;
      bytes += typeof value === 'number' ? 0 : (value?.length ?? 0);
    }
    batch.push(row);
    count++;
    if (values > MAX_VALUES || bytes > MAX_BATCH_BYTES) await flush();
  }
  await flush();
  return count;
}
