import { AetherError } from '../../common/errors.ts';
import {
  dashboardOperations,
  type VariableValues,
  type WidgetResult,
} from '../../common/operations/dashboards.ts';
import { type Call, type Handler, implement, may, type Need } from '../platform/index.ts';
import type { Cache } from './cache.ts';
import { changedContent, needsToName, refuseCircles, withSources } from './content.ts';
import type { Parts } from './parts.ts';
import { PlanMaker } from './plans.ts';
import { findWidget, type Published, readPublished, readStored, type Stored } from './records.ts';
import { type Look, Viewing } from './viewing.ts';

const { dashboards } = dashboardOperations;

const PREVIEWED = 'previewed';

type Reading = Call<{
  id: string;
  draft?: boolean | undefined;
  values: VariableValues;
  refresh?: boolean | undefined;
}>;

function mayRead({ id, draft }: Reading['input']): Need {
  return may(draft ? 'edit' : 'view', 'dashboard', id);
}

export async function publishedOf({ platform }: Parts, id: string): Promise<Published> {
  const published = await readPublished(platform.store.db, id);
  if (published) return published;
  throw new AetherError('conflict', 'This dashboard has not been published yet.', {
    remedy: 'Publish it, or ask for its draft with `draft`.',
  });
}

/** Of a draft, only the widgets that `pick` gives are planned. */
async function revisionFor(
  parts: Parts,
  { caller, input }: Reading,
  pick: (stored: Stored) => Stored['draft']['widgets'],
): Promise<Look['revision']> {
  if (!input.draft) return publishedOf(parts, input.id);
  const stored = await readStored(parts.platform.store.db, input.id);
  const definition = { ...stored.draft, widgets: pick(stored) };
  const plans = await new PlanMaker(parts, caller, stored.published).all(definition);
  refuseCircles(definition.variables, plans.options);
  return { ...definition, plans };
}

function asAsked(answer: WidgetResult, { rows }: { rows: boolean }): WidgetResult {
  return rows ? answer : { ...answer, rows: [] };
}

export function runningHandlers(parts: Parts, cache: Cache): Handler[] {
  const view = (
    { caller: viewer, input, signal }: Reading,
    look: Pick<Look, 'revision'> & Partial<Look>,
  ): Viewing =>
    new Viewing(parts, cache, {
      ...input,
      dashboardId: input.id,
      orgId: viewer.orgId,
      viewer,
      signal,
      ...look,
    });

  return [
    implement(dashboards.options, {
      effect: 'read',
      needs: mayRead,
      async run(call) {
        const revision = await revisionFor(parts, call, () => []);
        return { items: await view(call, { revision, fitsValues: true }).allVariables() };
      },
    }),
    implement(dashboards.execute, {
      effect: 'read',
      needs: mayRead,
      async run(call) {
        const { widgetId } = call.input;
        const revision = await revisionFor(parts, call, ({ draft }) => [findWidget(draft.widgets, widgetId)]);
        return asAsked(
          await view(call, { revision }).widget(findWidget(revision.widgets, widgetId)),
          call.input,
        );
      },
    }),
    implement(dashboards.cached, {
      effect: 'read',
      needs: mayRead,
      async run(call) {
        const isAsked = ({ id }: { id: string }): boolean => call.input.widgetIds.includes(id);
        const revision = await revisionFor(parts, call, ({ draft }) => draft.widgets.filter(isAsked));
        const viewing = view(call, { revision, onlyCached: true });
        const outcomes = await Promise.allSettled(
          revision.widgets.filter(isAsked).map(async (widget) => ({
            widgetId: widget.id,
            ...asAsked(await viewing.widget(widget), { rows: widget.kind === 'table' }),
          })),
        );
        const items = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? outcome.value : []));
        const aggregates = [...new Set(items.map(({ result }) => result.id))].flatMap((resultId) =>
          parts.queries.knownAggregates(resultId).map((known) => ({ resultId, ...known })),
        );
        return { items, aggregates };
      },
    }),
    implement(dashboards.preview, {
      effect: 'read',
      needs: ({ id, widget }) => [may('edit', 'dashboard', id), ...needsToName(widget)],
      async run(call) {
        const content = changedContent(await withSources(parts, call.caller, call.input.widget));
        const widget = { ...content, id: PREVIEWED, layout: { x: 0, y: 0, w: 1, h: 1 } };
        const revision = await revisionFor(parts, { ...call, input: { ...call.input, draft: true } }, () => [
          widget,
        ]);
        return asAsked(await view(call, { revision }).widget(widget), call.input);
      },
    }),
    implement(dashboards.refresh, {
      effect: 'read',
      needs: mayRead,
      async run(call) {
        const revision = await revisionFor(parts, call, ({ draft }) => draft.widgets);
        return { items: await view(call, { revision, refresh: true }).allWidgets() };
      },
    }),
  ];
}
