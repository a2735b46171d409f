import * as z from 'zod';
import { refuseUnknownColumns } from '../../common/charts/columns.ts';
import { chartSettings } from '../../common/charts/settings.ts';
import type { ResourceLink } from '../../common/chats/events.ts';
import {
  layout,
  settings,
  variable,
  type Widget,
  widgetContent,
} from '../../common/dashboards/definition.ts';
import { AetherError } from '../../common/errors.ts';
import { type Dashboard, variableValues } from '../../common/operations/dashboards.ts';
import { id, name } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import { pivot } from '../../common/results/pivot.ts';
import { findWidget } from '../dashboards/index.ts';
import { MINUTE } from '../platform/index.ts';
import { defineTool } from './define.ts';
import { DUCKDB } from './queries.ts';
import { resultText, settingLines } from './text.ts';
import { type CallOperation, type Tool, type ToolContext, timeoutField } from './tool.ts';

const { dashboards, widgets } = operations;

const RUN_TIMEOUT_MS = 5 * MINUTE;
const ROWS_SHOWN = 20;

type Draft = NonNullable<Dashboard['draft']>;

const revision = z
  .int()
  .optional()
  .describe("From read_dashboard; needed to change another's unpublished work");

function linkTo({ id, name }: Dashboard): ResourceLink {
  return { id, type: 'dashboard', name };
}

function draftOf({ draft }: Dashboard): Draft {
  if (draft) return draft;
  throw new AetherError('forbidden', 'This needs the edit permission on the dashboard.');
}

function linesOf(part: object | undefined): string {
  const fields = Object.entries(part ?? {}).filter(
    ([key, value]) => !['id', 'uses'].includes(key) && value !== '',
  );
  return fields.flatMap(([key, value]) => settingLines(key, value)).join('\n');
}

function contentOf(widget: Widget): z.output<typeof widgetContent> {
  return widgetContent.parse(widget);
}

async function runAndShow(
  call: CallOperation,
  input: z.input<typeof dashboards.execute.input>,
  widget: Widget,
): Promise<string> {
  const { result, rows } = await call(dashboards.execute, input);
  if (widget.chart && input.draft) refuseUnknownColumns(widget.chart, result.columns);
  return resultText(result, rows.slice(0, ROWS_SHOWN));
}

const readDashboard = defineTool({
  name: 'read_dashboard',
  title: 'Read a dashboard',
  description:
    "Shows a dashboard's widgets, variables and settings: its draft if you may edit, else what is published. With widget_id, runs that widget and shows its first rows.",
  effect: 'read',
  readsData: true,
  timeoutMs: RUN_TIMEOUT_MS,
  input: z.object({
    dashboard_id: id,
    widget_id: z.string().min(1).optional().describe('Its id or title'),
    values: variableValues.optional().describe('For variables; __all__ chooses every option'),
    ...timeoutField,
  }),
  async run({ dashboard_id: id, widget_id, values }, { call }) {
    const { name, draft, published } = await call(dashboards.get, { id });
    const shown = draft ?? published;
    if (!shown) return `“${name}” has not been published yet.`;
    if (widget_id === undefined) return { name, isDraft: draft !== null, ...shown, fingerprint: undefined };
    const widget = findWidget(shown.widgets, widget_id);
    return runAndShow(call, { id, widgetId: widget.id, values, draft: draft !== null }, widget);
  },
});

const setDashboard = defineTool({
  name: 'set_dashboard',
  title: 'Create or set up a dashboard',
  description:
    "Creates a dashboard, or changes one variable or the refreshing of an existing one's draft. SQL uses a variable as {{name}}, without quotes; it also replaces a notebook's parameter of that name.",
  effect: 'write',
  input: z.object({
    dashboard_id: id.optional().describe('Leave out to create one'),
    name: name.optional().describe('Of a new one'),
    folder_id: id.optional(),
    variable: variable
      .partial({ type: true, value: true })
      .optional()
      .describe('Added, or changed in the given fields'),
    delete_variable: z.string().min(1).optional(),
    refresh_seconds: settings.shape.refresh_seconds.optional(),
    revision,
  }),
  async run(input, context) {
    const { call, link } = context;
    const { dashboard_id, name, folder_id: folderId, refresh_seconds } = input;
    if (!dashboard_id && !name)
      throw new AetherError('invalid_input', 'Give dashboard_id, or a name for a new one.');
    const dashboard = await (dashboard_id
      ? call(dashboards.get, { id: dashboard_id })
      : call(dashboards.create, { name: name ?? '', folderId }));
    link(linkTo(dashboard));
    const at = { id: dashboard.id, revision: input.revision };
    if (input.variable) {
      const after = await call(dashboards.setVariable, { ...at, ...input.variable });
      noteVariable(context, input.variable.name, dashboard, after);
    }
    if (input.delete_variable) {
      const after = await call(dashboards.deleteVariable, { ...at, name: input.delete_variable });
      noteVariable(context, input.delete_variable, dashboard, after);
    }
    if (refresh_seconds !== undefined) await call(dashboards.configure, { ...at, refresh_seconds });
    return { id: dashboard.id, note: 'Changes stay in the draft until publish_dashboard.' };
  },
});

function noteVariable({ edited }: ToolContext, name: string, earlier: Dashboard, later: Dashboard): void {
  const [before, after] = [earlier, later].map((dashboard) => {
    const { uses: _, ...found } = draftOf(dashboard).variables.find((each) => each.name === name) ?? {};
    return 'name' in found ? found : undefined;
  });
  edited({
    resource: linkTo(later),
    label: `${before ? (after ? 'Changed' : 'Deleted') : 'Added'} the variable ${name}`,
    before: linesOf(before),
    after: linesOf(after),
    undo: {
      operation: (before ? dashboards.setVariable : dashboards.deleteVariable).name,
      input: { id: later.id, name, ...before, revision: draftOf(later).revision },
    },
  });
}

const setWidget = defineTool({
  name: 'set_widget',
  title: 'Add or change a widget',
  description:
    "Adds a widget to a dashboard's draft, or changes or deletes one, then runs it read-only and shows its first rows. It shows a notebook's cell, or has SQL of its own, or is text.",
  effect: 'write',
  readsData: true,
  timeoutMs: RUN_TIMEOUT_MS,
  input: z.object({
    dashboard_id: id,
    widget_id: z.string().min(1).optional().describe('Its id or title; leave out to add one'),
    kind: widgetContent.shape.kind.optional(),
    title: widgetContent.shape.title.min(1).optional(),
    text: widgetContent.shape.text.min(1).optional(),
    notebook_id: id.optional(),
    cell_id: id.optional(),
    sql: z.string().min(1).optional(),
    connector_id: id.optional().describe(`From list_connectors, or ${DUCKDB} for the built-in one`),
    tables: widgetContent.shape.tables.optional(),
    chart: chartSettings.optional().describe('A metric is a chart of the type `number`'),
    pivot: pivot.optional(),
    sets_variable: z.string().min(1).optional().describe('Set by a click on the chart'),
    layout: layout.optional(),
    delete: z.boolean().optional(),
    revision,
    ...timeoutField,
  }),
  async run({ dashboard_id: id, widget_id, layout, revision, ...input }, context) {
    const { call } = context;
    const { kind, title, text, sql, tables, chart, connector_id } = input;
    const wanted = {
      ...{ kind, title, text, sql, tables, chart, pivot: input.pivot },
      ...{ notebookId: input.notebook_id, cellId: input.cell_id, setsVariable: input.sets_variable },
      connectorId: connector_id === DUCKDB ? null : connector_id,
    };
    const given = Object.fromEntries(Object.entries(wanted).filter(([, value]) => value !== undefined));
    const before = widget_id
      ? findWidget(draftOf(await call(dashboards.get, { id })).widgets, widget_id)
      : undefined;
    const at = { id, revision, widgetId: before?.id ?? '' };
    if (before && layout) await call(dashboards.arrange, { id, revision, layouts: { [before.id]: layout } });
    const dashboard = before
      ? {
          ...at,
          ...(await (input.delete ? call(widgets.delete, at) : call(widgets.update, { ...at, ...given }))),
        }
      : await call(widgets.add, { id, ...given, layout });
    const after = draftOf(dashboard).widgets.find((widget) => widget.id === dashboard.widgetId);
    noteWidget(context, dashboard, before, after);
    if (!after) return 'Deleted.';
    const heading = `widget_id: ${after.id}`;
    if (after.kind === 'text') return heading;
    const shown = await runAndShow(call, { id, widgetId: after.id, draft: true }, after).catch(
      (error: unknown) => {
        if (!(error instanceof AetherError)) throw error;
        const remedy = `${error.remedy ?? ''} The widget ${after.id} is in the draft; correct it with set_widget.`;
        throw new AetherError(error.code, error.message, { remedy: remedy.trim() });
      },
    );
    return `${heading}\n${shown}`;
  },
});

function noteWidget({ edited }: ToolContext, dashboard: Dashboard, before?: Widget, after?: Widget): void {
  const { id } = dashboard;
  const at = { id, widgetId: after?.id, revision: draftOf(dashboard).revision };
  const restoring = (was: Widget): { operation: string; input: Record<string, unknown> } =>
    after
      ? { operation: widgets.update.name, input: { ...at, ...contentOf(was) } }
      : { operation: widgets.add.name, input: { id, ...contentOf(was), layout: was.layout } };
  edited({
    resource: linkTo(dashboard),
    label:
      `${before ? (after ? 'Changed' : 'Deleted') : 'Added'} the widget ${(after ?? before)?.title ?? ''}`.trim(),
    before: linesOf(before && contentOf(before)),
    after: linesOf(after && contentOf(after)),
    undo: before ? restoring(before) : { operation: widgets.delete.name, input: at },
  });
}

const publishDashboard = defineTool({
  name: 'publish_dashboard',
  title: 'Publish a dashboard',
  description:
    "Shows a dashboard's draft to its viewers, once the member approves. Its queries then run as the member for those who may view it with data.",
  effect: 'write',
  input: z.object({ dashboard_id: id }),
  async run({ dashboard_id: id }, { call, approve, link }) {
    const dashboard = await call(dashboards.get, { id });
    const { changes, fingerprint, widgets } = draftOf(dashboard);
    const lines = changes.map(({ what, by, widgetId }) => {
      const sql = widgets.find((widget) => widget.id === widgetId)?.sql;
      return `${what}${by ? ` (${by})` : ''}${sql ? `:\n${sql}` : ''}`;
    });
    await approve({ summary: `Publish the dashboard “${dashboard.name}”`, detail: lines.join('\n') });
    await call(dashboards.publish, { id, fingerprint });
    link(linkTo(dashboard));
    return 'Published.';
  },
});

export const DASHBOARD_TOOLS: Tool[] = [readDashboard, setDashboard, setWidget, publishDashboard];
