import * as z from 'zod';
import { column, value } from '../results/columns.ts';
import { fileNote, fileSettings, MAX_FILE_BYTES } from '../results/file-settings.ts';
import { aggregation, EXPORT_FORMATS, view } from '../results/views.ts';
import { parameters } from '../sql/parameter.ts';
import { noun } from './contract.ts';
import { done, id, idOf, name, pageFields, pageOf, timestamp } from './fields.ts';
import { resource } from './resources.ts';

const TLS_MODES = ['disable', 'prefer', 'require', 'verify-full'] as const;

const connection = z.object({
  host: z.string().trim().min(1).max(255),
  port: z.int().min(1).max(65_535),
  database: z.string().min(1).max(200),
  user: z.string().min(1).max(200),
  tls: z.enum(TLS_MODES).describe('`verify-full` also checks the certificate; `prefer` unless given'),
  caCertificate: z.string().max(100_000).describe("For `verify-full`, in PEM; empty for the system's"),
  readOnly: z.boolean().describe('Run every query in a read-only transaction'),
  timeoutSeconds: z.int().min(1).max(86_400).describe('How long a query may run; 300 unless given'),
});
export type Connection = z.infer<typeof connection>;

/** Fields given beside `url` take the place of its parts. */
const connectionInput = connection.partial().extend({
  url: z.string().max(4000).optional().describe('postgres://user:password@host:5432/database'),
  password: z.string().max(1000).optional().describe('Stored encrypted, and never shown again'),
});
export type ConnectionInput = z.infer<typeof connectionInput>;

const connector = resource.extend({
  kind: z.enum(['postgres']),
  ...connection.shape,
  hasPassword: z.boolean(),
});
export type Connector = z.infer<typeof connector>;

const schemaTable = z.object({
  schema: z.string(),
  name: z.string(),
  kind: z.enum(['table', 'view']),
  columns: z.array(column),
});
export type SchemaTable = z.infer<typeof schemaTable>;

const connectorTarget = z.object({ id: idOf('connector') });

const connectors = noun('connectors', {
  create: {
    route: 'POST /connectors',
    summary: 'Add a PostgreSQL database, from a URL or from fields',
    input: connectionInput.extend({ name }),
    output: connector,
    cli: { args: ['name'] },
  },
  list: {
    route: 'GET /connectors',
    summary: 'List the connectors that you may view',
    input: z.object(pageFields),
    output: pageOf(connector),
    cli: { columns: ['id', 'name', 'kind', 'host', 'database'] },
  },
  get: {
    route: 'GET /connectors/{id}',
    summary: 'Show a connector',
    input: connectorTarget,
    output: connector,
  },
  update: {
    route: 'PATCH /connectors/{id}',
    summary: 'Change a connector. A new host, port, database, user or TLS setting needs the password again',
    input: connectorTarget.extend(connectionInput.shape),
    output: connector,
  },
  test: {
    route: 'POST /connectors/test',
    summary: 'Try to connect: with a saved connector, with changes to one, or with settings not saved yet',
    input: connectionInput.extend({ id: idOf('connector').optional() }),
    output: z.object({ version: z.string(), user: z.string(), durationMs: z.number() }),
    cli: { args: ['id'] },
  },
  schema: {
    route: 'GET /connectors/{id}/schema',
    summary: "List the tables and columns that a connector's database user can read",
    input: connectorTarget.extend({
      refresh: z.boolean().optional().describe('Ask the database even if it was asked in the last minute'),
    }),
    output: z.object({ items: z.array(schemaTable), truncated: z.boolean() }),
    cli: { columns: ['schema', 'name', 'kind'] },
  },
});

const CUT_REASONS = ['row_limit', 'size_limit', 'input'] as const;
export type CutReason = (typeof CUT_REASONS)[number];

/** Stored rows and where they came from. A result never changes. */
export const result = z.object({
  id,
  columns: z.array(column).describe('Empty if the statement returns no rows, as `create table` does'),
  rowCount: z.int(),
  byteSize: z.int(),
  cut: z
    .enum(CUT_REASONS)
    .nullable()
    .describe("Why rows are missing: the query's limit, the server's size cap, or an input that was cut"),
  command: z.string().nullable().describe('What a statement that returns no rows did, such as `UPDATE 3`'),
  sql: z.string().describe('As it was sent, with values in place; empty for a file'),
  params: parameters,
  connectorId: id.nullable().describe('Null for the built-in DuckDB'),
  identity: z.string().nullable().describe('The database user that it ran as'),
  inputs: z.array(z.object({ name: z.string(), resultId: id })).describe('The inputs that the SQL names'),
  durationMs: z.number(),
  createdBy: id,
  createdAt: timestamp,
});
export type Result = z.infer<typeof result>;

const rows = z.array(z.array(value));

const table = resource.extend({
  sqlName: z.string().describe('Its name in SQL: `Sales 2024.csv` is `sales_2024`'),
  fileName: z.string(),
  fileSize: z.int(),
  resultId: id.describe('Its rows, for the `results` operations. It changes whenever they are read anew'),
  columns: z.array(column),
  rowCount: z.int(),
  settings: fileSettings.describe('What was chosen; kept when the file is replaced'),
  detected: fileSettings.describe('How the file was read in the end'),
  notes: z.array(fileNote),
});
export type Table = z.infer<typeof table>;

const tableTarget = z.object({ id: idOf('table') });
const fileName = name.optional().describe("The file's own name");

const tables = noun('tables', {
  upload: {
    route: 'POST /tables',
    summary: 'Make a table from a CSV or TSV file',
    upload: true,
    maxBodyBytes: MAX_FILE_BYTES,
    input: fileSettings.extend({
      name: name.describe('A file name will do: it is made into a SQL name that is free in the parent'),
      parentId: idOf('resource').optional().describe('A notebook or folder, whose sharing the table follows'),
    }),
    output: table,
    cli: { args: ['name'] },
  },
  list: {
    route: 'GET /tables',
    summary: 'List the tables that you may view',
    input: z.object({ parentId: idOf('resource').optional(), ...pageFields }),
    output: pageOf(table),
    cli: { columns: ['id', 'sqlName', 'rowCount', 'fileName'] },
  },
  get: { route: 'GET /tables/{id}', summary: 'Show a table', input: tableTarget, output: table },
  replace: {
    route: 'PUT /tables/{id}/file',
    summary: "Replace a table's file, keeping its settings",
    upload: true,
    maxBodyBytes: MAX_FILE_BYTES,
    input: tableTarget.extend({ fileName }),
    output: table,
  },
  configure: {
    route: 'PUT /tables/{id}/settings',
    summary: "Read a table's file again with these settings; those left out are worked out from the file",
    input: tableTarget.extend(fileSettings.shape),
    output: table,
  },
  download: {
    route: 'GET /tables/{id}/file',
    summary: "Download a table's file as it was uploaded",
    input: tableTarget,
    output: 'file',
  },
});

export const FIRST_PAGE_ROWS = 200;

const queries = noun('queries', {
  execute: {
    route: 'POST /queries',
    summary: 'Run SQL. The result is that of its last statement, is yours alone, and is kept for a day',
    input: z.object({
      sql: z.string().min(1).max(1_000_000),
      connectorId: idOf('connector').optional().describe('The built-in DuckDB unless given'),
      params: parameters.optional().describe('A value for each `{{name}}`'),
      tables: z
        .record(name, idOf('table'))
        .optional()
        .describe('For DuckDB: tables, by their name in the SQL'),
      results: z
        .record(name, id)
        .optional()
        .describe('For DuckDB: earlier results, by their name in the SQL'),
      limit: z.int().min(1).optional().describe('The most rows to keep; all unless given'),
      readOnly: z.boolean().optional().describe('Refuse anything that writes'),
      queryId: id.optional().describe('Any unique text, to cancel the query by'),
    }),
    output: z.object({ result, rows: rows.describe(`The first rows, ${FIRST_PAGE_ROWS} at most`) }),
    maxBodyBytes: 4 * 1024 ** 2,
    cli: false,
  },
  cancel: {
    route: 'POST /queries/cancel',
    summary: 'Stop a query of yours, on the database too. Closing its request does the same',
    input: z.object({ queryId: id }),
    output: done,
    cli: false,
  },
});

const resultTarget = z.object({ id: id.describe("The result's id") });

const results = noun('results', {
  upload: {
    route: 'POST /results',
    summary: 'Read a CSV or TSV file into a result, to query it without making a table. It is kept for a day',
    upload: true,
    maxBodyBytes: MAX_FILE_BYTES,
    input: fileSettings,
    output: z.object({ result, detected: fileSettings, notes: z.array(fileNote) }),
    cli: false,
  },
  get: { route: 'GET /results/{id}', summary: 'Describe a result', input: resultTarget, output: result },
  rows: {
    route: 'POST /results/{id}/rows',
    summary: 'Read a page of a result, sorted and filtered as a whole',
    input: resultTarget.extend({
      ...view.shape,
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(10_000).default(FIRST_PAGE_ROWS),
    }),
    output: z.object({
      rows: rows.describe('Fewer than `limit` at the end, or where they would pass 16 MB'),
      total: z.int().describe('How many rows pass the filters'),
    }),
    cli: false,
  },
  aggregate: {
    route: 'POST /results/{id}/aggregate',
    summary: 'Group and measure all the rows of a result, as a chart does',
    input: resultTarget.extend(aggregation.shape),
    output: z.object({
      columns: z.array(column).describe('`x` and `series`, if asked for, then each measure'),
      rows,
      truncated: z.boolean().describe('Whether a limit left out some values of `x` or some series'),
    }),
    cli: false,
  },
  export: {
    route: 'GET /results/{id}/export',
    summary: 'Download all the rows of a result',
    input: resultTarget.extend({
      ...view.shape,
      format: z.enum(EXPORT_FORMATS).default('csv'),
      raw: z.boolean().optional().describe("In CSV, put no ' before text that a spreadsheet would run"),
      fileName: name.optional().describe('What to call the download, without its extension'),
    }),
    output: 'file',
  },
  delete: {
    route: 'DELETE /results/{id}',
    summary: 'Delete a result of yours that belongs to no notebook or table',
    input: resultTarget,
    output: done,
  },
});

export const queryOperations = { connectors, tables, queries, results };
