import { AetherError } from '../../common/errors.ts';
import type { Drift } from '../../common/operations/warehouses.ts';
import { afterCommit, type Lease, MINUTE, publicError, type Tx, waitUntil } from '../platform/index.ts';
import { type Ask, readActual } from './actual.ts';
import { saveCatalog, TABLES_SQL } from './catalog.ts';
import { diff, repairingDiff } from './diff.ts';
import { prefixOf } from './names.ts';
import type { Parts } from './parts.ts';
import { inBatches, raiseGeneration, readWarehouse, type WarehouseRow } from './records.ts';
import { haveMembersChanged, type Intent, recordApplied, recordIntent } from './wanted.ts';

const CHECK_EVERY_MS = 10 * MINUTE;
const MAX_LISTED_DRIFT = 100;
const MAX_PROBLEM_LENGTH = 1000;

/** `changed` acts only if the store has changed, and `due` also after a failure or ten minutes. */
type Occasion = 'changed' | 'due' | 'now' | 'repair';

/** Makes ClickHouse's users, roles and grants what the store says. Among all servers, one does so at a time. */
export class Reconciler {
  readonly #parts: Parts;
  readonly #stopping = new AbortController();
  readonly #running = new Set<Promise<unknown>>();
  /** Those that have not begun, and so will see all that has been committed by now. */
  readonly #queued = new Map<string, Promise<void>>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** How it went is left in the warehouse's row. */
  reconcile(id: string, occasion: Occasion): Promise<void> {
    if (!this.#parts.platform.config.chTablePermissions) return Promise.resolve();
    const key = `${id}:${occasion}`;
    const work = async (row: WarehouseRow, signal: AbortSignal): Promise<void> => {
      if (await this.#isCalledFor(row, occasion)) await this.#attempt(row, occasion === 'repair', signal);
    };
    const queued = this.#queued.get(key) ?? this.#exclusively(id, work, () => this.#queued.delete(key));
    this.#queued.set(key, queued);
    return queued;
  }

  /** Every warehouse, or those of one org. */
  async reconcileAll(occasion: Occasion, orgId?: string): Promise<void> {
    const { store, config } = this.#parts.platform;
    if (!config.chTablePermissions) return;
    const all = store.db.selectFrom('warehouses').selectAll();
    const rows = await (orgId ? all.where('org_id', '=', orgId) : all).execute();
    await Promise.all(
      rows.map(async (row) => (await this.#isCalledFor(row, occasion)) && this.reconcile(row.id, occasion)),
    );
  }

  /** Drops the warehouse's users and roles. `finish` is told why that failed, if it did, while nobody can remake them. */
  dismantle(id: string, finish: (problem: string | undefined) => Promise<void>): Promise<void> {
    return this.#exclusively(id, async (row, signal) => {
      const { store, config } = this.#parts.platform;
      if (!config.chTablePermissions) return finish('AETHER_CH_TABLE_PERMISSIONS is off.');
      await store.transact((tx) => raiseGeneration(tx, id));
      let problem: string | undefined;
      try {
        const ask = await this.#provisionerOf(row, signal);
        await ask(
          diff({ users: [], roles: [], grants: [] }, await readActual(ask, prefixOf(id)), new Set())
            .statements,
        );
      } catch (error) {
        problem = this.#inWords(error);
      }
      await finish(problem);
    });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.allSettled(this.#running);
  }

  async #isCalledFor(row: WarehouseRow, occasion: Occasion): Promise<boolean> {
    const { store, now } = this.#parts.platform;
    if (occasion === 'now' || occasion === 'repair') return true;
    if (row.problem !== null) return occasion === 'due';
    if (occasion === 'due' && (row.checked_at ?? 0) <= now() - CHECK_EVERY_MS) return true;
    return row.applied_generation !== row.generation || haveMembersChanged(store.db, row);
  }

  /** Does nothing for a warehouse that has been deleted meanwhile. */
  #exclusively(
    id: string,
    work: (row: WarehouseRow, signal: AbortSignal) => Promise<void>,
    onWaited?: () => void,
  ): Promise<void> {
    const { store, leases, bus } = this.#parts.platform;
    const name = `warehouse:${id}`;
    const stopping = this.#stopping.signal;
    const isFree = async (): Promise<boolean> => !(await leases.isHeld(store.db, name));
    const take = async (): Promise<Lease> => {
      while (await waitUntil(bus, name, stopping, isFree)) {
        const lease = await store.transact((tx) => leases.take(tx, name));
        if (lease) return lease;
      }
      throw new AetherError('unavailable', 'The server is stopping.');
    };
    const run = async (): Promise<void> => {
      const lease = await take().finally(onWaited);
      try {
        const row = await readWarehouse(store.db, id);
        if (row) await work(row, AbortSignal.any([lease.signal, stopping]));
      } finally {
        await store.transact(async (tx) => {
          await lease.release(tx);
          afterCommit(tx, () => bus.publish(name));
        });
      }
    };
    const running = run().finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  async #attempt(row: WarehouseRow, repairs: boolean, signal: AbortSignal): Promise<void> {
    const { platform } = this.#parts;
    const { store, now } = platform;
    const { id } = row;
    try {
      const ask = await this.#provisionerOf(row, signal);
      const intent = await store.transact((tx) => recordIntent(platform, tx, row));
      const { drift, hasChanged } = await apply(ask, id, intent, repairs);
      const [tables = []] = await ask([TABLES_SQL]);
      signal.throwIfAborted();
      await store.transact(async (tx) => {
        // What was read while ClickHouse differed from the store must not be used again.
        const raises = hasChanged || row.drift !== null || row.problem !== null;
        if (raises) await raiseGeneration(tx, id);
        const outcome = { problem: null, drift: await this.#noteDrift(tx, row, drift), checked_at: now() };
        await tx
          .updateTable('warehouses')
          .set({ ...outcome, applied_generation: row.generation + Number(raises) })
          .where('id', '=', id)
          .execute();
        await recordApplied(tx, id, intent);
        await saveCatalog(tx, id, tables);
      });
    } catch (error) {
      // Whoever has the lease now will say how it went.
      if (signal.aborted) return;
      const outcome = { problem: this.#inWords(error), checked_at: now() };
      await store.transact((tx) => tx.updateTable('warehouses').set(outcome).where('id', '=', id).execute());
    }
  }

  /** Audits drift once, not at each check that still finds it. Gives it as it is stored. */
  async #noteDrift(tx: Tx, row: WarehouseRow, all: Drift[]): Promise<string | null> {
    const drift = all.slice(0, MAX_LISTED_DRIFT);
    const stored = drift.length > 0 ? JSON.stringify(drift) : null;
    if (stored === null || stored === row.drift) return stored;
    await this.#parts.gate.audit(tx, {
      actor: {
        userId: row.created_by,
        orgId: row.org_id,
        adminMode: false,
        via: { name: 'a warehouse check' },
      },
      operation: 'warehouses.drift',
      outcome: 'failed',
      targetId: row.id,
      details: { name: row.name, drift: drift.map(({ grantee, grant }) => `${grantee} has ${grant}`) },
    });
    return stored;
  }

  async #provisionerOf({ id, org_id: orgId }: WarehouseRow, signal: AbortSignal): Promise<Ask> {
    const { platform, queries } = this.#parts;
    const { connector_id: connectorId } = await platform.store.db
      .selectFrom('warehouse_services')
      .innerJoin('resources', 'resources.id', 'connector_id')
      .select('connector_id')
      .where((where) => where.and({ warehouse_id: id, is_provisioner: 1 }))
      .where('trashed_at', 'is', null)
      .executeTakeFirstOrThrow(
        () => new AetherError('conflict', 'Its provisioner has been deleted. Restore it, or choose another.'),
      );
    return async (all) => {
      const answers: Awaited<ReturnType<Ask>> = [];
      for (const statements of inBatches(all))
        answers.push(...(await queries().administer({ orgId, connectorId, statements, signal })));
      return answers;
    };
  }

  #inWords(error: unknown): string {
    const { message } = publicError(error, this.#parts.platform.log);
    return message.slice(0, MAX_PROBLEM_LENGTH).replaceAll('\0', '');
  }
}

/** What was sent counts only once ClickHouse's own tables show it. */
async function apply(
  ask: Ask,
  id: string,
  { wanted, made }: Intent,
  repairs: boolean,
): Promise<{ drift: Drift[]; hasChanged: boolean }> {
  const { statements, drift } = (repairs ? repairingDiff : diff)(
    wanted,
    await readActual(ask, prefixOf(id)),
    made,
  );
  if (statements.length === 0) return { drift, hasChanged: false };
  await ask(statements);
  const users = wanted.users.map((user) => ({ ...user, mustSetPassword: false }));
  const left = diff({ ...wanted, users }, await readActual(ask, prefixOf(id)), made);
  // A wildcard hides the grants that it covers.
  if (left.statements.length > 0 && left.drift.length === 0)
    throw new AetherError('conflict', `ClickHouse did not keep a change: ${left.statements[0]}`);
  return { drift: left.drift, hasChanged: true };
}
