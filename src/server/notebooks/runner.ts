import type { ErrorBody } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import type { Call, Job, Lease, Tx } from '../platform/index.ts';
import type { FirstRows } from './first-rows.ts';
import type { Ledger } from './ledger.ts';
import type { NotebookParts } from './parts.ts';
import { type QueuedRun, Residences } from './residences.ts';
import { type Plan, type Run, StepRunner } from './step.ts';

const CHECK_AFTER_MS = 10_000;

const INTERRUPTED: ErrorBody = {
  code: 'unavailable',
  message: 'The server stopped before this cell had finished.',
  remedy: 'Run it again. If it writes to a database, first check whether it did.',
};

function leaseOf(runId: string): string {
  return `notebook-run:${runId}`;
}

/**
 * Runs cells in the background, each run under a lease. A run whose server has died is ended, never resumed:
 * its SQL may write, and must not run twice.
 */
export class Runner {
  readonly #parts: NotebookParts;
  readonly #ledger: Ledger;
  readonly #residences: Residences;
  readonly #running = new Set<Promise<void>>();
  readonly #stopping = new AbortController();

  constructor(parts: NotebookParts, ledger: Ledger) {
    this.#parts = parts;
    this.#ledger = ledger;
    this.#residences = new Residences(parts, (run) => this.#track(run, this.#takeOver(run)));
  }

  /** Follows each run, on whichever server is alive, until it has ended. */
  readonly watchdog: Job<{ runId: string }> = {
    kind: 'notebooks.check-run',
    run: ({ runId }) =>
      this.#parts.platform.store.transact(async (tx) => {
        if (await this.#endIfAbandoned(tx, runId)) return;
        await this.#parts.platform.jobs.enqueue(tx, this.watchdog, { runId }, CHECK_AFTER_MS);
      }),
  };

  /** Resolves once the steps are queued. `cells` is all that the notebook has. */
  async start(call: Call, plan: Plan, cells: Cell[], firstRows?: FirstRows): Promise<void> {
    const { notebookId, steps, values, personal } = plan;
    const { leases, jobs } = this.#parts.platform;
    const { caller } = call;
    const id = newId();
    const run = { ...plan, id, caller };
    const makesTables = await this.#residences.makesTables(run);
    const lease = await call.transact(async (tx) => {
      await this.#ledger.queue(
        tx,
        { id, notebookId, userId: caller.userId, personal },
        steps.map(({ cell }) => cell),
        values,
      );
      await this.#ledger.forgetAllBut(tx, notebookId, cells);
      await jobs.enqueue(tx, this.watchdog, { runId: id }, CHECK_AFTER_MS);
      return (await this.#residences.passOn(tx, run, makesTables)) ? undefined : leases.take(tx, leaseOf(id));
    });
    if (lease) this.#track(run, this.#perform({ ...run, firstRows }, lease));
  }

  /** Ends the runs that a server left behind. */
  async recover(): Promise<void> {
    const { store } = this.#parts.platform;
    for (const { run_id } of await store.db.selectFrom('cell_runs').select('run_id').distinct().execute()) {
      await store.transact((tx) => this.#endIfAbandoned(tx, run_id));
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#running);
  }

  #track({ notebookId }: QueuedRun, performing: Promise<void>): void {
    const { log, shutdown } = this.#parts.platform;
    const running = performing
      .catch((err: unknown) => log.error({ err, notebookId }, 'a run of cells broke off'))
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
    shutdown.waitFor(running);
  }

  async #takeOver(run: QueuedRun): Promise<void> {
    const { store, leases } = this.#parts.platform;
    const lease = await store.transact((tx) => leases.take(tx, leaseOf(run.id)));
    if (lease) await this.#perform(run, lease);
  }

  async #perform(given: Omit<Run, 'signal'>, lease: Lease): Promise<void> {
    const run = { ...given, signal: AbortSignal.any([lease.signal, this.#stopping.signal]) };
    try {
      await this.#residences.during(run, async () => {
        for (const step of run.steps) await new StepRunner(this.#parts, this.#ledger, run, step).perform();
      });
    } finally {
      await this.#parts.platform.store.transact(async (tx) => {
        await lease.release(tx);
        await this.#endIfAbandoned(tx, run.id);
      });
    }
  }

  async #endIfAbandoned(tx: Tx, runId: string): Promise<boolean> {
    if (await this.#parts.platform.leases.isHeld(tx, leaseOf(runId))) return false;
    const left = await tx
      .selectFrom('cell_runs')
      .select(['notebook_id', 'cell_id', 'run_id'])
      .where('run_id', '=', runId)
      .execute();
    for (const ticket of left) await this.#ledger.end(tx, ticket, { state: 'cancelled', error: INTERRUPTED });
    return true;
  }
}
