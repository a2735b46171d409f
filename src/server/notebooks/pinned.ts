// Running a notebook as it once was, for someone who is away. It neither waits for people's runs nor reads their results.
import { isDeepStrictEqual } from 'node:util';
import { AetherError, type ErrorBody } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import { type NotebookContent, readContent } from '../../common/notebooks/content.ts';
import { planRun, type Step } from '../../common/notebooks/dependencies.ts';
import { isSameQuery } from '../../common/notebooks/staleness.ts';
import type { Result } from '../../common/operations/results.ts';
import type { NotebookDiff } from '../../common/operations/versions.ts';
import type { ParameterValues } from '../../common/parameters/definition.ts';
import { resolveParameters, withValues } from '../../common/parameters/values.ts';
import { callerFor } from '../access/index.ts';
import { type Caller, may, publicError } from '../platform/index.ts';
import type { Execution } from '../queries/index.ts';
import { executeCell, refuseCycle, type Scope } from './executing.ts';
import { Ledger } from './ledger.ts';
import type { NotebookParts } from './parts.ts';

interface PinnedRun {
  notebookId: string;
  content: NotebookContent;
  params: ParameterValues;
  scheduled: Execution['scheduled'];
  signal: AbortSignal;
  /** A result expires unless this keeps it. */
  onEnded(cell: Cell, outcome: { result: Result | null; error: ErrorBody | null }): Promise<void>;
}

export class PinnedNotebooks {
  readonly #parts: NotebookParts;

  constructor(parts: NotebookParts) {
    this.#parts = parts;
  }

  async compare(before: NotebookContent, after: NotebookContent): Promise<Omit<NotebookDiff, 'fromId'>> {
    return (await import('./diff.ts')).diffNotebooks(before, after);
  }

  /** Runs every cell, and throws at the first that fails: with nobody watching, a later one must not go on without it. */
  async run(caller: Caller, run: PinnedRun): Promise<void> {
    const { platform } = this.#parts;
    const { notebookId, content, signal } = run;
    const definitions = withValues(content.parameters, run.params);
    const scope = { notebookId, definitions, values: resolveParameters(definitions, platform.now()) };
    const results = new Map<Cell, Result>();
    for (const step of planRun(content.cells, content.cells, () => false)) {
      signal.throwIfAborted();
      const result = await this.#runStep(caller, { ...run, scope }, step, results).catch(
        async (thrown: unknown) => {
          signal.throwIfAborted();
          const error = publicError(thrown, platform.log);
          await run.onEnded(step.cell, { result: null, error: error.toJSON() });
          throw error;
        },
      );
      results.set(step.cell, result);
      await run.onEnded(step.cell, { result, error: null });
    }
    await this.#show(caller, scope, results).catch((err: unknown) =>
      platform.log.warn({ err, notebookId }, 'could not show the results of a scheduled run'),
    );
  }

  async #runStep(
    caller: Caller,
    { scope, signal, scheduled }: PinnedRun & { scope: Scope },
    step: Step,
    earlier: Map<Cell, Result>,
  ): Promise<Result> {
    const { platform, gate, queries } = this.#parts;
    refuseCycle(step);
    if (!(await callerFor(platform.store.db, caller)))
      throw new AetherError('forbidden', `Not run, because ${caller.name} has left the org.`);
    await gate.authorize(caller, [may('run', 'notebook', scope.notebookId)], 'notebooks.run');
    const inputs = step.reads.map((input) => {
      const result = earlier.get(input);
      if (!result) throw new AetherError('conflict', `Not run, because ${input.name} gave no result.`);
      return [input.name, result.id];
    });
    const given = { results: Object.fromEntries(inputs), signal, scheduled };
    return (await executeCell(queries, caller, { ...scope, cell: step.cell }, given)).result;
  }

  /**
   * The notebook shows the results, if they are what running it now would give and nobody is doing so. It shows
   * personal ones to the caller alone.
   */
  async #show(caller: Caller, { notebookId, values }: Scope, results: Map<Cell, Result>): Promise<void> {
    const { platform, rooms, queries } = this.#parts;
    const present = await rooms.read(notebookId, readContent);
    const cells = new Map(present.cells.map((cell) => [cell.id, cell]));
    const isUnchanged = [...results.keys()].every((ran) => {
      const cell = cells.get(ran.id);
      return cell?.name === ran.name && isSameQuery(cell, ran);
    });
    if (!isUnchanged || !isDeepStrictEqual(resolveParameters(present.parameters, platform.now()), values))
      return;

    // The notebook lets go of a result when the cell is next run, so it cannot share one.
    const copies = await queries.copyTogether(
      caller,
      [...results.values()].map(({ id }) => id),
    );
    const ledger = new Ledger(this.#parts);
    const personal = new Set([...results.keys()].filter((cell) => results.get(cell)?.personal));
    const run = { id: newId(), notebookId, userId: caller.userId, personal };
    await platform.store.transact(async (tx) => {
      await this.#parts.resources.signal(tx, notebookId);
      if ((await ledger.live(tx, notebookId, caller)).length > 0) return;
      await ledger.queue(tx, run, [...results.keys()], values);
      for (const [index, cell] of [...results.keys()].entries()) {
        const ticket = { notebook_id: notebookId, cell_id: cell.id, run_id: run.id };
        await ledger.end(tx, ticket, { state: 'succeeded', resultId: copies[index] as string });
      }
    });
  }
}
