// Temporary tables are in one server's worker. That server holds a lease for as long as they may last, and the
// others leave the same person's runs of that notebook in the store for it. Whoever deletes such a row performs it.
import { deserialize, serialize } from 'node:v8';
import { TEMPORARY_IDLE_MINUTES } from '../../common/results/tasks.ts';
import { temporaryNamesIn } from '../../common/sql/temporary.ts';
import { afterCommit, type Lease, MINUTE, type Tx, waitUntil } from '../platform/index.ts';
import type { NotebookParts } from './parts.ts';
import type { Run } from './step.ts';

export type QueuedRun = Omit<Run, 'signal' | 'firstRows'> & { makesTables: boolean };

/** Performs a run on this server, from when `tx` commits. */
type Begin = (tx: Tx, run: QueuedRun) => Promise<unknown>;

interface Residence {
  running: number;
  usedAt: number;
}

const LOOK_MS = 1000;

function nameOf({ caller, notebookId }: QueuedRun): string {
  return `temporary-tables:${caller.userId}/${notebookId}`;
}

export class Residences {
  readonly #parts: NotebookParts;
  readonly #begin: Begin;
  readonly #stopping: AbortSignal;
  readonly #own = new Map<string, Residence>();

  constructor(parts: NotebookParts, begin: Begin, stopping: AbortSignal) {
    this.#parts = parts;
    this.#begin = begin;
    this.#stopping = stopping;
  }

  /** Whether the cells would make a temporary table that another server must know of. */
  async makeTables(steps: Run['steps']): Promise<boolean> {
    const { platform, queries } = this.#parts;
    if (!platform.store.shared) return false;
    for (const { cell } of steps.filter(({ cell }) => /temp/i.test(cell.source)))
      if (temporaryNamesIn(cell.source, await queries.dialectOf(cell.connectorId)).length > 0) return true;
    return false;
  }

  /** Leaves the run for the server that has its tables, if that is another. */
  async passOn(tx: Tx, run: QueuedRun): Promise<boolean> {
    const { store, leases, bus } = this.#parts.platform;
    const residence = nameOf(run);
    if (!store.shared || this.#own.has(residence)) return false;
    const lease = run.makesTables ? await leases.take(tx, residence) : undefined;
    if (lease) afterCommit(tx, () => void this.#reside(run, lease));
    if (lease || !(await leases.isHeld(tx, residence))) return false;
    // Unlike JSON, this keeps which steps share a cell.
    const row = { run_id: run.id, residence, run: serialize(run).toString('base64') };
    await tx.insertInto('passed_runs').values(row).execute();
    afterCommit(tx, () => bus.publish(residence));
    return true;
  }

  /** Whether the run was still waiting to be taken. If the server that it was left for has gone, it is begun here. */
  async followUp(tx: Tx, runId: string): Promise<boolean> {
    const passed = tx.selectFrom('passed_runs').select('residence').where('run_id', '=', runId);
    const row = await passed.executeTakeFirst();
    if (row && !(await this.#parts.platform.leases.isHeld(tx, row.residence)))
      await this.#take(tx, row.residence);
    return row !== undefined;
  }

  async during(run: QueuedRun, work: () => Promise<void>): Promise<void> {
    const residence = this.#own.get(nameOf(run));
    if (!residence) return work();
    residence.running++;
    await work().finally(() => {
      residence.running--;
      residence.usedAt = Date.now();
    });
  }

  async #take(tx: Tx, residence: string): Promise<void> {
    const rows = await tx
      .deleteFrom('passed_runs')
      .where('residence', '=', residence)
      .returning('run')
      .execute();
    for (const { run } of rows) await this.#begin(tx, deserialize(Buffer.from(run, 'base64')));
  }

  /** Takes what others pass on, until the tables have expired or this server is stopping. */
  async #reside(run: QueuedRun, lease: Lease): Promise<void> {
    const { platform, queries } = this.#parts;
    const { store, bus, log, shutdown } = platform;
    const name = nameOf(run);
    const residence = { running: 0, usedAt: Date.now() };
    const report = (err: unknown): void => log.warn({ err }, 'could not look after temporary tables');
    const takeWaiting = async (): Promise<void> => {
      const waiting = store.db.selectFrom('passed_runs').select('run_id').where('residence', '=', name);
      if (await waiting.executeTakeFirst()) await store.transact((tx) => this.#take(tx, name));
    };
    const isOver = async (): Promise<boolean> => {
      if (!shutdown.hasBegun) await takeWaiting().catch(report);
      const hasExpired = Date.now() - residence.usedAt > TEMPORARY_IDLE_MINUTES * MINUTE;
      return residence.running === 0 && (hasExpired || shutdown.hasBegun);
    };

    this.#own.set(name, residence);
    const isLeaving = await waitUntil(
      bus,
      name,
      AbortSignal.any([lease.signal, this.#stopping]),
      isOver,
      LOOK_MS,
    );
    this.#own.delete(name);
    // Another server may now make tables of the same names.
    if (!isLeaving || shutdown.hasBegun) queries.dropTemporaryTables(run.caller.userId, run.notebookId);
    if (isLeaving) await store.transact((tx) => lease.release(tx)).catch(report);
  }
}
