import * as z from 'zod';
import { MEASURE_FUNCTIONS, TIME_BUCKETS } from '../results/views.ts';

const column = z.string().max(1000);
const title = z.string().max(200).optional();

const measure = z.object({
  fn: z.enum(MEASURE_FUNCTIONS),
  column: column.optional().describe('Left out to count rows'),
  label: title.describe('What legends and tooltips call it'),
});

const axis = z.object({
  title,
  log: z.boolean().optional(),
  min: z.number().optional(),
  max: z.number().optional(),
});

const numberFormat = z.object({
  style: z.enum(['number', 'percent', 'currency']).optional().describe('As a percentage, 0.25 reads 25%'),
  currency: z
    .string()
    .regex(/^[A-Z]{3}$/)
    .optional()
    .describe('An ISO 4217 code; USD unless given'),
  decimals: z.int().min(0).max(10).optional(),
  compact: z.boolean().optional().describe('1.2M for 1,234,567, except in tooltips'),
});

/**
 * How a result is drawn. It is stored, so a field added later must be optional.
 * Columns go by name, so that a chart outlasts a change to the order of its query's columns.
 */
export const chartSettings = z.object({
  type: z.enum([
    'bar',
    'line',
    'area',
    'scatter',
    'pie',
    'donut',
    'number',
    'histogram',
    'heatmap',
    'funnel',
    'sankey',
    'timeline',
    'tree',
    'map',
  ]),
  x: column
    .optional()
    .describe('The column along the axis, or of the slices, stages, sources, lanes, nodes or countries'),
  y: z.array(measure).min(1).max(8).describe('What is measured. A scatter plot draws its column as it is'),
  series: column
    .optional()
    .describe("A column whose values each get a colour; a heatmap's rows; a sankey's targets"),
  bucket: z.enum(TIME_BUCKETS).optional().describe('Groups the dates or times of `x`'),
  bins: z.int().min(2).max(200).optional().describe('The most bars of a histogram'),
  start: column.optional().describe("Where a timeline's spans start"),
  end: column.optional().describe('Where they end; without it they are moments'),
  levels: z.array(column).max(4).optional().describe('The levels of a tree below `x`'),
  parent: column.optional().describe("In place of levels, the column that names each node's parent"),
  latitude: column.optional().describe('With `longitude`, makes a map of points'),
  longitude: column.optional(),
  sort: z
    .enum(['x', 'value', 'source'])
    .optional()
    .describe('Unless given, names are ordered as in the result, and dates and numbers rise'),
  reverse: z.boolean().optional().describe('Turns `sort` round'),
  stacked: z.boolean().optional(),
  normalized: z.boolean().optional().describe('Stretches each stack to 100%'),
  horizontal: z.boolean().optional(),
  labels: z.boolean().optional().describe('Writes the values on the chart'),
  title,
  xAxis: axis.optional(),
  yAxis: axis.optional().describe('The axis of the measures, even where bars lie flat'),
  format: numberFormat.optional().describe('How measures are written'),
});

export type ChartSettings = z.output<typeof chartSettings>;
export type ChartType = ChartSettings['type'];
export type ChartMeasure = z.output<typeof measure>;
export type ChartAxis = z.output<typeof axis>;
export type NumberFormat = z.output<typeof numberFormat>;
