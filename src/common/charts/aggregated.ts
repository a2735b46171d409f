import * as z from 'zod';
import { column, value } from '../results/columns.ts';
import { TIME_BUCKETS } from '../results/views.ts';

const grouping = z.object({
  count: z.int().describe('How many values it has, sent or not'),
  bucket: z.enum(TIME_BUCKETS).optional().describe('What its dates were rounded down to'),
  width: z.number().optional().describe('The width of its ranges, each of which is given by its lower end'),
});
export type Grouping = z.infer<typeof grouping>;

/** The answer to an aggregation. */
export const aggregated = z.object({
  columns: z.array(column).describe('`x`, `by` and `series`, if asked for, then each measure'),
  rows: z.array(z.array(value)),
  truncated: z.boolean().describe('Whether a limit left out some values of `x`, series or sampled rows'),
  rowCount: z.int().describe('How many rows pass the filters'),
  groupCount: z.int().describe('How many groups they make'),
  x: grouping,
  series: grouping,
  rest: z.array(value).optional().describe('The measures of what was left out of `x`, if asked for'),
  seriesRest: z
    .array(z.array(value))
    .optional()
    .describe(
      'If asked for and series were left out: every `x` within the limit, in order, then their measures there',
    ),
});
export type Aggregated = z.infer<typeof aggregated>;
