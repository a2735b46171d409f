import * as z from 'zod';
import { cell, cellContent } from '../notebooks/cell.ts';
import { MAX_CELLS } from '../notebooks/limits.ts';
import {
  parameterDefinition,
  parameterDefinitions,
  parameterFields,
  parameterValues,
} from '../parameters/definition.ts';
import { column, value } from '../results/columns.ts';
import { noun } from './contract.ts';
import { done, failure, id, idOf, listOf, name, person, timestamp } from './fields.ts';
import { folderField, resource } from './resources.ts';
import { result } from './results.ts';

const MAX_BODY_BYTES = 16 * 1024 ** 2;

const notebook = resource.extend({ cells: z.array(cell), parameters: z.array(parameterDefinition) });
export type Notebook = z.infer<typeof notebook>;

const cellQuery = cellContent.pick({ source: true, connectorId: true, rowLimit: true }).extend({
  kind: cellContent.shape.kind.optional(),
  isSelection: z
    .boolean()
    .optional()
    .describe("The source is a part of the cell's, with blanks for all before it"),
});
export type CellQuery = z.infer<typeof cellQuery>;

const cellOutput = z.object({
  cellId: id,
  state: z.enum(['queued', 'running', 'succeeded', 'failed', 'cancelled', 'skipped']),
  runBy: person,
  since: timestamp.describe('When it came into this state'),
  result: result.nullable().describe('The last one. A failure removes it; cancelling and skipping do not'),
  query: cellQuery.nullable().describe('What gave the result, or failed'),
  stale: z
    .boolean()
    .describe('Whether the cell, a parameter or something it reads has changed since the result'),
  error: failure.nullable().describe('Why it failed or was skipped'),
  preview: z
    .object({ columns: z.array(column), rows: z.array(z.array(value)) })
    .nullable()
    .describe('The first rows of a query that is still running'),
  rows: z
    .array(z.array(value))
    .optional()
    .describe("The result's first rows. Only in the answer to a run with `wait: rows`, if they were at hand"),
});
export type CellOutput = z.infer<typeof cellOutput>;

const target = z.object({ id: idOf('notebook') });
const cellId = id.describe("The cell's id or name");
const cellTarget = target.extend({ cellId });
const index = z.int().min(0).describe('Its place among the cells, from 0');
const cellIds = z.array(cellId).min(1).max(MAX_CELLS).optional();

const notedNotebook = notebook.extend({
  notes: z.array(z.string()).describe('What did not carry over as it was'),
});

const notebooks = noun('notebooks', {
  create: {
    route: 'POST /notebooks',
    summary: 'Create a notebook',
    input: z.object({
      name,
      folderId: folderField,
      cells: z.array(cellContent.partial()).max(MAX_CELLS).optional().describe('None unless given'),
      parameters: parameterDefinitions.optional(),
    }),
    output: notebook,
    maxBodyBytes: MAX_BODY_BYTES,
    cli: { args: ['name'] },
  },
  get: {
    route: 'GET /notebooks/{id}',
    summary: 'Show a notebook with its cells and parameters',
    input: target,
    output: notebook,
  },
  run: {
    route: 'POST /notebooks/{id}/run',
    summary:
      'Run cells on the server, each after those that it reads. Closing the request does not stop them',
    input: target.extend({
      cellIds: cellIds.describe('All unless given. Cells that they read are run too, if they have no result'),
      seen: z
        .array(cellQuery.extend({ id }))
        .max(MAX_CELLS)
        .optional()
        .describe(
          'Cells as you saw them, to be run so even if they differ by now. A difference needs `edit`',
        ),
      params: parameterValues.optional().describe('Values for this run alone, by the name of the parameter'),
      wait: z
        .union([z.boolean(), z.literal('rows')])
        .default(true)
        .describe(
          'Answer when they have ended, not when they are queued. `rows` waits a moment at most, for the first rows',
        ),
    }),
    output: listOf(cellOutput),
    maxBodyBytes: MAX_BODY_BYTES,
    cli: false,
  },
  cancel: {
    route: 'POST /notebooks/{id}/cancel',
    summary: 'Stop cells that are running or queued',
    input: target.extend({ cellIds: cellIds.describe('All unless given') }),
    output: done,
  },
  outputs: {
    route: 'GET /notebooks/{id}/outputs',
    summary: 'Show the state and current result of each cell that has been run',
    input: target,
    output: listOf(cellOutput),
    cli: { columns: ['cellId', 'state', 'stale', 'runBy', 'since'] },
  },
  import: {
    route: 'POST /notebooks/import',
    summary: 'Make a notebook from a Jupyter notebook, a Markdown file or a `.sql` file',
    upload: true,
    maxBodyBytes: 64 * 1024 ** 2,
    input: z.object({
      filename: name.default('Imported notebook').describe("The file's own name"),
      name: name.optional().describe('Taken from the file unless given'),
      folderId: folderField,
      connectorId: idOf('connector').optional().describe('For cells that name none; DuckDB unless given'),
    }),
    output: notedNotebook,
  },
  duplicate: {
    route: 'POST /notebooks/{id}/duplicate',
    summary: 'Copy a notebook with its parameters, files and images, but not its results or sharing',
    input: target.extend({ name: name.optional(), folderId: folderField }),
    output: notedNotebook,
  },
  export: {
    route: 'GET /notebooks/{id}/export',
    summary: "Download a notebook's cells, without their results",
    input: target.extend({
      format: z.enum(['ipynb', 'md']).default('ipynb'),
      images: z.boolean().default(true).describe('Carry the images of text cells in the file'),
    }),
    output: 'file',
  },
});

const expected = cellContent
  .partial()
  .optional()
  .describe(
    'Refuse unless these fields still are as given, as when you must not overwrite what someone typed',
  );

const cells = noun('cells', {
  add: {
    route: 'POST /notebooks/{id}/cells',
    summary: 'Add a cell to a notebook, at the end unless told where',
    input: target.extend({ ...cellContent.partial().shape, index: index.optional() }),
    output: cell,
    maxBodyBytes: MAX_BODY_BYTES,
  },
  update: {
    route: 'PATCH /notebooks/{id}/cells/{cellId}',
    summary: "Change a cell's text or settings",
    input: cellTarget.extend({ ...cellContent.partial().shape, expected }),
    output: cell,
    maxBodyBytes: MAX_BODY_BYTES,
  },
  move: {
    route: 'POST /notebooks/{id}/cells/{cellId}/move',
    summary: 'Move a cell',
    input: cellTarget.extend({ index }),
    output: done,
    cli: { args: ['index'] },
  },
  delete: {
    route: 'DELETE /notebooks/{id}/cells/{cellId}',
    summary: 'Delete a cell',
    input: cellTarget.extend({ expected }),
    output: done,
  },
});

const parameterTarget = target.extend({ name: parameterFields.shape.name });

const parameters = noun('parameters', {
  set: {
    route: 'PUT /notebooks/{id}/parameters/{name}',
    summary:
      "Define a notebook's `{{name}}`, as text unless told otherwise, or change the given fields of one",
    input: target.extend({
      ...parameterFields.partial().shape,
      ...parameterTarget.shape,
      expected: parameterFields
        .optional()
        .describe('Refuse unless it still is this, and keep none of its fields'),
    }),
    output: parameterDefinition,
    maxBodyBytes: MAX_BODY_BYTES,
  },
  delete: {
    route: 'DELETE /notebooks/{id}/parameters/{name}',
    summary: 'Delete a parameter',
    input: parameterTarget.extend({
      expected: parameterFields.optional().describe('Refuse unless it still is this'),
    }),
    output: done,
  },
});

export const notebookOperations = { notebooks, cells, parameters };
