import { init, registerMap, use } from 'echarts/core';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { optionOf } from '../../src/web/queries/charts/option.ts';
import { PARTS } from '../../src/web/queries/charts/parts/common.ts';
import { plotOf } from '../../src/web/queries/charts/plot.ts';
import { CHART_TYPES } from '../../src/web/queries/charts/types/index.ts';
import { asker } from '../queries/asking.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';

const theme = {
  palette: ['blue'],
  ramp: ['white', 'blue'],
  text: 'black',
  strong: 'black',
  line: 'grey',
  muted: 'grey',
  surface: 'white',
  font: 'sans-serif',
};
let server: InProcessServer;
let admin: Person;
let million: string;

beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
  million = await asker(admin).id(`select sin(i) * 80 as lat, cos(i * 1.7) * 170 as lon, sqrt(i) as n,
    timestamp '2020-01-01' + to_seconds(i * 97) as t, 'customer ' || (i % 5000) as name, 'region ' || (i % 4) as region
    from range(1000000) r(i)`);
});
afterAll(() => server.stop());
afterEach(() => vi.unstubAllEnvs());

/** Goes from a result to the text on its chart, as the page does. */
async function chartOf(id: string, settings, width = 600) {
  const { columns, rowCount } = await admin.api.results.get({ id });
  let bytes = 0;
  async function aggregate(aggregation) {
    const groups = await admin.api.results.aggregate({ id, ...aggregation });
    bytes += JSON.stringify(groups).length;
    return groups;
  }
  const plot = await plotOf({
    settings: { y: [{ fn: 'sum', column: 'n' }], ...settings },
    columns,
    rowCount,
    aggregate,
  });
  if (!plot.draw) return plot;
  use([...PARTS, ...((await CHART_TYPES[settings.type].parts?.())?.PARTS ?? [])]);
  if (plot.outlines) registerMap(plot.outlines.name, plot.outlines.shapes);
  const drawing = plot.draw({ theme, width });
  const chart = init(null, null, {
    renderer: 'svg',
    ssr: true,
    width,
    height: Math.max(320, drawing.height ?? 0),
  });
  chart.setOption(optionOf(drawing, theme, vi.fn()));
  const texts = [...chart.renderToSVGString().matchAll(/>([^<]+)<\/text>/g)].map(([, text]) => text);
  chart.dispose();
  const tooltip = (hit) => {
    const { title, lines } = drawing.tooltip([{ dataIndex: 0, ...hit }]);
    return [title, ...lines.map(({ value }) => value)];
  };
  return { texts, bytes, tooltip, notes: plot.notes.filter(Boolean).join(' '), option: drawing.option };
}

const draw = async (sql: string, settings, width?: number) =>
  chartOf(await asker(admin).id(sql), settings, width);

test.each([
  [{ type: 'bar', x: 'name', series: 'region' }, /first 200 of the 5,000 values of “name”/],
  [{ type: 'line', x: 't' }, /grouped by day/],
  [{ type: 'area', x: 'lat', series: 'region' }, /grouped in steps of 1\./],
  [{ type: 'scatter', x: 'lat', series: 'region' }, /even sample of 1,200 of the 1,000,000 rows/],
  [{ type: 'donut', x: 'name' }, /^$/],
  [{ type: 'histogram', x: 'n' }, /^$/],
  [{ type: 'heatmap', x: 't', series: 'lat' }, /by month.*in steps of 10/],
  [{ type: 'funnel', x: 'name' }, /largest 20 of the 5,000/],
  [{ type: 'sankey', x: 'region', series: 'name' }, /largest 100 of the 5,000 flows/],
  [{ type: 'timeline', x: 'region', start: 't' }, /even sample/],
  [{ type: 'tree', x: 'region', levels: ['name'] }, /largest 200 of the 5,000/],
  [{ type: 'map', latitude: 'lat', longitude: 'lon' }, /gathered in cells of 10° by 10°/],
])('%j of a million rows is under 100 KB and says what it lacks', async (settings, note) => {
  const { bytes, notes } = await chartOf(million, settings);
  expect(notes).toMatch(note);
  expect(bytes).toBeLessThan(100_000);
});

test('a sample reaches every series and the last rows', async () => {
  const { series } = (await chartOf(million, { type: 'scatter', x: 'lat', series: 'region' })).option;
  expect(series.map(({ data }) => data.length > 240 && data.at(-1)[1] > 980)).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

test('the Other slice is measured from its rows', async () => {
  const sql = 'select i as k, 100 - i as n from range(14) r(i) union all values (13, 1), (null, 2)';
  const { tooltip } = await draw(sql, { type: 'pie', x: 'k', y: [{ fn: 'avg', column: 'n' }] });
  expect(tooltip({ dataIndex: 12 })).toEqual(['Other (3 values)', '44.5']);
  const negative = await draw(`${sql}, (99, -1)`, { type: 'pie', x: 'k' });
  expect(negative.problem).toMatch(/below zero/);
});

test('a histogram puts edges in the range that they start, and keeps empty ranges', async () => {
  const { option, notes, tooltip } = await draw(
    "select unnest([0, 0.3, 0.3, 0.39, 0.7, null, 'nan'::double]) as n",
    { type: 'histogram', x: 'n' },
  );
  expect(option.series.data.map(([, count]) => count)).toEqual([1, 0, 0, 3, 0, 0, 0, 1]);
  expect(tooltip({ dataIndex: 3 })[0]).toBe('0.3 to under 0.4');
  expect(notes).toBe('2 rows with no number in “n” are left out.');
});

test("a map measures a country's spellings as one, and names what matched none", async () => {
  const sql = "from (values ('US', 1), ('US', 2), ('USA', 9), ('Narnia', 5)) t(c, n)";
  const { tooltip, notes } = await draw(sql, { type: 'map', x: 'c', y: [{ fn: 'avg', column: 'n' }] });
  expect(tooltip({ name: 'United States' })).toEqual(['United States', '4']);
  expect(notes).toBe('1 value matched no country on the map: “Narnia”.');
});

test('a sankey draws a cycle', async () => {
  const sql = "from (values ('a', 'b', 3), ('b', 'a', 2), ('b', 'b', 1)) t(f, t, n)";
  expect((await draw(sql, { type: 'sankey', x: 'f', series: 't' })).texts).toEqual([
    'a',
    'b',
    'a (again)',
    'b (again)',
  ]);
});

test.each([5, 60])('each of %i bars has its label in a narrow chart', async (count) => {
  const sql = `select i || '-Protected audio' as k, i as n from range(${count}) r(i)`;
  const { texts } = await draw(sql, { type: 'bar', x: 'k' }, 340);
  expect(texts.filter((text) => /^\d+-Prot/.test(text))).toHaveLength(count);
  expect(texts).toContain('n');
});

test('stacks reach 100%, and tooltips keep the amounts exact', async () => {
  const sql =
    "from (values ('a', 'x', 9007199254740993), ('a', 'y', 27021597764222979), ('b', 'x', 5)) t(k, s, n)";
  const { option, tooltip } = await draw(sql, {
    type: 'bar',
    x: 'k',
    series: 's',
    stacked: true,
    normalized: true,
  });
  expect(option.series.map(({ data }) => data.map(([, share]) => share))).toEqual([
    [expect.closeTo(0.75), Number.NaN],
    [0.25, 1],
  ]);
  expect(tooltip({ seriesIndex: 1 })).toEqual(['a', '9,007,199,254,740,993 (25%)']);
});

test('an axis says what its scale and range hide', async () => {
  const sql = 'select unnest([1, 2, 3]) as k, unnest([0, 10, 5000]) as n';
  const { notes } = await draw(sql, { type: 'line', x: 'k', yAxis: { log: true, max: 100 } });
  expect(notes).toMatch(/1 value of zero or less.*outside the range/);
});

test.each(['America/Los_Angeles', 'Asia/Tokyo'])(
  'in %s, times are drawn as the data has them',
  async (zone) => {
    vi.stubEnv('TZ', zone);
    const times = await draw(
      "select unnest(['2024-03-10 02:00', '2024-03-10 02:30:00.123456', '2024-03-10 03:00'])::timestamp as t, 1 as n",
      { type: 'line', x: 't' },
    );
    expect(times.texts).toEqual(expect.arrayContaining(['02:30', 't on 2024-03-10']));
    expect(times.tooltip({ dataIndex: 1 })[0]).toBe('2024-03-10 02:30:00.123456');
    const days = await draw("select date '2024-03-05' + i::int as d, 1 as n from range(3) r(i)", {
      type: 'line',
      x: 'd',
    });
    expect(days.texts.join(' ')).toContain('Mar 5 2024 Mar 6 2024 Mar 7 2024');
  },
);

test("a heatmap's rows keep the query's order", async () => {
  const sql = "from (values (9, 'Mon', 1), (9, 'Tue', 5), (9, 'Wed', 3)) t(h, d, n)";
  const { option } = await draw(sql, { type: 'heatmap', x: 'h', series: 'd' });
  expect(option.yAxis.data).toEqual(['Mon', 'Tue', 'Wed']);
});

test('big numbers keep every digit', async () => {
  const sql = `select 9007199254740993 + i as n, '${'9'.repeat(40)}'::bignum as wide from range(2) r(i)`;
  const y = [
    { fn: 'avg', column: 'n' },
    { fn: 'sum', column: 'wide' },
  ];
  const { figures } = await draw(sql, { type: 'number', y });
  expect(figures.map(({ text }) => text)).toEqual(['9,007,199,254,740,993.5', `19${',999'.repeat(12)},998`]);
});

test('labels named as built-in properties are only text', async () => {
  const { texts } = await draw("select unnest(['__proto__', 'constructor']) as k, 1 as n", {
    type: 'bar',
    x: 'k',
  });
  expect(texts).toEqual(expect.arrayContaining(['__proto__', 'constructor']));
  expect([...Object.keys(Object.prototype), ...Object.keys(Object)]).toEqual([]);
});

test('columns of one name are told apart', async () => {
  const sql = "select 'a' as k, 'b' as k, 1 as n, 20 as n";
  const { tooltip } = await draw(sql, { type: 'bar', x: 'k (2)', y: [{ fn: 'sum', column: 'n (2)' }] });
  expect(tooltip({})).toEqual(['b', '20']);
});

test('periods with no rows keep their room, and sum to zero on a line', async () => {
  const sql = "select unnest(['2024-01-01', '2024-02-01', '2024-05-01'])::timestamp as d, 3 as n";
  const bars = await draw(sql, { type: 'bar', x: 'd', sort: 'x', reverse: true });
  expect(bars.option.xAxis.data).toEqual([5, 4, 3, 2, 1].map((month) => `2024-0${month}-01`));
  const heights = async (fn) => {
    const { option } = await draw(sql, { type: 'line', x: 'd', bucket: 'month', y: [{ fn, column: 'n' }] });
    return option.series[0].data.map(([, height]) => height);
  };
  expect(await heights('sum')).toEqual([3, 3, 0, 0, 3]);
  expect(await heights('avg')).toEqual([3, 3, Number.NaN, Number.NaN, 3]);
});

test.each([
  ['[0, 9999999999, 90000000000]', [2, 0, 0, 0, 0, 0, 0, 0, 0, 1]],
  ['[0, 0.7, 0.9]::real[]', [1, 0, 0, 0, 0, 0, 0, 1, 0, 1]],
  ['[9007199254740093, 9007199254740099]', [2]],
])('a histogram of %s counts each in its own range', async (list, counts) => {
  const { option } = await draw(`select unnest(${list}) as n`, { type: 'histogram', x: 'n', bins: 11 });
  expect(option.series.data.map(([, count]) => count)).toEqual(counts);
});

test('extreme amounts stay readable', async () => {
  const apart = await draw('select unnest([-1e308, 1e308]) as n', { type: 'histogram', x: 'n' });
  expect(apart.problem).toMatch(/too far apart/);
  expect((await draw("select 'a' as k, 2e44 as n", { type: 'bar', x: 'k' })).texts).toContain('2E44');
  const tiny = await draw('select 4e-5 as n', { type: 'number', format: { style: 'percent' } });
  expect(tiny.figures[0].text).toBe('0.004%');
  const log = await draw('select unnest([1, 100]) as n', { type: 'bar', x: 'n', yAxis: { log: true } });
  expect(log.option.yAxis).toMatchObject({ min: 0.1, startValue: 0.1 });
  expect((await draw('select 0.1::real as n', { type: 'number' })).figures[0].text).toBe('0.1');
});

test('a stack measures its smallest series from their rows, also where they are alone', async () => {
  const sql = `select 'b' as k, 's' || i as s, 100 + i as n from range(12) r(i)
    union all values ('a', 'tiny', 5), ('b', 'tiny', 1), ('b', 'tiny', 2), ('b', null, 9), ('c', 's0', 7)`;
  const settings = { type: 'bar', x: 'k', series: 's', sort: 'x', stacked: true };
  const otherOf = async (fn) => {
    const { option, notes } = await draw(sql, { ...settings, y: [{ fn, column: 'n' }] });
    expect([option.series.length, option.series[12].name, notes]).toEqual([13, 'Other (2 values)', '']);
    return option.series[12].data.map(([, height]) => height);
  };
  expect(await otherOf('sum')).toEqual([5, 12, Number.NaN]);
  expect(await otherOf('avg')).toEqual([5, 4, Number.NaN]);
  expect((await draw(sql, { ...settings, stacked: false })).notes).toMatch(/largest 12 of the 14/);

  const apart = await draw('select i as k, i as s, i as n from range(300) r(i)', settings);
  expect(apart.option.series).toMatchObject([{ name: 'Other (300 values)' }]);
  expect(apart.notes).toMatch(/first 200 of the 300/);
});

test.each(['bar', 'donut', 'funnel', 'tree'])(
  'an average is short on a %s, and whole in its tooltip',
  async (type) => {
    const sql = "from (values ('a', 10.00), ('a', 10), ('a', 11), ('b', 2), ('b', 0), ('b', 0)) t(k, n)";
    const { texts, tooltip } = await draw(sql, {
      type,
      x: 'k',
      y: [{ fn: 'avg', column: 'n' }],
      labels: true,
    });
    expect(texts.join(' ')).toMatch(/10\.33\b.*0\.667\b/);
    if (type === 'bar') expect(tooltip({})).toEqual(['a', '10.33333333']);
  },
);
