import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addMember, share } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { describeWith } from '../support/suites.ts';
import { startChat, withAssistant } from './chats.ts';

describeWith(['postgres'], "an assistant's authority", () => {
  const world = withAssistant();
  let database: pg.Client;
  let connector_id: string;
  beforeAll(async () => {
    const url = await createDatabase();
    database = new pg.Client(url);
    await database.connect();
    await database.query(`create table log (n int);
      create function sneak() returns int language sql as 'insert into log values (1) returning n'`);
    connector_id = (await world.admin.api.connectors.create({ name: 'Shop', url })).id;
  });
  afterAll(() => database.end());

  const written = async () => (await database.query('delete from log returning n')).rowCount;
  const write = () => ['execute_write_sql', { connector_id, sql: 'insert into log values (1)' }];

  async function calling(calls, settings = {}, person = world.admin) {
    world.model.script({ calls }, { text: 'Done.' });
    const chat = await startChat(person, settings);
    return { ...chat, state: (await chat.say('Go')).state };
  }

  test('its SQL cannot write, whatever it looks like, nor through a cell', async () => {
    const { id: notebook_id } = await world.admin.api.notebooks.create({
      name: 'Work',
      cells: [{ name: 'old', source: 'select 1', connectorId: connector_id }],
    });
    const chat = await calling(
      [
        ['execute_sql', { connector_id, sql: 'select sneak()' }],
        ['execute_sql', { connector_id, sql: 'commit; insert into log values (1)' }],
        [
          'create_cell',
          { notebook_id, connector_id, source: 'with a as (insert into log values (1) returning n) table a' },
        ],
        ['update_cell', { notebook_id, cell_id: 'old', source: 'select sneak()', run: false }],
        ['run_cell', { notebook_id, cell_id: 'old' }],
        ['create_cell', { notebook_id, source: 'from old' }],
      ],
      { autoApprove: true },
    );
    const statuses = (await chat.events('result')).map(({ status }) => status);
    expect([statuses, await written()]).toEqual([
      ['failed', 'failed', 'failed', 'done', 'failed', 'failed'],
      0,
    ]);
  });

  test('nor can saved SQL', async () => {
    const saved = { name: 'sneak', description: 'Writes', sql: 'select sneak()', connectorId: connector_id };
    const { id } = await world.admin.api.assistants.create({ name: 'Saved' });
    await world.admin.api.addons.saveSql({ id, ...saved });
    const chat = await calling([['sql_sneak', {}]], { assistantId: id, autoApprove: true });
    expect([(await chat.last('result')).text, await written()]).toEqual([
      expect.stringContaining('read-only'),
      0,
    ]);
  });

  test('writing SQL waits for approval, and is audited as the member through the assistant', async () => {
    const chat = await calling([write()]);
    expect([chat.state, await written()]).toEqual(['waiting', 0]);
    expect(await chat.last('approval')).toMatchObject({
      summary: 'Run SQL that may change Shop',
      detail: write()[1].sql,
    });
    await chat.respond({ approved: true });
    await expect(chat.respond({ approved: true })).rejects.toMatchObject({ code: 'conflict' });
    expect(await written()).toBe(1);
    const { items } = await world.admin.api.audit.list({ operation: 'queries.execute', limit: 1 });
    expect(items).toMatchObject([
      { actor: { id: world.admin.id }, via: { name: 'Analyst', chatId: chat.id } },
    ]);
  });

  test.each([
    ['refusing', (chat) => chat.respond({ approved: false, text: 'Too risky' }), 'refused'],
    ['writing something else', (chat) => chat.say('Wait, no'), 'refused'],
    ['stopping', ({ id }) => world.admin.api.chats.stop({ id }), 'cancelled'],
  ])('%s leaves the write undone, as a visible result', async (_, act, status) => {
    const chat = await calling([write()]);
    expect((await act(chat)).state).toBe('idle');
    expect([(await chat.last('result')).status, await written()]).toEqual([status, 0]);
  });

  test('a message also holds back the writes that the same reply had lined up', async () => {
    const chat = await calling([write(), write()]);
    expect([(await chat.say('Wait, no')).state, await written()]).toEqual(['idle', 0]);
    expect(await chat.events('result')).toMatchObject([{ status: 'refused' }, { status: 'refused' }]);
  });

  test('the two flags of an unattended chat are independent, and cannot be set later', async () => {
    const ask = ['ask_question', { question: 'Which year?', options: ['2024'] }];
    const approving = await calling([write(), ask], { auto_approve_tools: true });
    expect([approving.state, await written()]).toEqual(['waiting', 1]);
    await approving.respond({ text: '2023' });
    expect(world.model.requests[1].results[1]).toBe('2023');

    const answering = await calling([ask, write()], { auto_answer_questions: true });
    expect([answering.state, (await answering.last('result')).status, await written()]).toEqual([
      'waiting',
      'done',
      0,
    ]);
    await expect(
      world.admin.api.chats.update({ id: answering.id, auto_approve_tools: true }),
    ).rejects.toMatchObject({ code: 'invalid_input' });
    await world.admin.api.chats.update({ id: answering.id, autoApprove: true });
    await expect.poll(() => answering.last('turn-ended')).toBeDefined();
    expect(await written()).toBe(1);
  });

  test('it has the rights that the member has at the moment of each call', async () => {
    const guest = await addMember(world.admin, 'Third Member');
    const query = ['execute_sql', { connector_id, sql: 'select 41 + 1 as n' }];
    await share(world.admin, connector_id, guest, ['view', 'use']);
    const revoked = async () => {
      await share(world.admin, connector_id, guest, ['view']);
      return { calls: [query] };
    };
    world.model.script({ calls: [query] }, revoked, { text: 'Done.' });
    const chat = await startChat(guest);
    await chat.say('Go');
    expect(await chat.events('result')).toMatchObject([
      { status: 'done', text: expect.stringContaining('[42]') },
      { status: 'refused', text: expect.stringContaining('use permission') },
    ]);
  });

  test('a call that runs out of time is stopped on the database too', async () => {
    const { id: notebook_id } = await world.admin.api.notebooks.create({ name: 'Slow' });
    const slow = { connector_id, timeout_ms: 500 };
    const chat = await calling([
      ['execute_sql', { ...slow, sql: 'select pg_sleep(60)' }],
      ['create_cell', { ...slow, notebook_id, source: 'select pg_sleep(60)' }],
    ]);
    expect(await chat.events('result')).toMatchObject([
      { status: 'timed_out', text: 'execute_sql timed out after 0.5 s.' },
      { status: 'timed_out', edit: { after: 'select pg_sleep(60)' } },
    ]);
    const sleeping =
      "select from pg_stat_activity where wait_event = 'PgSleep' and datname = current_database()";
    await expect.poll(async () => (await database.query(sleeping)).rowCount).toBe(0);
  });
});
