import { init, use } from 'echarts/core';
import { describe, expect, test, vi } from 'vitest';
import { CHART_PARTS } from '../../src/web/queries/charts/echarts.ts';
import { guessChart } from '../../src/web/queries/charts/guess.ts';
import { amountOf, labelOf, momentOf } from '../../src/web/queries/charts/labels.ts';
import { optionOf, tooltipOf } from '../../src/web/queries/charts/option.ts';
import { effective, problemWith, seriesOfGroups } from '../../src/web/queries/charts/series.ts';

const DAY = 86_400_000;
const column = (name, kind, distinct = 0, span = undefined) => ({ name, kind, type: kind, distinct, span });
const sum = (name) => [{ fn: 'sum', column: name }];

test.each([
  ['one number', 1, [column('total', 'decimal', 1)], { type: 'number', y: sum('total') }],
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
  expect(guessChart(profile, rowCount)).toEqual(expected);
  expect(problemWith(effective(expected, columns), columns)).toBeUndefined();
});

test('settings that the result no longer fits say why', () => {
  const columns = [column('name', 'text')];
  expect(problemWith({ type: 'bar', x: 'gone', y: sum('name') }, columns)).toMatch(/no column “gone”/);
  expect(problemWith({ type: 'bar', x: 'name', y: sum('name') }, columns)).toMatch(/does not hold numbers/);
});

test('series share their axis, with a gap where a group has no rows', () => {
  const rows = [
    ['a', 'north', 1],
    ['b', 'north', 2],
    ['b', null, 3],
  ];
  const series = seriesOfGroups({ type: 'bar', x: 'x', series: 's', y: sum('y') }, rows);
  expect(series.map(({ name, points }) => [name, points.map(([, y]) => y)])).toEqual([
    ['north', [1, 2]],
    ['NULL', [null, 3]],
  ]);
});

test.each([
  ['9007199254740993', '9,007,199,254,740,993'],
  ['-0.50', '-0.50'],
  [0.1 + 0.2, '0.3'],
  ['NaN', 'NaN'],
])('the amount %j reads %s', (value, text) => {
  expect(amountOf(value)).toBe(text);
});

describe.each(['America/Los_Angeles', 'Asia/Tokyo'])('in %s', (zone) => {
  const theme = { palette: ['blue'], text: 'black', line: 'grey', surface: 'white', font: 'sans-serif' };
  const points = ['2024-03-10 02:00:00', '2024-03-10 02:30:00.123456', '2024-03-10 03:00:00'].map((x) => [
    x,
    1,
  ]);
  const plot = {
    settings: { type: 'line', y: sum('n') },
    x: column('at', 'timestamp'),
    series: [{ name: 'n', points }],
  };

  test('times are drawn and told as the data has them', () => {
    vi.stubEnv('TZ', zone);
    use(CHART_PARTS);
    const chart = init(null, null, { renderer: 'svg', ssr: true, width: 600, height: 300 });
    chart.setOption(optionOf(plot, theme, vi.fn()));
    expect(chart.renderToSVGString()).toContain('>02:30<');
    chart.dispose();
    expect(tooltipOf(plot, [{ dataIndex: 1 }]).title).toBe('2024-03-10 02:30:00.123456');
    expect(momentOf('2024-03-01')).toBe(Date.UTC(2024, 2, 1));
    expect(labelOf('2024-04-01 00:00:00+00', 'quarter')).toBe('2024 Q2');
    vi.unstubAllEnvs();
  });
});
