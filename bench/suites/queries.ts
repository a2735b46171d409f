// A million rows from PostgreSQL beside psql's COPY, views of them, and what a small query costs over the driver.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { firstAdmin, type Person } from '../../test/support/people.ts';
import { runSql, startPostgres } from '../../test/support/postgres.ts';
import { type SpawnedServer, spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, medianTime, timed } from '../measure.ts';

const run = promisify(execFile);

const EVENTS = `create table events as
  select 9100000000000000 + n as id, (n * 6007 % 90000)::int as units,
    (n * 99991 % 9000000 / 100.0)::numeric(12,2) as price, cos(n) as weight, 'store_' || n % 60 as store,
    case when n % 25 <> 0 then md5(n::text) end as reference, date '2021-01-01' + (n % 1500)::int as day,
    timestamptz '2025-01-01 00:00+00' + n * interval '0.999871 seconds' as seen_at
  from generate_series(1::bigint, 1000000) n`;
const ALL = 'select * from events';

interface Bench {
  server: SpawnedServer;
  api: Person['api'];
  url: string;
  connectorId: string;
}

export async function measure(): Promise<Measure[]> {
  const postgres = await startPostgres();
  const server = await spawnServer();
  try {
    const { url } = postgres;
    const { api } = await firstAdmin(server);
    const bench = {
      server,
      api,
      url,
      connectorId: (await api.connectors.create({ name: 'Events', url })).id,
    };
    const small = await smallQuery(bench);
    await runSql(url, EVENTS);
    await runSql(url, 'vacuum analyze events');
    // Or the system would still be writing the table out while results are synced.
    await run('sync');
    return [small, ...(await largeQuery(bench)), ...(await views(bench))];
  } finally {
    await server.stop();
    await postgres.stop();
  }
}

async function smallQuery({ api, url, connectorId }: Bench): Promise<Measure> {
  const client = new pg.Client(url);
  await client.connect();
  const baseline = await medianTime(200, () => client.query('select 1'));
  await client.end();
  const value = await medianTime(200, () => api.queries.execute({ sql: 'select 1', connectorId }));
  return {
    name: 'select 1 through the API (baseline: the driver)',
    value,
    unit: 'ms',
    baseline,
    target: baseline + 10,
  };
}

async function largeQuery({ server, api, url, connectorId }: Bench): Promise<Measure[]> {
  const [theirs, ours]: [number[], number[]] = [[], []];
  // In turns, so that whatever else the machine does falls on both.
  for (let attempt = 0; attempt < 7; attempt++) {
    theirs.push(await timed(() => run('psql', [url, '-c', `\\copy (${ALL}) to '/dev/null' csv`])));
    ours.push(await timed(() => api.queries.execute({ sql: ALL, connectorId })));
  }
  const [baseline, value] = [median(theirs), median(ours)];
  const stall = await slowestAnswerDuring(server, api.queries.execute({ sql: ALL, connectorId }));
  return [
    {
      name: 'Store a million rows (baseline: psql COPY)',
      value,
      unit: 'ms',
      baseline,
      target: 1.5 * baseline,
    },
    { name: 'Slowest /healthz meanwhile', value: stall, unit: 'ms', target: 50 },
    {
      name: 'Peak worker memory for them',
      value: await peakWorkerMegabytes(server),
      unit: 'MB',
      target: 400,
    },
  ];
}

async function slowestAnswerDuring(server: SpawnedServer, work: Promise<unknown>): Promise<number> {
  const times: number[] = [];
  const ended = work.then(() => 'ended');
  do times.push(await timed(async () => (await fetch(`${server.url}/healthz`)).text()));
  while ((await Promise.race([ended, sleep(10)])) !== 'ended');
  return Math.max(...times);
}

async function peakWorkerMegabytes(server: SpawnedServer): Promise<number> {
  const children = readFileSync(`/proc/${server.pid}/task/${server.pid}/children`, 'utf8').trim().split(' ');
  const peaks = children.map(
    (pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1],
  );
  return Math.max(...peaks.map(Number)) / 1024;
}

async function views({ api, connectorId }: Bench): Promise<Measure[]> {
  const { id } = (await api.queries.execute({ sql: ALL, connectorId })).result;
  const calls: Record<string, (attempt: number) => Promise<unknown>> = {
    'Sort them, to the first page': (attempt) =>
      api.results.rows({ id, sort: [{ column: 'price', descending: attempt % 2 === 0 }] }),
    'Filter them, to the first page': (attempt) =>
      api.results.rows({ id, filters: [{ column: 'store', op: 'eq', value: `store_${attempt}` }] }),
    'Sum them by month and store': () =>
      api.results.aggregate({
        id,
        x: 'day',
        bucket: 'month',
        series: 'store',
        measures: [{ fn: 'sum', column: 'price' }],
      }),
  };
  const measures: Measure[] = [];
  for (const [name, call] of Object.entries(calls))
    measures.push({ name, value: await medianTime(9, call), unit: 'ms', target: 100 });
  return measures;
}
