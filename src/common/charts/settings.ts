import * as z from 'zod';
import { MEASURE_FUNCTIONS, TIME_BUCKETS } from '../results/views.ts';

const column = z.string().max(1000);

const measure = z.object({
  fn: z.enum(MEASURE_FUNCTIONS),
  column: column.optional().describe('Left out to count rows'),
});

/**
 * How a result is drawn. It is stored, so a field added later must be optional.
 * Columns go by name, so that a chart outlasts a change to the order of its query's columns.
 */
export const chartSettings = z.object({
  type: z.enum(['bar', 'line', 'area', 'scatter', 'pie', 'number']),
  x: column.optional().describe('The column along the axis, or of the slices; a big number has none'),
  y: z.array(measure).min(1).max(8).describe('What is measured. A scatter plot draws its column as it is'),
  series: column.optional().describe('A column whose values each get a colour'),
  bucket: z.enum(TIME_BUCKETS).optional().describe('Groups the dates or times of `x`'),
  sort: z
    .enum(['x', 'value', 'source'])
    .optional()
    .describe('How names are ordered; as in the result unless given'),
  stacked: z.boolean().optional(),
  horizontal: z.boolean().optional(),
  title: z.string().max(200).optional(),
});

export type ChartSettings = z.output<typeof chartSettings>;
export type ChartType = ChartSettings['type'];
export type ChartMeasure = ChartSettings['y'][number];
