// Results that are used again, and queries that are shared while they run.
import { setMaxListeners } from 'node:events';
import type { Selectable } from 'kysely';
import { AetherError } from '../../common/errors.ts';
import type { Result } from '../../common/operations/results.ts';
import type { Row } from '../../common/results/columns.ts';
import { afterCommit, type Db, iso, type Lease, type Tables, type Tx, waitUntil } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { lockDashboard } from './records.ts';

/** With values that change every day, or with each viewer, nothing would ever be replaced. */
const MAX_ENTRIES = 1000;

type CacheRow = Selectable<Tables['dashboard_cache']>;

export interface Made {
  result: Result;
  rows: Row[];
  /** When the oldest data in it was read. */
  asOf: number;
}

export interface Entry extends Made {
  cached: boolean;
}

export interface Wanted {
  dashboardId: string;
  key: string;
  inputs: string;
  /** What was stored by then is too old. */
  madeAfter: number;
  /** Throws in place of running anything. */
  onlyCached?: boolean | undefined;
  signal: AbortSignal;
  make(signal: AbortSignal): Promise<Made>;
}

interface Flight {
  entry: Promise<Entry>;
  controller: AbortController;
  waiting: number;
}

/** Checks no access: the caller has, before each call. */
export class Cache {
  readonly #parts: Parts;
  readonly #flights = new Map<string, Flight>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async get(wanted: Wanted): Promise<Entry> {
    const row = await find(this.#parts.platform.store.db, wanted);
    const isFresh = row?.inputs === wanted.inputs && row.made_at > wanted.madeAfter;
    const entry = isFresh && (await this.#entryOf(row));
    if (!entry && wanted.onlyCached) throw new AetherError('not_found', 'This result is not in the cache.');
    return entry || this.#join(wanted, row?.result_id);
  }

  /** The query is stopped only when all who wait for it have gone. */
  #join(wanted: Wanted, outdatedId: string | undefined): Promise<Entry> {
    const { signal } = wanted;
    if (signal.aborted) throw gone();
    const name = `dashboard-query:${wanted.key}:${wanted.inputs}`;
    const flight = this.#flights.get(name) ?? this.#start(name, wanted, outdatedId);
    flight.waiting++;
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        reject(gone());
        if (--flight.waiting > 0) return;
        this.#forget(name, flight);
        flight.controller.abort();
      };
      // One request waits for all its widgets at once, which Node would report as a leak.
      setMaxListeners(0, signal);
      signal.addEventListener('abort', leave, { once: true });
      flight.entry.then(resolve, reject).finally(() => signal.removeEventListener('abort', leave));
    });
  }

  #start(name: string, wanted: Wanted, outdatedId: string | undefined): Flight {
    const controller = new AbortController();
    const entry = this.#obtain(name, { ...wanted, signal: controller.signal }, outdatedId).finally(() =>
      this.#forget(name, flight),
    );
    const flight: Flight = { entry, controller, waiting: 0 };
    this.#flights.set(name, flight);
    return flight;
  }

  #forget(name: string, flight: Flight): void {
    if (this.#flights.get(name) === flight) this.#flights.delete(name);
  }

  /** Servers take turns by a lease, and one that has waited takes what the other stored. */
  async #obtain(name: string, wanted: Wanted, outdatedId: string | undefined): Promise<Entry> {
    const { store, leases, bus } = this.#parts.platform;
    for (;;) {
      const lease = await store.transact((tx) => leases.take(tx, name));
      if (lease) return this.#makeUnder(lease, name, wanted, outdatedId);
      const isFree = async (): Promise<boolean> => !(await leases.isHeld(store.db, name));
      if (!(await waitUntil(bus, name, wanted.signal, isFree))) throw gone();
    }
  }

  async #makeUnder(
    lease: Lease,
    name: string,
    wanted: Wanted,
    outdatedId: string | undefined,
  ): Promise<Entry> {
    const { store, bus } = this.#parts.platform;
    let made: Made | undefined;
    try {
      const row = await find(store.db, wanted);
      const newer =
        row?.inputs === wanted.inputs && row.result_id !== outdatedId && (await this.#entryOf(row));
      if (newer) return newer;
      made = await wanted.make(AbortSignal.any([wanted.signal, lease.signal]));
      return { ...made, result: { ...made.result, createdAt: iso(made.asOf) }, cached: false };
    } finally {
      await store.transact(async (tx) => {
        await lease.release(tx);
        if (made) await this.#store(tx, wanted, made);
        afterCommit(tx, () => bus.publish(name));
      });
    }
  }

  async #store(tx: Tx, wanted: Wanted, { result, rows, asOf }: Made): Promise<void> {
    const { dashboardId: dashboard_id, key, inputs } = wanted;
    await lockDashboard(this.#parts, tx, dashboard_id);
    const own = tx.selectFrom('dashboard_cache').select('result_id').where('dashboard_id', '=', dashboard_id);
    const replaced = await own.where('key', '=', key).execute();
    const surplus = await own.orderBy('made_at', 'desc').limit(MAX_ENTRIES).offset(MAX_ENTRIES).execute();
    await dropResults(this.#parts, tx, [...replaced, ...surplus]);
    const stored = { rows: JSON.stringify(rows), made_at: this.#parts.platform.now(), as_of: asOf };
    await tx
      .insertInto('dashboard_cache')
      .values({ dashboard_id, key, inputs, result_id: result.id, ...stored })
      .execute();
  }

  async #entryOf(row: CacheRow): Promise<Entry | undefined> {
    const [result] = await this.#parts.queries.describe([row.result_id]);
    const asOf = row.as_of;
    return (
      result && {
        result: { ...result, createdAt: iso(asOf) },
        rows: JSON.parse(row.rows),
        asOf,
        cached: true,
      }
    );
  }
}

function find(db: Db, { dashboardId, key }: Wanted): Promise<CacheRow | undefined> {
  return db
    .selectFrom('dashboard_cache')
    .selectAll()
    .where((where) => where.and({ dashboard_id: dashboardId, key }))
    .executeTakeFirst();
}

/** Takes results out of the cache, and lets go of those that no snapshot shows. */
export async function dropResults({ queries }: Parts, tx: Tx, rows: { result_id: string }[]): Promise<void> {
  const ids = rows.map((row) => row.result_id);
  if (ids.length === 0) return;
  await tx.deleteFrom('dashboard_cache').where('result_id', 'in', ids).execute();
  const shown = await tx
    .selectFrom('widget_snapshots')
    .select('result_id')
    .where('result_id', 'in', ids)
    .execute();
  await queries.release(
    tx,
    ids.filter((id) => !shown.some((row) => row.result_id === id)),
  );
}

function gone(): AetherError {
  return new AetherError('cancelled', 'The query was cancelled.');
}
