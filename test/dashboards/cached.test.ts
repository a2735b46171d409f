import { afterAll, beforeAll, expect, test } from 'vitest';
import { Aggregates } from '../../src/server/queries/aggregates.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { dashboardOf } from './rig.ts';

let server: InProcessServer;
let admin: Person;
beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
});
afterAll(() => server.stop());

const measures = [{ fn: 'sum', column: 0 }] as const;

test('what is cached comes at once, with its charts, to those who may run it, and nothing is run', async () => {
  const notebook = await admin.api.notebooks.create({
    name: 'Own',
    cells: [{ name: 'n', source: 'select 7' }],
  });
  const { id, run } = await dashboardOf(admin, [
    { title: 'Seen', notebookId: notebook.id, cellId: 'n' },
    { title: 'Unseen', sql: 'select 2' },
  ]);
  const widgetIds = (await admin.api.dashboards.get({ id })).published.widgets.map((widget) => widget.id);
  const { result } = await run('Seen');
  const answer = await admin.api.results.aggregate({ id: result.id, measures });
  await admin.api.results.aggregate({ id: result.id, measures, search: 'private' });

  const member = await addMember(admin);
  await share(admin, id, member, ['view', 'view_with_data']);
  expect(await member.api.dashboards.cached({ id, widgetIds })).toMatchObject({
    items: [{ widgetId: widgetIds[0], rows: [[7]], result: { sql: '' } }],
    aggregates: [{ resultId: result.id, aggregation: { measures }, answer }],
  });
  expect((await run('Unseen')).cached).toBe(false);

  await share(admin, id, member, ['view']);
  const without = await member.api.dashboards.cached({ id, widgetIds });
  expect(without).toMatchObject({ items: [{ widgetId: widgetIds[1] }], aggregates: [] });
  await expect(member.api.results.aggregate({ id: result.id, measures })).rejects.toThrow();
});

test('an aggregate is computed once, by the next in line if the first gives up', async () => {
  const aggregates = new Aggregates();
  let computed = 0;
  const compute = async () => {
    if (++computed === 1) throw new Error('Cancelled');
    return { rows: [[computed]] };
  };
  const outcomes = await Promise.allSettled([1, 2, 3].map(() => aggregates.get('a', { measures }, compute)));
  expect(outcomes).toMatchObject([
    { status: 'rejected' },
    { value: { rows: [[2]] } },
    { value: { rows: [[2]] } },
  ]);
});

test('the aggregates that were used longest ago make room', async () => {
  const aggregates = new Aggregates();
  for (let result = 0; result < 100; result++) {
    await aggregates.get(String(result), { measures }, async () => ({ rows: [['x'.repeat(100_000)]] }));
    aggregates.of('0');
  }
  expect(['0', '1', '99'].map((id) => aggregates.of(id).length)).toEqual([1, 0, 1]);
});
