import { beforeAll, beforeEach, expect, test } from 'vitest';
import { follow, startChat, withAssistant } from '../assistant/chats.ts';
import { visitorOf } from '../links/visiting.ts';
import { connect, use } from '../mcp/clients.ts';
import { notebookOf, rowsOf } from '../notebooks/rig.ts';
import { startRoom } from '../planner/room.ts';
import { handleOn, scheduleOf } from '../schedules/rig.ts';
import { addMember, clientOf, type Person, share } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { ENABLED, NEEDS, useClickHouse, warehouseOf } from './rig.ts';

const PAY = 47110815;
const NOT_FOUND = { code: 'not_found' };
const leaks = (answer: unknown) => JSON.stringify(answer).includes(String(PAY));

describeWith(NEEDS, 'a personal result', () => {
  const clickhouse = useClickHouse();
  const world = withAssistant({ env: ENABLED });
  /** `owner` may read salaries, and `other` may not. `overseer` is an admin, in admin mode. */
  let [owner, other, overseer] = [] as Person[];
  let warehouse: Awaited<ReturnType<typeof warehouseOf>>;
  let connectorId: string;
  beforeAll(async () => {
    const { admin, member } = world;
    [owner, other] = [member, await addMember(admin, 'Third Member')];
    const { token } = await admin.api.tokens.create({ name: 'In admin mode' });
    overseer = { ...admin, token, api: clientOf(admin.url, token) };
    await overseer.api.auth.setAdminMode({ on: true });
    await admin.api.links.setPolicy({ allowed: true });
  });
  beforeEach(async () => {
    warehouse = await warehouseOf(clickhouse, world.admin);
    connectorId = warehouse.connectorId;
    await warehouse.grant(owner, 'salaries');
  });

  const pay = () => ({ name: 'pay', source: 'select pay from salaries', connectorId });

  async function sharedNotebook(...cells) {
    const notebook = await notebookOf(owner, ...cells);
    await share(owner, notebook.id, other, ['view', 'run', 'edit', 'share']);
    return notebook;
  }

  async function expectOwnersAlone(id: string) {
    expect(await owner.api.results.get({ id })).toMatchObject({ personal: true });
    for (const { api } of [other, overseer]) {
      await expect(api.results.rows({ id })).rejects.toMatchObject(NOT_FOUND);
      await expect(api.queries.execute({ sql: 'from r', results: { r: id } })).rejects.toMatchObject(
        NOT_FOUND,
      );
    }
  }

  async function published(definition) {
    const { id, draft } = await owner.api.dashboards.create({ name: 'Pay', ...definition });
    await owner.api.dashboards.publish({ id, fingerprint: draft.fingerprint });
    await share(owner, id, other, ['view', 'view_with_data']);
    const widgetId = draft.widgets[0].id;
    return { id, widgetId, look: ({ api }: Person) => api.dashboards.execute({ id, widgetId }) };
  }

  test('in a notebook is its maker’s alone, with all that is made from it, errors too', async () => {
    const notebook = await sharedNotebook(
      pay(),
      'select pay from pay',
      { kind: 'javascript', source: 'return tables.pay' },
      'create temp table kept as from pay',
      'from kept',
      'select error(pay::text) from kept',
      { source: "select toDate(concat(toString(pay), 'x')) from salaries", connectorId },
      'select 1 as open',
    );
    const own = await notebook.run();
    expect(own.map(({ state }) => state).join()).toBe(`${'succeeded,'.repeat(5)}failed,failed,succeeded`);
    expect([await rowsOf(owner, own[4]), leaks(own[5].error)]).toEqual([[[PAY]], true]);
    for (const { result } of own.slice(0, 5)) await expectOwnersAlone(result.id);
    for (const viewer of [other, overseer])
      expect((await notebook.outputs(viewer)).map(({ cellId }) => cellId)).toEqual([notebook.ids[7]]);

    const visitor = visitorOf(await owner.api.links.create({ id: notebook.id }));
    const { id: refused } = own[0].result;
    expect(JSON.stringify(await visitor.open())).not.toContain(refused);
    expect((await visitor.post('rows', { id: `${notebook.ids[0]}.${refused}` })).status).toBe(404);

    await owner.api.resources.trash({ id: notebook.id });
    await owner.api.resources.purge({ id: notebook.id });
    await world.server.advance(0);
    const left = world.server.platform.store.db.selectFrom('results').select('id').where('id', '=', refused);
    expect(await left.execute()).toEqual([]);
  });

  test('each member has their own run, first rows and result of one cell', async () => {
    const slow =
      'select currentUser() as who, sleepEachRow(0.002) from numbers(100000) settings max_block_size = 250';
    const notebook = await sharedNotebook(
      { name: 'me', source: 'select currentUser() as who', connectorId },
      'from me',
      { source: slow, connectorId },
    );
    const [, derived, long] = notebook.ids;
    await Promise.all([owner, other].map((person) => notebook.run({ cellIds: [derived] }, person)));
    for (const person of [owner, other])
      expect(await rowsOf(person, (await notebook.outputs(person))[1])).toEqual([
        [await warehouse.userOf(person)],
      ]);

    await notebook.run({ cellIds: [long], wait: false });
    await expect.poll(async () => (await notebook.outputs())[2]?.preview, { timeout: 30_000 }).toBeTruthy();
    await other.api.notebooks.cancel({ id: notebook.id });
    expect([(await notebook.outputs(other)).length, await notebook.outputs(overseer)]).toEqual([2, []]);
    await notebook.reaches(['succeeded', 'succeeded', 'running']);
    await owner.api.notebooks.cancel({ id: notebook.id });
    await notebook.reaches(['succeeded', 'succeeded', 'cancelled']);
  });

  test('is deleted when its maker leaves the org', async () => {
    const notebook = await sharedNotebook({ source: 'select 1', connectorId });
    const leaver = await addMember(world.admin, 'Fourth Member');
    await share(owner, notebook.id, leaver, ['view', 'run']);
    const ids = [(await notebook.run({}, leaver))[0].result.id, (await notebook.run())[0].result.id];
    await world.admin.api.members.remove({ id: leaver.id });
    await world.server.advance(0);
    const left = world.server.platform.store.db.selectFrom('results').select('id').where('id', 'in', ids);
    expect(await left.execute()).toEqual([{ id: ids[1] }]);
  });

  test('becomes evidence only by its maker’s pin', async () => {
    const notebook = await sharedNotebook(pay());
    const [{ result }] = await notebook.run();
    const { id } = await owner.api.documents.create({ name: 'Plan' });
    await share(owner, id, other, ['view', 'edit']);
    const pin = { id, notebookId: notebook.id, cellId: 'pay' };
    for (const { api } of [other, overseer])
      await expect(api.evidence.pin(pin)).rejects.toMatchObject({ code: 'conflict' });
    const card = await owner.api.evidence.pin(pin);
    expect((await other.api.results.rows({ id: card.pin.result.id })).rows).toEqual([[PAY]]);
    await expectOwnersAlone(result.id);
  });

  test('is out of the Planner’s reach, since the whole room reads along', async () => {
    const notebook = await sharedNotebook(pay());
    const [{ result }] = await notebook.run();
    const room = await startRoom(owner);
    const sql = { sql: 'select pay from salaries', connector_id: connectorId };
    const calls = [
      ['execute_sql', sql],
      ['explore_schema', { connector_id: connectorId }],
      ['pin_evidence', { title: 'Pay', ...sql }],
      ['pin_evidence', { title: 'Pay', notebook_id: notebook.id, cell_id: 'pay' }],
      ['execute_sql', { sql: 'from pay', notebook_id: notebook.id }],
      ['read_result', { result_id: result.id }],
      ['read_notebook', { notebook_id: notebook.id }],
    ];
    world.model.script(...calls.map((call) => ({ calls: [call] })), { text: 'Done.' });
    await owner.api.chat.send({ id: room.id, body: '@planner go' });
    await room.settled();
    const { results } = world.model.requests.at(-1);
    expect(results.slice(0, 3)).toEqual(Array(3).fill(expect.stringContaining('own database user')));
    expect([results.length, leaks(results), (await owner.api.evidence.list({ id: room.id })).items]).toEqual([
      7,
      false,
      [],
    ]);
  });

  test('reaches its maker’s assistant and MCP client, in a chat that admin mode does not open', async () => {
    const sql = { sql: 'select pay, currentUser() from salaries', connector_id: connectorId };
    const [own, others] = await Promise.all([connect(owner), connect(other)]);
    expect(await use(own, 'execute_sql', sql)).toContain(await warehouse.userOf(owner));
    await expect(use(others, 'execute_sql', sql)).rejects.toThrow('Not enough privileges');
    await Promise.all([own.close(), others.close()]);

    const chat = await startChat(owner);
    world.model.script({ calls: [['execute_sql', sql]] }, { text: 'Done.' });
    await chat.say('What is the pay?');
    expect(leaks(await chat.events())).toBe(true);
    await expect(overseer.api.chats.events({ id: chat.id })).rejects.toMatchObject({ code: 'forbidden' });
    const seen = follow(overseer, chat.id);
    await expect.poll(() => seen.closed, { timeout: 20_000 }).toBeDefined();
    expect(seen.events).toEqual([]);
    await expect(share(overseer, chat.id, overseer, ['view'])).rejects.toMatchObject({ code: 'forbidden' });
    await share(owner, chat.id, overseer, ['view']);
    expect(leaks(await overseer.api.chats.events({ id: chat.id }))).toBe(true);
  });

  test('on a dashboard is cached for each viewer, and refused once they lose access', async () => {
    const { look } = await published({
      settings: { query_cache_seconds: 3600 },
      widgets: [{ kind: 'table', sql: 'select currentUser()', connectorId }],
    });
    for (const cached of [false, true]) {
      for (const person of [owner, other])
        expect(await look(person)).toMatchObject({ cached, rows: [[await warehouse.userOf(person)]] });
    }
    await expectOwnersAlone((await look(owner)).result.id);
    await share(world.admin, connectorId, other, ['view']);
    await expect(look(other)).rejects.toMatchObject({
      code: 'forbidden',
      message: expect.stringContaining('never lent'),
    });
  });

  test('stays out of what a dashboard has cached for others, also once it is derived', async () => {
    const notebook = await sharedNotebook(pay(), 'from pay');
    const { id, widgetId, look } = await published({
      settings: { query_cache_seconds: 3600 },
      widgets: [{ kind: 'table', notebookId: notebook.id, cellId: notebook.ids[1] }],
    });
    const cached = async ({ api }: Person) =>
      (await api.dashboards.cached({ id, widgetIds: [widgetId] })).items;
    await expectOwnersAlone((await look(owner)).result.id);
    expect(await cached(owner)).toMatchObject([{ rows: [[PAY]] }]);
    for (const viewer of [other, overseer]) {
      expect(await cached(viewer)).toEqual([]);
      await expect(look(viewer)).rejects.toThrow('Not enough privileges');
    }
    await warehouse.revoke(owner, 'salaries');
    expect(await cached(owner)).toEqual([]);
  });

  test.each([false, true])(
    'is not shown on a public dashboard (live: %s), even as a default value',
    async (public_live) => {
      const notebook = await sharedNotebook(pay(), 'from pay');
      const variable = {
        name: 'pay',
        type: 'choice',
        value: null,
        optionsFrom: { sql: pay().source, connectorId },
      };
      for (const definition of [
        { widgets: [{ kind: 'table', notebookId: notebook.id, cellId: notebook.ids[1] }] },
        { widgets: [{ kind: 'table', sql: 'select {{pay}} as pay' }], variables: [variable] },
      ]) {
        const { id, widgetId, look } = await published({ ...definition, settings: { public_live } });
        expect(leaks((await look(owner)).rows)).toBe(true);
        const visitor = visitorOf(await owner.api.links.create({ id }));
        const answers = [
          await visitor.post('widget', { widgetId, values: {} }),
          await visitor.post('options', { values: {} }),
        ];
        expect([answers[0].status, leaks(answers)]).toEqual([public_live ? 422 : 409, false]);
      }
    },
  );

  test('of a schedule is its owner’s, in its history and in the notebook', async () => {
    const notebook = await sharedNotebook(pay(), 'from pay');
    const schedule = await scheduleOf(owner, { notebookId: notebook.id });
    const { steps } = await schedule.fire();
    for (const { resultId } of steps) await expectOwnersAlone(resultId);
    expect([await rowsOf(owner, (await notebook.outputs())[1]), await notebook.outputs(other)]).toEqual([
      [[PAY]],
      [],
    ]);

    await owner.api.cells.update({
      id: notebook.id,
      cellId: notebook.ids[1],
      source: 'select error(pay::text) from pay',
    });
    expect(leaks(await schedule.fire())).toBe(true);
    const overseen = handleOn(overseer, schedule.id);
    const history = await overseen.history();
    expect([leaks([history, await overseen.get()]), history.map(({ status }) => status)]).toEqual([
      false,
      ['failed', 'succeeded'],
    ]);
    expect(history[1].steps).toMatchObject(Array(2).fill({ rowCount: null, resultId: null }));

    const { id } = await published({ widgets: [{ kind: 'table', sql: pay().source, connectorId }] });
    await expectOwnersAlone((await (await scheduleOf(owner, { dashboardId: id })).fire()).steps[0].resultId);
  });
});
