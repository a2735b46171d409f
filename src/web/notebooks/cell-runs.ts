import type * as Y from 'yjs';
import { AetherError } from '../../common/errors.ts';
import { planRun } from '../../common/notebooks/dependencies.ts';
import { readCells } from '../../common/notebooks/model.ts';
import { queryOf } from '../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import { api, invalidate } from '../api/index.ts';
import { createStore, toastError } from '../ui/index.ts';

const PATIENCE_MS = 10_000;

/** Without this, a cell that was run while offline would start by surprise, whenever the connection came back. */
function lostPatience(): Promise<never> {
  const error = new AetherError('unavailable', 'The cell was not run, because the server does not answer.');
  return new Promise((_, reject) => setTimeout(reject, PATIENCE_MS, error));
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
  #requests: Promise<unknown> = Promise.resolve();

  constructor(id: string, doc: Y.Doc, whenSaved: () => Promise<void>) {
    this.#id = id;
    this.#doc = doc;
    this.#whenSaved = whenSaved;
  }

  /** Runs cells as they are on screen now, whatever anyone types before the request arrives. */
  async run(ids: string[]): Promise<void> {
    const cells = readCells(this.#doc);
    const wanted = cells.filter(({ id }) => ids.includes(id));
    const involved = planRun(cells, wanted, () => false).map(({ cell }) => cell);
    const cellIds = involved.filter((cell) => wanted.includes(cell)).map(({ id }) => id);
    if (cellIds.length === 0) return;
    const seen = involved.map((cell) => ({ id: cell.id, ...queryOf(cell) }));
    this.starting.set([...this.starting.get(), ...cellIds]);
    await this.#send(async () => {
      // The server must know of a new cell before it can run it.
      await Promise.race([this.#whenSaved(), lostPatience()]);
      await api.notebooks.run({ id: this.#id, cellIds, seen, wait: false });
    });
    this.starting.set(this.starting.get().filter((id) => !cellIds.includes(id)));
  }

  cancel(cellIds?: string[]): Promise<void> {
    return this.#send(() => api.notebooks.cancel({ id: this.#id, cellIds }));
  }

  async #send(request: () => Promise<unknown>): Promise<void> {
    this.#requests = this.#requests.then(request).catch(toastError);
    await this.#requests;
    await invalidate(api.notebooks.outputs, { id: this.#id });
  }
}
