// What a person waits for in a notebook, timed inside Chromium.
import { chromium, type Page } from '@playwright/test';
import { findProgram } from '../../scripts/system-programs.js';
import { firstAdmin, type Person } from '../../test/support/people.ts';
import { startPostgres } from '../../test/support/postgres.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { ALL_EVENTS, copyWithPsql, createEvents } from '../events.ts';
import { type Measure, median, medianTime } from '../measure.ts';

const TRIES = 5;
const ROWS = '[role=gridcell]:not(:has(span))';

export async function measure(): Promise<Measure[]> {
  const [server, postgres] = await Promise.all([spawnServer(), startPostgres()]);
  const browser = await chromium.launch({ executablePath: findProgram('chromium') });
  try {
    await createEvents(postgres.url);
    const admin = await firstAdmin(server);
    const connector = await admin.api.connectors.create({ name: 'Events', url: postgres.url });
    const page = await browser.newPage({ baseURL: server.url });
    const [name, value] = admin.cookie.split('=') as [string, string];
    await page.context().addCookies([{ name, value, url: server.url }]);
    return [...(await runAndView(admin, page, connector.id, postgres.url)), ...(await openLong(admin, page))];
  } finally {
    await browser.close();
    await Promise.all([server.stop(), postgres.stop()]);
  }
}

/** An expression for the moment at which a selector first matches. */
function momentOf(selector: string): string {
  return `new Promise((resolve) => {
    const check = () => document.querySelector(${JSON.stringify(selector)}) && resolve(performance.now());
    new MutationObserver(check).observe(document, { subtree: true, childList: true, attributes: true });
  })`;
}

async function timeClick(page: Page, target: string, outcome: string): Promise<number> {
  await page.locator(target).first().waitFor();
  return page.evaluate(`(async (start) => {
    document.querySelector(${JSON.stringify(target)}).click();
    return (await ${momentOf(outcome)}) - start;
  })(performance.now())`);
}

/** What is timed, and the SQL with which psql gets as far. */
const STEPS = {
  small: { name: 'Cell: run select 1, until on screen', sql: 'select 1' },
  large: { name: 'Cell: run for 1M rows, until the first are on screen', sql: `${ALL_EVENTS} limit 100` },
  sort: { name: 'Grid: sort 1M rows, until on screen', sql: `${ALL_EVENTS} order by price limit 100` },
  filter: {
    name: 'Grid: filter 1M rows, until on screen',
    sql: 'select *, count(*) over () from events where units >= 80000 limit 100',
  },
};

async function runAndView({ api }: Person, page: Page, connectorId: string, url: string): Promise<Measure[]> {
  async function timeRun(source: string): Promise<number> {
    const { id } = await api.notebooks.create({
      name: 'Events',
      cells: [{ source, connectorId, rowLimit: null }],
    });
    await page.goto(`/notebooks/${id}`, { waitUntil: 'networkidle' });
    const time = await timeClick(page, '[aria-label=Run]', ROWS);
    await page.getByRole('grid', { name: 'Result' }).waitFor();
    return time;
  }

  const tries: Record<keyof typeof STEPS, number>[] = [];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    const [small, large] = [await timeRun(STEPS.small.sql), await timeRun(ALL_EVENTS)];
    const filter = await timeFilter(page);
    await page.getByRole('button', { name: /^Remove filter/ }).click();
    tries.push({ small, large, filter, sort: await timeClick(page, '[title^=price]', '[aria-sort]') });
  }
  const measures: Measure[] = [];
  for (const [step, { name, sql }] of Object.entries(STEPS)) {
    const value = median(tries.map((times) => times[step as keyof typeof STEPS]));
    const baseline = await medianTime(3, () => copyWithPsql(url, sql));
    measures.push({ name: `${name} (baseline: psql)`, value, unit: 'ms', baseline, target: 100 });
  }
  return measures;
}

async function timeFilter(page: Page): Promise<number> {
  await page.getByRole('button', { name: 'Filter and summarise units' }).click();
  await page.getByRole('figure', { name: 'Histogram' }).waitFor();
  await page.getByLabel('Value').fill('80000');
  return timeClick(page, '[role=dialog] [type=submit]', '[data-filtered]');
}

async function openLong({ api }: Person, page: Page): Promise<Measure[]> {
  const cells = Array.from({ length: 100 }, (_, cell) => ({
    source: `select n, n * ${cell} as product, 'row ' || n as label\nfrom range(100000) t(n)`,
  }));
  const { id } = await api.notebooks.create({ name: 'Long', cells });
  await api.notebooks.run({ id });
  await page.addInitScript(`window.shown = ${momentOf(ROWS)}`);
  const times: number[] = [];
  for (let attempt = 0; attempt < TRIES; attempt++) {
    await page.goto(`/notebooks/${id}`, { waitUntil: 'networkidle' });
    times.push(await page.evaluate('window.shown'));
  }
  const bytes: number = await page.evaluate(`performance.getEntriesByType('resource')
    .filter(({ name }) => name.includes('/api/')).reduce((sum, entry) => sum + entry.decodedBodySize, 0)`);
  return [
    {
      name: 'Open a 100-cell notebook, until rows are on screen',
      value: median(times),
      unit: 'ms',
      target: 500,
    },
    { name: 'Open a 100-cell notebook: API answers', value: bytes / 1000, unit: 'kB', target: 1000 },
  ];
}
