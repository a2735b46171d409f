// The server's idea of what a chart draws, held against what each type of chart really asks for.

import { afterAll, beforeAll, expect, test } from 'vitest';
import { withColumns } from '../../src/common/charts/names.ts';
import type { Result } from '../../src/common/operations/results.ts';
import { plotOf } from '../../src/web/queries/charts/plot.ts';
import { CHART_TYPES } from '../../src/web/queries/charts/types/index.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { notebookWithResults, visitorOf } from './visiting.ts';

const SOURCE = `select 'never drawn' as unused, ['US', 'USA', 'France'][n % 3 + 1] as country, 'team ' || n % 4 as team,
  'unit ' || n % 2 as unit, 'level ' || n % 5 as level, date '2024-01-01' + n::int as day, day + 3 as until,
  n % 170 - 85 + n / 9999 as lat, n % 359 - 179 as lon, n as amount, n % 7 as other from range(1500) rows (n)`;

/** What a chart has been left with after being every other type. */
const LEFTOVERS = {
  x: 'country',
  y: [
    { fn: 'avg', column: 'amount' },
    { fn: 'sum', column: 'other' },
  ],
  bucket: 'month',
  start: 'day',
  end: 'until',
  levels: ['level'],
  latitude: 'lat',
  bins: 7,
  sort: 'value',
  reverse: true,
  stacked: true,
};

const CHARTS = [
  ...Object.keys(CHART_TYPES).map((type) => ({
    type,
    series: 'team',
    ...(type === 'histogram' && { x: 'other' }),
  })),
  ...['line', 'pie', 'scatter'].map((type) => ({ type, x: 'day' })),
  { type: 'sankey', x: 'day', series: 'team' },
  { type: 'tree', parent: 'unit' },
  { type: 'map', longitude: 'lon' },
  ...['bar', 'scatter', 'number'].map((type) => ({
    type,
    y: Array(8).fill({ fn: 'avg', column: 'amount' }),
  })),
];

let server: InProcessServer;
let admin: Person;
let target: { id: string; cellId: string };
let result: Result;
let visitor: ReturnType<typeof visitorOf>;
beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
  await admin.api.links.setPolicy({ allowed: true });
  const { id, cells } = await notebookWithResults(admin, [{ source: SOURCE, view: 'chart', rowLimit: null }]);
  target = { id, cellId: cells[0].id };
  [{ result }] = (await admin.api.notebooks.outputs({ id })).items;
  visitor = visitorOf(await admin.api.links.create({ id, chart: target.cellId }));
});
afterAll(() => server.stop());

async function embed(chart) {
  await admin.api.cells.update({ ...target, chart });
  return (await visitor.open()).result;
}

/** The answers that a chart is drawn from, and the columns that it asked about. */
async function draw({ columns, rowCount }, settings, read) {
  const answers = [];
  const used = new Set();
  const plot = await plotOf({
    settings,
    columns,
    rowCount,
    async aggregate(asked) {
      withColumns(asked, (place) => used.add(columns[place].name));
      const answer = read({ measures: [], ...asked });
      if (asked.limit !== 1) answers.push(answer.then(({ rows }) => rows));
      return answer;
    },
  });
  expect(plot.problem).toBeUndefined();
  return { answers: await Promise.all(answers), used: [...used].sort() };
}

test.each(CHARTS)('a visitor draws %j as a member does, and learns of no other column', async (chart) => {
  const settings = { ...LEFTOVERS, ...chart };
  const shown = await embed(settings);
  const members = await draw(result, settings, (asked) =>
    admin.api.results.aggregate({ id: result.id, ...asked }),
  );
  expect(await draw(shown, shown.chart, (asked) => visitor.aggregate(shown.id, asked))).toEqual(members);
  const told = result.columns.filter(({ name }) => JSON.stringify(shown).includes(`"${name}"`));
  expect(told.map(({ name }) => name).sort()).toEqual(members.used);
});

test('a suggested chart is chosen on the server, and hides the other columns too', async () => {
  const shown = await embed(null);
  expect(shown.chart).toMatchObject({ type: 'map', latitude: 'lat', longitude: 'lon' });
  expect(shown.columns.map(({ name }) => name)).toEqual(['lat', 'lon', 'amount']);
});

const y = [{ fn: 'count' }];

/** What the page itself asks for a chart. */
async function askedFor(chart) {
  const { id, chart: settings, ...shown } = await embed({ ...chart, y });
  const asked = [];
  await draw(shown, settings, (question) => asked.push(question) && visitor.aggregate(id, question));
  return asked.map(
    (question) =>
      (changes = {}) =>
        visitor.aggregate(id, { ...question, ...changes }),
  );
}

test.each([
  ['days behind months', { type: 'line', x: 'day', bucket: 'month' }, { bucket: 'day' }],
  ['unrounded dates', { type: 'line', x: 'day', bucket: 'month' }, { bucket: undefined }],
  ['dates as series', { type: 'line', x: 'day', bucket: 'month' }, { series: 0 }],
  ['the values behind a histogram', { type: 'histogram', x: 'amount' }, { bins: undefined }],
  ['narrower bars', { type: 'histogram', x: 'amount', bins: 10 }, { bins: 1000 }],
  ['the rows behind bars', { type: 'bar', x: 'team' }, { sample: true, measures: [] }],
  ['another measure', { type: 'bar', x: 'amount' }, { measures: [{ fn: 'max', column: 0 }] }],
  ['more slices than are drawn', { type: 'pie', x: 'amount' }, { limit: 1000 }],
  ['the stages at the other end', { type: 'funnel', x: 'amount' }, { reverse: true }],
  ['the bars in another order', { type: 'bar', x: 'amount' }, { order: 'value' }],
  ['more series than are drawn', { type: 'bar', x: 'team', series: 'amount' }, { seriesLimit: 100 }],
])('a visitor cannot ask for %s', async (_, chart, changes) => {
  const [ask] = await askedFor(chart);
  await expect(ask(changes)).rejects.toThrow('does not show this');
});

test("a visitor is not told the name of a pie's least slice, which is among the others", async () => {
  const [, askForLeast] = await askedFor({ type: 'pie', x: 'amount' });
  expect((await askForLeast()).rows).toEqual([[null, '1']]);
});
