// Runs a plan's steps, each from the cache if it can.
import { MAX_OPTIONS } from '../../common/dashboards/limits.ts';
import { AetherError, hasCode } from '../../common/errors.ts';
import { valuesFor } from '../../common/notebooks/placeholders.ts';
import type { Row } from '../../common/results/columns.ts';
import { bindParameters } from '../../common/sql/binding.ts';
import { comparingWithLists } from '../../common/sql/lists.ts';
import type { Parameters } from '../../common/sql/parameter.ts';
import { type Caller, digestOf } from '../platform/index.ts';
import type { Cache, Entry, Made } from './cache.ts';
import type { Parts } from './parts.ts';
import { type Runnable, rightsFor, type Step } from './plans.ts';

const MAX_FIRST_ROWS_LENGTH = 64_000;

export interface Occasion {
  dashboardId: string;
  /** Whether those who may view with data may read the results. */
  isPublished: boolean;
  madeAfter: number;
  onlyCached?: boolean | undefined;
  signal: AbortSignal;
}

export interface Task {
  plan: Runnable;
  caller: Caller;
  params: Parameters;
  /** Whether all the rows are wanted, not just the first. */
  isForOptions?: boolean;
}

interface Done extends Entry {
  key: string;
}

/** Within one request, a step that several widgets share runs once, even with the cache off. */
export class Steps {
  readonly #parts: Parts;
  readonly #cache: Cache;
  readonly #occasion: Occasion;
  readonly #asked = new Map<string, Promise<Entry>>();

  constructor(parts: Parts, cache: Cache, occasion: Occasion) {
    this.#parts = parts;
    this.#cache = cache;
    this.#occasion = occasion;
  }

  /** The caller's rights to the plan must have been checked. */
  async run(task: Task): Promise<Entry> {
    const done = new Map<string | null, Done>();
    let last: Done | undefined;
    for (const step of task.plan.steps) {
      const inputs = new Map(step.reads.map((name) => [name, inputNamed(done, name)]));
      last = await this.#step(task, step, inputs).catch((error: unknown) => {
        throw step === task.plan.steps.at(-1) ? error : inInput(step, error);
      });
      done.set(step.name, last);
    }
    return last as Done;
  }

  async #step(task: Task, step: Step, inputs: Map<string, Done>): Promise<Done> {
    const { queries } = this.#parts;
    const { dashboardId, isPublished } = this.#occasion;
    const { caller, params, isForOptions } = task;
    const code = step.kind === 'sql' ? comparingWithLists(step.source, step.dialect, params) : step.source;
    const sent =
      step.kind === 'sql' ? bindParameters(code, step.dialect, params).sql : [code, valuesFor(step, params)];
    const identity = step.connectorId && (await queries.identityOn(caller, step.connectorId));
    const rights = rightsFor(upTo(task.plan, step), dashboardId);
    const inputKeys = [...inputs].map(([name, input]) => [name, input.key]);
    const key = digestOf(
      JSON.stringify([
        sent,
        identity,
        step.rowLimit,
        step.tables,
        inputKeys,
        rights,
        isPublished,
        isForOptions,
      ]),
    );
    const tables = await Promise.all(Object.values(step.tables).map((id) => queries.getTable(caller, id)));
    const inputIds = [
      ...tables.map((table) => table.resultId),
      ...[...inputs.values()].map(({ result }) => result.id),
    ];
    const entry =
      this.#asked.get(key) ??
      this.#cache.get({
        ...this.#occasion,
        key,
        inputs: digestOf(inputIds.join()),
        make: (signal) => this.#execute(task, { ...step, source: code }, inputs, { rights, signal }),
      });
    this.#asked.set(key, entry);
    return { ...(await entry), key };
  }

  async #execute(
    { caller, params, isForOptions }: Task,
    step: Step,
    inputs: Map<string, Done>,
    { rights, signal }: { rights: ReturnType<typeof rightsFor>; signal: AbortSignal },
  ): Promise<Made> {
    const { queries } = this.#parts;
    const { dashboardId: id, isPublished } = this.#occasion;
    const { result, rows } = await queries[step.kind === 'javascript' ? 'executeScript' : 'execute'](caller, {
      sql: step.source,
      params: valuesFor(step, params),
      connectorId: step.connectorId ?? undefined,
      tables: step.tables,
      results: Object.fromEntries([...inputs].map(([name, input]) => [name, input.result.id])),
      limit: step.rowLimit ?? undefined,
      readOnly: true,
      resourceId: id,
      readers: { own: rights, lent: isPublished ? { id, action: 'view_with_data' } : undefined },
      signal,
    });
    const asOf = Math.min(Date.parse(result.createdAt), ...[...inputs.values()].map((input) => input.asOf));
    if (!isForOptions) return { result, rows: fitting(rows), asOf };
    const page = { resultId: result.id, limit: MAX_OPTIONS, signal };
    const all = rows.length < result.rowCount ? await queries.rowsOf(caller, page) : rows;
    return { result, rows: all.map((row) => row.slice(0, 2)), asOf };
  }
}

/** The part of a plan that one of its steps needs. */
function upTo(plan: Runnable, last: Step): Runnable {
  const needed = new Set([last]);
  for (const { reads } of needed) {
    for (const step of plan.steps) if (step.name !== null && reads.includes(step.name)) needed.add(step);
  }
  return { ...plan, steps: [...needed] };
}

function inputNamed(done: Map<string | null, Done>, name: string): Done {
  const input = done.get(name);
  if (input) return input;
  throw new AetherError('query_failed', `The cell ${name}, which this reads, has no code to run.`);
}

function inInput({ name }: Step, error: unknown): unknown {
  if (!hasCode(error, 'query_failed')) return error;
  return new AetherError(error.code, `In the cell ${name}: ${error.message}`, { remedy: error.remedy });
}

function fitting(rows: Row[]): Row[] {
  let length = 0;
  const end = rows.findIndex((row) => {
    length += JSON.stringify(row).length;
    return length > MAX_FIRST_ROWS_LENGTH;
  });
  return end < 0 ? rows : rows.slice(0, end);
}
