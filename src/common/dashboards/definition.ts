// What a dashboard is made of. All of it is stored, so a field added later must be optional.

import * as z from 'zod';
import { chartSettings } from '../charts/settings.ts';
import { id, idOf, name } from '../operations/fields.ts';
import { parameterFields } from '../parameters/definition.ts';
import { pivot } from '../results/pivot.ts';
import { GRID_COLUMNS, MAX_WIDGET_HEIGHT, MAX_WIDGET_TEXT_LENGTH } from './limits.ts';

const text = z.string().max(MAX_WIDGET_TEXT_LENGTH);
const connectorId = idOf('connector').nullable().describe('For `sql`; null for the built-in DuckDB');
const tables = z
  .record(name, idOf('table'))
  .describe(
    'For DuckDB: the ids of uploaded tables, by their name in `sql`. Unless given, they are found by those names',
  );

export const layout = z
  .object({
    x: z.int().min(0),
    y: z.int().min(0).max(100_000),
    w: z.int().min(1),
    h: z.int().min(1).max(MAX_WIDGET_HEIGHT),
  })
  .refine(({ x, w }) => x + w <= GRID_COLUMNS, `must fit the grid's ${GRID_COLUMNS} columns`)
  .describe(`Its place on a grid of ${GRID_COLUMNS} columns, whose rows are about 40 pixels high`);
export type Layout = z.output<typeof layout>;

export const widgetContent = z.object({
  kind: z.enum(['chart', 'table', 'pivot', 'metric', 'text']),
  title: z.string().max(200),
  text: text.describe("A text widget's Markdown"),
  notebookId: idOf('notebook').nullable().describe('With `cellId`, in place of `sql`'),
  cellId: id.nullable().describe("The cell's id or name"),
  sql: text.nullable().describe('Its own query, in place of a cell'),
  connectorId,
  tables,
  rowLimit: z.int().min(1).nullable().describe('For `sql`: the most rows kept; null for no limit'),
  chart: chartSettings
    .nullable()
    .describe("How a chart is drawn; a metric's has the type `number`. Null leaves that to the page"),
  pivot: pivot
    .nullable()
    .optional()
    .describe('How a pivot groups and measures. Null leaves that to the page'),
  setsVariable: parameterFields.shape.name.nullable().describe('The variable that a click on the chart sets'),
});
export type WidgetContent = z.output<typeof widgetContent>;

export const widget = z.object({ id, ...widgetContent.shape, layout });
export type Widget = z.output<typeof widget>;

export const variable = parameterFields.extend({
  value: parameterFields.shape.value.describe('The default, as typed. `__all__` chooses every option'),
  allowAll: z.boolean().optional().describe('Whether a choice also offers All'),
  optionsFrom: z
    .object({ sql: text.min(1), connectorId: connectorId.default(null), tables: tables.default({}) })
    .nullable()
    .optional()
    .describe(
      'In place of `choices`: a query whose first column has the options, and whose second may label them. It may use other variables',
    ),
});
export type Variable = z.output<typeof variable>;

export const settings = z.object({
  refresh_seconds: z
    .int()
    .min(0)
    .max(86_400)
    .refine((seconds) => seconds === 0 || seconds >= 5, 'must be 0, or at least 5')
    .describe('How often an open page runs its widgets again; 0 for never'),
  query_cache_seconds: z.int().min(0).max(43_200).describe('How long a result is used again; 0 for never'),
  public_live: z.boolean().describe("Whether a public link runs the queries, as the dashboard's publisher"),
});
export type Settings = z.output<typeof settings>;

export interface Definition {
  widgets: Widget[];
  variables: Variable[];
  settings: Settings;
}
