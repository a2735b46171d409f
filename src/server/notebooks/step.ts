import { AetherError, hasCode } from '../../common/errors.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import type { Step } from '../../common/notebooks/dependencies.ts';
import { callerFor, topicOfResource } from '../access/index.ts';
import { type Caller, may, publicError, waitUntil } from '../platform/index.ts';
import type { FirstPage } from '../queries/index.ts';
import { executeCell, refuseCycle, type Scope } from './executing.ts';
import type { FirstRows } from './first-rows.ts';
import type { Ending, Ledger, Ticket } from './ledger.ts';
import type { NotebookParts } from './parts.ts';

export interface Plan extends Scope {
  steps: Step[];
  personal: Set<Cell>;
}

export interface Run extends Plan {
  id: string;
  caller: Caller;
  /** Aborts when this server stops, or loses the run's lease. */
  signal: AbortSignal;
  firstRows?: FirstRows | undefined;
}

/** A query that ends sooner than this after its first rows shows only its result. */
const PREVIEW_AFTER_MS = 10;
const PREVIEW_ROWS = 50;
const MAX_PREVIEW_LENGTH = 100_000;

/** One cell's part in a run: it waits for its turn, runs, and records how it ended. */
export class StepRunner {
  readonly #parts: NotebookParts;
  readonly #ledger: Ledger;
  readonly #run: Run;
  readonly #step: Step;
  readonly #ticket: Ticket;

  constructor(parts: NotebookParts, ledger: Ledger, run: Run, step: Step) {
    this.#parts = parts;
    this.#ledger = ledger;
    this.#run = run;
    this.#step = step;
    this.#ticket = { notebook_id: run.notebookId, cell_id: step.cell.id, run_id: run.id };
  }

  async perform(): Promise<void> {
    const { store, bus } = this.#parts.platform;
    const { notebookId, signal } = this.#run;
    if (!(await waitUntil(bus, topicOfResource(notebookId), signal, () => this.#hasTurn()))) return;
    const ending = await this.#attempt().catch((error: unknown) => this.#endingFor(error));
    if (ending) await store.transact((tx) => this.#ledger.end(tx, this.#ticket, ending));
  }

  /** A cell waits for those that it reads, and for what the same person started earlier on its connector. */
  async #hasTurn(): Promise<boolean> {
    const { cell, reads } = this.#step;
    const { notebookId, caller } = this.#run;
    const live = await this.#ledger.live(this.#parts.platform.store.db, notebookId, caller);
    const own = live.find((row) => row.cell_id === cell.id && row.run_id === this.#run.id);
    const awaited = [...reads, this.#previousOnConnector()].map((other) => other?.id);
    return !live.some((row) => {
      const isOwnEarlier =
        cell.connectorId !== null && row.connector_id === cell.connectorId && row.user_id === own?.user_id;
      return own && row.turn < own.turn && (isOwnEarlier || awaited.includes(row.cell_id));
    });
  }

  #previousOnConnector(): Cell | undefined {
    const { steps } = this.#run;
    const { connectorId } = this.#step.cell;
    if (connectorId === null) return undefined;
    return steps.slice(0, steps.indexOf(this.#step)).findLast(({ cell }) => cell.connectorId === connectorId)
      ?.cell;
  }

  /** Undefined if the cell is no longer this run's to end. */
  async #attempt(): Promise<Ending | undefined> {
    const { platform, gate } = this.#parts;
    const { notebookId } = this.#run;
    refuseCycle(this.#step);
    const results = await this.#inputs();
    // The person may have lost their rights, or left the org, while the cell waited.
    const { caller } = this.#run;
    if (!(await callerFor(platform.store.db, caller)))
      throw new AetherError('forbidden', `Not run, because ${caller.name} has left the org.`);
    await gate.authorize(caller, [may('run', 'notebook', notebookId)], 'notebooks.run');
    if (!(await platform.store.transact((tx) => this.#ledger.start(tx, this.#ticket)))) return undefined;
    return { state: 'succeeded', resultId: await this.#execute(caller, results) };
  }

  /** The results that the cell reads, by name. Throws if what had to come first did not succeed. */
  async #inputs(): Promise<Record<string, string>> {
    const { notebookId, caller } = this.#run;
    const ended = await this.#ledger.ended(this.#parts.platform.store.db, notebookId, caller);
    const previous = this.#previousOnConnector();
    // A later statement may count on an earlier one, as a delete does on the copy before it.
    if (previous && ended.get(previous.id)?.state !== 'succeeded') {
      throw new AetherError(
        'conflict',
        'Not run, because a cell above on the same connector did not succeed.',
      );
    }
    const inputs = this.#step.reads.map((input) => {
      const { state, result_id } = ended.get(input.id) ?? {};
      const wasDue = this.#run.steps.some(({ cell }) => cell === input);
      if (result_id && (state === 'succeeded' || !wasDue)) return [input.name, result_id];
      throw new AetherError('conflict', `Not run, because ${input.name} gave no result.`);
    });
    return Object.fromEntries(inputs);
  }

  async #execute(caller: Caller, results: Record<string, string>): Promise<string> {
    const { platform, queries } = this.#parts;
    const { notebookId, signal } = this.#run;
    const over = new AbortController();
    const watching = waitUntil(platform.bus, topicOfResource(notebookId), over.signal, () =>
      this.#isUnwanted(),
    )
      .catch((err: unknown) => platform.log.warn({ err }, 'could not tell whether a cell was cancelled'))
      .finally(() => over.abort());
    let previewTimer: NodeJS.Timeout | undefined;
    try {
      const { result, rows } = await executeCell(
        queries,
        caller,
        { ...this.#run, cell: this.#step.cell },
        {
          results,
          signal: AbortSignal.any([signal, over.signal]),
          onPersonal: () => this.#makePersonal(),
          onFirstPage: (page) => {
            previewTimer = setTimeout(() => this.#showPreview(page), PREVIEW_AFTER_MS);
          },
        },
      );
      this.#run.firstRows?.stored(result.id, rows);
      return result.id;
    } finally {
      clearTimeout(previewTimer);
      over.abort();
      await watching;
    }
  }

  /** A plan cannot foresee what a temporary table holds, or a connector's joining a warehouse. */
  async #makePersonal(): Promise<void> {
    const { personal, caller } = this.#run;
    if (personal.has(this.#step.cell)) return;
    await this.#parts.platform.store.transact((tx) =>
      this.#ledger.makePersonal(tx, this.#ticket, caller.userId),
    );
  }

  async #isUnwanted(): Promise<boolean> {
    const live = await this.#ledger.live(this.#parts.platform.store.db, this.#run.notebookId);
    return !live.some(
      (row) => row.cell_id === this.#ticket.cell_id && row.run_id === this.#run.id && row.state === 'running',
    );
  }

  #showPreview({ columns, rows }: FirstPage): void {
    const { store, log } = this.#parts.platform;
    const preview = JSON.stringify({ columns, rows: rows.slice(0, PREVIEW_ROWS) });
    if (preview.length > MAX_PREVIEW_LENGTH) return;
    store
      .transact((tx) => this.#ledger.showPreview(tx, this.#ticket, preview))
      .then(() => this.#run.firstRows?.previewed())
      .catch((err: unknown) => log.warn({ err }, "could not store a cell's first rows"));
  }

  /** What one person may not do says nothing against the query, so it does not cost everyone the result. */
  #endingFor(error: unknown): Ending | undefined {
    if (this.#run.signal.aborted) return undefined;
    if (hasCode(error, 'cancelled')) return { state: 'cancelled' };
    const state = hasCode(error, 'conflict', 'forbidden', 'not_found', 'unauthenticated')
      ? 'skipped'
      : 'failed';
    return { state, error: publicError(error, this.#parts.platform.log).toJSON() };
  }
}
