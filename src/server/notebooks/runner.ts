import type { ErrorBody } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import { afterCommit, type Call, type Job, type Lease, type Tx } from '../platform/index.ts';
import type { FirstRows } from './first-rows.ts';
import type { Ledger } from './ledger.ts';
import type { NotebookParts } from './parts.ts';
import { type QueuedRun, Residences } from './residences.ts';
import { type Plan, type Run, StepRunner } from './step.ts';

const CHECK_AFTER_MS = 10_000;
const CHECK_PASSED_AFTER_MS = 1000;

const INTERRUPTED: ErrorBody = {
  code: 'unavailable',
  message: 'The server stopped, or lost its store, before this cell had finished.',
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
    this.#residences = new Residences(parts, (tx, run) => this.#begin(tx, run), this.#stopping.signal);
  }

  /** Follows each run, on whichever server is alive, until it has ended. */
  readonly watchdog: Job<{ runId: string }> = {
    kind: 'notebooks.check-run',
    run: ({ runId }) =>
      this.#parts.platform.store.transact(async (tx) => {
        const isPassed = await this.#residences.followUp(tx, runId);
        if (isPassed || !(await this.#endIfAbandoned(tx, runId))) await this.#checkLater(tx, runId, isPassed);
      }),
  };

  /** Resolves once the steps are queued. `cells` is all that the notebook has. */
  async start(call: Call, plan: Plan, cells: Cell[], firstRows?: FirstRows): Promise<void> {
    const { notebookId, steps, values, personal } = plan;
    const { caller } = call;
    const id = newId();
    const run = { ...plan, id, caller, makesTables: await this.#residences.makeTables(steps) };
    await call.transact(async (tx) => {
      await this.#ledger.queue(
        tx,
        { id, notebookId, userId: caller.userId, personal },
        steps.map(({ cell }) => cell),
        values,
      );
      await this.#ledger.forgetAllBut(tx, notebookId, cells);
      await this.#checkLater(tx, id, !(await this.#begin(tx, run, firstRows)));
    });
  }

  /** Ends the runs that a server left behind. */
  async recover(): Promise<void> {
    const { store } = this.#parts.platform;
    for (const { run_id } of await store.db.selectFrom('cell_runs').select('run_id').distinct().execute()) {
      await store.transact(async (tx) => {
        if (!(await this.#residences.followUp(tx, run_id))) await this.#endIfAbandoned(tx, run_id);
      });
    }
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await Promise.all(this.#running);
  }

  #checkLater(tx: Tx, runId: string, isPassed: boolean): Promise<void> {
    const delayMs = isPassed ? CHECK_PASSED_AFTER_MS : CHECK_AFTER_MS;
    return this.#parts.platform.jobs.enqueue(tx, this.watchdog, { runId }, delayMs);
  }

  /** Performs the run from when `tx` commits. False if it was left for another server instead. */
  async #begin(tx: Tx, run: QueuedRun, firstRows?: FirstRows): Promise<boolean> {
    const { leases, log, shutdown } = this.#parts.platform;
    if (await this.#residences.passOn(tx, run)) return false;
    const lease = (await leases.take(tx, leaseOf(run.id))) as Lease;
    afterCommit(tx, () => {
      const running = this.#perform({ ...run, firstRows }, lease)
        .catch((err: unknown) => log.error({ err, notebookId: run.notebookId }, 'a run of cells broke off'))
        .finally(() => this.#running.delete(running));
      this.#running.add(running);
      shutdown.waitFor(running);
    });
    return true;
  }

  async #perform(given: QueuedRun & Pick<Run, 'firstRows'>, lease: Lease): Promise<void> {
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
