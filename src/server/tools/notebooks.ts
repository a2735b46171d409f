import * as z from 'zod';
import { id, name } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { defineTool } from './define.ts';
import { listRecent, recentInput } from './recent.ts';
import { columnsText, settingLines } from './text.ts';
import type { Tool } from './tool.ts';

const { notebooks, parameters, tables } = operations;

const listNotebooks = defineTool({
  name: 'list_notebooks',
  title: 'List notebooks',
  description: 'Lists the SQL notebooks that you may view, most recently changed first.',
  effect: 'read',
  input: recentInput,
  run: (input, { call }) => listRecent(call, 'notebook', input),
});

const readNotebook = defineTool({
  name: 'read_notebook',
  title: 'Read a notebook',
  description:
    "Shows a notebook's parameters, files and cells in order, each with its source, and the columns of its result or its error. Rows come from read_result.",
  effect: 'read',
  input: z.object({
    notebook_id: id,
    from_index: z.int().min(0).default(0).describe('The first cell to show, to go on in a long notebook'),
  }),
  async run({ notebook_id, from_index }, { call }) {
    const notebook = await call(notebooks.get, { id: notebook_id });
    const outputs = (await call(notebooks.outputs, { id: notebook_id })).items;
    const files = (await call(tables.list, { parentId: notebook_id })).items;
    const cells = notebook.cells.map(({ id, kind, name, connectorId, chart, source }, index) => ({
      index,
      id,
      kind,
      name: name ?? undefined,
      connector_id: connectorId ?? undefined,
      source,
      chart: chart ?? undefined,
      ...outputOf(outputs.find(({ cellId }) => cellId === id)),
    }));
    return {
      name: notebook.name,
      parameters: notebook.parameters,
      files: files.map(({ sqlName, columns }) => `${sqlName} (${columnsText(columns)})`),
      cellCount: cells.length,
      cells: cells.slice(from_index),
    };
  },
});

function outputOf(output: CellOutput | undefined): object {
  const { state, stale, error, result } = output ?? {};
  return {
    state,
    stale: stale || undefined,
    error: error?.message,
    result: result
      ? {
          id: result.id,
          columns: columnsText(result.columns),
          rows: result.rowCount,
          cut: result.cut ?? undefined,
        }
      : undefined,
  };
}

const createNotebook = defineTool({
  name: 'create_notebook',
  title: 'Create a notebook',
  description: 'Creates an empty notebook, which only the member can see unless its folder is shared.',
  effect: 'write',
  losesNothing: true,
  input: z.object({ name, folder_id: id.optional().describe("The member's own folder unless given") }),
  async run({ name, folder_id }, { call, link }) {
    const { id } = await call(notebooks.create, { name, folderId: folder_id });
    link({ id, type: 'notebook', name });
    return { id };
  },
});

const setParameter = defineTool({
  name: 'set_parameter',
  title: 'Set a parameter',
  description: "Defines or changes a notebook's parameter. SQL uses it as {{name}}, without quotes.",
  effect: 'write',
  input: parameters.set.input.omit({ id: true, expected: true }).extend({ notebook_id: id }),
  async run({ notebook_id: id, ...fields }, { call, edited }) {
    const notebook = await call(notebooks.get, { id });
    const before = notebook.parameters.find(({ name }) => name === fields.name);
    const after = await call(parameters.set, { id, ...before, ...fields, expected: before });
    const { name: operation } = before ? parameters.set : parameters.delete;
    edited({
      resource: { id, type: 'notebook', name: notebook.name },
      label: `${before ? 'Changed' : 'Added'} the parameter ${after.name}`,
      before: linesOf(before),
      after: linesOf(after),
      undo: { operation, input: { id, name: after.name, ...before, expected: after } },
    });
    return after;
  },
});

function linesOf(definition: ParameterDefinition | undefined): string {
  const fields = Object.entries(definition ?? {}).filter(([key]) => key !== 'name');
  return fields.flatMap(([key, value]) => settingLines(key, value)).join('\n');
}

export const NOTEBOOK_TOOLS: Tool[] = [listNotebooks, readNotebook, createNotebook, setParameter];
