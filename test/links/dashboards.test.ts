import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MINUTE } from '../../src/server/platform/index.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { createDatabase, runSql } from '../support/postgres.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import {
  BY_REGION,
  found,
  notebookWithResults,
  ONE_PERSONS_PAY,
  STAFF,
  STAFF_COLUMNS,
  tracesOf,
  visitorOf,
} from './visiting.ts';

const LIVE = { public_live: true, query_cache_seconds: 0 };
const REGION = { name: 'region', type: 'choice', value: 'North', choices: ['North', 'South'] };

describeWith(['postgres'], 'a public dashboard', () => {
  let server: InProcessServer;
  let admin: Person;
  let url: URL;
  let connectorId: string;
  beforeAll(async () => {
    server = await startTestServer({ env: { AETHER_WORKERS: '2' } });
    admin = await firstAdmin(server);
    await admin.api.links.setPolicy({ allowed: true });
    url = new URL(await createDatabase());
    await runSql(
      url.href,
      "create table figures as select 'North' as region, 1 as n union select 'South', 2",
    );
    connectorId = (await admin.api.connectors.create({ name: 'secret-connector', url: url.href })).id;
  });
  afterAll(() => server.stop());

  async function linked(definition, publisher = admin) {
    const { id, draft } = await admin.api.dashboards.create({ name: 'Sales', ...definition });
    if (publisher !== admin) await share(admin, id, publisher, ['view', 'edit']);
    await publisher.api.dashboards.publish({
      id,
      fingerprint: (await publisher.api.dashboards.get({ id })).draft.fingerprint,
    });
    const visitor = visitorOf(await admin.api.links.create({ id }));
    const widgetIds = draft.widgets.map((widget) => widget.id);
    const run = (values = {}) => visitor.post('widget', { widgetId: widgetIds[0], values });
    const rows = async (values = {}) =>
      (await visitor.post('rows', { id: (await run(values)).body.id })).body.rows;
    return { id, visitor, widgetIds, run, rows };
  }

  const table = (sql) => ({ kind: 'table', sql, connectorId });
  const figures = () => ({
    variables: [REGION],
    widgets: [table('select n from figures where region = {{region}}')],
  });

  test('shows stored results, runs nothing, and takes no values', async () => {
    const { id, visitor, run, rows } = await linked({
      widgets: [table('select random(), {{region}} as region')],
      variables: [REGION],
      settings: { query_cache_seconds: 0 },
    });
    const stored = await rows();
    expect(stored).toEqual([[expect.any(Number), 'North']]);
    await admin.api.dashboards.refresh({ id, values: { region: 'South' } });
    expect(await rows()).toEqual(stored);
    expect((await run({ region: 'South' })).status).toBe(400);
    expect(await visitor.open()).toMatchObject({ variables: [], widgets: [{ uses: [] }] });
    await admin.api.dashboards.refresh({ id });
    expect(await rows()).not.toEqual(stored);
  });

  test('when live, runs what is published, with values that are among the options', async () => {
    const { id, widgetIds, run, rows } = await linked({ ...figures(), settings: LIVE });
    await admin.api.widgets.update({ id, widgetId: widgetIds[0], sql: 'select 99' });
    expect([await rows(), await rows({ region: 'South' })]).toEqual([[[1]], [[2]]]);
    expect((await run({ region: "' or true --" })).body.error.message).toBe(
      'Choose another value for region.',
    );
  });

  test("gives a pivot's figures, and not the rows behind them", async () => {
    const pivot = { rows: [{ column: 'region' }], measure: { fn: 'sum', column: 'pay' } };
    const { visitor, run } = await linked({ widgets: [{ sql: STAFF, pivot }] });
    const { id } = (await run()).body;
    expect((await visitor.post('pivot', { id })).body.rows).toEqual([
      ['North', '80000'],
      ['South', '60000'],
    ]);
    await visitor.tryEverything(id, STAFF_COLUMNS);
    expect(visitor.seen()).not.toMatch(ONE_PERSONS_PAY);
  });

  test('when live, changes nothing', async () => {
    const { run } = await linked({ widgets: [table('delete from figures returning n')], settings: LIVE });
    expect((await run()).status).toBe(422);
    expect(
      (await admin.api.queries.execute({ sql: 'select * from figures', connectorId })).rows,
    ).toHaveLength(2);
  });

  test('when live, runs only while its publisher has access, also from the cache', async () => {
    const publisher = await addMember(admin, 'The Publisher');
    await share(admin, connectorId, publisher, ['view', 'use']);
    const { run } = await linked({ ...figures(), settings: { public_live: true } }, publisher);
    expect((await run()).status).toBe(200);
    await share(admin, connectorId, publisher, ['view']);
    expect((await run()).body.error).toEqual({ code: 'query_failed', message: 'This could not be loaded.' });
  });

  test('when live, limits the queries of an address', async () => {
    const choices = Array.from({ length: 50 }, (_, n) => ({
      name: `v${n}`,
      type: 'choice',
      optionsFrom: { sql: 'select 1', connectorId },
    }));
    const sql = `select ${choices.map(({ name }) => `{{${name}}}`).join(', ')}`;
    const { visitor, run } = await linked({
      widgets: [table(sql)],
      variables: choices,
      settings: { public_live: true },
    });
    const answers = await Promise.all(Array.from({ length: 7 }, () => visitor.post('options')));
    expect(answers.map(({ status }) => status).sort()).toEqual([...Array(6).fill(200), 429]);
    expect((await run()).status).toBe(429);
    await server.advance(MINUTE);
    expect((await run()).status).toBe(200);
  });

  test('leaves members their workers, however many visitors wait', async () => {
    const holder = new pg.Client(url.href);
    await holder.connect();
    try {
      await holder.query('select pg_advisory_lock(1)');
      const { run } = await linked({
        widgets: [table('select {{n}} from pg_advisory_xact_lock(1)')],
        variables: [{ name: 'n', type: 'number', value: '0' }],
        settings: LIVE,
      });
      const waiting = ['1', '2', '3'].map((n) => run({ n }));
      await expect
        .poll(
          async () =>
            (await holder.query("select 1 from pg_locks where locktype = 'advisory' and not granted"))
              .rowCount,
        )
        .toBeGreaterThan(0);
      expect((await admin.api.queries.execute({ sql: 'select 7', connectorId })).rows).toEqual([[7]]);
      await holder.query('select pg_advisory_unlock(1)');
      expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual([200, 200, 200]);
    } finally {
      await holder.end();
    }
  });

  test('cannot be linked by someone who may share it but not see its data', async () => {
    const { id } = await linked(figures());
    const sharer = await addMember(admin, 'A Sharer');
    await share(admin, id, sharer, ['view', 'share']);
    await expect(sharer.api.links.create({ id })).rejects.toMatchObject({ code: 'forbidden' });
    expect((await sharer.api.links.list({ id })).items).toMatchObject([{ url: null }]);
  });

  test.each([false, true])(
    'gives away nothing behind its widgets, with public_live %s',
    async (public_live) => {
      const notebook = await notebookWithResults(admin, [{ source: STAFF, name: 'secret_cell' }], {
        name: 'secret-notebook',
      });
      const { id, visitor, widgetIds } = await linked({
        settings: { public_live },
        variables: [
          { name: 'listed', type: 'choice', optionsFrom: { sql: 'select * from secret_table', connectorId } },
          { name: 'secret_unused', type: 'choice', optionsFrom: { sql: "select 'secret-option'" } },
        ],
        widgets: [
          {
            kind: 'chart',
            title: 'Pay',
            notebookId: notebook.id,
            cellId: 'secret_cell',
            chart: BY_REGION,
            text: 'secret-text',
          },
          { kind: 'metric', sql: STAFF, connectorId, chart: BY_REGION },
          table("select 'neighbour' as shown -- secret-sql"),
          table('select * from secret_table'),
          table('select {{listed}}, {{secret_undefined}}'),
          { kind: 'text', text: `[Source](/notebooks/${notebook.id})` },
        ],
      });
      const { widgetId: drafted } = await admin.api.widgets.add({
        id,
        title: 'secret-draft',
        ...table(STAFF),
      });
      const unpublished = await admin.api.dashboards.execute({ id, widgetId: drafted, draft: true });
      const embedder = visitorOf(await admin.api.links.create({ id, chart: 'Pay' }));

      for (const [someone, expected] of [
        [visitor, 3],
        [embedder, 1],
      ]) {
        await someone.post('page');
        await someone.post('options');
        await someone.post('options', { values: { other: '1' } });
        const given = [];
        for (const widgetId of [...widgetIds, drafted]) {
          await someone.post('widget', { widgetId, values: { other: '1' } });
          const { status, body } = await someone.post('widget', { widgetId });
          if (status === 200) given.push(body.id);
        }
        expect(given).toHaveLength(expected);
        for (const resultId of given) await someone.tryEverything(resultId, STAFF_COLUMNS);
        // The chart's result, and the draft's, passed off as the table's.
        const chartRef = given[0].split('.')[1];
        for (const ref of [
          chartRef,
          chartRef.replace(/^[^~]+/, unpublished.result.id),
          unpublished.result.id,
        ])
          expect((await someone.post('rows', { id: `${widgetIds[2]}.${ref}` })).status).toBe(404);

        const secrets = ['secret', 'select', id, notebook.id, connectorId, url.hostname, ...tracesOf(admin)];
        expect(found(secrets, someone.seen())).toEqual([]);
        expect(someone.seen()).not.toMatch(ONE_PERSONS_PAY);
      }
      expect([visitor, embedder].map((someone) => someone.seen().includes('neighbour'))).toEqual([
        true,
        false,
      ]);
    },
  );
});
