// From a widget, or a variable's query, to all the code that it runs.
import type { Definition, Variable, WidgetContent } from '../../common/dashboards/definition.ts';
import { MAX_OPTIONS } from '../../common/dashboards/limits.ts';
import { AetherError, type ErrorBody } from '../../common/errors.ts';
import { tableNamesInScript } from '../../common/javascript/members.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import { readContent } from '../../common/notebooks/content.ts';
import { planRun } from '../../common/notebooks/dependencies.ts';
import { placeholdersOf } from '../../common/notebooks/placeholders.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { parameterNameOf } from '../../common/parameters/values.ts';
import type { Dialect } from '../../common/sql/lexer.ts';
import { tableNamesIn } from '../../common/sql/names.ts';
import { holdsAll, type Right } from '../access/index.ts';
import type { Caller } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import type { Published } from './records.ts';

type Code = Pick<Cell, 'kind' | 'name' | 'source' | 'connectorId' | 'rowLimit'>;

export interface Step extends Code {
  dialect: Dialect;
  /** The ids of the tables that it names, by those names. */
  tables: Record<string, string>;
  /** The names of the earlier steps that it reads. */
  reads: string[];
}

export interface Runnable {
  notebookId: string | null;
  /** The last one's result is shown. */
  steps: Step[];
  /** The names of the variables or parameters that the steps ask for. */
  uses: string[];
  /** The notebook's, for those of `uses` that the dashboard has no variable for. */
  parameters: ParameterDefinition[];
}

/** Plans are stored. */
export type Plan = Runnable | { fault: ErrorBody };

export interface Plans {
  widgets: Record<string, Plan>;
  options: Record<string, Runnable>;
}

interface Notebook {
  cells: Cell[];
  parameters: ParameterDefinition[];
  tables: Record<string, string>;
}

/** All that it takes to run a plan oneself. */
export function rightsFor({ notebookId, steps }: Runnable, dashboardId: string): Right[] {
  const viewed = [dashboardId, notebookId, ...steps.flatMap(({ tables }) => Object.values(tables))];
  const used = steps.map(({ connectorId }) => connectorId);
  const each = (ids: (string | null)[], action: Right['action']): Right[] =>
    [...new Set(ids)].flatMap((id) => (id === null ? [] : [{ id, action }]));
  return [...each(viewed, 'view'), ...each(used, 'use')];
}

export function connectorsOf(plans: (Plan | undefined)[]): (string | null)[] {
  return plans.flatMap((plan) => (plan && 'steps' in plan ? plan.steps.map((step) => step.connectorId) : []));
}

/** Plans a draft, from the notebooks as one person sees them now. */
export class PlanMaker {
  readonly #parts: Parts;
  readonly #caller: Caller;
  readonly #published: Published | null;
  readonly #notebooks = new Map<string, Promise<Notebook | undefined>>();

  constructor(parts: Parts, caller: Caller, published: Published | null) {
    this.#parts = parts;
    this.#caller = caller;
    this.#published = published;
  }

  async all({ widgets, variables }: Definition): Promise<Plans> {
    const plans: Plans = { widgets: {}, options: await this.options(variables) };
    for (const widget of widgets) {
      if (widget.kind !== 'text') plans.widgets[widget.id] = await this.widget(widget);
    }
    return plans;
  }

  async options(variables: Variable[]): Promise<Plans['options']> {
    const planned: [string, Runnable][] = [];
    for (const { name, optionsFrom } of variables) {
      if (optionsFrom) planned.push([name, await this.#query({ ...optionsFrom, rowLimit: MAX_OPTIONS })]);
    }
    return Object.fromEntries(planned);
  }

  async widget(widget: WidgetContent): Promise<Plan> {
    const { sql, notebookId, cellId } = widget;
    if (sql !== null) return this.#query({ ...widget, sql });
    if (notebookId === null) return fault('invalid_input', 'This widget has no SQL and shows no cell.');
    const notebook = await this.#notebook(notebookId);
    if (!notebook) return this.#asPublished(widget);
    const cell = notebook.cells.find(({ id }) => id === cellId);
    if (!cell) return fault('not_found', "This widget's cell has been deleted from its notebook.");
    const planned = planRun(notebook.cells, [cell], () => false);
    const cycle = planned.find((step) => step.cycle)?.cycle;
    if (cycle) return fault('query_failed', `Cells read each other in a circle: ${cycle.join(' → ')}.`);
    if (planned.length === 0) return fault('invalid_input', "This widget's cell has no code to run.");
    const steps = await Promise.all(
      planned.map(({ cell, reads }) => this.#step(cell, notebook.tables, reads)),
    );
    const uses = usesOf(steps);
    return {
      notebookId,
      steps,
      uses,
      parameters: notebook.parameters.filter(({ name }) => uses.includes(name)),
    };
  }

  /** An editor who may not view a notebook leaves its cells as they were published. */
  #asPublished({ notebookId, cellId }: WidgetContent): Plan {
    const before = this.#published?.widgets.find(
      (widget) => widget.notebookId === notebookId && widget.cellId === cellId,
    );
    const missing = fault('forbidden', "This widget's notebook is gone, or you may not view it.");
    return (before && this.#published?.plans.widgets[before.id]) ?? missing;
  }

  async #query(
    query: Pick<WidgetContent, 'connectorId' | 'tables' | 'rowLimit'> & { sql: string },
  ): Promise<Runnable> {
    const steps = [
      await this.#step({ ...query, kind: 'sql', name: null, source: query.sql }, query.tables, []),
    ];
    return { notebookId: null, steps, uses: usesOf(steps), parameters: [] };
  }

  async #step(code: Code, offered: Record<string, string>, inputs: Cell[]): Promise<Step> {
    const { kind, name, source, connectorId, rowLimit } = code;
    const reads = inputs.map((input) => input.name ?? '');
    const named = kind === 'javascript' ? tableNamesInScript(source) : tableNamesIn(source, 'duckdb');
    for (const read of reads) named.delete(read.toLowerCase());
    const tables = Object.entries(offered).filter(
      ([table]) => connectorId === null && named.has(table.toLowerCase()),
    );
    const dialect = await this.#parts.queries.dialectOf(connectorId);
    return { kind, name, source, connectorId, rowLimit, dialect, tables: Object.fromEntries(tables), reads };
  }

  #notebook(id: string): Promise<Notebook | undefined> {
    const notebook = this.#notebooks.get(id) ?? this.#readNotebook(id);
    this.#notebooks.set(id, notebook);
    return notebook;
  }

  async #readNotebook(id: string): Promise<Notebook | undefined> {
    const { platform, rooms, queries } = this.#parts;
    if (!(await holdsAll(platform.store.db, this.#caller, [{ id, action: 'view' }]))) return undefined;
    const tables = (await queries.tablesIn(this.#caller, id)).map((table) => [table.sqlName, table.id]);
    return { ...(await rooms.read(id, readContent)), tables: Object.fromEntries(tables) };
  }
}

function usesOf(steps: Step[]): string[] {
  return [...new Set(steps.flatMap((step) => placeholdersOf(step, step.dialect)).map(parameterNameOf))];
}

function fault(code: ErrorBody['code'], message: string): Plan {
  return { fault: new AetherError(code, message).toJSON() };
}

/** The variables that these names stand for, and those that their options depend on. */
export function variablesBehind(names: string[], variables: Variable[], options: Plans['options']): string[] {
  const reached = new Set(names);
  for (const name of reached) {
    if (Object.hasOwn(options, name)) for (const used of options[name]?.uses ?? []) reached.add(used);
  }
  return variables.map(({ name }) => name).filter((name) => reached.has(name));
}
