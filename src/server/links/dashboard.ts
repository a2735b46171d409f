// A published dashboard: its stored results or, with `public_live`, its queries run as the publisher.
import { createHmac } from 'node:crypto';
import type { Widget } from '../../common/dashboards/definition.ts';
import { AetherError, hasCode } from '../../common/errors.ts';
import { embeddableWidgets } from '../../common/links/charts.ts';
import type { VariableState, VariableValues } from '../../common/operations/dashboards.ts';
import type { Exhibit, PageOfType } from '../../common/operations/visits.ts';
import { type Dashboards, findWidget } from '../dashboards/index.ts';
import { withoutInsideLinks } from './addresses.ts';
import { type Exhibits, notShown, withheld } from './exhibits.ts';
import { spendOnQueries } from './limits.ts';
import type { Parts } from './parts.ts';
import type { Shown, Source, Visit } from './source.ts';

type Published = Awaited<ReturnType<Dashboards['published']>>;

const LEAST_REFRESH_SECONDS = 30;
const STORED_REFRESH_SECONDS = 60;
const FAILED = 'This could not be loaded.';

export class DashboardSource implements Source {
  readonly #parts: Parts;
  readonly #exhibits: Exhibits;

  constructor(parts: Parts, exhibits: Exhibits) {
    this.#parts = parts;
    this.#exhibits = exhibits;
  }

  async page(visit: Visit): Promise<PageOfType<'dashboard' | 'chart'>> {
    const { link, call } = visit;
    const published = await this.#parts.dashboards.published(link.resource_id);
    if (link.chart_id !== null) {
      const [widget] = widgetsWithData(visit, published);
      const result = widget ? await this.#exhibit(visit, published, widget, {}) : null;
      return { type: 'chart', title: widget?.title ?? '', result };
    }
    const { widgets, variables } = this.#parts.dashboards.boardOf(published);
    const offered = this.#offered(visit, published);
    const { public_live, refresh_seconds } = published.settings;
    const seconds = public_live ? refresh_seconds : STORED_REFRESH_SECONDS;
    return {
      type: 'dashboard',
      name: link.name,
      revision: published.revision,
      refreshSeconds: seconds && Math.max(seconds, LEAST_REFRESH_SECONDS),
      variables: variables.filter(({ name }) => offered.includes(name)),
      widgets: widgets.map(({ id, kind, title, text, layout, uses, setsVariable }) => ({
        ...{ id, kind, title, layout },
        text: kind === 'text' ? withoutInsideLinks(text, call.origin) : '',
        uses: uses.filter((name) => offered.includes(name)),
        setsVariable: offered.find((name) => name === setsVariable) ?? null,
      })),
    };
  }

  async widget(visit: Visit, widgetId: string, values: VariableValues): Promise<Exhibit> {
    const published = await this.#parts.dashboards.published(visit.link.resource_id);
    const widget = widgetsWithData(visit, published).find(({ id }) => id === widgetId);
    if (!widget) throw notShown();
    refuseOthers(values, this.#offered(visit, published));
    const exhibit = await this.#exhibit(visit, published, widget, values);
    if (exhibit) return exhibit;
    throw new AetherError('conflict', 'There is no data here yet.');
  }

  async options(visit: Visit, values: VariableValues): Promise<VariableState[]> {
    const published = await this.#parts.dashboards.published(visit.link.resource_id);
    const offered = this.#offered(visit, published);
    refuseOthers(values, offered);
    const variables = published.variables.filter(({ name }) => offered.includes(name));
    await spendOnQueries(this.#parts.platform, visit, variables.filter((each) => each.optionsFrom).length);
    const states = await this.#view(visit, { ...published, variables }, values, true).allVariables();
    return states.map((state) => ({
      ...state,
      error: state.error && { code: 'query_failed', message: FAILED },
    }));
  }

  async shown(visit: Visit, partId: string, ref: string): Promise<Shown | undefined> {
    const { dashboards } = this.#parts;
    const dashboardId = visit.link.resource_id;
    const published = await dashboards.published(dashboardId);
    const widget = widgetsWithData(visit, published).find(({ id }) => id === partId);
    if (!widget) return undefined;
    const resultId = published.settings.public_live
      ? ref.split('~')[0]
      : (await dashboards.snapshot({ dashboardId, published, widgetId: partId }))?.id;
    const shown = resultId ? shownBy(visit, published, widget, resultId) : undefined;
    return shown?.ref === ref ? shown : undefined;
  }

  images(): Promise<string[]> {
    return Promise.resolve([]);
  }

  /** Runs what nobody has looked at yet, so that a new link is not empty. */
  async prepare(
    ...[{ caller, input, signal }]: Parameters<Source['prepare']>
  ): ReturnType<Source['prepare']> {
    const { dashboards } = this.#parts;
    const dashboardId = input.id;
    const published = await dashboards.published(dashboardId);
    const chosen = input.chart === undefined ? undefined : findWidget(published.widgets, input.chart);
    const chart = embeddableWidgets(published.widgets).find(({ id }) => id === chosen?.id);
    if (chosen && !chart) throw new AetherError('invalid_input', 'chart: that widget is no chart or metric.');
    if (published.settings.public_live) return chart;
    const look = {
      dashboardId,
      orgId: caller.orgId,
      viewer: caller,
      revision: published,
      values: {},
      signal,
    };
    const viewing = dashboards.view(look);
    // A widget that fails here has no data in public, and the dashboard itself says why.
    await Promise.allSettled(
      (chosen ? [chosen] : published.widgets).map(
        async (widget) =>
          (await dashboards.snapshot({ dashboardId, published, widgetId: widget.id })) ??
          viewing.widget(widget),
      ),
    );
    return chart;
  }

  /** The variables that a visitor may set: those that widgets use, on a whole dashboard that is live. */
  #offered({ link }: Visit, published: Published): string[] {
    if (link.chart_id !== null || !published.settings.public_live) return [];
    return this.#parts.dashboards.boardOf(published).widgets.flatMap(({ uses }) => uses);
  }

  async #exhibit(
    visit: Visit,
    published: Published,
    widget: Widget,
    values: VariableValues,
  ): Promise<Exhibit | null> {
    const dashboardId = visit.link.resource_id;
    const result = published.settings.public_live
      ? await this.#run(visit, published, widget, values)
      : await this.#parts.dashboards.snapshot({ dashboardId, published, widgetId: widget.id });
    if (!result) return null;
    const exhibit = await this.#exhibits.describe(visit, shownBy(visit, published, widget, result.id));
    return exhibit && { ...exhibit, createdAt: result.createdAt };
  }

  async #run(
    visit: Visit,
    published: Published,
    widget: Widget,
    values: VariableValues,
  ): Promise<{ id: string; createdAt: string }> {
    await spendOnQueries(this.#parts.platform, visit, 1);
    try {
      return (await this.#view(visit, published, values).widget(widget)).result;
    } catch (error) {
      const name = hasCode(error, 'invalid_input') && (error.details?.variable ?? error.details?.parameter);
      if (!this.#offered(visit, published).some((offered) => offered === name)) throw withheld(error, FAILED);
      throw new AetherError('invalid_input', `Choose another value for ${name}.`);
    }
  }

  #view(
    { link, call }: Visit,
    revision: Published,
    values: VariableValues,
    fitsValues = false,
  ): ReturnType<Dashboards['view']> {
    const audience = {
      dashboardId: link.resource_id,
      orgId: link.org_id,
      viewer: null,
      publicLinkId: link.id,
    };
    return this.#parts.dashboards.view({ ...audience, revision, values, fitsValues, signal: call.signal });
  }
}

function widgetsWithData({ link: { chart_id } }: Visit, { widgets }: Published): Widget[] {
  if (chart_id === null) return widgets.filter(({ kind }) => kind !== 'text');
  const isEmbeddable = embeddableWidgets(widgets).some(({ id }) => id === chart_id);
  return widgets.filter(({ id }) => isEmbeddable && id === chart_id);
}

function refuseOthers(values: VariableValues, offered: string[]): void {
  if (Object.keys(values).every((name) => offered.includes(name))) return;
  throw new AetherError('invalid_input', 'values: the page has no such variable.');
}

/** A live result depends on the visitor's values, so its signature says that this link was given it for this widget. */
function shownBy(
  { link }: Visit,
  { revision }: Published,
  { id, kind, chart, pivot = null }: Widget,
  resultId: string,
): Shown {
  const signature = createHmac('sha256', link.sealed_token).update(`${revision}:${id}:${resultId}`);
  return {
    partId: id,
    resultId,
    ref: `${resultId}~${signature.digest('base64url')}`,
    view: kind === 'table' || kind === 'pivot' ? kind : 'chart',
    chart,
    pivot,
    isMetric: kind === 'metric',
  };
}
