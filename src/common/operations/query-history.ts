import * as z from 'zod';
import { noun } from './contract.ts';
import { done, id, noInput, pageFields, pageOf, timestamp } from './fields.ts';

const pastQuery = z.object({
  id,
  sql: z.string().describe('As it was written, without the values of its parameters'),
  isWhole: z.boolean().describe('False if only the start of a very long query was kept'),
  connector: z.object({ id, name: z.string() }).nullable().describe('Null for the built-in DuckDB'),
  state: z.enum(['succeeded', 'failed', 'cancelled']),
  error: z.string().nullable(),
  rowCount: z.int().nullable(),
  durationMs: z.int(),
  at: timestamp,
});
export type PastQuery = z.infer<typeof pastQuery>;

const history = noun('history', {
  list: {
    route: 'GET /query-history',
    summary: 'List or search the queries that you have run, newest first',
    input: z.object({
      search: z.string().max(200).optional().describe('Words that the SQL must have, in any case'),
      ...pageFields,
      limit: pageFields.limit.default(30),
    }),
    output: pageOf(pastQuery),
    cli: { args: ['search'], columns: ['id', 'at', 'connector', 'state', 'rowCount', 'durationMs', 'sql'] },
  },
  delete: {
    route: 'DELETE /query-history/{id}',
    summary: 'Remove one query from your history',
    input: z.object({ id }),
    output: done,
  },
  clear: {
    route: 'DELETE /query-history',
    summary: 'Remove all queries from your history',
    input: noInput,
    output: done,
  },
});

export const queryHistoryOperations = { history };
