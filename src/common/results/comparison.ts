import * as z from 'zod';
import { column, value } from './columns.ts';

export const COMPARED_ROWS_SHOWN = 20;

const someRows = z.object({
  count: z.int(),
  rows: z.array(z.array(value)).describe(`Up to ${COMPARED_ROWS_SHOWN} of them, with long text shortened`),
});

/** How one result differs from an earlier one, whatever the order of their rows and columns. */
export const comparison = z.object({
  columns: z.array(column).describe('Those that both have, on which rows are compared'),
  addedColumns: z.array(z.string()),
  removedColumns: z.array(z.string()),
  added: someRows.describe('Rows that only the later result has. A changed row is added and removed'),
  removed: someRows,
});
export type Comparison = z.infer<typeof comparison>;
