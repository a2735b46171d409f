import { afterAll, beforeAll, expect, test } from 'vitest';
import { notebookOf } from '../notebooks/rig.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { dashboardOf } from './rig.ts';

describeOnEachStore('editing a dashboard', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  async function shared(actions = ['view', 'edit']) {
    const dashboard = await dashboardOf(admin, [
      { title: 'A', sql: 'select 1' },
      { title: 'B', sql: 'select 2' },
    ]);
    await share(admin, dashboard.id, member, actions);
    return { ...dashboard, draft: (await admin.api.dashboards.get({ id: dashboard.id })).draft };
  }

  test('viewers see what is published, without its SQL, until the draft is published', async () => {
    const { id, rows, run } = await shared(['view']);
    const { draft } = await admin.api.widgets.update({ id, widgetId: 'A', sql: 'select 10' });
    expect(draft.changes).toMatchObject([{ what: 'Changed “A”', by: 'First Admin' }]);
    expect((await run('A', { draft: true })).rows).toEqual([[10]]);
    expect(await rows('A', {}, member)).toEqual([[1]]);
    await expect(run('A', { draft: true }, member)).rejects.toMatchObject({ code: 'forbidden' });
    expect(JSON.stringify(await member.api.dashboards.get({ id }))).not.toContain('select');

    expect((await admin.api.dashboards.publish({ id })).draft.changes).toEqual([]);
    expect(await rows('A', {}, member)).toEqual([[10]]);
  });

  test('of two edits to one widget the second is refused, while edits to two both stand', async () => {
    const { id, draft } = await shared();
    const update = (by, widgetId, sql) =>
      by.api.widgets.update({ id, widgetId, sql, revision: draft.revision });
    const outcomes = await Promise.allSettled([
      update(admin, 'A', 'select 11'),
      update(member, 'A', 'select 12'),
      update(member, 'B', 'select 22'),
    ]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'fulfilled', 'rejected']);
    const won = outcomes[0].status === 'fulfilled' ? 'select 11' : 'select 12';
    expect((await admin.api.dashboards.get({ id })).draft.widgets.map(({ sql }) => sql)).toEqual([
      won,
      'select 22',
    ]);
  });

  test("another's unpublished change is not overwritten, deleted, discarded or published unseen", async () => {
    const { id, draft: before } = await shared();
    const { draft } = await member.api.widgets.update({ id, widgetId: 'A', sql: 'select 12' });
    for (const attempt of [
      () => admin.api.widgets.update({ id, widgetId: 'A', sql: 'select 11' }),
      () => admin.api.widgets.delete({ id, widgetId: 'A' }),
      () => admin.api.dashboards.discard({ id }),
      () => admin.api.dashboards.publish({ id }),
      () => admin.api.dashboards.publish({ id, fingerprint: before.fingerprint }),
    ])
      await expect(attempt()).rejects.toMatchObject({ code: 'conflict' });
    const discarded = await admin.api.dashboards.discard({ id, revision: draft.revision });
    expect(discarded.draft).toMatchObject({ changes: [], widgets: before.widgets });
  });

  test('a widget that is moved onto another pushes it down', async () => {
    const { id, draft } = await shared();
    const [a, b] = draft.widgets;
    const moved = await admin.api.dashboards.arrange({ id, layouts: { [b.id]: a.layout } });
    expect(moved.draft.widgets.map(({ layout }) => layout)).toEqual([
      { ...a.layout, y: a.layout.h },
      a.layout,
    ]);
  });

  test('a cell stays as it was published, also when an editor who cannot see its notebook publishes', async () => {
    const chart = { type: 'number', y: [{ fn: 'sum', column: 'n' }] };
    const notebook = await notebookOf(admin, {
      name: 'total',
      source: 'select 1 as n',
      chart,
      view: 'chart',
    });
    const { id, rows } = await dashboardOf(admin, [{ notebookId: notebook.id, cellId: 'total' }]);
    const seen = (await admin.api.dashboards.get({ id })).draft;
    expect(seen.widgets).toMatchObject([{ kind: 'metric', title: 'total', chart, cellId: notebook.ids[0] }]);

    await admin.api.cells.update({ id: notebook.id, cellId: 'total', source: 'select 2 as n' });
    expect((await admin.api.dashboards.get({ id })).draft.changes).toMatchObject([
      { what: 'The notebook behind “total” has changed' },
    ]);
    await expect(admin.api.dashboards.publish({ id, fingerprint: seen.fingerprint })).rejects.toThrow(
      /changed/,
    );
    await share(admin, id, member, ['view', 'edit']);
    await member.api.dashboards.publish({ id });
    expect(await rows('total')).toEqual([[1]]);
    await admin.api.dashboards.publish({ id });
    expect(await rows('total')).toEqual([[2]]);
  });

  test.each([
    [{ name: 'n', type: 'number', value: 'seven' }, /default of n must be a number/],
    [{ name: 'c', choices: ['a'], value: 'b' }, /default of c must be one of/],
    [{ name: 'c', choices: ['a'], value: '__all__' }, /default of c must be one of/],
    [{ name: 'c', optionsFrom: { sql: 'select {{c}}' } }, /depend on its own value/],
  ])('the variable %j is refused', async (variable, message) => {
    const { id } = await admin.api.dashboards.create({ name: 'Sales' });
    await expect(admin.api.dashboards.setVariable({ id, ...variable })).rejects.toThrow(message);
  });

  if (store === 'postgres') return;

  test('the command line builds, publishes and reads one', async () => {
    const cli = (...args) => aether(args, { as: admin });
    await cli('dashboards', 'create', 'By hand');
    await cli('dashboards', 'set-variable', 'By hand', 'region', '--allow-all', '--choices', 'Europe,Asia');
    const sql = "select r from (values ('Asia'), ('Europe'), ('Moon')) t(r) where r = {{region}}";
    await cli('widgets', 'add', 'By hand', '--title', 'Regions', '--sql', sql);
    await cli('dashboards', 'configure', 'By hand', '--query-cache-seconds', '0');
    expect((await cli('dashboards', 'publish', 'By hand')).stdout).toMatch(/query_cache_seconds +0/);
    const csv = await cli(
      'dashboards',
      'execute',
      'By hand',
      'Regions',
      '--param',
      'region=Asia',
      '--format',
      'csv',
    );
    expect(csv.stdout).toBe('r\r\nAsia\r\n');
    expect((await cli('dashboards', 'refresh', 'By hand')).stdout).toMatch(/Regions +2 rows/);
  });
});
