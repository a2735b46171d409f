import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { AT_GATE, databaseOf, notebookOf } from '../notebooks/rig.ts';
import { addMember, firstAdmin, type Person, share, via } from '../support/people.ts';
import { type InProcessServer, startPair, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { dashboardOf } from './rig.ts';

const SHOPS = `create table shops as select * from (values
  ('FR', 'Paris', 1), ('FR', 'Lyon', 2), ('IE', 'O''Neil\\', 4), (null, 'Nowhere', 8)) t(country, city, total)`;

describeOnEachStore(
  'running widgets',
  (store) => {
    let server: InProcessServer;
    let admin: Person;
    let member: Person;
    let database: Awaited<ReturnType<typeof databaseOf>>;
    beforeAll(async () => {
      server = await startTestServer({ store });
      admin = await firstAdmin(server);
      member = await addMember(admin);
    });
    beforeEach(async () => {
      database = await databaseOf(admin);
      await database.ask(SHOPS);
    });
    afterAll(() => server.stop());

    const query = (title, sql) => ({ title, sql, connectorId: database.connectorId });
    const from = (sql) => ({ sql, connectorId: database.connectorId });
    const shops = () =>
      dashboardOf(
        admin,
        [
          query('Total', 'select sum(total)::int from shops where city = {{city}} -- {{old}}'),
          query(
            'With nulls',
            'select sum(total)::int from shops where {{country.all}} or country = {{country}}',
          ),
          query('Broken', 'select secret_column from shops'),
        ],
        {
          variables: [
            {
              name: 'country',
              allowAll: true,
              optionsFrom: from('select distinct country from shops order by 1'),
            },
            {
              name: 'city',
              type: 'multiple_choice',
              allowAll: true,
              optionsFrom: from(
                'select city, upper(city) from shops where country = {{country}} order by total',
              ),
            },
          ],
        },
      );

    test('options follow the variables that they depend on, and All means those options', async () => {
      const { id, rows } = await shops();
      const { published } = await admin.api.dashboards.get({ id });
      expect(published.widgets.map(({ uses }) => uses)).toEqual([['country', 'city'], ['country'], []]);
      expect(await rows('Total')).toEqual([[7]]);
      expect(await rows('With nulls')).toEqual([[15]]);
      expect(await rows('Total', { country: 'FR' })).toEqual([[3]]);
      expect(await rows('Total', { city: ['Lyon', "O'Neil\\"] })).toEqual([[6]]);

      const values = { country: 'FR', city: ['Lyon', "O'Neil\\"] };
      await expect(rows('Total', values)).rejects.toThrow(/city must be among its choices \(Paris, Lyon\)/);
      await expect(rows('Total', { town: 'Lyon' })).rejects.toThrow(/no variable town/);
      expect((await admin.api.dashboards.options({ id, values })).items[1]).toEqual({
        name: 'city',
        value: ['Lyon'],
        options: [
          { value: 'Paris', label: 'PARIS' },
          { value: 'Lyon', label: 'LYON' },
        ],
        error: null,
      });
    });

    test('All is never a part of the options', async () => {
      const many = (count) => ({
        variables: [{ name: 'n', allowAll: true, optionsFrom: from(`select generate_series(1, ${count})`) }],
      });
      const widgets = [
        query('Count', 'select count(*)::int from generate_series(1, 20000) g where g = {{n}}'),
      ];
      expect(await (await dashboardOf(admin, widgets, many(10_000))).rows('Count')).toEqual([[10_000]]);
      await expect((await dashboardOf(admin, widgets, many(10_001))).rows('Count')).rejects.toThrow(/10,000/);
    });

    test('each widget fails alone, and none can write', async () => {
      const { id } = await dashboardOf(admin, [
        query('Fine', 'select 1'),
        query('Writes', 'delete from shops returning city'),
        { text: 'Notes' },
      ]);
      expect((await admin.api.dashboards.refresh({ id })).items).toMatchObject([
        { title: 'Fine', result: { rowCount: 1 }, error: null },
        { title: 'Writes', result: null, error: { message: expect.stringMatching(/read-only/) } },
      ]);
      expect(await database.ask('select 1 from shops')).toHaveLength(4);
    });

    test("a cell is run with its inputs and the dashboard's values, apart from its notebook", async () => {
      const notebook = await notebookOf(
        admin,
        database.cell('select city, total from shops where total >= {{least}}', { name: 'big' }),
        { name: 'joined', source: 'select label, total * {{factor}} as n from big join labels using (city)' },
        { name: 'script', kind: 'javascript', source: 'return tables.joined.map(({ n }) => ({ n: n + 1 }))' },
      );
      const labels = await admin.api.tables.upload(
        { name: 'labels.csv', parentId: notebook.id },
        { body: 'city,label\nParis,capital\nLyon,second\n' },
      );
      for (const [name, value] of [
        ['least', '0'],
        ['factor', '10'],
      ])
        await admin.api.parameters.set({ id: notebook.id, name, type: 'number', value });
      const { rows } = await dashboardOf(
        admin,
        ['joined', 'script'].map((cellId) => ({ notebookId: notebook.id, cellId })),
        { variables: [{ name: 'least', type: 'number', value: '2' }] },
      );
      expect(await rows('joined')).toEqual([['second', 20]]);
      expect((await rows('script', { least: '1' })).flat().map(Number).sort()).toEqual([11, 21]);
      expect(await notebook.outputs()).toEqual([]);

      await admin.api.tables.replace({ id: labels.id }, { body: 'city,label\nLyon,new\n' });
      expect(await rows('joined')).toEqual([['new', 20]]);
    });

    test('a result is used again for as long as is set, and only by those who still have access', async () => {
      const { id, run } = await dashboardOf(admin, [query('Random', 'select random()')]);
      await share(admin, id, member, ['view']);
      await share(admin, database.connectorId, member, ['view', 'use']);
      const first = await run('Random');
      expect(await run('Random', {}, member)).toEqual({ ...first, cached: true });

      await share(admin, database.connectorId, member, ['view']);
      await expect(run('Random', {}, member)).rejects.toMatchObject({ code: 'forbidden' });
      await expect(member.api.results.rows({ id: first.result.id })).rejects.toMatchObject({
        code: 'not_found',
      });

      await server.advance(31_000);
      expect((await run('Random')).cached).toBe(false);
      expect((await run('Random', { refresh: true })).cached).toBe(false);
      await admin.api.dashboards.configure({ id, query_cache_seconds: 0 });
      await admin.api.dashboards.publish({ id });
      expect((await run('Random')).cached).toBe(false);
      await server.advance(11 * 60_000);
      await expect(admin.api.results.get({ id: first.result.id })).rejects.toMatchObject({
        code: 'not_found',
      });
      expect((await admin.api.history.list({ search: 'random' })).items).toEqual([]);
    });

    test('view_with_data gives the rows of the published SQL, and nothing of how they were made', async () => {
      const { id, run } = await shops();
      await share(admin, id, member, ['view', 'view_with_data']);
      await admin.api.widgets.update({ id, widgetId: 'Total', sql: 'select 100' });
      const drafted = await run('Total', { draft: true });
      const lent = await run('Total', { values: { country: 'FR' } }, member);
      expect(lent).toMatchObject({ rows: [[3]], ranAs: 'publisher' });
      const told = [
        lent,
        await member.api.results.get({ id: lent.result.id }),
        await member.api.dashboards.options({ id }),
        await member.api.dashboards.refresh({ id }),
      ];
      expect(JSON.stringify(told)).not.toMatch(
        new RegExp(`shops|secret_column|postgres|${database.connectorId}`),
      );
      await expect(member.api.results.rows({ id: drafted.result.id })).rejects.toMatchObject({
        code: 'not_found',
      });
      await expect(run('Total', { values: { country: "FR' or true --" } }, member)).rejects.toThrow(
        /must be one of/,
      );
      const { items } = await admin.api.audit.list({});
      expect(items.find(({ operation }) => operation === 'queries.execute')).toMatchObject({
        actor: { id: admin.id },
        via: { name: `a dashboard, for ${member.email}` },
      });
    });

    test('nothing is lent by a publisher who has no access, however warm the cache', async () => {
      const { id, rows } = await shops();
      const editor = await addMember(admin, 'Editing Member');
      await share(admin, id, member, ['view', 'view_with_data']);
      await share(admin, id, editor, ['view', 'view_with_data', 'edit']);
      await share(admin, database.connectorId, editor, ['view', 'use']);
      await editor.api.dashboards.publish({ id });
      expect(await rows('Total', {}, member)).toEqual([[7]]);
      await share(admin, database.connectorId, editor, null);
      for (const person of [member, editor])
        await expect(rows('Total', {}, person)).rejects.toThrow(/publisher has no access/);
    });
  },
  ['postgres'],
);

describeWith(['postgres', 'redis'], 'viewers who arrive together', () => {
  test('share one query across servers, which is stopped once nobody waits for it', async () => {
    const pair = await startPair(startTestServer);
    onTestFinished(pair.stop);
    const admin = await firstAdmin(pair.first.setupLink ? pair.first : pair.second);
    const database = await databaseOf(admin);
    const widgets = [{ title: 'Slow', sql: `${AT_GATE}, random()`, connectorId: database.connectorId }];
    const { id, run } = await dashboardOf(admin, widgets);
    const open = await database.closeGate();

    const abandon = async (leaving) => {
      const input = { id, widgetId: 'Slow' };
      await expect(admin.api.dashboards.execute(input, { signal: leaving.signal })).rejects.toThrow();
    };
    const alone = new AbortController();
    const abandoned = abandon(alone);
    await database.hasWaiting(1);
    alone.abort();
    await abandoned;
    await database.hasWaiting(0);

    const viewers = [pair.first, pair.second].flatMap((server) => Array(10).fill(via(server, admin)));
    const answers = Promise.all(viewers.map((viewer) => run('Slow', {}, viewer)));
    await database.hasWaiting(1);
    await open();
    expect(new Set((await answers).map(({ result }) => result.id)).size).toBe(1);
  });
});
