import { afterAll, beforeAll, expect, test } from 'vitest';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { asker } from './asking.ts';

let server: InProcessServer;
let admin: Person;
let id: string;

beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
  id = await asker(admin).id(`from (values
    (1, 'north', 10.50, date '2024-01-31'), (2, 'South', 2.25, date '2024-02-01'), (3, 'north', 1.00, date '2024-02-29'),
    (4, null, null, null), (5, 'east 100%', 30.00, date '2024-02-02')) t(n, region, amount, day)`);
});
afterAll(() => server.stop());

test.each([
  [{ offset: 1, limit: 2 }, [2, 3], 5],
  [{ offset: 9 }, [], 5],
  [{ sort: [{ column: 'region' }] }, [5, 1, 3, 2, 4], 5],
  [{ sort: [{ column: 2, descending: true }], offset: 1, limit: 2 }, [1, 2], 5],
  [{ filters: [{ column: 'amount', op: 'gt', value: '2.249' }], limit: 2 }, [1, 2], 3],
  [{ filters: [{ column: 'n', op: 'eq', value: '1.4' }] }, [], 0],
  [{ filters: [{ column: 'n', op: 'lt', value: '99999999999' }], limit: 1 }, [1], 5],
  [{ filters: [{ column: 'region', op: 'ne', value: 'north' }] }, [2, 4, 5], 3],
  [{ filters: [{ column: 'region', op: 'contains', value: '%' }] }, [5], 1],
  [{ filters: [{ column: 'region', op: 'eq', value: "' or '' = '" }] }, [], 0],
  [{ filters: [{ column: 'day', op: 'gte', value: '2024-02-02' }] }, [3, 5], 2],
  [{ filters: [{ column: 'day', op: 'null' }] }, [4], 1],
  [{ filters: [{ column: 'region', op: 'not_contains', value: 'TH' }] }, [4, 5], 2],
  [{ filters: [{ column: 'amount', op: 'in', values: ['1', '30.0', null] }] }, [3, 4, 5], 3],
  [{ search: 'SOUTH' }, [2], 1],
  [{ search: '02-29' }, [3], 1],
])('the view %j has rows %j', async (view, numbers, total) => {
  const page = await admin.api.results.rows({ id, ...view });
  expect([page.rows.map(([n]) => n), page.total]).toEqual([numbers, total]);
});

test.each([
  [{ sort: [{ column: 'absent' }] }, /no column "absent"/],
  [{ filters: [{ column: 'day', op: 'eq', value: 'soon' }] }, /"soon" cannot be compared with day/],
  [{ filters: [{ column: 'amount', op: 'eq', value: 'ten' }] }, /"ten" cannot be compared with amount/],
  [{ filters: [{ column: 'day', op: 'eq' }] }, /needs a value/],
])('the view %j is refused', (view, message) =>
  expect(admin.api.results.rows({ id, ...view })).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringMatching(message),
  }),
);

test.each(['timestamp', 'timestamptz'])('a date in a filter on a %s is the whole day', async (type) => {
  const times = await asker(admin).id(
    `select moment::${type} as moment from (values ('2024-03-10 00:00'), ('2024-03-10 23:59'), ('2024-03-11 00:00')) t(moment)`,
  );
  const count = async (op) =>
    (await admin.api.results.rows({ id: times, filters: [{ column: 'moment', op, value: '2024-03-10' }] }))
      .total;
  expect(await Promise.all(['lt', 'lte', 'eq', 'gt', 'gte'].map(count))).toEqual([0, 2, 2, 1, 3]);
});

const sum = [{ fn: 'sum', column: 'amount' }];

test.each([
  [
    { measures: [{ fn: 'count' }, { fn: 'count_distinct', column: 1 }, { fn: 'max', column: 'day' }] },
    [['5', '3', '2024-02-29']],
    false,
  ],
  [
    { x: 'day', bucket: 'month', measures: sum },
    [
      ['2024-01-01', '10.50'],
      ['2024-02-01', '33.25'],
      [null, null],
    ],
    false,
  ],
  [
    { x: 'region', measures: sum, order: 'value', limit: 2 },
    [
      ['east 100%', '30.00'],
      ['north', '11.50'],
    ],
    true,
  ],
  [
    { x: 'region', measures: sum, order: 'source', limit: 2 },
    [
      ['north', '11.50'],
      ['South', '2.25'],
    ],
    true,
  ],
  [
    { x: 'day', bucket: 'year', series: 'region', seriesLimit: 2, measures: sum },
    [
      ['2024-01-01', 'east 100%', '30.00'],
      ['2024-01-01', 'north', '11.50'],
    ],
    true,
  ],
  [{ x: 'region', measures: sum, search: 'nowhere' }, [], false],
])('the aggregate %j', async (aggregation, rows, truncated) => {
  expect(await admin.api.results.aggregate({ id, ...aggregation })).toMatchObject({ rows, truncated });
});

test('text has no sum and no time bucket', async () => {
  await expect(admin.api.results.aggregate({ id, measures: [{ fn: 'sum', column: 1 }] })).rejects.toThrow(
    /holds no numbers/,
  );
  await expect(admin.api.results.aggregate({ id, x: 1, bucket: 'day', measures: sum })).rejects.toThrow(
    /holds no dates/,
  );
});

test('views and exports cover a large result, in order', async () => {
  const large = await asker(admin).id(
    'select range::int as n, (range % 7)::int as bucket from range(300000)',
  );
  expect((await admin.api.results.rows({ id: large, offset: 299_999 })).rows).toEqual([[299_999, 0]]);
  const sort = [{ column: 'bucket', descending: true }];
  expect((await admin.api.results.rows({ id: large, sort, offset: 40_000, limit: 1 })).rows).toEqual([
    [280_006, 6],
  ]);
  const lines = async (view) =>
    (await (await admin.api.results.export({ id: large, ...view })).text()).trim().split('\r\n');
  expect((await lines({})).slice(1).every((line, index) => line === `${index},${index % 7}`)).toBe(true);
  const sorted = await lines({ sort });
  expect([sorted[0], sorted[40_001], sorted.length]).toEqual(['n,bucket', '280006,6', 300_001]);
});
