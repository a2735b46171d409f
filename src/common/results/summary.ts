import * as z from 'zod';
import { value } from './columns.ts';

export const TOP_VALUES = 10;

export const summary = z.object({
  count: z.int().describe('How many rows pass the filters'),
  nulls: z.int(),
  distinct: z.int().describe('Not counting null'),
  min: value.describe('As the column sorts'),
  max: value,
  sum: value.describe('Exact for integers and decimals. Null unless the column holds numbers'),
  mean: value,
  top: z.array(z.object({ value, count: z.int() })).describe(`The ${TOP_VALUES} most frequent values`),
  histogram: z
    .array(z.object({ from: z.string(), to: z.string(), count: z.int() }))
    .describe(
      'From `from` up to, but not including, `to`. Empty unless these are many finite numbers or dates',
    ),
});
export type Summary = z.infer<typeof summary>;
