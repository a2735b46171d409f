import * as z from 'zod';
import { parameters } from '../sql/parameter.ts';
import { connectors } from './connectors.ts';
import { noun } from './contract.ts';
import { done, id, idOf, name } from './fields.ts';
import { FIRST_PAGE_ROWS, result, results, rows } from './results.ts';
import { tables } from './tables.ts';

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

export const queryOperations = { connectors, tables, queries, results };
