// What viewers of a dashboard wait for, and what they cost its database.
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import { findProgram } from '../../scripts/system-programs.js';
import type { NewWidget } from '../../src/common/operations/dashboards.ts';
import { addMember, firstAdmin, type Person, share } from '../../test/support/people.ts';
import { runSql, startPostgres } from '../../test/support/postgres.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { copyWithPsql, createEvents } from '../events.ts';
import { type Measure, median, timed } from '../measure.ts';

const TRIES = 7;
const VIEWERS = 100;
const WIDGETS = 20;
/** One element for each widget that has drawn its data. */
const DRAWN = '[data-kind]:has(dd, [role=img] svg path, [role=gridcell])';

export async function measure(): Promise<Measure[]> {
  const [server, postgres] = await Promise.all([spawnServer(), startPostgres()]);
  const browser = await chromium.launch({ executablePath: findProgram('chromium') });
  try {
    await createEvents(postgres.url);
    await runSql(postgres.url, 'create table orders as select * from events limit 20000');
    const admin = await firstAdmin(server);
    const { id: connectorId } = await admin.api.connectors.create({ name: 'Events', url: postgres.url });
    const viewers: Person[] = [];
    while (viewers.length < VIEWERS) viewers.push(await addMember(admin));
    const page = await browser.newPage({ baseURL: server.url, viewport: { width: 1440, height: 900 } });
    const [name, value] = (viewers[0] as Person).cookie.split('=') as [string, string];
    await page.context().addCookies([{ name, value, url: server.url }]);
    const scene = { admin, viewers, page, connectorId, url: postgres.url };
    return [await drawCached(scene), await chartMillion(scene), await arriveTogether(scene)];
  } finally {
    await browser.close();
    await Promise.all([server.stop(), postgres.stop()]);
  }
}

interface Scene {
  admin: Person;
  viewers: Person[];
  /** The first viewer's. */
  page: Page;
  connectorId: string;
  url: string;
}

/** 4 metrics, 12 charts and 4 tables, each with a query of its own that scans the table once. */
function twentyWidgets(table: string): NewWidget[] {
  const y = [{ fn: 'sum' as const, column: 'total' }];
  return Array.from({ length: WIDGETS }, (_, index): NewWidget => {
    const title = `Widget ${index + 1}`;
    const from = `from ${table} where units > ${index * 100}`;
    const by = (x: string): string => `select ${x} as x, sum(price) as total ${from} group by 1 order by 1`;
    if (index < 4) return { title, sql: `select sum(price) as total ${from}`, chart: { type: 'number', y } };
    if (index >= 16) return { title, sql: `select * ${from} limit 1000` };
    if (index % 3 === 0)
      return { title, sql: by("date_trunc('week', day)::date"), chart: { type: 'line', x: 'x', y } };
    return {
      title,
      sql: by('left(store, 7)'),
      chart: { type: index % 3 === 1 ? 'bar' : 'donut', x: 'x', y },
    };
  });
}

async function publish(
  { admin, connectorId }: Scene,
  widgets: NewWidget[],
  viewers: Person[],
): Promise<string> {
  const { id } = await admin.api.dashboards.create({
    name: 'Sales',
    widgets: widgets.map((widget) => ({ ...widget, connectorId })),
  });
  await admin.api.dashboards.publish({ id });
  for (const viewer of viewers) await share(admin, id, viewer, ['view', 'view_with_data']);
  return id;
}

/** From the start of a page load until so many widgets are drawn, in view or not. */
async function open(page: Page, id: string, widgets: number): Promise<number> {
  await page.goto(`/dashboards/${id}`, { waitUntil: 'commit' });
  const time: number = await page.evaluate(`new Promise((resolve, reject) => {
    const isDrawn = () => document.querySelectorAll(${JSON.stringify(DRAWN)}).length === ${widgets};
    const check = () => (isDrawn() ? resolve(performance.now()) : requestAnimationFrame(check));
    check();
    setTimeout(reject, 60000, new Error('The dashboard was not drawn.'));
  })`);
  await page.waitForLoadState('networkidle');
  return time;
}

async function drawCached(scene: Scene): Promise<Measure> {
  const widgets = twentyWidgets('orders');
  const id = await publish(scene, widgets, scene.viewers.slice(0, 1));
  await open(scene.page, id, WIDGETS);
  const times: number[] = [];
  while (times.length < TRIES) times.push(await open(scene.page, id, WIDGETS));
  const baseline = await timed(async () => {
    for (const { sql } of widgets) await copyWithPsql(scene.url, sql as string);
  });
  const name = 'Dashboard: load a cached one, until its 20 widgets are drawn (baseline: its queries in psql)';
  return { name, value: median(times), unit: 'ms', target: 500, baseline };
}

async function chartMillion(scene: Scene): Promise<Measure> {
  const chart = { type: 'line' as const, x: 'seen_at', y: [{ fn: 'avg' as const, column: 'price' }] };
  const widget = { title: 'Prices', sql: 'select seen_at, price from events', chart };
  await open(scene.page, await publish(scene, [widget], scene.viewers.slice(0, 1)), 1);
  const bytes: number = await scene.page.evaluate(`performance.getEntriesByType('resource')
    .filter(({ name }) => name.includes('/api/')).reduce((sum, entry) => sum + entry.decodedBodySize, 0)`);
  return {
    name: 'Dashboard: a chart over 1M rows, all API answers',
    value: bytes / 1000,
    unit: 'kB',
    target: 100,
  };
}

async function arriveTogether(scene: Scene): Promise<Measure> {
  const { url, viewers } = scene;
  await runSql(url, 'create table counted (like orders) with (autovacuum_enabled = off)');
  await runSql(url, 'insert into counted select * from orders');
  const id = await publish(scene, twentyWidgets('counted'), viewers);
  await Promise.all(viewers.map((viewer) => readAll(viewer, id)));
  const name = `Dashboard: ${VIEWERS} viewers arrive together, queries a widget`;
  return { name, value: (await scansOf(url, 'counted')) / WIDGETS, unit: 'queries', target: 1 };
}

/** Six requests at a time, as a browser makes them. */
async function readAll({ api }: Person, id: string): Promise<void> {
  const waiting = (await api.dashboards.get({ id })).published?.widgets ?? [];
  async function takeTurns(): Promise<void> {
    for (let widget = waiting.shift(); widget; widget = waiting.shift())
      await api.dashboards.execute({ id, widgetId: widget.id, rows: widget.kind === 'table' });
  }
  await Promise.all(Array.from({ length: 6 }, takeTurns));
}

/** PostgreSQL's own count. A session reports its share when it ends, at the latest. */
async function scansOf(url: string, table: string): Promise<number> {
  const others = "from pg_stat_activity where backend_type = 'client backend' and pid <> pg_backend_pid()";
  while ((await runSql(url, `select pg_terminate_backend(pid) ${others}`)).rowCount) await sleep(50);
  const { rows } = await runSql(url, `select seq_scan from pg_stat_user_tables where relname = '${table}'`);
  const scans = Number(rows[0].seq_scan);
  if (scans < WIDGETS)
    throw new Error(`Only ${scans} queries were counted, which is fewer than the widgets.`);
  return scans;
}
