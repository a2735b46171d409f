import * as z from 'zod';
import { aggregated } from '../charts/aggregated.ts';
import { layout, settings, variable, widget, widgetContent } from '../dashboards/definition.ts';
import { MAX_OPTIONS, MAX_VARIABLES, MAX_WIDGETS } from '../dashboards/limits.ts';
import { parameterFields } from '../parameters/definition.ts';
import { MAX_CHOICE_LENGTH, MAX_VALUE_LENGTH } from '../parameters/limits.ts';
import { aggregation } from '../results/views.ts';
import { noun } from './contract.ts';
import { failure, id, idOf, listOf, name, person, timestamp } from './fields.ts';
import { folderField, resource } from './resources.ts';
import { result, rows } from './results.ts';

const MAX_BODY_BYTES = 8 * 1024 ** 2;

const uses = z
  .array(z.string())
  .describe('The variables whose values it depends on, however indirectly. No others need be sent');

export const board = z.object({
  widgets: z.array(widget.extend({ uses })),
  variables: z.array(variable.extend({ uses })),
  settings,
});
export type Board = z.infer<typeof board>;

const draft = board.extend({
  revision: z.int().describe('Rises with each edit'),
  fingerprint: z.string().describe('Changes with each edit, and with the notebook cells that widgets show'),
  changes: z
    .array(z.object({ what: z.string(), by: z.string().nullable(), widgetId: id.optional() }))
    .describe('How it differs from what is published, in words'),
});

const dashboard = resource.extend({
  published: board
    .extend({ revision: z.int(), publishedBy: person.nullable(), publishedAt: timestamp })
    .nullable()
    .describe('Its SQL, connectors and tables are left out unless you may edit'),
  draft: draft.nullable().describe('Null unless you may edit'),
});
export type Dashboard = z.infer<typeof dashboard>;

const variableValue = z.union([
  z.string().max(MAX_VALUE_LENGTH),
  z.array(z.string().max(MAX_CHOICE_LENGTH)).max(MAX_OPTIONS),
  z.null(),
]);
export const variableValues = z
  .record(z.string().max(200), variableValue)
  .describe('Values by the name of the variable, as typed. The rest have their defaults');
export type VariableValues = z.infer<typeof variableValues>;

const widgetResult = z.object({
  result: result.describe(
    'Its `createdAt` is the age of the data. Once a newer one replaces it, it lasts five minutes more',
  ),
  rows: rows.describe('The first rows: 200 at most, and fewer if they are long'),
  cached: z.boolean(),
  ranAs: z.enum(['viewer', 'publisher']),
});
export type WidgetResult = z.infer<typeof widgetResult>;

export const variableState = z.object({
  name: z.string(),
  value: variableValue.describe('The value given, less what is not among the options; else the default'),
  options: z.array(z.object({ value: z.string(), label: z.string().optional() })).nullable(),
  error: failure.nullable().describe('Why its options could not be had'),
});
export type VariableState = z.infer<typeof variableState>;

const widgetOutcome = z.object({
  widgetId: id,
  title: z.string(),
  result: result.nullable(),
  error: failure.nullable(),
});
export type WidgetOutcome = z.infer<typeof widgetOutcome>;

const target = z.object({ id: idOf('dashboard') });
const widgetId = z.string().min(1).max(200).describe("The widget's id or title");

const edit = target.extend({
  revision: z
    .int()
    .optional()
    .describe(
      "The draft's revision when you began. The edit is refused if what it changes has changed since; without this, if someone else has an unpublished change there",
    ),
});

const reading = target.extend({
  values: variableValues.default({}),
  draft: z.boolean().optional().describe('Use the draft, which needs `edit`'),
});

const execution = {
  refresh: z.boolean().optional().describe('Pass over the cache'),
  rows: z.boolean().default(true).describe('Whether to send the first rows'),
};

const newWidget = widgetContent.partial().extend({
  layout: layout.optional().describe('The first free place unless given'),
});
export type NewWidget = z.infer<typeof newWidget>;

const newVariable = variable.partial().extend({ name: parameterFields.shape.name });
export type NewVariable = z.infer<typeof newVariable>;

const dashboards = noun('dashboards', {
  create: {
    route: 'POST /dashboards',
    summary: 'Create a dashboard, as a draft',
    input: z.object({
      name,
      folderId: folderField,
      widgets: z.array(newWidget).max(MAX_WIDGETS).optional(),
      variables: z.array(newVariable).max(MAX_VARIABLES).optional(),
      settings: settings.partial().optional(),
    }),
    output: dashboard,
    maxBodyBytes: MAX_BODY_BYTES,
    cli: { args: ['name'] },
  },
  get: {
    route: 'GET /dashboards/{id}',
    summary: "Show a dashboard's widgets, variables and settings",
    input: target,
    output: dashboard,
  },
  duplicate: {
    route: 'POST /dashboards/{id}/duplicate',
    summary: "Copy a dashboard's draft into a new one, without its sharing",
    input: target.extend({ name: name.optional(), folderId: folderField }),
    output: dashboard,
  },
  configure: {
    route: 'PATCH /dashboards/{id}/settings',
    summary: "Change the draft's settings",
    input: edit.extend(settings.partial().shape),
    output: dashboard,
  },
  arrange: {
    route: 'PUT /dashboards/{id}/layout',
    summary: "Move and resize some of the draft's widgets. Any that they would cover move down",
    input: edit.extend({ layouts: z.record(id, layout).describe("By the widget's id") }),
    output: dashboard,
  },
  setVariable: {
    route: 'PUT /dashboards/{id}/variables/{name}',
    summary:
      'Define a `{{name}}` in the draft, as text unless told otherwise, or change the given fields of one',
    input: edit.extend({
      ...newVariable.shape,
      formerName: z.string().max(200).optional().describe('To rename one. SQL that uses it is left as it is'),
      index: z.int().min(0).optional().describe('Its place among the variables, from 0'),
    }),
    output: dashboard,
    maxBodyBytes: MAX_BODY_BYTES,
  },
  deleteVariable: {
    route: 'DELETE /dashboards/{id}/variables/{name}',
    summary: 'Delete a variable from the draft',
    input: edit.extend({ name: parameterFields.shape.name }),
    output: dashboard,
  },
  publish: {
    route: 'POST /dashboards/{id}/publish',
    summary:
      'Show the draft to viewers, with its notebook cells as they now are. It runs as you for those who may view it with data',
    input: target.extend({
      fingerprint: z
        .string()
        .max(100)
        .optional()
        .describe("The draft's, as you saw it. Without it, a draft with changes of others is refused"),
    }),
    output: dashboard,
  },
  discard: {
    route: 'POST /dashboards/{id}/discard',
    summary: 'Put the draft back to what is published',
    input: edit,
    output: dashboard,
  },
  options: {
    route: 'POST /dashboards/{id}/options',
    summary: "List each variable's options, and its value among them",
    input: reading,
    output: listOf(variableState),
  },
  execute: {
    route: 'POST /dashboards/{id}/execute',
    summary: 'Run one widget, read-only, or take its result from the cache',
    input: reading.extend({ widgetId, ...execution }),
    output: widgetResult,
    cli: false,
  },
  cached: {
    route: 'POST /dashboards/{id}/cached',
    summary: 'Take the results of several widgets from the cache at once. It runs nothing',
    input: reading.extend({ widgetIds: z.array(id).max(MAX_WIDGETS) }),
    output: z.object({
      items: z
        .array(widgetResult.extend({ widgetId: id }))
        .describe(
          'Only tables have rows. For a widget that is left out, `execute` gives its result or its error',
        ),
      aggregates: z
        .array(z.object({ resultId: id, aggregation, answer: aggregated }))
        .describe('What charts of these results have lately asked `results.aggregate`, and its answers'),
    }),
    cli: false,
  },
  preview: {
    route: 'POST /dashboards/{id}/preview',
    summary: "Run a widget that is not saved yet, with the draft's variables",
    input: target.extend({ widget: widgetContent.partial(), values: reading.shape.values, ...execution }),
    output: widgetResult,
    cli: false,
  },
  refresh: {
    route: 'POST /dashboards/{id}/refresh',
    summary: 'Run every widget anew. Each fails alone',
    input: reading,
    output: listOf(widgetOutcome),
    cli: false,
  },
});

const widgets = noun('widgets', {
  add: {
    route: 'POST /dashboards/{id}/widgets',
    summary: "Add a widget to a dashboard's draft. One that shows a cell starts with that cell's chart",
    input: target.extend(newWidget.shape),
    output: dashboard.extend({ widgetId: id }),
  },
  update: {
    route: 'PATCH /dashboards/{id}/widgets/{widgetId}',
    summary: 'Change a widget in the draft',
    input: edit.extend({ widgetId, ...widgetContent.partial().shape }),
    output: dashboard,
  },
  delete: {
    route: 'DELETE /dashboards/{id}/widgets/{widgetId}',
    summary: 'Delete a widget from the draft',
    input: edit.extend({ widgetId }),
    output: dashboard,
  },
});

export const dashboardOperations = { dashboards, widgets };
