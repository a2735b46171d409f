import * as z from 'zod';
import { aggregated } from '../charts/aggregated.ts';
import { column, value } from '../results/columns.ts';
import { detectedSettings, fileNote, fileSettings, MAX_FILE_BYTES } from '../results/file-settings.ts';
import { pivot, pivoted } from '../results/pivot.ts';
import { summary } from '../results/summary.ts';
import { aggregation, columnRef, EXPORT_FORMATS, selection, view } from '../results/views.ts';
import { parameters } from '../sql/parameter.ts';
import { noun } from './contract.ts';
import { done, id, name, timestamp } from './fields.ts';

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
  sql: z.string().describe('As it was sent, with values in place; empty for a file or a script'),
  log: z.string().optional().describe('What a script wrote to its console'),
  params: parameters,
  connectorId: id.nullable().describe('Null for the built-in DuckDB'),
  identity: z.string().nullable().describe('The database user that it ran as'),
  personal: z
    .literal(true)
    .optional()
    .describe('Set if it is yours alone: it was made with your own database user, or from a result that was'),
  inputs: z.array(z.object({ name: z.string(), resultId: id })).describe('The inputs that the SQL names'),
  durationMs: z.number(),
  createdBy: id,
  createdAt: timestamp,
});
export type Result = z.infer<typeof result>;

export const rows = z.array(z.array(value));

export const FIRST_PAGE_ROWS = 200;

const resultTarget = z.object({ id: id.describe("The result's id") });

export const results = noun('results', {
  upload: {
    route: 'POST /results',
    summary: 'Read a file into a result, to query it without making a table. It is kept for a day',
    upload: true,
    maxBodyBytes: MAX_FILE_BYTES,
    input: fileSettings,
    output: z.object({ result, detected: detectedSettings, notes: z.array(fileNote) }),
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
    output: aggregated,
    cli: false,
  },
  summarize: {
    route: 'POST /results/{id}/summary',
    summary: 'Count, total and profile one column, over all the rows of a result that pass the filters',
    input: resultTarget.extend({ column: columnRef, ...selection.shape }),
    output: summary.extend({ cut: result.shape.cut }),
    cli: { args: ['column'] },
  },
  pivot: {
    route: 'POST /results/{id}/pivot',
    summary: 'Cross-tabulate all the rows of a result that pass the filters, with totals',
    input: resultTarget.extend({
      ...pivot.shape,
      ...selection.shape,
      limit: z.int().min(1).max(10_000).default(1000).describe('The most rows to give; an export has all'),
    }),
    output: pivoted.extend({ cut: result.shape.cut }),
  },
  export: {
    route: 'GET /results/{id}/export',
    summary: 'Download all the rows of a result',
    input: resultTarget.extend({
      ...view.shape,
      pivot: pivot
        .optional()
        .describe('Export this pivot of the rows, in its own order, with its totals last'),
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
