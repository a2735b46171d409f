import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { aether } from '../support/cli.ts';
import { startOpenSearch } from '../support/opensearch.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { scratchDir } from '../support/processes.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

const cwd = scratchDir('query');
let server: InProcessServer;
let admin: Person;

const query = (...args: string[]) => aether(['query', ...args], { as: admin, cwd });

beforeAll(async () => {
  server = await startTestServer({ env: { AETHER_OUTPUT_LIMITS_MAX_BYTES: '1000000' } });
  admin = await firstAdmin(server);
  writeFileSync(join(cwd, 'sales.csv'), 'zip;day;amount\n00417;03/04/2024;3,50\n10115;05/04/2024;1.212,00\n');
});
afterAll(async () => {
  await server.stop();
  rmSync(cwd, { recursive: true });
});

test('prints a table from a file, explains what is ambiguous, and leaves nothing behind', async () => {
  const { code, stdout, stderr } = await query('select zip, amount from s', '--file', 's=sales.csv');
  expect([code, stdout]).toEqual([0, 'zip     amount\n-----  -------\n00417     3.50\n10115  1212.00\n']);
  expect(stderr).toMatch(/sales.csv: Column "day" is kept as text.*--date-order/);
  expect((await query('select oops from s', '--file', 's=sales.csv')).code).toBe(1);
  expect(readdirSync(join(server.dataDir, 'blobs/results'))).toEqual([]);
});

test.each([
  'show tables',
  'select 1; /* all */ SHOW TABLES;',
  'select name from (show all tables)',
  'select table_name from information_schema.tables',
])('lists the files in %s', async (sql) => {
  const { stdout } = await query(sql, '--file', 'Sales=sales.csv', '--format', 'json');
  expect(JSON.parse(stdout).rows).toEqual([['Sales']]);
});

test('takes file settings and typed parameters', async () => {
  const sql = 'select day, amount * {{n}} as total, {{who}} as who from sales';
  const given = ['--file', 'sales.csv', '--date-order', 'dmy', '--param', 'n:number=2', '--param', 'who=a=b'];
  const { code, stdout, stderr } = await query(sql, ...given, '--limit', '1', '--format', 'json');
  expect(JSON.parse(stdout)).toMatchObject({ rows: [['2024-04-03', '7.00', 'a=b']], truncated: true });
  expect([code, stderr]).toEqual([0, 'Stopped at the limit of 1. There are more rows.\n']);
});

test('reads other formats with chosen types, and SQL that opens with a comment', async () => {
  writeFileSync(join(cwd, 'one.jsonl'), '{"id": "7", "parts": [{"n": 1}]}\n');
  const sql = '-- the next id\nselect id + 1 as id, parts[0].n as n from one';
  const { stdout } = await query(sql, '--file', 'one.jsonl', '--types', 'id=integer', '--format', 'csv');
  expect(stdout.trim().split(/\s+/)).toEqual(['id,n', '8,1']);
  expect((await query("from 'one.jsonl'", '--file', 'one.jsonl')).stderr).toContain('write FROM one.');
  rmSync(join(cwd, 'one.jsonl'));
});

test('names an uploaded table after its file, unless a name is given', async () => {
  const upload = (...args: string[]) => aether(['tables', 'upload', ...args, '--json'], { as: admin, cwd });
  const path = join(cwd, 'sales.csv');
  expect(JSON.parse((await upload(path)).stdout)).toMatchObject({ sqlName: 'sales', fileName: 'sales.csv' });
  expect(JSON.parse((await upload(path, 'orders')).stdout).sqlName).toBe('orders');
  expect((await upload('-')).code).toBe(2);
});

test('refuses an output that it cannot write, before it runs anything', async () => {
  expect(await query('select 1', '-o', 'o.tsv')).toMatchObject({ code: 2 });
  expect((await query('select 1', '-o', 'none/o.csv')).stderr).toContain('the folder none does not exist');
});

test('prints every row of a long table', async () => {
  const { stdout } = await query('from range(25000)');
  expect(stdout.trim().split('\n').slice(2).map(Number)).toEqual(
    Array.from({ length: 25_000 }, (_, index) => index),
  );
});

test("writes the format of the output's extension, with real names and types", async () => {
  await query('select sum(9007199254740993) as total, 1 as a, 2 as a', '--output', 'out.parquet');
  const connection = await (await DuckDBInstance.create()).connect();
  const read = await connection.runAndReadAll(
    `select *, typeof(total) as type from '${join(cwd, 'out.parquet')}'`,
  );
  expect(read.getRowObjectsJson()).toEqual([
    { total: '9007199254740993', a: 1, a_1: 2, type: 'DECIMAL(38,0)' },
  ]);
});

test('exits 3 when the size cap cuts the result', async () => {
  const { code, stderr } = await query('select md5(range::text) from range(100000)', '--output', 'cut.csv');
  const rowCount = readFileSync(join(cwd, 'cut.csv'), 'utf8').trim().split('\r\n').length - 1;
  expect([code, stderr]).toEqual([3, expect.stringContaining(`cut short after ${rowCount} rows`)]);
});

test.each([
  [['select 1,\n  oops'], 1, /Line 2: {3}oops\n {10}\^/],
  [['select {{n}}'], 1, /\{\{n\}\}, which has no value/],
  [['from t', '--file', 't=absent.csv'], 1, /no such file/],
  [['select 1', '--param', 'n:colour=1'], 2, /type must be one of/],
  [['select 1', '--limit', '0'], 2, /whole number/],
  [['select 1', '--connector', 'x', '--file', 't=sales.csv'], 2, /cannot be used with/],
])('%j exits %i', async (args, code, message) => {
  expect(await query(...args)).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
});

test('adds a connector of another kind from its URL', async () => {
  const { url, stop } = await startOpenSearch();
  await aether(['connectors', 'create', 'Logs', '--url', url], { as: admin });
  const { stdout } = await query(
    'select n from series',
    '--connector',
    'logs',
    '--limit',
    '2',
    '--format',
    'csv',
  );
  await stop();
  expect(stdout).toBe('n\r\n1\r\n2\r\n');
});

describeWith(['postgres'], 'with a database', () => {
  test('warns of a connector that cannot connect, and refuses a second of its name', async () => {
    const url = (await createDatabase()).replace('test-password', 'wrong');
    const create = (...args: string[]) => aether(['connectors', 'create', ...args], { as: admin });
    const saved = await create('Typo', '--url', url, '--json');
    expect([saved.code, JSON.parse(saved.stdout).name]).toEqual([0, 'Typo']);
    expect(saved.stderr).toMatch(/is saved, but.*password authentication failed/);
    expect(await create('typo', '--url', url)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('already have a connector named "Typo"'),
    });
    const { id } = await admin.api.connectors.create({ name: 'Other', url });
    await expect(admin.api.resources.rename({ id, name: 'TYPO' })).rejects.toMatchObject({
      code: 'conflict',
    });
    expect((await create('Nowhere')).code).toBe(2);
  });

  test('adds a connector and queries it by name', async () => {
    const created = await aether(['connectors', 'create', 'Shop', '--url', await createDatabase()], {
      as: admin,
    });
    expect([created.code, created.stdout.includes('test-password')]).toEqual([0, false]);
    const { stdout } = await query(
      "select '=1' as a, null as b, '' as c",
      '--connector',
      'shop',
      '--format',
      'csv',
      '--raw',
    );
    expect(stdout).toBe('a,b,c\r\n=1,,""\r\n');
  });
});
