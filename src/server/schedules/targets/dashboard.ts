import { isDeepStrictEqual } from 'node:util';
import type { Widget } from '../../../common/dashboards/definition.ts';
import { ALL } from '../../../common/dashboards/limits.ts';
import { AetherError, type ErrorBody } from '../../../common/errors.ts';
import type { PartChange } from '../../../common/operations/versions.ts';
import type { ParameterDefinition, ParameterValues } from '../../../common/parameters/definition.ts';
import { withValues } from '../../../common/parameters/values.ts';
import { holdsAll, type Viewer } from '../../access/index.ts';
import {
  connectorsOf,
  lockDashboard,
  type Published,
  readPublished,
  rightsFor,
} from '../../dashboards/index.ts';
import { type Db, may, publicError } from '../../platform/index.ts';
import type { Given } from '../parts.ts';
import type { Performance, QueryPart, StepOutcome, Target, Work } from './target.ts';

/** Layout, charts and text change nothing that runs, so nobody is asked about them. */
interface Revision extends Pick<Published, 'variables' | 'plans'> {
  id: string;
  widgets: QueryPart[];
}

type Plan = Published['plans']['widgets'][string];

function labelOf({ title }: Widget, index: number): string {
  return title || `Widget ${index + 1}`;
}

async function read(db: Db, _: Viewer, id: string): Promise<Revision> {
  const published = await readPublished(db, id);
  if (!published)
    throw new AetherError('conflict', 'This dashboard has not been published yet.', {
      remedy: 'Publish it first.',
    });
  const { variables, plans } = published;
  const shown = published.widgets.filter(({ kind }) => kind !== 'text');
  const widgets = shown.map((widget, index) => ({ id: widget.id, label: labelOf(widget, index) }));
  return { id, widgets, variables, plans };
}

export function dashboardTarget(parts: Given): Target<Revision> {
  return {
    access: (id) => may('view', 'dashboard', id),
    // Each widget is checked as it runs, and fails alone.
    needs: () => [],
    connectors: ({ plans }) =>
      connectorsOf([...Object.values(plans.widgets), ...Object.values(plans.options)]),
    canOnlyRead: true,
    reportsAll: true,
    present: (viewer, id) => read(parts.platform.store.db, viewer, id),
    holding: ({ caller, transact }, id, work) =>
      transact(async (tx) => {
        await lockDashboard(parts, tx, id);
        return work(tx, await read(tx, caller, id));
      }),
    sources: { of: (id) => [id], read },
    queries: ({ widgets }) => widgets,
    checkValues,
    compare: (viewer, before, after) => compare(parts, viewer, before, after),
    perform: (work, performance) => perform(parts, work, performance),
  };
}

/** Options that a query gives are known only when it runs. */
function checkValues({ variables }: Revision, params: ParameterValues): void {
  const definitions = variables.map(
    ({ optionsFrom, allowAll, choices = [], ...variable }): ParameterDefinition => {
      const offered = optionsFrom ? [params[variable.name] ?? []].flat() : choices;
      return { ...variable, choices: allowAll ? [...offered, ALL] : offered };
    },
  );
  withValues(definitions, params);
}

async function perform(parts: Given, work: Work<Revision>, { signal, record }: Performance): Promise<void> {
  const { dashboards, queries, platform } = parts;
  const { targetId: dashboardId, revision, params: values, timeZone, owner } = work;
  const { variables, plans, widgets } = revision;
  const published = await dashboards.published(dashboardId);
  const look = { dashboardId, orgId: owner.orgId, viewer: owner, values, timeZone, signal, refresh: true };
  const hasSameVariables = isDeepStrictEqual(
    [variables, plans.options],
    [published.variables, published.plans.options],
  );
  const asPublished = hasSameVariables && dashboards.view({ ...look, revision: published });
  // A query that is no longer published is no longer lent, so it runs with the owner's rights alone.
  const asAccepted = dashboards.view({
    ...look,
    revision: { widgets: [], variables, plans, settings: published.settings },
  });

  async function outcomeOf(widget: QueryPart): Promise<StepOutcome> {
    const isPublished = isDeepStrictEqual(plans.widgets[widget.id], published.plans.widgets[widget.id]);
    try {
      const { result } = await ((isPublished && asPublished) || asAccepted).widget(widget);
      // The cache lets go of a result when it has a newer one.
      const [id] = await queries.copyTogether(owner, [result.id]);
      return { ...widget, result: { ...result, id: id as string }, error: null };
    } catch (error) {
      return { ...widget, result: null, error: publicError(error, platform.log).toJSON() };
    }
  }

  const outcomes = await Promise.all(widgets.map(outcomeOf));
  signal.throwIfAborted();
  for (const outcome of outcomes) await record(outcome);
  refuseFailures(outcomes);
}

function refuseFailures(outcomes: StepOutcome[]): void {
  const failed = outcomes.filter(({ error }) => error);
  const [first] = failed;
  if (!first) return;
  const { message, remedy } = first.error as ErrorBody;
  const isShutOut = outcomes.every(({ error }) => error?.code === 'forbidden');
  const summary = `${failed.length} of ${outcomes.length} widgets failed. ${first.label}: ${message}`;
  throw new AetherError(isShutOut ? 'forbidden' : 'query_failed', summary, { remedy });
}

interface Section {
  label: string;
  /** What decides whether it has changed. */
  whole: unknown;
  text: string;
}

/** By id. The SQL is only for someone who could run it themselves. */
async function sectionsOf(
  { platform }: Given,
  viewer: Viewer,
  revision: Revision,
): Promise<Map<string, Section>> {
  const { id, widgets, variables, plans } = revision;
  async function textOf(plan: Plan | undefined): Promise<string> {
    if (!plan || 'fault' in plan) return plan?.fault.message ?? '';
    if (!(await holdsAll(platform.store.db, viewer, rightsFor(plan, id))))
      return '(A query that you may not read)';
    const values = plan.parameters.map(({ name, value }) => `${name} = ${JSON.stringify(value)}`);
    return [...values, ...plan.steps.map(({ source }) => source)].join('\n');
  }
  const sections = new Map<string, Section>();
  for (const { id: widgetId, label } of widgets) {
    const plan = plans.widgets[widgetId];
    sections.set(widgetId, { label, whole: [label, plan], text: await textOf(plan) });
  }
  for (const variable of variables) {
    const { name, type, value, choices, optionsFrom } = variable;
    const options = optionsFrom ? await textOf(plans.options[name]) : choices?.join(', ');
    const text = [`${type}, by default ${JSON.stringify(value)}`, options ?? []].flat().join('\n');
    sections.set(`{{${name}}}`, { label: `Variable ${name}`, whole: variable, text });
  }
  return sections;
}

async function compare(
  parts: Given,
  viewer: Viewer,
  before: Revision | null,
  after: Revision,
): Promise<PartChange[]> {
  const { changeOf, diffText, pairUp } = await import('../../../common/versions.ts');
  const earlier = before ? await sectionsOf(parts, viewer, before) : new Map<string, Section>();
  return pairUp(earlier, await sectionsOf(parts, viewer, after)).flatMap(({ was, is }): PartChange[] => {
    if (isDeepStrictEqual(was?.whole, is?.whole)) return [];
    const lines = diffText(was?.text ?? '', is?.text ?? '');
    const other =
      was?.label === is?.label ? 'Its query, connector or settings changed' : `Renamed from ${was?.label}`;
    return [
      {
        label: (is ?? was)?.label ?? '',
        change: changeOf(was, is),
        notes: lines.length > 0 ? [] : [other],
        lines,
      },
    ];
  });
}
