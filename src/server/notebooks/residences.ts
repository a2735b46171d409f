// Temporary tables are in one server's worker. That server holds a lease for as long as they may last, and the
// others pass it the same person's runs of that notebook.
import { deserialize, serialize } from 'node:v8';
import { TEMPORARY_IDLE_MINUTES } from '../../common/results/tasks.ts';
import { temporaryNamesIn } from '../../common/sql/temporary.ts';
import { afterCommit, type Lease, MINUTE, type Tx } from '../platform/index.ts';
import type { NotebookParts } from './parts.ts';
import type { Run } from './step.ts';

export type QueuedRun = Omit<Run, 'signal' | 'firstRows'>;

interface Residence {
  running: number;
  idle: NodeJS.Timeout;
}

function nameOf({ caller, notebookId }: QueuedRun): string {
  return `temporary-tables:${caller.userId}/${notebookId}`;
}

export class Residences {
  readonly #parts: NotebookParts;
  readonly #onPassed: (run: QueuedRun) => void;
  readonly #own = new Map<string, Residence>();

  constructor(parts: NotebookParts, onPassed: (run: QueuedRun) => void) {
    this.#parts = parts;
    this.#onPassed = onPassed;
  }

  /** Whether the run's cells would make a temporary table that another server must know of. */
  async makesTables({ steps }: QueuedRun): Promise<boolean> {
    const { platform, queries } = this.#parts;
    if (!platform.store.shared) return false;
    for (const { cell } of steps.filter(({ cell }) => /temp/i.test(cell.source)))
      if (temporaryNamesIn(cell.source, await queries.dialectOf(cell.connectorId)).length > 0) return true;
    return false;
  }

  /** Passes the run on, once `tx` has committed, if another server has its tables. If that is lost, it is never run. */
  async passOn(tx: Tx, run: QueuedRun, makesTables: boolean): Promise<boolean> {
    const { store, leases, bus } = this.#parts.platform;
    const name = nameOf(run);
    if (!store.shared || this.#own.has(name)) return false;
    const lease = makesTables ? await leases.take(tx, name) : undefined;
    if (lease) afterCommit(tx, () => this.#settle(run, lease));
    if (lease || !(await leases.isHeld(tx, name))) return false;
    afterCommit(tx, () => bus.publish(name, serialize(run).toString('base64')));
    return true;
  }

  async during(run: QueuedRun, work: () => Promise<void>): Promise<void> {
    const residence = this.#own.get(nameOf(run));
    if (!residence) return work();
    residence.running++;
    await work().finally(() => {
      residence.running--;
      residence.idle.refresh();
    });
  }

  #settle(run: QueuedRun, lease: Lease): void {
    const { platform, queries } = this.#parts;
    const name = nameOf(run);
    const unsubscribe = platform.bus.subscribe(name, (message) =>
      this.#onPassed(deserialize(Buffer.from(message, 'base64'))),
    );
    const leave = (): void => {
      unsubscribe();
      clearTimeout(residence.idle);
      this.#own.delete(name);
    };
    const leaveIfIdle = (): void => {
      if (residence.running > 0) return;
      leave();
      platform.store
        .transact((tx) => lease.release(tx))
        .catch((err: unknown) => platform.log.warn({ err }, 'could not let go of temporary tables'));
    };
    const residence = { running: 0, idle: setTimeout(leaveIfIdle, TEMPORARY_IDLE_MINUTES * MINUTE).unref() };
    this.#own.set(name, residence);
    lease.signal.addEventListener('abort', () => {
      leave();
      // Another server may now make tables of the same names.
      queries.dropTemporaryTables(run.caller.userId, run.notebookId);
    });
  }
}
