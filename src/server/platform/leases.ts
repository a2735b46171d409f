import { newId } from '../../common/ids.ts';
import type { Log } from './log.ts';
import { afterCommit, type Store } from './store/store.ts';
import type { Db, Tx } from './store/tables.ts';
import type { Clock } from './time.ts';

export const LEASE_MS = 15_000;
const RENEW_MS = LEASE_MS / 3;

export interface Lease {
  /** Aborts when the lease is lost, or the server stops. Stop the work then: another server may take it. */
  signal: AbortSignal;
  /** Gives the lease up, in the transaction that records the work's end. False if it had been lost. */
  release(tx: Tx): Promise<boolean>;
}

interface Held {
  controller: AbortController;
  expiresAt: number;
}

/** Named claims on live work. The server renews its own, so one lapses only when its server is gone. */
export class Leases {
  readonly #store: Store;
  readonly #now: Clock;
  readonly #log: Log;
  /** By holder, which is new for each taking. */
  readonly #held = new Map<string, Held>();
  readonly #timer = setInterval(() => void this.renew(), RENEW_MS).unref();

  constructor(parts: { store: Store; now: Clock; log: Log }) {
    this.#store = parts.store;
    this.#now = parts.now;
    this.#log = parts.log;
  }

  /** Takes a lease as part of `tx`. Undefined if someone holds it, this server included. */
  async take(tx: Tx, name: string): Promise<Lease | undefined> {
    const holder = newId();
    const claim = { holder, expires_at: this.#now() + LEASE_MS };
    const taken = await tx
      .insertInto('leases')
      .values({ name, ...claim })
      .onConflict((conflict) =>
        conflict.column('name').doUpdateSet(claim).where('leases.expires_at', '<=', this.#now()),
      )
      .returning('name')
      .executeTakeFirst();
    if (!taken) return undefined;

    const controller = new AbortController();
    afterCommit(tx, () => this.#held.set(holder, { controller, expiresAt: claim.expires_at }));
    return {
      signal: controller.signal,
      release: async (releasing) => {
        // Renewal stops even if this rolls back, so that the lease then lapses and the work is picked up.
        this.#held.delete(holder);
        const released = await releasing
          .deleteFrom('leases')
          .where('name', '=', name)
          .where('holder', '=', holder)
          .executeTakeFirst();
        return released.numDeletedRows > 0n;
      },
    };
  }

  async isHeld(db: Db, name: string): Promise<boolean> {
    const lease = await db
      .selectFrom('leases')
      .select('expires_at')
      .where('name', '=', name)
      .executeTakeFirst();
    return lease !== undefined && lease.expires_at > this.#now();
  }

  /** Extends every lease of this server, and aborts those that it has lost or can no longer be sure of. */
  async renew(): Promise<void> {
    const leases = [...this.#held];
    if (leases.length === 0) return;
    const expiresAt = this.#now() + LEASE_MS;
    try {
      const rows = await this.#store.db
        .updateTable('leases')
        .set({ expires_at: expiresAt })
        .where('holder', 'in', [...this.#held.keys()])
        .returning('holder')
        .execute();
      const kept = new Set(rows.map((row) => row.holder));
      for (const [holder, held] of leases) {
        if (kept.has(holder)) held.expiresAt = expiresAt;
        else this.#lose(holder);
      }
    } catch (err) {
      this.#log.warn({ err }, 'could not renew leases');
      for (const [holder, held] of leases) if (held.expiresAt <= this.#now() + RENEW_MS) this.#lose(holder);
    }
  }

  /** Hands every lease back, so that another server need not wait for them to lapse. */
  async close(): Promise<void> {
    clearInterval(this.#timer);
    const holders = [...this.#held.keys()];
    for (const holder of holders) this.#lose(holder);
    if (holders.length > 0)
      await this.#store.db.deleteFrom('leases').where('holder', 'in', holders).execute();
  }

  #lose(holder: string): void {
    this.#held.get(holder)?.controller.abort();
    this.#held.delete(holder);
  }
}
