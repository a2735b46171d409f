import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';
import { type Asker, asker } from './asking.ts';
import { parquetOf } from './files.ts';

const ENDLESS = 'select sum(hash(range)) from range(1000000000000000)';
const SOON = { timeout: 20_000 };

let server: SpawnedServer;
let admin: Person;
let ask: Asker;

/** The state and parent of every process, by id. */
function processes() {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  return lines.map((line) => line.trim().split(/\s+/)).filter(([, , state]) => !state.startsWith('Z'));
}

const workersOf = ({ pid }) => processes().flatMap(([id, parent]) => (Number(parent) === pid ? [id] : []));

beforeAll(async () => {
  server = await spawnServer({
    env: { AETHER_WORKERS: '2', AETHER_WORKER_MEMORY_BYTES: String(2 ** 29) },
  });
  admin = await firstAdmin(server);
  ask = asker(admin);
});
afterAll(() => server.stop());

test('a worker starts when first needed, stays warm, and serves one member', async () => {
  expect(workersOf(server)).toEqual([]);
  await ask.run('select 1');
  const first = workersOf(server);
  await ask.run('select 2');
  expect(workersOf(server)).toEqual(first);

  await asker(await addMember(admin)).run('select 1');
  expect(workersOf(server)).toHaveLength(2);
  await asker(await addMember(admin, 'Third Member')).run('select 1');
  await expect.poll(() => workersOf(server), SOON).toHaveLength(2);
  expect(workersOf(server)).not.toContain(first[0]);
});

test('more queries than workers all get their own answer', async () => {
  const numbers = Array.from({ length: 20 }, (_, index) => index);
  const answers = await Promise.all(numbers.map((number) => ask.rows(`select ${number}`)));
  expect(answers.flat(2)).toEqual(numbers);
});

test('SQL reads no file but its inputs, and changes none', async () => {
  const outside = join(server.dataDir, 'outside.csv');
  writeFileSync(outside, 'a\n1\n');
  const results = { r: await ask.id('select 42 as answer') };
  const stored = join(server.dataDir, 'blobs/results', `${results.r}.parquet`);
  const before = readFileSync(stored);
  for (const sql of [
    `from read_csv('${outside}')`,
    `from r, read_parquet('${stored}')`,
    `from glob('${server.dataDir}/*')`,
    `attach '${join(server.dataDir, 'new.db')}'`,
    `explain analyze copy (from r) to '${stored}'`,
    'set enable_external_access = true',
    'load httpfs',
    'insert into r values (1)',
  ]) {
    await expect(ask.run(sql, { results }), sql).rejects.toMatchObject({ code: 'query_failed' });
  }
  expect(readFileSync(stored)).toEqual(before);
  expect(existsSync(join(server.dataDir, 'new.db'))).toBe(false);
});

test('an input is whole again for the next query, whatever was done to its copy', async () => {
  const results = { r: await ask.id('select 42 as answer') };
  const [[copy]] = await ask.rows("select current_setting('allowed_paths')[1] from r", { results });
  writeFileSync(String(copy), 'spoiled');
  expect(await ask.rows('from r', { results })).toEqual([[42]]);
  await expect(ask.run(`from read_parquet('${copy}')`)).rejects.toMatchObject({ code: 'query_failed' });
});

test("DuckDB's own types come back exact, and keep their meaning in a later query", async () => {
  const cases = [
    ['170141183460469231731687303715884105727::hugeint', '170141183460469231731687303715884105727'],
    ['sum(9007199254740993)', '9007199254740993'],
    ["'b'::enum('b', 'a')", 'b'],
    ["[{'n': 1::hugeint << 70}]", "[{'n': 1180591620717411303424}]"],
    ["{'a b': [1.5, null]}", "{'a b': [1.5, NULL]}"],
    ['map {1: 2}', '{1=2}'],
    ['[]', '[]'],
    ["(1, 'a')", "{'element1': 1, 'element2': a}"],
    ["timestamp_ns '2020-01-01 00:00:00.123456789'", '2020-01-01 00:00:00.123456789'],
    ["timetz '01:00:00+02'", '01:00:00+02'],
    ["'101'::bit", '101'],
    ['union_value(a := 1)', '1'],
    ['1::variant', '1'],
    ["date '0044-03-15 (BC)'", '0044-03-15 (BC)'],
  ];
  const { result, rows } = await ask.run(`select ${cases.map(([sql], index) => `${sql} as v${index}`)}`);
  expect(rows).toEqual([cases.map(([, value]) => value)]);
  expect(await ask.rows('from r', { results: { r: result.id } })).toEqual(rows);
  expect(await ask.rows('select v1 + 1, v3[1].n - 1 from r', { results: { r: result.id } })).toEqual([
    ['9007199254740994', '1180591620717411303423'],
  ]);
});

test('a Parquet file whose damage disables DuckDB fails alone', async () => {
  const file = await parquetOf('SELECT 1 AS a');
  // A size in the footer, which this makes negative.
  file[86] = 0x7f;
  await expect(admin.api.results.upload({}, { body: file })).rejects.toThrow('Parquet (INTERNAL Error');
  expect(await ask.rows('select 1')).toEqual([[1]]);
});

test('a query past the memory limit fails alone', async () => {
  await expect(ask.run("select length(repeat('x', 2000000000))")).rejects.toThrow(/memory/);
  expect(await ask.rows('select 1')).toEqual([[1]]);
});

test('a runaway query can be cancelled, even before it arrives, and results are read meanwhile', async () => {
  const id = await ask.id('select 1');
  const outcome = ask.run(ENDLESS, { queryId: 'runaway' }).catch((error) => error);
  expect((await admin.api.results.rows({ id })).rows).toEqual([[1]]);
  await admin.api.queries.cancel({ queryId: 'runaway' });
  expect(await outcome).toMatchObject({ code: 'cancelled' });
  await admin.api.queries.cancel({ queryId: 'late' });
  await expect(ask.run(ENDLESS, { queryId: 'late' })).rejects.toMatchObject({ code: 'cancelled' });
});

test('a query stops at the time limit, and a busy worker dies with its server', async () => {
  const doomed = await spawnServer({ env: { AETHER_QUERY_TIMEOUT_SECONDS: '2' } });
  const { run } = asker(await firstAdmin(doomed));
  await expect(run(ENDLESS)).rejects.toMatchObject({ code: 'timed_out' });
  const outcome = run(ENDLESS).catch((error) => error);
  await expect.poll(() => workersOf(doomed), SOON).toHaveLength(1);
  const [worker] = workersOf(doomed);
  await doomed.kill();
  await expect.poll(() => processes().map(([id]) => id), SOON).not.toContain(worker);
  await outcome;
  await doomed.stop();
});
