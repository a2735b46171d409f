import { type ColumnDefinitionBuilder, sql } from 'kysely';
import { AetherError } from '../../../common/errors.ts';
import { liveServers } from '../replicas/roll.ts';
import type { Store } from './store.ts';
import type { Tx } from './tables.ts';

export interface Migration {
  /** `<folder>/<number>-<what>`. Once released, neither the name nor the step may change. */
  name: string;
  up(tx: Tx, store: Pick<Store, 'textIndexes'>): Promise<void>;
}

export const ROLL_MIGRATION = 'platform/2-servers';

type Column = ColumnDefinitionBuilder;

export const required = (column: Column): Column => column.notNull();
export const primary = (column: Column): Column => column.notNull().primaryKey();

/** A required reference, whose row is deleted with the one that it points at. Give it an index. */
export function ownedBy(target: `${string}.${string}`): (column: Column) => Column {
  return (column) => column.notNull().references(target).onDelete('cascade');
}

/**
 * SQLite cannot change a column's references, so a new table, with its columns in the same order, takes the old
 * one's rows and name. No other table may refer to the old one, and it may have no text index.
 */
export async function replaceTable(tx: Tx, name: string, successor: string): Promise<void> {
  await sql`insert into ${sql.id(successor)} select * from ${sql.id(name)}`.execute(tx);
  await tx.schema.dropTable(name).execute();
  await tx.schema.alterTable(successor).renameTo(name).execute();
}

/** Applies the migrations that the store lacks, in order, all or none, and once however many servers start. */
export async function migrate(store: Store, migrations: Migration[], now: number): Promise<void> {
  await store.transact(async (tx) => {
    await store.lock(tx, 'migrations');
    await tx.schema
      .createTable('migrations')
      .ifNotExists()
      .addColumn('name', 'text', primary)
      .addColumn('applied_at', 'bigint', required)
      .execute();
    const applied = (await tx.selectFrom('migrations').select('name').execute()).map((row) => row.name);
    refuseNewerData(applied, migrations);
    const pending = migrations.filter((migration) => !applied.includes(migration.name));
    if (pending.length > 0 && applied.includes(ROLL_MIGRATION)) await refuseBesideOlderServer(tx);
    for (const { name, up } of pending) {
      await up(tx, store);
      await tx.insertInto('migrations').values({ name, applied_at: now }).execute();
    }
  });
}

/** It would go on writing as if nothing had changed. */
async function refuseBesideOlderServer(tx: Tx): Promise<void> {
  if ((await liveServers(tx)).length === 0) return;
  throw new AetherError(
    'bad_config',
    'This release must migrate the store, which a server of an older one is using.',
    {
      remedy:
        'Make a backup, stop every older server, and start this one again. One that was killed counts for 15 seconds.',
    },
  );
}

function refuseNewerData(applied: string[], known: Migration[]): void {
  const unknown = applied.find((name) => !known.some((migration) => migration.name === name));
  if (unknown) {
    throw new AetherError('bad_config', `This data was written by a newer release (migration ${unknown}).`, {
      remedy: 'Upgrade Aether. Nothing was changed.',
    });
  }
}
