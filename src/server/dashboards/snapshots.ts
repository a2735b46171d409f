// What each published widget last showed with its default values. Public links show these.
import type { Result } from '../../common/operations/results.ts';
import { digestOf, type Tx } from '../platform/index.ts';
import { withoutSource } from '../queries/index.ts';
import { dropResults } from './cache.ts';
import type { Parts } from './parts.ts';
import { lockDashboard, type Published, readPublished } from './records.ts';

export interface Shown {
  dashboardId: string;
  published: Published;
  widgetId: string;
}

function keyOf({ plans, variables, publisherId }: Published, widgetId: string): string {
  return digestOf(JSON.stringify([plans.widgets[widgetId], variables, publisherId]));
}

export async function snapshotIdOf({ platform }: Parts, shown: Shown): Promise<string | undefined> {
  const { dashboardId: dashboard_id, widgetId: widget_id, published } = shown;
  const row = await platform.store.db
    .selectFrom('widget_snapshots')
    .select('result_id')
    .where((where) => where.and({ dashboard_id, widget_id, key: keyOf(published, widget_id) }))
    .executeTakeFirst();
  return row?.result_id;
}

export async function readSnapshot(parts: Parts, shown: Shown): Promise<Result | undefined> {
  const id = await snapshotIdOf(parts, shown);
  const [result] = await parts.queries.describe(id ? [id] : []);
  return result && withoutSource(result);
}

/** Does nothing if the dashboard has been published anew, or the result replaced, meanwhile. */
export function saveSnapshot(parts: Parts, shown: Shown, result_id: string): Promise<void> {
  const { dashboardId: dashboard_id, widgetId: widget_id, published } = shown;
  return parts.platform.store.transact(async (tx) => {
    await lockDashboard(parts, tx, dashboard_id);
    const cached = tx.selectFrom('dashboard_cache').select('key').where('result_id', '=', result_id);
    if (!(await cached.executeTakeFirst())) return;
    if ((await readPublished(tx, dashboard_id))?.revision !== published.revision) return;
    const before = await tx
      .deleteFrom('widget_snapshots')
      .where((where) => where.and({ dashboard_id, widget_id }))
      .returning('result_id')
      .execute();
    await tx
      .insertInto('widget_snapshots')
      .values({ dashboard_id, widget_id, result_id, key: keyOf(published, widget_id) })
      .execute();
    await parts.queries.keep(tx, result_id);
    await dropResults(
      parts,
      tx,
      before.filter((row) => row.result_id !== result_id),
    );
  });
}

export async function dropOutdatedSnapshots(
  parts: Parts,
  tx: Tx,
  id: string,
  published: Published,
): Promise<void> {
  const all = await tx.selectFrom('widget_snapshots').selectAll().where('dashboard_id', '=', id).execute();
  const outdated = all.filter((row) => row.key !== keyOf(published, row.widget_id));
  if (outdated.length === 0) return;
  await tx
    .deleteFrom('widget_snapshots')
    .where('dashboard_id', '=', id)
    .where(
      'widget_id',
      'in',
      outdated.map((row) => row.widget_id),
    )
    .execute();
  await dropResults(parts, tx, outdated);
}
