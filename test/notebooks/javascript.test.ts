import { afterAll, beforeAll, expect, test } from 'vitest';
import { membersIn } from '../../src/common/javascript/members.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { notebookOf, rowsOf } from './rig.ts';

let server: InProcessServer;
let admin: Person;
beforeAll(async () => {
  server = await startTestServer({ env: { AETHER_WORKER_MEMORY_BYTES: String(2 ** 29) } });
  admin = await firstAdmin(server);
});
afterAll(() => server.stop());

const js = (source, more = {}) => ({ kind: 'javascript', source, ...more });
const run = async (...cells) => (await notebookOf(admin, ...cells)).run();

test.each([
  ['tables.a.map(f); tables["b c"]; [...tables?.d]', ['a', 'b c', 'd']],
  ['const { a, b: c } = tables', ['a', 'b']],
  ['const { length } = tables.a', ['a']],
  ['// tables.a\n/* tables.b */ "tables.c"; my.tables.d; timetables.e', []],
  [`\`it's https://\${tables.a.length}\`; 'http://'; tables.b`, ['a', 'b']],
])('%j reads %j', (code, names) => {
  expect([...membersIn(code, 'tables')]).toEqual(names);
});

test('values go in and come out exact, and a later cell reads them', async () => {
  const source = `select 9007199254740993 as id, 12345678901234567890.10 as price, date '2024-03-01' as day,
    timestamp '2024-03-10 02:30:00.123456' as at, 7 as n, 'nan'::double as x, true as ok, e'a"\\n😀' as "__proto__", null::bigint as gap`;
  const [script, input, later] = await run(
    js(
      'console.log(Object.values(tables.Sales[0]).map((value) => typeof value).join());\nreturn tables.sales',
      { name: 'copy' },
    ),
    { name: 'sales', source },
    'select id + 1, price + 1, day + 1 from copy',
  );
  expect(await rowsOf(admin, script)).toEqual(await rowsOf(admin, input));
  expect(script.result.log).toBe('bigint,string,string,string,number,number,boolean,string,object');
  expect(await rowsOf(admin, later)).toEqual([['9007199254740994', '12345678901234567891.10', '2024-03-02']]);
});

test('what a script returns becomes rows', async () => {
  const cases = [
    ['return await 1.5', [[1.5]]],
    [
      'return [{ a: 1 }, { b: { c: [2n] } }]',
      [
        [1, null],
        [null, '{"c":[2]}'],
      ],
    ],
    [
      'return new Map([["a", 1], ["b", "x"]])',
      [
        ['a', '1'],
        ['b', 'x'],
      ],
    ],
    ['return [1, 10n ** 40n]', [['1'], [`1${'0'.repeat(40)}`]]],
    ['return [0.1 + 0.2, -Infinity, 1e300]', [[0.30000000000000004], ['-Infinity'], [1e300]]],
    ['return new Date(0)', [['1970-01-01 00:00:00+00']]],
    ['return ["", null, "\\\\N"]', [[''], [null], ['\\N']]],
    ['return []', []],
  ];
  const outputs = await run(...cases.map(([source]) => js(source)));
  for (const [at, [, rows]] of cases.entries()) expect(await rowsOf(admin, outputs[at])).toEqual(rows);
});

test('a script has no network, process or modules', async () => {
  const [output] = await run(js('return [typeof fetch, typeof process, typeof require].join()'));
  expect(await rowsOf(admin, output)).toEqual([['undefined,undefined,undefined']]);
});

test('parameters and files reach a script, and cut marks pass through it', async () => {
  const notebook = await notebookOf(
    admin,
    { name: 'few', source: 'from range(5)', rowLimit: 2 },
    js(
      'const { n, span } = params;\nreturn { n: n + tables.few.length, end: span.end, zip: tables.zips[0].zip }',
    ),
    js('return (function* () { for (;;) yield 1 })()', { rowLimit: 3 }),
  );
  const { id } = notebook;
  await admin.api.tables.upload({ name: 'zips.csv', parentId: id }, { body: 'zip\n00417\n' });
  await admin.api.parameters.set({ id, name: 'n', type: 'number', value: '1' });
  await admin.api.parameters.set({ id, name: 'span', type: 'date_range', value: '2024-03-01..2024-03-02' });
  const [, script, endless] = await notebook.run();
  expect(await rowsOf(admin, script)).toEqual([[3, '2024-03-02', '00417']]);
  expect([script.result.cut, endless.result.cut, endless.result.rowCount]).toEqual(['input', 'row_limit', 3]);
  await admin.api.parameters.set({ id, name: 'n', value: '2' });
  expect((await notebook.outputs()).map(({ stale }) => stale)).toEqual([false, true, false]);
});

test('a failure says where, and keeps what was logged', async () => {
  const outputs = await run(
    js('console.log("a", { b: 1n });\n"😀"; oops()'),
    js('1;\nreturn 1 2'),
    js('return tables.nope'),
    js('const f = () => f(); f()'),
    js('await new Promise(() => {})'),
    js('for (let n = 0; n < 9000; n++) console.log(n); throw "plain"'),
  );
  expect(outputs.map(({ error }) => error)).toMatchObject([
    { message: "ReferenceError: 'oops' is not defined", details: { position: 35, log: 'a {"b":1}' } },
    { message: expect.stringContaining('SyntaxError'), details: { position: 12 } },
    { message: expect.stringContaining('There is no table nope') },
    { message: expect.stringContaining('stack overflow') },
    { message: expect.stringContaining('never happens') },
    { message: 'plain', details: { log: expect.stringMatching(/The rest is left out\.$/) } },
  ]);
});

test('a runaway script is stopped, and the next cell is untouched', async () => {
  const [greedy, next] = await run(
    js('const all = []; for (;;) all.push(new ArrayBuffer(1e7))'),
    js('return 1'),
  );
  expect([greedy.error.message, next.state]).toEqual([expect.stringContaining('memory limit'), 'succeeded']);

  const notebook = await notebookOf(admin, js('for (;;) try { for (;;); } catch {}'));
  await notebook.run({ wait: false });
  await notebook.reaches(['running']);
  await admin.api.notebooks.cancel({ id: notebook.id });
  await notebook.reaches(['cancelled']);
});

test('a column of BigInts has a type that holds them, and SQL reads them whole', async () => {
  const [script, query] = await run(
    js('return [{ a: -(2n ** 63n), b: 2n ** 63n, c: 2n ** 127n }, { a: 1, b: 1n, c: 2n ** 64n }]', {
      name: 'wide',
    }),
    { source: 'select b + 1, c from wide limit 1' },
  );
  expect(script.result.columns.map(({ type }) => type)).toEqual(['BIGINT', 'HUGEINT', 'BIGNUM']);
  expect(await rowsOf(admin, query)).toEqual([['9223372036854775809', String(2n ** 127n)]]);
});
