// What a person waits for in a notebook, timed inside Chromium.
import { chromium, type Page } from '@playwright/test';
import { findProgram } from '../../scripts/system-programs.js';
import { firstAdmin, type Person } from '../../test/support/people.ts';
import { runSql, startPostgres } from '../../test/support/postgres.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median } from '../measure.ts';

const TRIES = 5;
const EVENTS = `create table events as
  select n, n * 31 % 99991 as size, (n * 7 % 1000003 / 100.0)::numeric(12, 2) as price, cos(n) as score,
    'shop ' || n % 40 as shop, md5(n::text) as token, date '2021-01-01' + (n % 1500)::int as day,
    timestamptz '2025-01-01' + n * interval '3 seconds' as at
  from generate_series(1::bigint, 1000000) n`;
const ROWS = '[role=gridcell]:not(:has(span))';

export async function measure(): Promise<Measure[]> {
  const [server, postgres] = await Promise.all([spawnServer(), startPostgres()]);
  const browser = await chromium.launch({ executablePath: findProgram('chromium') });
  try {
    await runSql(postgres.url, EVENTS);
    const admin = await firstAdmin(server);
    const connector = await admin.api.connectors.create({ name: 'Events', url: postgres.url });
    const page = await browser.newPage({ baseURL: server.url });
    const [name, value] = admin.cookie.split('=') as [string, string];
    await page.context().addCookies([{ name, value, url: server.url }]);
    return [...(await runAndSort(admin, page, connector.id)), ...(await openLong(admin, page))];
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

async function runAndSort({ api }: Person, page: Page, connectorId: string): Promise<Measure[]> {
  const times = { small: [] as number[], large: [] as number[], sort: [] as number[] };
  for (let attempt = 0; attempt < TRIES; attempt++) {
    for (const [size, source] of [
      ['small', 'select 1'],
      ['large', 'select * from events'],
    ] as const) {
      const { id } = await api.notebooks.create({
        name: size,
        cells: [{ source, connectorId, rowLimit: null }],
      });
      await page.goto(`/notebooks/${id}`, { waitUntil: 'networkidle' });
      times[size].push(await timeClick(page, '[aria-label=Run]', ROWS));
    }
    await page.getByRole('grid', { name: 'Result' }).waitFor();
    times.sort.push(await timeClick(page, '[title^=price]', '[aria-sort]'));
  }
  return [
    { name: 'Cell: run select 1, until on screen', value: median(times.small), unit: 'ms', target: 100 },
    {
      name: 'Cell: run for 1M rows, until the first are on screen',
      value: median(times.large),
      unit: 'ms',
      target: 100,
    },
    { name: 'Grid: sort 1M rows, until on screen', value: median(times.sort), unit: 'ms', target: 100 },
  ];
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
