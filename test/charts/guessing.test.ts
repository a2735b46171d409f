import { expect, test } from 'vitest';
import { guessChart } from '../../src/common/charts/guesses.ts';
import { changeType } from '../../src/web/queries/charts/guess.ts';
import { effective, problemWith } from '../../src/web/queries/charts/plot.ts';

const DAY = 86_400_000;
const column = (name, kind, distinct = 0, span = undefined) => ({ name, kind, type: kind, distinct, span });
const sum = (name) => [{ fn: 'sum', column: name }];

test.each([
  ['one number', 1, [column('total', 'decimal', 1)], { type: 'number', y: sum('total') }],
  [
    'a row of totals',
    1,
    [column('n', 'integer', 1), column('total', 'decimal', 1)],
    { type: 'number', y: [...sum('n'), ...sum('total')] },
  ],
  [
    'a name and an amount',
    24,
    [column('country', 'text', 24), column('total', 'decimal', 20)],
    { type: 'bar', x: 'country', y: sum('total') },
  ],
  [
    'months by region',
    36,
    [column('month', 'date', 12), column('region', 'text', 3), column('total', 'float', 36)],
    { type: 'line', x: 'month', series: 'region', y: sum('total') },
  ],
  [
    'five years of orders',
    412,
    [
      column('InvoiceId', 'integer', 412),
      column('at', 'timestamp', 354, 1825 * DAY),
      column('total', 'decimal', 23),
    ],
    { type: 'line', x: 'at', bucket: 'month', y: sum('total') },
  ],
  [
    'years, which are not added up',
    5,
    [column('year', 'integer', 5), column('n', 'integer', 5)],
    { type: 'bar', x: 'year', y: sum('n') },
  ],
  [
    'two measurements',
    900,
    [column('weight', 'float', 700), column('height', 'float', 500)],
    { type: 'scatter', x: 'weight', y: sum('height') },
  ],
  [
    'only text',
    5000,
    [column('email', 'text', 5000), column('plan', 'text', 3)],
    { type: 'bar', x: 'plan', y: [{ fn: 'count' }], sort: 'value' },
  ],
  [
    'a list of people, past a column that is mostly empty',
    59,
    [
      column('name', 'text', 59),
      { ...column('company', 'text', 9), filled: 9 },
      column('country', 'text', 24),
    ],
    { type: 'bar', x: 'country', y: [{ fn: 'count' }], sort: 'value' },
  ],
])('the first guess for %s', (_, rowCount, columns, expected) => {
  const profile = columns.map((one) => ({ filled: rowCount, ...one }));
  expect(guessChart({ columns: profile, rowCount })).toEqual(expected);
  expect(problemWith(effective(expected, columns), columns)).toBeUndefined();
});

test('settings that the result no longer fits say why', () => {
  const columns = [column('name', 'text')];
  expect(problemWith({ type: 'bar', x: 'gone', y: sum('name') }, columns)).toMatch(/no column “gone”/);
  expect(problemWith({ type: 'bar', x: 'name', y: sum('name') }, columns)).toMatch(/does not hold numbers/);
});

test("bars of ids keep the query's order", () => {
  const columns = [column('customer_id', 'integer', 5), column('sum', 'decimal', 4)].map((one) => ({
    ...one,
    filled: 5,
  }));
  expect(guessChart({ columns, rowCount: 5, isOrdered: true })).toEqual({
    type: 'bar',
    x: 'customer_id',
    y: sum('sum'),
    sort: 'source',
  });
});

test.each([
  ['area', { x: 'plan' }],
  ['scatter', { x: 'id', y: sum('total') }],
  ['donut', { x: 'plan' }],
  ['histogram', { x: 'total' }],
  ['heatmap', { x: 'started', series: 'plan', bucket: 'week' }],
  ['funnel', { x: 'plan', sort: 'value' }],
  ['sankey', { x: 'plan', series: 'country' }],
  ['timeline', { x: 'plan', start: 'started', end: 'ended' }],
  ['tree', { x: 'plan', levels: ['country'] }],
  ['map', { x: 'country', y: sum('total') }],
])('a bar chart becomes a %s that can be drawn', (type, expected) => {
  const columns = [
    column('id', 'integer', 900),
    column('country', 'text', 20),
    column('plan', 'text', 3),
    column('started', 'date', 300, 365 * DAY),
    column('ended', 'date', 300),
    column('total', 'decimal', 80),
  ].map((one) => ({ ...one, filled: 900 }));
  const changed = changeType({ type: 'bar', x: 'plan', y: sum('total'), title: 'Sales' }, type, {
    columns,
    rowCount: 900,
  });
  expect(changed).toMatchObject({ type, title: 'Sales', ...expected });
  expect(problemWith(effective(changed, columns), columns)).toBeUndefined();
});
