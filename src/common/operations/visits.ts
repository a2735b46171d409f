// All that someone who holds a public link can ask. Each is a POST, so that the token is in no address.

import * as z from 'zod';
import { aggregated } from '../charts/aggregated.ts';
import { chartSettings } from '../charts/settings.ts';
import { cellSettings } from '../notebooks/cell.ts';
import { pivoted } from '../results/pivot.ts';
import { aggregation, view } from '../results/views.ts';
import { noun } from './contract.ts';
import { board, variableState, variableValues } from './dashboards.ts';
import { id, listOf } from './fields.ts';
import { FIRST_PAGE_ROWS, result, rows } from './results.ts';

const exhibitId = z.string().min(1).max(300).describe("The result's id, as the page gave it");

/** A result as a visitor gets it. */
const exhibit = result.pick({ rowCount: true, cut: true, createdAt: true }).extend({
  id: exhibitId,
  view: cellSettings.shape.view.describe('The only way in which it can be read'),
  columns: result.shape.columns.describe('Of a chart, those that it draws. Of a pivot, none'),
  chart: chartSettings.nullable(),
});
export type Exhibit = z.infer<typeof exhibit>;

const notebookPage = z.object({
  type: z.literal('notebook'),
  name: z.string(),
  cells: z.array(
    z.object({
      id,
      kind: cellSettings.shape.kind,
      source: z.string().nullable().describe('Null if it is folded away'),
      result: exhibit.nullable(),
    }),
  ),
});

const documentPage = z.object({
  type: z.literal('document'),
  name: z.string(),
  blocks: z.array(z.record(z.string(), z.unknown())).describe("As ProseMirror's JSON"),
  evidence: z.array(z.object({ id, title: z.string(), result: exhibit })),
});

const dashboardPage = z.object({
  type: z.literal('dashboard'),
  name: z.string(),
  revision: z.int(),
  refreshSeconds: z.int(),
  widgets: z.array(
    board.shape.widgets.element.pick({
      id: true,
      kind: true,
      title: true,
      text: true,
      layout: true,
      uses: true,
      setsVariable: true,
    }),
  ),
  variables: board.shape.variables.describe('None unless the dashboard is `public_live`'),
});

const chartPage = z.object({
  type: z.literal('chart'),
  title: z.string(),
  result: exhibit.nullable().describe('Null while there is nothing to show'),
});

const page = z.discriminatedUnion('type', [notebookPage, documentPage, dashboardPage, chartPage]);
export type PublicPage = z.infer<typeof page>;
export type PageOfType<Type extends PublicPage['type']> = Extract<PublicPage, { type: Type }>;

const visit = z.object({ token: z.string().max(200).describe("What follows the `#` of the link's address") });
const reading = visit.extend({ id: exhibitId });

const visits = noun('visits', {
  open: {
    route: 'POST /public/page',
    summary: 'Read what a public link shows. It needs no sign-in',
    input: visit,
    output: page,
  },
  image: {
    route: 'POST /public/image',
    summary: 'Download an image that a public page shows',
    input: visit.extend({ name: z.string().max(100) }),
    output: 'file',
  },
  widget: {
    route: 'POST /public/widget',
    summary: "Get a public dashboard's stored result for a widget or, if it is `public_live`, run the widget",
    input: visit.extend({ widgetId: id, values: variableValues.default({}) }),
    output: exhibit,
  },
  options: {
    route: 'POST /public/options',
    summary: "List the options of a live public dashboard's variables",
    input: visit.extend({ values: variableValues.default({}) }),
    output: listOf(variableState),
  },
  rows: {
    route: 'POST /public/rows',
    summary: 'Read some rows of a result that a public page shows as a table',
    input: reading.extend({
      ...view.shape,
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(10_000).default(FIRST_PAGE_ROWS),
    }),
    output: z.object({ rows: rows.describe('At most 1,000'), total: z.int() }),
  },
  aggregate: {
    route: 'POST /public/aggregate',
    summary: 'Group and measure a result as the chart on a public page does, and in no other way',
    input: reading.extend(aggregation.shape),
    output: aggregated,
  },
  pivot: {
    route: 'POST /public/pivot',
    summary: 'Read the pivot that a public page shows',
    input: reading,
    output: pivoted,
  },
});

export const visitOperations = { visits };
