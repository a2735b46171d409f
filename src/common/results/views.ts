// The ways to look at a stored result. Each works on all of its rows.
import * as z from 'zod';
import { AGGREGATION_DEFAULTS } from './defaults.ts';

export const columnRef = z
  .union([z.int().min(0), z.string().max(1000)])
  .describe("A column's position from 0, or its name");
export type ColumnRef = z.infer<typeof columnRef>;

export const FILTER_OPERATORS = [
  'eq',
  'ne',
  'lt',
  'lte',
  'gt',
  'gte',
  'in',
  'contains',
  'not_contains',
  'starts_with',
  'null',
  'not_null',
] as const;

const filter = z.object({
  column: columnRef,
  op: z
    .enum(FILTER_OPERATORS)
    .describe(
      '`contains`, `not_contains` and `starts_with` ignore case; `ne` and `not_contains` keep rows with no value',
    ),
  value: z.string().max(10_000).optional().describe("Read as the column's type"),
  values: z.array(z.string().max(10_000).nullable()).min(1).max(100).optional().describe('For `in`'),
});
export type Filter = z.infer<typeof filter>;

const sortKey = z.object({ column: columnRef, descending: z.boolean().optional() });
export type SortKey = z.infer<typeof sortKey>;

export const selection = z.object({
  filters: z.array(filter).max(50).optional().describe('Only rows that pass all of these'),
  search: z.string().max(1000).optional().describe('Only rows with this text in some column, in any case'),
});
export type Selection = z.infer<typeof selection>;

export const view = selection.extend({
  sort: z.array(sortKey).max(20).optional().describe("Nulls go last, and ties keep the result's order"),
});
export type View = z.infer<typeof view>;

export const TIME_BUCKETS = ['minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'] as const;
export type TimeBucket = (typeof TIME_BUCKETS)[number];

export const MEASURE_FUNCTIONS = ['count', 'count_distinct', 'sum', 'avg', 'min', 'max'] as const;

const measure = z.object({
  fn: z.enum(MEASURE_FUNCTIONS),
  column: columnRef.optional().describe('Needed by all but `count`'),
});
export type Measure = z.infer<typeof measure>;

const binCount = z.int().min(2).max(1000).optional();

export const aggregation = selection.extend({
  x: columnRef.optional().describe('What to group by; without it, the whole result is one group'),
  bucket: z
    .enum(TIME_BUCKETS)
    .optional()
    .describe('Rounds a date or timestamp `x` down; weeks start on Monday'),
  bins: binCount.describe('Rounds a numeric `x` down into at most this many ranges of one round width'),
  merge: z
    .array(z.array(z.string().max(1000)).min(2).max(1000))
    .max(300)
    .optional()
    .describe('Sets of values of `x`, each counted as its first'),
  by: z.array(columnRef).max(10).optional().describe('More columns that, with `x`, make up one value of it'),
  series: columnRef.optional().describe('A second column to group by'),
  seriesBins: binCount.describe('As `bins`, for `series`'),
  fit: z
    .enum(['x', 'both'])
    .optional()
    .describe('Rounds dates or numbers until they fit their limit: those of `x`, or of `series` too'),
  sample: z
    .boolean()
    .optional()
    .describe('Groups nothing: gives `x`, `by` and `series` of `limit` rows, picked evenly from all'),
  rest: z.boolean().optional().describe('Also measures, as one group, the values of `x` past the limit'),
  seriesRest: z.boolean().optional().describe('Also measures, as one series, those past `seriesLimit`'),
  measures: z.array(measure).max(20).describe('At least one, or none for a sample'),
  order: z
    .enum(['x', 'value', 'source'])
    .default(AGGREGATION_DEFAULTS.order)
    .describe('By `x` rising, by the first measure falling, or as each `x` first appears in the result'),
  seriesOrder: z.enum(['value', 'source']).optional().describe('Largest first, unless as each first appears'),
  reverse: z.boolean().optional().describe('Turns `order` round'),
  maxValues: z
    .int()
    .min(1)
    .optional()
    .describe('Lowers `limit` until the rows hold at most this many values'),
  limit: z.int().min(1).max(10_000).default(AGGREGATION_DEFAULTS.limit).describe('The most values of `x`'),
  seriesLimit: z
    .int()
    .min(1)
    .max(100)
    .default(AGGREGATION_DEFAULTS.seriesLimit)
    .describe('The most series; the largest are kept'),
});
export type Aggregation = z.infer<typeof aggregation>;

export const EXPORT_FORMATS = ['csv', 'json', 'parquet', 'xlsx'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];
