import type { Kysely, Transaction } from 'kysely';

/**
 * Every table. A folder adds its own with `declare module`.
 *
 * Both stores agree on four column types: `text`, `integer` (also for flags, as 0 or 1), `bigint` (moments
 * and sizes, read as numbers) and `bytea` (read as a Buffer). JSON is kept as `text`.
 */
export interface Tables {
  migrations: { name: string; applied_at: number };
  settings: { name: string; value: string };
  leases: { name: string; holder: string; expires_at: number };
  servers: { id: string; profile: string; beats: number; expires_at: number };
  jobs: {
    id: string;
    kind: string;
    payload: string;
    run_at: number;
    attempts: number;
    last_error: string | null;
  };
}

/** The store or a transaction: what a function takes when it only reads. */
export type Db = Kysely<Tables>;

/** What a function takes when it writes. */
export type Tx = Transaction<Tables>;
