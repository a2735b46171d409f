// The million rows that the suites for queries and notebooks read, and psql as their baseline.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { runSql } from '../test/support/postgres.ts';

const run = promisify(execFile);

const EVENTS = `create unlogged table events as
  select 9100000000000000 + n as id, (n * 6007 % 90000)::int as units,
    (n * 99991 % 9000000 / 100.0)::numeric(12,2) as price, cos(n) as weight, 'store_' || n % 60 as store,
    case when n % 25 <> 0 then md5(n::text) end as reference, date '2021-01-01' + (n % 1500)::int as day,
    timestamptz '2025-01-01 00:00+00' + n * interval '0.999871 seconds' as seen_at
  from generate_series(1::bigint, 1000000) n`;

export const ALL_EVENTS = 'select * from events';

export async function createEvents(url: string): Promise<void> {
  await runSql(url, EVENTS);
  await runSql(url, 'vacuum analyze events');
  // Or the system would still be writing the table out while results are synced.
  await run('sync');
}

export async function copyWithPsql(url: string, sql: string): Promise<void> {
  await run('psql', [url, '-c', `\\copy (${sql}) to '/dev/null' csv`]);
}
