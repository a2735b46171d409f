// A million rows from PostgreSQL beside psql's COPY, views of them, and what a small query costs over the driver.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { aether } from '../../test/support/cli.ts';
import { firstAdmin, type Person } from '../../test/support/people.ts';
import { startPostgres } from '../../test/support/postgres.ts';
import { scratchDir } from '../../test/support/processes.ts';
import { type SpawnedServer, spawnServer } from '../../test/support/servers.ts';
import { ALL_EVENTS, copyWithPsql, createEvents } from '../events.ts';
import { type Measure, median, medianTime, timed } from '../measure.ts';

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
    const admin = await firstAdmin(server);
    const { api } = admin;
    const bench = {
      server,
      api,
      url,
      connectorId: (await api.connectors.create({ name: 'Events', url })).id,
    };
    const small = await smallQuery(bench);
    await createEvents(url);
    return [
      small,
      ...(await largeQuery(bench)),
      ...(await views(bench)),
      ...(await commandLine(admin, url)),
      await hugeQuery(bench),
    ];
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
  for (let attempt = 0; attempt < 5; attempt++) {
    theirs.push(await timed(() => copyWithPsql(url, ALL_EVENTS)));
    const running = api.queries.execute({ sql: ALL_EVENTS, connectorId });
    ours.push(await timed(() => running));
    await api.results.delete({ id: (await running).result.id });
  }
  const [baseline, value] = [median(theirs), median(ours)];
  const stall = await slowestAnswerDuring(server, api.queries.execute({ sql: ALL_EVENTS, connectorId }));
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
      value: peakWorkerMegabytes(server),
      unit: 'MB',
      target: 400,
    },
  ];
}

/** The whole command, from its start to its last byte of CSV. */
async function commandLine(admin: Person, url: string): Promise<Measure[]> {
  async function beside(
    name: string,
    sql: string,
    targetFor: (baseline: number) => number,
  ): Promise<Measure> {
    const value = await medianTime(5, async () => {
      const { code, stderr } = await aether(['query', sql, '--connector', 'Events', '--output', file], {
        as: admin,
      });
      if (code !== 0) throw new Error(stderr);
    });
    const baseline = await medianTime(5, () => copyWithPsql(url, sql));
    return { name: `${name} (baseline: psql)`, value, unit: 'ms', baseline, target: targetFor(baseline) };
  }
  const dir = scratchDir('bench');
  const file = join(dir, 'rows.csv');
  const measures = [
    await beside('aether query: select 1', 'select 1', () => 300),
    await beside('aether query: a million rows to a CSV file', ALL_EVENTS, (baseline) => 3 * baseline),
  ];
  rmSync(dir, { recursive: true });
  return measures;
}

async function hugeQuery({ server, api, connectorId }: Bench): Promise<Measure> {
  // Forgets each worker's peak so far.
  for (const pid of workersOf(server)) writeFileSync(`/proc/${pid}/clear_refs`, '5');
  const { result } = await api.queries.execute({
    sql: Array(10).fill(ALL_EVENTS).join(' union all '),
    connectorId,
  });
  if (result.rowCount !== 10_000_000)
    throw new Error(`Only ${result.rowCount} of ten million rows were stored.`);
  return {
    name: 'Peak worker memory for ten million rows',
    value: peakWorkerMegabytes(server),
    unit: 'MB',
    target: 400,
  };
}

async function slowestAnswerDuring(server: SpawnedServer, work: Promise<unknown>): Promise<number> {
  const times: number[] = [];
  const ended = work.then(() => 'ended');
  do times.push(await timed(async () => (await fetch(`${server.url}/healthz`)).text()));
  while ((await Promise.race([ended, sleep(10)])) !== 'ended');
  return Math.max(...times);
}

function workersOf({ pid }: SpawnedServer): string[] {
  return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim().split(' ');
}

function peakWorkerMegabytes(server: SpawnedServer): number {
  const peaks = workersOf(server).map(
    (pid) => /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1],
  );
  return (Math.max(...peaks.map(Number)) * 1024) / 1e6;
}

/** Each beside psql asking PostgreSQL the same of the table. */
async function views({ api, url, connectorId }: Bench): Promise<Measure[]> {
  const { id } = (await api.queries.execute({ sql: ALL_EVENTS, connectorId })).result;
  const measure = { fn: 'sum', column: 'price' } as const;
  const byMonth = "select date_trunc('month', day), store, sum(price) from events group by";
  const cases: { name: string; sql: string; target: number; call(attempt: number): Promise<unknown> }[] = [
    {
      name: 'Sort them, to the first page',
      sql: `${ALL_EVENTS} order by price limit 200`,
      target: 100,
      call: (attempt) => api.results.rows({ id, sort: [{ column: 'price', descending: attempt % 2 === 0 }] }),
    },
    {
      name: 'Filter and count them, to the first page',
      sql: "select *, count(*) over () from events where store = 'store_1' limit 200",
      target: 100,
      call: (attempt) =>
        api.results.rows({ id, filters: [{ column: 'store', op: 'eq', value: `store_${attempt}` }] }),
    },
    {
      name: 'Sum them by month and store',
      sql: `${byMonth} 1, 2`,
      target: 100,
      // The server remembers an answer, so each try asks with another limit.
      call: (attempt) =>
        api.results.aggregate({
          id,
          x: 'day',
          bucket: 'month',
          series: 'store',
          measures: [measure],
          limit: 1000 + attempt,
        }),
    },
    {
      name: 'Pivot them by store and month, with totals',
      sql: `${byMonth} cube (1, 2)`,
      target: 250,
      call: () =>
        api.results.pivot({
          id,
          rows: [{ column: 'store' }],
          columns: { column: 'day', bucket: 'month' },
          measure,
        }),
    },
    {
      name: 'Summarise a column of them',
      sql: 'select count(price), count(distinct price), min(price), max(price), sum(price) from events',
      target: 250,
      call: () => api.results.summarize({ id, column: 'price' }),
    },
  ];
  const measures: Measure[] = [];
  for (const { name, sql, target, call } of cases) {
    const baseline = await medianTime(3, () => copyWithPsql(url, sql));
    measures.push({
      name: `${name} (baseline: psql)`,
      value: await medianTime(9, call),
      unit: 'ms',
      baseline,
      target,
    });
  }
  return measures;
}
