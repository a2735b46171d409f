import { PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { AetherError, messageOf } from '../../../common/errors.ts';
import type { Log } from '../log.ts';
import type { Engine } from './engine.ts';
import { POSTGRES_TEXT_INDEXES } from './text-index.ts';

export async function openPostgres(url: string, log: Log): Promise<Engine> {
  // SQLite answers with numbers, and nothing that we store comes near 2^53.
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  types.setTypeParser(pg.types.builtins.NUMERIC, Number);
  const pool = new pg.Pool({
    connectionString: url,
    max: 10,
    connectionTimeoutMillis: 5000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    types,
  });

  // A broken connection ends the process unless both the pool and the client in use have a listener.
  const reportLoss = (err: Error): void => log.warn({ err: err.message }, 'lost a connection to the store');
  pool.on('error', reportLoss);
  pool.on('connect', (client) => client.on('error', reportLoss));

  await pool.query('select 1').catch(async (cause: unknown) => {
    await pool.end();
    throw new AetherError('bad_config', `AETHER_DATABASE_URL: cannot connect (${messageOf(cause)}).`, {
      remedy: 'Check that PostgreSQL is running, and that the database and its user exist.',
    });
  });

  return {
    dialect: new PostgresDialect({ pool }),
    shared: true,
    textIndexes: POSTGRES_TEXT_INDEXES,
    async lock(tx, name): Promise<void> {
      await sql`select pg_advisory_xact_lock(hashtextextended(${name}, 0))`.execute(tx);
    },
  };
}
