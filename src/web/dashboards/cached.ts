// Widgets that ask for their data at the same moment get all that is cached in one answer, charts included.
import type { VariableValues, WidgetResult } from '../../common/operations/dashboards.ts';
import { api } from '../api/index.ts';
import { rememberAggregate } from '../queries/index.ts';

interface Batch {
  widgetIds: string[];
  values: VariableValues;
  found: Promise<Map<string, WidgetResult>>;
}

const gathering = new Map<string, Batch>();

/** Undefined if the widget has to run. */
export async function takeCached(
  id: string,
  draft: boolean,
  widgetId: string,
  values: VariableValues,
): Promise<WidgetResult | undefined> {
  const name = `${id} ${draft}`;
  const batch = gathering.get(name) ?? gather(name, id, draft);
  batch.widgetIds.push(widgetId);
  Object.assign(batch.values, values);
  return (await batch.found).get(widgetId);
}

function gather(name: string, id: string, draft: boolean): Batch {
  const asked: Omit<Batch, 'found'> = { widgetIds: [], values: {} };
  const found = Promise.resolve().then(async () => {
    gathering.delete(name);
    const { items, aggregates } = await api.dashboards.cached({ id, draft, ...asked });
    for (const { resultId, aggregation, answer } of aggregates)
      rememberAggregate(resultId, aggregation, answer);
    return new Map(items.map((item) => [item.widgetId, item]));
  });
  const batch = { ...asked, found };
  gathering.set(name, batch);
  return batch;
}
