import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { aether } from '../support/cli.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { asker } from './asking.ts';

let server: InProcessServer;
let admin: Person;
let connectorId: string;
let id: string;

beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
  connectorId = (await admin.api.connectors.create({ name: 'Shop', url: await createDatabase() })).id;
  id = await asker(admin).id(`from (values
    ('north', 10.50, date '2024-01-31', 'a'), ('South', 2.25, date '2024-02-01', 'a'), ('north', 1.00, date '2024-02-29', 'a'),
    (null, 4.00, null, 'b'), ('north', -0.25, date '2024-02-02', 'b')) t(region, amount, day, buyer)`);
});
afterAll(() => server.stop());

const listing = (values: string[], type: string) =>
  `select x::${type} as x from (values ${values.map((value) => `('${value}')`).join(', ')}, (null)) t(x)`;
const NINES = '9'.repeat(38);
const LONG = `1${'0'.repeat(45)}`;

test.each([
  [
    'bigint',
    ['9223372036854775807', '9223372036854775806'],
    { sum: '18446744073709551613', mean: '9223372036854775806.5', min: '9223372036854775806' },
  ],
  ['numeric(38,0)', [NINES, NINES], { sum: `1${'9'.repeat(37)}8`, mean: NINES, distinct: 1 }],
  [
    'numeric',
    ['1.0', '1.00', '-0.001', '10'],
    { sum: '11.999', mean: '2.99975', min: '-0.001', max: '10', distinct: 3 },
  ],
  [
    'numeric',
    [`${LONG}.5`, `-${LONG}`, '-0.75'],
    { sum: '-0.25', mean: '-0.08333333', min: `-${LONG}`, max: `${LONG}.5` },
  ],
  ['numeric', ['1', 'NaN'], { sum: 'NaN', mean: 'NaN', min: '1', max: 'NaN' }],
  ['numeric', ['1', '-Infinity'], { sum: '-Infinity', min: '-Infinity' }],
  ['float8', ['0.1', '0.2', '0.3'], { sum: 0.6, max: 0.3 }],
  ['float8', ['Infinity', '1', '2'], { sum: 'Infinity', mean: 'Infinity' }],
  [
    'text',
    ['b', 'A', 'b', 'Z'],
    {
      min: 'A',
      max: 'Z',
      sum: null,
      top: [
        { value: 'b', count: 2 },
        { value: 'A', count: 1 },
        { value: 'Z', count: 1 },
      ],
    },
  ],
  ['date', ['2024-03-01', '0044-03-15 BC'], { min: '0044-03-15 BC', max: '2024-03-01' }],
  ['interval', ['2 days', '10 hours'], { min: '10:00:00', max: '2 days' }],
  ['boolean', ['t', 't', 'f'], { min: false, distinct: 2 }],
  ['jsonb', ['{"a": 1}', '{"a": 1}'], { top: [{ value: '{"a": 1}', count: 2 }] }],
  ['bytea', ['\\x00ff'], { max: '\\x00ff' }],
])('the summary of a %s column of %j', async (type, values, expected) => {
  const id = await asker(admin, { connectorId }).id(listing(values, type));
  const summary = await admin.api.results.summarize({ id, column: 'x' });
  expect(summary).toMatchObject({ count: values.length + 1, nulls: 1, ...expected });
  for (const { value, count } of summary.top) {
    const filters = [{ column: 0, op: 'in' as const, values: [String(value), null] }];
    expect((await admin.api.results.rows({ id, filters })).total).toBe(count + 1);
  }

  const pivot = { rows: [{ column: 0 }], columns: { column: 0 }, measure: { fn: 'max' as const, column: 0 } };
  const { rowCount, totals } = await admin.api.results.pivot({ id, ...pivot });
  expect([rowCount, totals.at(-1)]).toEqual([summary.distinct + 1, summary.max]);
  const exported = await (await admin.api.results.export({ id, pivot, format: 'json' })).json();
  expect(exported.rows.at(-1).at(-1)).toEqual(summary.max);
});

test.each([
  '9007199254740993 + n',
  `(n * 7 % 113 - 50) * 0.01`,
  `170141183460469231731687303715884105000::hugeint + n`,
  'sin(n) / 1e9',
  '(n / 10)::float',
  `date '2023-12-25' + (n * 3)::int`,
  `timestamptz '2024-03-10 01:59:59.999999' + n * interval '61.5 seconds'`,
])('each bar of the histogram of %s counts the rows that a filter on it gives', async (sql) => {
  const id = await asker(admin).id(`select ${sql} from range(300) t(n)`);
  const { histogram } = await admin.api.results.summarize({ id, column: 0 });
  expect(histogram.length).toBeGreaterThan(5);
  expect(histogram.reduce((sum, { count }) => sum + count, 0)).toBe(300);
  for (const { from, to, count } of [histogram[0], histogram[3], histogram.at(-1)]) {
    const filters = [
      { column: 0, op: 'gte' as const, value: from },
      { column: 0, op: 'lt' as const, value: to },
    ];
    expect((await admin.api.results.rows({ id, filters, limit: 1 })).total).toBe(count);
  }
});

test('sums of decimals of any length, by group and in all, are those of exact arithmetic', async () => {
  const thousandths = (digits: bigint) =>
    `${digits < 0n ? '-' : ''}${String(digits).replace('-', '').padStart(4, '0').replace(/...$/, '.$&')}`;
  const lists = fc
    .constantFrom(3n, 20n, 37n, 80n)
    .chain((length) =>
      fc.array(fc.bigInt({ min: -(10n ** length), max: 10n ** length }), { minLength: 2, maxLength: 30 }),
    );
  const sumsExactly = fc.asyncProperty(lists, async (numbers) => {
    const rows = numbers.map((digits, index) => `(${index % 2}, ${thousandths(digits)})`);
    const id = await asker(admin, { connectorId }).id(`values ${rows.join(', ')}`);
    const pivot = await admin.api.results.pivot({
      id,
      rows: [],
      columns: { column: 0 },
      measure: { fn: 'sum', column: 1 },
    });
    const groups = [...[0, 1].map((odd) => numbers.filter((_, index) => index % 2 === odd)), numbers];
    expect(pivot.totals).toEqual(groups.map((group) => thousandths(group.reduce((sum, one) => sum + one))));
  });
  await fc.assert(sumsExactly, { seed: 3, numRuns: 12 });
});

test('summaries and pivots follow filters, even those that leave no rows', async () => {
  const north = { id, filters: [{ column: 'region', op: 'starts_with' as const, value: 'NO' }] };
  expect(await admin.api.results.summarize({ ...north, column: 'amount' })).toMatchObject({
    count: 3,
    sum: '11.25',
    mean: '3.75',
  });
  const none = { id, search: 'absent' };
  expect(await admin.api.results.summarize({ ...none, column: 'amount' })).toMatchObject({
    count: 0,
    distinct: 0,
    sum: null,
    min: null,
    top: [],
  });
  const pivot = { rows: [{ column: 0 }], columns: { column: 3 }, measure: { fn: 'count' as const } };
  expect(await admin.api.results.pivot({ ...none, ...pivot })).toMatchObject({
    rows: [],
    totals: [null, '0'],
    rowCount: 0,
  });
});

const BY_MONTH = { rows: [{ column: 'region' }], columns: { column: 'day', bucket: 'month' as const } };

test('a pivot has a total for each row and column, measured from the rows and not from its cells', async () => {
  const sums = await admin.api.results.pivot({ id, ...BY_MONTH, measure: { fn: 'sum', column: 'amount' } });
  expect(sums.columns.map(({ name }) => name)).toEqual([
    'region',
    '2024-01-01',
    '2024-02-01',
    '(no value)',
    'Total',
  ]);
  expect([...sums.rows, sums.totals]).toEqual([
    ['north', '10.50', '0.75', null, '11.25'],
    ['South', null, '2.25', null, '2.25'],
    [null, null, null, '4.00', '4.00'],
    [null, '10.50', '3.00', '4.00', '17.50'],
  ]);
  const buyers = await admin.api.results.pivot({
    id,
    ...BY_MONTH,
    measure: { fn: 'count_distinct', column: 'buyer' },
    limit: 1,
  });
  expect(buyers).toMatchObject({
    rows: [['north', '1', '2', null, '2']],
    totals: [null, '1', '2', '1', '2'],
    rowCount: 3,
  });
  const alone = await admin.api.results.pivot({ id, rows: [], measure: { fn: 'avg', column: 'amount' } });
  expect(alone).toMatchObject({ rows: [], totals: ['3.50'] });
});

test('values past the cap on columns share one, and the export has every row and says that its input was cut', async () => {
  const id = await asker(admin).id('select n // 60 as a, n % 60 as b from range(100000) t(n)', {
    limit: 72_000,
  });
  const pivot = { rows: [{ column: 'a' }], columns: { column: 'b' }, measure: { fn: 'count' as const } };
  const shown = await admin.api.results.pivot({ id, ...pivot });
  expect(shown).toMatchObject({ otherValues: 10, rowCount: 1200, cut: 'row_limit', rows: { length: 1000 } });
  const file = await admin.api.results.export({ id, pivot });
  expect(file.headers.get('aether-cut')).toBe('row_limit');
  const lines = (await file.text()).trim().split('\r\n');
  expect(lines).toHaveLength(1202);
  expect(lines[0]).toMatch(/^Totals,a,0,1,2,.*,49,\(10 more\),Total$/);
  expect(lines[1200]).toMatch(/^,1199,1,.*,1,10,60$/);
  expect(lines[1201]).toMatch(/^Total,,1200,.*,12000,72000$/);
});

test.each([
  [{ rows: [], measure: { fn: 'sum', column: 'region' } }, /holds no numbers/],
  [{ rows: [], measure: { fn: 'sum' } }, /needs a column/],
  [{ rows: [{ column: 'amount', bucket: 'year' }], measure: { fn: 'count' } }, /holds no dates/],
  [
    { rows: [], measure: { fn: 'count' }, filters: [{ column: 'day', op: 'eq', value: '2024-02-01 12:00' }] },
    /cannot be compared/,
  ],
])('the pivot %j is refused', async (pivot, message) => {
  await expect(admin.api.results.pivot({ id, ...pivot })).rejects.toThrow(message);
});

test('the CLI summarises a column', async () => {
  const { stdout } = await aether(['results', 'summarize', id, 'amount', '--json'], { as: admin });
  expect(JSON.parse(stdout)).toMatchObject({ sum: '17.50' });
});
