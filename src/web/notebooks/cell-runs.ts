import { notifyManager } from '@tanstack/react-query';
import type * as Y from 'yjs';
import { AetherError } from '../../common/errors.ts';
import { planRun } from '../../common/notebooks/dependencies.ts';
import { readCells } from '../../common/notebooks/model.ts';
import { queryOf, selectionOf } from '../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import { api, holdWatch, invalidate, keyOf, queryClient } from '../api/index.ts';
import { rememberFirstRows } from '../queries/index.ts';
import { createStore, toastError } from '../ui/index.ts';
import type { Selection } from './cell-commands.ts';
import type { NotebookParameters } from './notebook-parameters.ts';

const PATIENCE_MS = 10_000;
const DRAWING_MS = 30;

/** Without this, a cell that was run while offline would start by surprise, whenever the connection came back. */
function lostPatience(): Promise<never> {
  const error = new AetherError('unavailable', 'The cell was not run, because the server does not answer.');
  return new Promise((_, reject) => setTimeout(reject, PATIENCE_MS, error));
}

/** Long enough for the browser to draw what has just come. */
function drawn(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, DRAWING_MS));
}

export function isActive(output: CellOutput | undefined): boolean {
  return output?.state === 'queued' || output?.state === 'running';
}

/** Asks the server to run and stop cells, in the order in which the person asked. */
export class CellRuns {
  /** The cells that were asked for, until the server's outputs show them. */
  readonly starting = createStore<string[]>([]);
  readonly #id: string;
  readonly #doc: Y.Doc;
  readonly #whenSaved: () => Promise<void>;
  readonly #parameters: NotebookParameters;
  #requests: Promise<unknown> = Promise.resolve();

  constructor(id: string, doc: Y.Doc, whenSaved: () => Promise<void>, parameters: NotebookParameters) {
    this.#parameters = parameters;
    this.#id = id;
    this.#doc = doc;
    this.#whenSaved = whenSaved;
  }

  /** Runs cells as they are on screen now, whatever anyone types before the request arrives. */
  async run(ids: string[], selection?: Selection): Promise<void> {
    const cells = readCells(this.#doc).map((cell) =>
      cell.id === selection?.cellId ? selectionOf(cell, selection.from, selection.to) : cell,
    );
    const params = this.#parameters.ownValues();
    const wanted = cells.filter(({ id }) => ids.includes(id));
    const involved = planRun(cells, wanted, () => false).map(({ cell }) => cell);
    const cellIds = involved.filter((cell) => wanted.includes(cell)).map(({ id }) => id);
    if (cellIds.length === 0) return;
    const seen = involved.map((cell) => ({ id: cell.id, ...queryOf(cell) }));
    this.starting.set([...this.starting.get(), ...cellIds]);
    await this.#send(async () => {
      // The server must know of a new cell before it can run it.
      await Promise.race([this.#whenSaved(), lostPatience()]);
      // Waiting for rows holds up the next request, so it is not done for a cell that has others behind it.
      const wait = cellIds.length === 1 && this.starting.get().length === 1 && 'rows';
      const answer = api.notebooks.run({ id: this.#id, cellIds, seen, params, wait });
      holdWatch(this.#id, answer.then(drawn));
      this.#show((await answer).items);
    });
    // After the new outputs have reached the page, or the cells would look idle for a moment.
    notifyManager.schedule(() =>
      this.starting.set(this.starting.get().filter((id) => !cellIds.includes(id))),
    );
  }

  cancel(cellIds?: string[]): Promise<void> {
    return this.#send(async () => {
      await api.notebooks.cancel({ id: this.#id, cellIds });
      void invalidate(api.notebooks.outputs, { id: this.#id });
    });
  }

  /** Shows a run's answer at once. */
  #show(answered: CellOutput[]): void {
    for (const { result, rows } of answered) if (result && rows) rememberFirstRows(result, rows);
    const queryKey = keyOf(api.notebooks.outputs, { id: this.#id });
    queryClient.setQueryData<{ items: CellOutput[] }>(queryKey, (known) => {
      const outputs = new Map(known?.items.map((output) => [output.cellId, output]));
      for (const output of answered) outputs.set(output.cellId, output);
      return { items: [...outputs.values()] };
    });
    // An answer may be older than what a refetch has brought meanwhile, and the watch may be disconnected.
    void drawn().then(() => invalidate(api.notebooks.outputs, { id: this.#id }));
  }

  async #send(request: () => Promise<unknown>): Promise<void> {
    this.#requests = this.#requests.then(request).catch(toastError);
    await this.#requests;
  }
}
