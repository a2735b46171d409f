// What every source must get right, run against each.
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { firstAdmin, type Person } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { type Asker, asker, text } from './asking.ts';

let server: SpawnedServer;
let admin: Person;

beforeAll(async () => {
  server = await spawnServer({ env: { TZ: 'Asia/Tokyo', AETHER_OUTPUT_LIMITS_MAX_BYTES: '2000000' } });
  admin = await firstAdmin(server);
});
afterAll(() => server.stop());

test('says what can be done when DuckDB runs out of memory', async () => {
  await expect(
    asker(admin).run("select list(repeat('x', 100000) || i) from range(1000000) t(i)"),
  ).rejects.toMatchObject({
    message: expect.not.stringContaining('SET '),
    remedy: expect.stringContaining('AETHER_WORKER_MEMORY_BYTES'),
  });
});

for (const source of ['DuckDB', 'PostgreSQL']) {
  describeWith(source === 'DuckDB' ? [] : ['postgres'], source, () => {
    let ask: Asker;
    beforeAll(async () => {
      const connector =
        source === 'DuckDB'
          ? undefined
          : await admin.api.connectors.create({ name: source, url: await createDatabase() });
      ask = asker(admin, { connectorId: connector?.id });
    });

    test('keeps wide integers exact, and sorts them as numbers', async () => {
      const id = await ask.id(
        'select x from (values (9007199254740993::bigint), (10), (9007199254740992), (9)) t(x)',
      );
      const { rows } = await admin.api.results.rows({ id, sort: [{ column: 'x' }] });
      expect(rows.flat()).toEqual(['9', '10', '9007199254740992', '9007199254740993']);
    });

    test('gives each type exactly, the same in a page and in JSON', async () => {
      const cases = [
        ['1', 1],
        ['0.5::numeric(2,2)', '0.50'],
        ['12345678901234567890.123456789::numeric(38,9)', '12345678901234567890.123456789'],
        ['0.1::float4', 0.1],
        ['0.1::float8 + 0.2::float8', 0.30000000000000004],
        ["'-Infinity'::float8", '-Infinity'],
        ["'NaN'::float8", 'NaN'],
        ['true', true],
        ["date '2024-03-01'", '2024-03-01'],
        ["date 'infinity'", 'infinity'],
        ["timestamp '2024-03-10 02:30:00.123456'", '2024-03-10 02:30:00.123456'],
        ["timestamptz '2024-03-10 09:00:00.5+09'", '2024-03-10 00:00:00.5+00'],
        ["time '23:59:59.000001'", '23:59:59.000001'],
        ["interval '2 days 00:00:00.000001'", '2 days 00:00:00.000001'],
        ["'ab'::bytea", '\\x6162'],
        [`'{"b": 1.10}'::json`, '{"b": 1.10}'],
        ["''", ''],
        ["'\\N'", '\\N'],
        [`E'a,"b"\\r\\n😀 '`, 'a,"b"\r\n😀 '],
        ['null', null],
      ];
      const { result, rows } = await ask.run(`select ${cases.map(([sql]) => `${sql} as same`).join(', ')}`);
      const expected = [cases.map(([, value]) => value)];
      expect(rows).toEqual(expected);
      const exported = await (await admin.api.results.export({ id: result.id, format: 'json' })).json();
      expect(exported).toEqual({
        columns: result.columns.map(({ type }) => ({ name: 'same', type })),
        rows: expected,
        truncated: false,
      });
      expect(await asker(admin).rows('select * from r', { results: { r: result.id } })).toEqual(expected);
    });

    test('tells null from the empty string in a result of one column', async () => {
      const response = await ask.exported("select * from (values (''), (null), ('a'), (null)) t(s)", {});
      expect(await response.text()).toBe('s\r\n""\r\n\r\na\r\n\r\n');
    });

    test('keeps a byte-order mark that starts the first value', async () => {
      expect(await ask.rows("select chr(65279) || 'x', 1")).toEqual([['\ufeffx', 1]]);
    });

    test('marks a result as cut only if the limit left rows out', async () => {
      const series = (count) =>
        `select g::int as credit_limit from generate_series(1, ${count}) t(g) -- check`;
      const cut = await ask.run(series(50), { limit: 10 });
      expect(cut.rows.flat()).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
      expect(cut.result.cut).toBe('row_limit');
      expect((await ask.run(series(10), { limit: 10 })).result.cut).toBeNull();
      expect((await ask.run(series(5000), { limit: 2048 })).result).toMatchObject({
        rowCount: 2048,
        cut: 'row_limit',
      });

      const derived = await asker(admin).run('select count(*) from r', { results: { r: cut.result.id } });
      expect(derived.result).toMatchObject({
        cut: 'input',
        inputs: [{ name: 'r', resultId: cut.result.id }],
      });
    });

    test('cuts an endless result at the size cap', async () => {
      const endless =
        source === 'DuckDB'
          ? 'range(1, 100000000000) t(g)'
          : '(select generate_series(1, 100000000000) as g) t';
      const { result } = await ask.run(`select g, md5(g::text) from ${endless}`);
      expect(result.cut).toBe('size_limit');
      expect(result.byteSize).toBeLessThanOrEqual(2_000_000);
      const last = await admin.api.results.rows({ id: result.id, offset: result.rowCount - 1 });
      expect(last.rows[0][0]).toBe(String(result.rowCount));
    });

    test('gives parameter text back unchanged', async () => {
      for (const who of ["O'Neil & Sons\\", '{{who}}', '$$; --']) {
        expect(
          await ask.rows("select '--' as s, {{who}} -- {{old}}", { params: { who: text(who) } }),
        ).toEqual([['--', who]]);
      }
    });

    test('runs several statements, and reports one that gives no rows', async () => {
      const script = 'create temp table t (a int); insert into t values (1), (2)';
      expect((await ask.run(script)).result).toMatchObject({
        columns: [],
        command: expect.stringMatching(/^INSERT.* 2$/),
      });
      expect(await ask.rows(`${script}; delete from t where a = 2 returning a;`)).toEqual([[2]]);
      await expect(ask.run('select * from t')).rejects.toMatchObject({ code: 'query_failed' });
    });

    test('points at the spot of an error, as it was written', async () => {
      const sql = "select 1; select '😀', {{p}}, missing";
      await expect(ask.run(sql, { params: { p: text('a long value') } })).rejects.toMatchObject({
        code: 'query_failed',
        details: { position: sql.indexOf('missing') },
      });
    });

    test('gives an error, not a result, when a late row fails', async () => {
      const divide = source === 'DuckDB' ? '//' : '/';
      await expect(
        ask.run(`select 1 ${divide} (2500000 - g) from generate_series(1, 2600000) t(g) where g % 100 = 0`),
      ).rejects.toThrow(/division by zero/i);
    });

    test('exports every row, not the first page', async () => {
      const csv = await (await ask.exported('select g from generate_series(1, 25000) t(g)', {})).text();
      const numbers = csv.trim().split('\r\n').slice(1).map(Number);
      expect(numbers).toHaveLength(25_000);
      expect(numbers.reduce((sum, number) => sum + number)).toBe(312_512_500);
    });

    test('exports no formula', async () => {
      const sql = `select '=2+3' as "@note", -4.50 as delta, 9007199254740993 as id`;
      expect(await (await ask.exported(sql, {})).text()).toBe(
        "'@note,delta,id\r\n'=2+3,-4.50,9007199254740993\r\n",
      );
      expect(await (await ask.exported(sql, { raw: true })).text()).toContain('\r\n=2+3,');
      const workbook = unzipSync(
        new Uint8Array(await (await ask.exported(sql, { format: 'xlsx' })).arrayBuffer()),
      );
      const sheet = strFromU8(workbook['xl/worksheets/sheet1.xml']);
      expect(sheet).toMatch(/inlineStr.*>=2\+3<\/t>.*<v>-4.50<\/v>.*>9007199254740993<\/t>/);
    });

    test('exports a result with no rows', async () => {
      expect(await (await ask.exported('select 1 as a where false', {})).text()).toBe('a\r\n');
      expect(
        await (await ask.exported('select 1 as a where false', { format: 'json' })).json(),
      ).toMatchObject({ rows: [] });
    });
  });
}
