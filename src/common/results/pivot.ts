import * as z from 'zod';
import { column, value } from './columns.ts';
import { MAX_PIVOT_COLUMNS, MAX_PIVOT_GROUPINGS, PIVOT_BUCKETS, PIVOT_FUNCTIONS } from './pivot-options.ts';
import { columnRef } from './views.ts';

const grouping = z.object({
  column: columnRef,
  bucket: z.enum(PIVOT_BUCKETS).optional().describe('Rounds a date or timestamp down; weeks start on Monday'),
});
export type Grouping = z.infer<typeof grouping>;

/** This is stored. */
export const pivot = z.object({
  rows: z.array(grouping).max(MAX_PIVOT_GROUPINGS).describe('A row for each combination of their values'),
  columns: grouping
    .optional()
    .describe(`A column for each of its first ${MAX_PIVOT_COLUMNS} values, and one for all the others`),
  measure: z.object({
    fn: z.enum(PIVOT_FUNCTIONS),
    column: columnRef.optional().describe('Needed by all but `count`'),
  }),
});
export type Pivot = z.infer<typeof pivot>;

export const pivoted = z.object({
  columns: z.array(column).describe('Those of `rows`, then one for each value of `columns`, then the total'),
  keyCount: z.int().describe('How many of the columns are those of `rows`'),
  rows: z.array(z.array(value)).describe('A combination that no row has is null'),
  totals: z.array(value).describe('The measure of each whole column, over all rows, also those past `limit`'),
  rowCount: z.int().describe('How many rows there are, with those past `limit`'),
  otherValues: z.int().describe('How many values were past the cap on columns, and so share one'),
});
export type Pivoted = z.infer<typeof pivoted>;
