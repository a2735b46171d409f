// A dashboard as the API describes it.
import type { Definition } from '../../common/dashboards/definition.ts';
import type { Board, Dashboard } from '../../common/operations/dashboards.ts';
import { callerFor, peopleOf } from '../access/index.ts';
import { type Caller, iso } from '../platform/index.ts';
import { changesBetween, labelOf } from './changes.ts';
import { EMPTY } from './content.ts';
import { fingerprintOf } from './drafts.ts';
import type { Parts } from './parts.ts';
import { type Plan, PlanMaker, type Plans, variablesBehind } from './plans.ts';
import { type Published, readStored, type Stored } from './records.ts';

type ShownDraft = NonNullable<Dashboard['draft']>;

function boardOf({ widgets, variables, settings }: Definition, plans: Plans): Board {
  const usesOf = (plan: Plan | undefined): string[] =>
    plan && 'uses' in plan ? variablesBehind(plan.uses, variables, plans.options) : [];
  return {
    widgets: widgets.map((widget) => ({ ...widget, uses: usesOf(plans.widgets[widget.id]) })),
    variables: variables.map((each) => ({ ...each, uses: usesOf(plans.options[each.name]) })),
    settings,
  };
}

export function boardWithoutSources(published: Published): Board {
  const { widgets, variables, settings } = boardOf(published, published.plans);
  return {
    widgets: widgets.map((widget) => ({ ...widget, sql: null, connectorId: null, tables: {} })),
    variables: variables.map(({ optionsFrom: _, ...variable }) => variable),
    settings,
  };
}

export async function showDashboard(parts: Parts, caller: Caller, id: string): Promise<Dashboard> {
  const { db } = parts.platform.store;
  const resource = await parts.resources.get(db, caller, id);
  const stored = await readStored(db, id);
  const { published } = stored;
  const mayEdit = resource.actions.includes('edit');
  return {
    ...resource,
    published: published && {
      ...(mayEdit ? boardOf(published, published.plans) : boardWithoutSources(published)),
      revision: published.revision,
      publishedBy: (await peopleOf(db, [published.publisherId]))(published.publisherId) ?? null,
      publishedAt: iso(published.publishedAt),
    },
    draft: mayEdit ? await showDraft(parts, caller, stored) : null,
  };
}

async function showDraft(parts: Parts, caller: Caller, { draft, published }: Stored): Promise<ShownDraft> {
  const plans = await new PlanMaker(parts, caller, published).all(draft);
  const personOf = await peopleOf(
    parts.platform.store.db,
    Object.values(draft.stamps).map(({ userId }) => userId),
  );
  const edits = changesBetween(published ?? EMPTY, draft);
  const outdated = draft.widgets.filter(
    ({ id }) =>
      !edits.some(({ key }) => key === `widget:${id}`) &&
      JSON.stringify(plans.widgets[id]) !== JSON.stringify(published?.plans.widgets[id]),
  );
  const isOrphaned =
    published &&
    !(await callerFor(parts.platform.store.db, { userId: published.publisherId, orgId: caller.orgId }));
  const changes = [
    ...(isOrphaned
      ? [{ what: 'Its publisher has left, so it lends no data until it is published again', by: null }]
      : []),
    ...edits.map(({ key, verb, label, widgetId }) => ({
      what: `${verb} ${label}`,
      by: personOf(draft.stamps[key]?.userId ?? '')?.name ?? null,
      widgetId,
    })),
    ...outdated.map((widget) => ({
      what: `The notebook behind ${labelOf(widget)} has changed`,
      by: null,
      widgetId: widget.id,
    })),
  ];
  return {
    ...boardOf(draft, plans),
    revision: draft.revision,
    fingerprint: fingerprintOf(draft, plans),
    changes,
  };
}
