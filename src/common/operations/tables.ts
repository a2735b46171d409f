import * as z from 'zod';
import { column } from '../results/columns.ts';
import { detectedSettings, fileNote, fileSettings, MAX_FILE_BYTES } from '../results/file-settings.ts';
import { noun } from './contract.ts';
import { done, id, idOf, name, pageFields, pageOf } from './fields.ts';
import { resource } from './resources.ts';

const table = resource.extend({
  sqlName: z.string().describe('Its name in SQL: `Sales 2024.csv` is `sales_2024`'),
  fileName: z.string(),
  fileSize: z.int(),
  resultId: id.describe('Its rows, for the `results` operations. It changes whenever they are read anew'),
  columns: z.array(column),
  rowCount: z.int(),
  settings: fileSettings.describe('What was chosen; kept when the file is replaced, but for the encoding'),
  detected: detectedSettings.describe('How the file was read in the end'),
  notes: z.array(fileNote),
});
export type Table = z.infer<typeof table>;

const tableTarget = z.object({ id: idOf('table') });
const linkTarget = tableTarget.extend({ notebookId: idOf('notebook') });
const fileName = name.optional().describe("The file's own name");

export const tables = noun('tables', {
  upload: {
    route: 'POST /tables',
    summary: 'Make a table from a CSV, TSV, JSON, JSON Lines, Parquet or xlsx file',
    upload: true,
    maxBodyBytes: MAX_FILE_BYTES,
    input: fileSettings.extend({
      name: name.describe('A file name will do: it is made into a SQL name that is free in the parent'),
      parentId: idOf('resource')
        .optional()
        .describe('A notebook or folder, whose sharing the table follows; your home folder unless given'),
    }),
    output: table,
    cli: { args: ['name'], namedByFile: 'name' },
  },
  list: {
    route: 'GET /tables',
    summary: 'List the tables that you may view',
    input: z.object({
      parentId: idOf('resource').optional().describe('Only those inside this, or linked to it'),
      ...pageFields,
    }),
    output: pageOf(table),
    cli: { columns: ['id', 'sqlName', 'rowCount', 'fileName'] },
  },
  get: { route: 'GET /tables/{id}', summary: 'Show a table', input: tableTarget, output: table },
  replace: {
    route: 'PUT /tables/{id}/file',
    summary: "Replace a table's file, keeping its settings but for the encoding",
    upload: true,
    maxBodyBytes: MAX_FILE_BYTES,
    input: tableTarget.extend({
      fileName,
      encoding: fileSettings.shape.encoding,
      settings: fileSettings.optional().describe('New settings, for a file that the kept ones cannot read'),
    }),
    output: table,
  },
  configure: {
    route: 'PATCH /tables/{id}/settings',
    summary: "Read a table's file again with these settings, keeping the others and other columns' types",
    input: tableTarget.extend({
      ...fileSettings.shape,
      reset: z
        .boolean()
        .optional()
        .describe('Keep no earlier setting: whatever is not given is worked out from the file'),
    }),
    output: table,
  },
  link: {
    route: 'PUT /tables/{id}/notebooks/{notebookId}',
    summary:
      "Let a notebook's SQL name a table that is kept elsewhere. Only those who may view the table can read it",
    input: linkTarget,
    output: table.describe('With the `sqlName` that it has in the notebook'),
  },
  unlink: {
    route: 'DELETE /tables/{id}/notebooks/{notebookId}',
    summary: 'Take a linked table out of a notebook. The table itself stays',
    input: linkTarget,
    output: done,
  },
  download: {
    route: 'GET /tables/{id}/file',
    summary: "Download a table's file as it was uploaded",
    input: tableTarget,
    output: 'file',
  },
});
