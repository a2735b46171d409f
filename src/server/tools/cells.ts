import * as z from 'zod';
import { refuseUnknownColumns } from '../../common/charts/columns.ts';
import { chartSettings } from '../../common/charts/settings.ts';
import type { Edit, ResourceLink } from '../../common/chats/events.ts';
import { AetherError } from '../../common/errors.ts';
import { type Cell, type CellContent, cellContent } from '../../common/notebooks/cell.ts';
import { id } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import { findCell } from '../notebooks/index.ts';
import { MINUTE } from '../platform/index.ts';
import { defineTool } from './define.ts';
import { DUCKDB } from './queries.ts';
import { resultText, settingLines } from './text.ts';
import { type Tool, type ToolContext, timeoutField } from './tool.ts';

const { cells, notebooks, resources, results } = operations;

const RUN_TIMEOUT_MS = 5 * MINUTE;
const ROWS_SHOWN = 20;

const target = { notebook_id: id, cell_id: id.describe("The cell's id or name") };
/** Null stands for nothing here, since many models write it for what they mean to leave alone. */
const fields = {
  name: cellContent.shape.name.unwrap().optional().describe('Letters, digits and _'),
  connector_id: id.optional().describe(`For SQL: from list_connectors, or ${DUCKDB} for the built-in one`),
  run: z.boolean().default(true).describe('Whether to run it afterwards, read-only'),
  ...timeoutField,
};

interface Located {
  cell: Cell;
  index: number;
  place: ResourceLink;
}

async function locate(
  { call }: ToolContext,
  given: { notebook_id: string; cell_id: string },
): Promise<Located> {
  const notebook = await call(notebooks.get, { id: given.notebook_id });
  const cell = findCell(notebook.cells, given.cell_id);
  const place = { id: notebook.id, type: 'notebook' as const, name: notebook.name, cellId: cell.id };
  return { cell, index: notebook.cells.indexOf(cell), place };
}

function connectorOf(given: string | undefined): string | null | undefined {
  return given === DUCKDB ? null : given;
}

function labelOf({ name }: Cell): string {
  return name ? `the cell ${name}` : 'a cell';
}

/** A cell as the lines of a diff: the settings that concern an edit, then its source. */
function linesOf(cell: Cell, keys: (keyof CellContent)[]): string {
  const settings = keys.filter((key) => key !== 'source').flatMap((key) => settingLines(key, cell[key]));
  return [...settings, ...(keys.includes('source') ? [cell.source] : [])].join('\n');
}

/** Changes a cell only if it still is as it was read, so that the diff is exact and nobody's typing is lost. */
async function change(
  context: ToolContext,
  { cell, place }: Located,
  wanted: Partial<CellContent>,
): Promise<Cell> {
  const keys = (Object.keys(wanted) as (keyof CellContent)[]).filter(
    (key) => wanted[key] !== undefined && JSON.stringify(wanted[key]) !== JSON.stringify(cell[key]),
  );
  if (keys.length === 0) return cell;
  const pick = (from: Partial<CellContent>): Partial<CellContent> =>
    Object.fromEntries(keys.map((key) => [key, from[key]]));
  const at = { id: place.id, cellId: cell.id };
  const after = await context.call(cells.update, { ...at, ...pick(wanted), expected: pick(cell) });
  context.edited({
    resource: place,
    label: `Changed ${labelOf(after)}`,
    before: linesOf(cell, keys),
    after: linesOf(after, keys),
    undo: { operation: cells.update.name, input: { ...at, ...pick(cell), expected: pick(after) } },
  });
  return after;
}

/** A run outlasts its request, so one that is given up on must be stopped. */
async function runAndShow(
  { call, signal, cleanUp }: ToolContext,
  notebookId: string,
  cellId: string,
): Promise<string> {
  const at = { id: notebookId, cellIds: [cellId] };
  const { items } = await call(notebooks.run, at);
  if (signal.aborted) {
    await cleanUp(notebooks.cancel, { id: notebookId, cellIds: items.map((output) => output.cellId) });
    signal.throwIfAborted();
  }
  const { result } = succeeded(items, cellId);
  if (!result) return 'It has no result.';
  const page =
    result.columns.length > 0 ? await call(results.rows, { id: result.id, limit: ROWS_SHOWN }) : undefined;
  return [resultText(result, page?.rows ?? []), result.log && `Console:\n${result.log}`]
    .filter(Boolean)
    .join('\n');
}

function succeeded(outputs: CellOutput[], cellId: string): Partial<CellOutput> {
  const own = outputs.find((output) => output.cellId === cellId);
  const fault = outputs.find(({ state }) => state === 'failed') ?? own;
  if (!fault || own?.state === 'succeeded') return own ?? {};
  throw new AetherError(
    'query_failed',
    `Cell ${fault.cellId} ${fault.state}: ${fault.error?.message ?? 'someone stopped it.'}`,
    {
      remedy: `${fault.error?.remedy ?? ''} The cell is in the notebook; correct it with update_cell.`.trim(),
    },
  );
}

const createCell = defineTool({
  name: 'create_cell',
  title: 'Add a cell',
  description:
    'Adds a cell to a notebook, runs it and shows its first rows. Name a cell to let later DuckDB cells read its result as a table. Cells run read-only for you.',
  effect: 'write',
  losesNothing: true,
  readsData: true,
  timeoutMs: RUN_TIMEOUT_MS,
  input: z.object({
    notebook_id: id,
    source: z.string().describe('SQL, Markdown or JavaScript'),
    kind: cellContent.shape.kind.default('sql'),
    index: z.int().min(0).optional().describe('Its place among the cells, from 0; last unless given'),
    ...fields,
  }),
  async run({ notebook_id, source, kind, index, name, connector_id, run }, context) {
    const notebook = await context.call(resources.get, { id: notebook_id });
    const cell = await context.call(cells.add, {
      id: notebook_id,
      source,
      kind,
      index,
      name,
      connectorId: connectorOf(connector_id),
    });
    context.edited({
      resource: { id: notebook_id, type: 'notebook', name: notebook.name, cellId: cell.id },
      label: `Added ${labelOf(cell)}`,
      before: '',
      after: cell.source,
      undo: {
        operation: cells.delete.name,
        input: { id: notebook_id, cellId: cell.id, expected: { source: cell.source } },
      },
    });
    const made = `Added cell ${cell.id}.`;
    return run && kind !== 'markdown' ? `${made}\n${await runAndShow(context, notebook_id, cell.id)}` : made;
  },
});

const updateCell = defineTool({
  name: 'update_cell',
  title: 'Change a cell',
  description:
    "Replaces a cell's source, name or connector, runs it and shows its first rows. People may have edited the cell since you saw it: give `old_source` to be refused if so.",
  effect: 'write',
  readsData: true,
  timeoutMs: RUN_TIMEOUT_MS,
  input: z.object({
    ...target,
    source: z.string().optional().describe('The whole new source'),
    old_source: z.string().optional().describe('The source as you last saw it'),
    ...fields,
  }),
  async run(input, context) {
    const found = await locate(context, input);
    if (input.old_source !== undefined && input.old_source.trim() !== found.cell.source.trim()) {
      const details = { source: found.cell.source };
      throw new AetherError('conflict', 'The cell was not changed: someone has edited it. Here it is now.', {
        details,
      });
    }
    const cell = await change(context, found, {
      name: input.name,
      connectorId: connectorOf(input.connector_id),
      source: input.source,
    });
    const made = `Changed cell ${cell.id}.`;
    return input.run && cell.kind !== 'markdown'
      ? `${made}\n${await runAndShow(context, input.notebook_id, cell.id)}`
      : made;
  },
});

const runCell = defineTool({
  name: 'run_cell',
  title: 'Run a cell',
  description:
    'Runs a cell, read-only, after any cell that it reads and that has no result, and shows its first rows. Everyone in the notebook sees the new result.',
  effect: 'write',
  losesNothing: true,
  readsData: true,
  timeoutMs: RUN_TIMEOUT_MS,
  input: z.object({ ...target, ...timeoutField }),
  async run(input, context) {
    const { cell, place } = await locate(context, input);
    context.link(place);
    return runAndShow(context, place.id, cell.id);
  },
});

const setChart = defineTool({
  name: 'set_chart',
  title: 'Draw a chart',
  description:
    "Shows a cell's result as a chart, drawn from all its rows. The chart groups by `x` and applies each measure's `fn`, so use `sum` for a column that SQL has already aggregated. The cell must have been run.",
  effect: 'write',
  input: z.object({ ...target, chart: chartSettings }),
  async run(input, context) {
    const found = await locate(context, input);
    const { items } = await context.call(notebooks.outputs, { id: input.notebook_id });
    const result = items.find(({ cellId }) => cellId === found.cell.id)?.result;
    if (!result)
      throw new AetherError('conflict', 'The cell has no result to draw.', { remedy: 'Run it first.' });
    refuseUnknownColumns(input.chart, result.columns);
    await change(context, found, { view: 'chart', chart: input.chart });
    return 'The cell now shows the chart.';
  },
});

const moveCell = defineTool({
  name: 'move_cell',
  title: 'Move a cell',
  description: 'Moves a cell to another place in its notebook.',
  effect: 'write',
  losesNothing: true,
  input: z.object({ ...target, index: z.int().min(0).describe('Its new place, from 0') }),
  async run(input, context) {
    const { cell, index, place } = await locate(context, input);
    const at = { id: place.id, cellId: cell.id };
    await context.call(cells.move, { ...at, index: input.index });
    const undo = { operation: cells.move.name, input: { ...at, index } };
    const [before, after] = [index, input.index].map((each) => `place: ${each + 1}`) as [string, string];
    context.edited({ resource: place, label: `Moved ${labelOf(cell)}`, before, after, undo });
    return 'Moved.';
  },
});

const deleteCell = defineTool({
  name: 'delete_cell',
  title: 'Delete a cell',
  description: 'Deletes a cell from a notebook.',
  effect: 'destroy',
  input: z.object(target),
  async run(input, context) {
    const { cell, index, place } = await locate(context, input);
    const { id: cellId, ...content } = cell;
    await context.approve({ summary: `Delete ${labelOf(cell)} from ${place.name}`, detail: cell.source });
    await context.call(cells.delete, { id: place.id, cellId, expected: { source: cell.source } });
    const undo: Edit['undo'] = { operation: cells.add.name, input: { id: place.id, index, ...content } };
    context.edited({
      resource: place,
      label: `Deleted ${labelOf(cell)}`,
      before: cell.source,
      after: '',
      undo,
    });
    return 'Deleted.';
  },
});

export const CELL_TOOLS: Tool[] = [createCell, updateCell, runCell, setChart, moveCell, deleteCell];
