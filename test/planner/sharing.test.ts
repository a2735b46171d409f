import { afterAll, expect, test } from 'vitest';
import { withAssistant } from '../assistant/chats.ts';
import { pushedWorkspace, removeScratchDirs } from '../repositories/clones.ts';
import { addMember, share } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { describeWith } from '../support/suites.ts';
import { startRoom } from './room.ts';

const world = withAssistant();
afterAll(removeScratchDirs);

/** The member asks, and the model makes each call in turn. A function runs between two calls, and gives the next. */
async function resultsOf(room, ...steps) {
  const scripts = steps.map((step) => async (asked) => ({
    calls: [typeof step === 'function' ? await step(asked) : step],
  }));
  world.model.script(...scripts, { text: 'Done.' });
  await world.member.api.chat.send({ id: room.id, body: '@planner go' });
  await room.settled();
  return world.model.requests.at(-1).results;
}

const NOT_SHAREABLE = expect.stringContaining('Second Member may not share');

test('it reads notebooks, tables and documents only while the asker could share them', async () => {
  const { admin, member } = world;
  const room = await startRoom(member);
  const table = await admin.api.tables.upload({ name: 'salaries.csv' }, { body: 'n\n4711\n' });
  const notebook = await admin.api.notebooks.create({
    name: 'Secret figures',
    cells: [{ name: 'pay', source: 'select 4711' }],
  });
  const [output] = (await admin.api.notebooks.run({ id: notebook.id })).items;
  const other = await admin.api.documents.create({ name: 'Secret notes', markdown: 'Pay 4711' });
  const card = await admin.api.evidence.pinQuery({ id: other.id, sql: 'select 4711' });
  const grant = (actions) =>
    Promise.all([table, notebook, other].map(({ id }) => share(admin, id, member, actions)));
  const reads = [
    ['read_notebook', { notebook_id: notebook.id }],
    ['read_document', { document_id: other.id }],
    ['read_result', { result_id: output.result.id }],
    ['execute_sql', { sql: 'from pay', notebook_id: notebook.id }],
    ['execute_sql', { sql: 'from salaries' }],
    ['pin_evidence', { title: 'Pay', sql: 'from salaries' }],
    ['pin_evidence', { title: 'Pay', notebook_id: notebook.id, cell_id: 'pay' }],
    ['read_evidence', { document_id: other.id, evidence_id: card.id }],
  ];
  const lists = [
    ['search', { text: 'secret' }],
    ['explore_schema', {}],
  ];

  await grant(['view']);
  const refused = await resultsOf(room, ...reads, ...lists);
  expect(refused.slice(0, 2)).toEqual([NOT_SHAREABLE, NOT_SHAREABLE]);
  expect([refused.slice(-2), /4711/.test(refused.join())]).toEqual([['[]', '0 tables.'], false]);

  await grant(['view', 'share']);
  const revoked = async ({ results }) => {
    await grant(['view']);
    return ['read_result', { result_id: /result_id: (\w+)/.exec(results[4])[1] }];
  };
  expect(await resultsOf(room, ...reads, revoked)).toEqual([
    ...reads.map(() => expect.stringContaining('4711')),
    NOT_SHAREABLE,
  ]);
});

describeWith(['postgres'], 'on a connector', () => {
  test('it queries only where the asker could share, and never writes', async () => {
    const { admin, member } = world;
    const room = await startRoom(member);
    const { id: connector_id } = await admin.api.connectors.create({
      name: 'Warehouse',
      url: await createDatabase(),
    });
    await admin.api.queries.execute({ connectorId: connector_id, sql: 'create table log (n int)' });
    const uses = (sql) => [
      ['execute_sql', { connector_id, sql }],
      ['pin_evidence', { connector_id, sql, title: 'Log' }],
    ];
    await share(admin, connector_id, member, ['view', 'use']);
    expect(
      await resultsOf(
        room,
        ['list_connectors', {}],
        ['explore_schema', { connector_id }],
        ...uses('select 1'),
      ),
    ).toEqual(['[]', NOT_SHAREABLE, NOT_SHAREABLE, expect.stringContaining('share permission')]);

    await share(admin, connector_id, member, ['view', 'use', 'share']);
    const results = await resultsOf(
      room,
      ...uses('insert into log values (1) returning n'),
      ...uses('select count(*)::int from log'),
    );
    expect(results.map((text) => /read.only|\[0\]/.exec(text)?.[0])).toEqual([
      'read-only',
      'read-only',
      '[0]',
      '[0]',
    ]);
    const [{ id: evidenceId, query }] = (await member.api.evidence.list({ id: room.id })).items;
    const { resultId } = await member.api.evidence.compare({ id: room.id, evidenceId });
    const { pinCount } = await member.api.evidence.refresh({ id: room.id, evidenceId, resultId });
    expect([query.source, pinCount]).toEqual(['Warehouse', 2]);
  });
});

test('it is bound to its own document, and to a workspace that the room may see', async () => {
  const { admin, member, model } = world;
  const room = await startRoom(member);
  const other = await member.api.documents.create({ name: 'Other' });
  const insert = { operations: [{ op: 'insert', markdown: 'Here' }] };
  expect(await resultsOf(room, ['edit_document', { ...insert, document_id: other.id }])).toEqual([
    expect.stringContaining('only in its own document'),
  ]);
  expect(model.requests[0].tools.filter((name) => /file|commit|write|question|subagent/.test(name))).toEqual(
    [],
  );

  const shop = await pushedWorkspace(admin, 'Shop');
  const own = await pushedWorkspace(member, 'Own');
  const reader = await addMember(admin, 'Third Member');
  await share(admin, shop.id, member, ['view']);
  await member.api.documents.tie({ id: room.id, workspaceId: shop.id });
  const read = ['read_file', { path: 'README.md' }];
  const after = (change) => () => change().then(() => read);
  const results = await resultsOf(
    room,
    read,
    ['read_file', { path: 'README.md', workspace_id: own.id }],
    after(() => share(member, room.id, reader, ['view'])),
    after(() => share(admin, shop.id, member, ['view', 'share'])),
  );
  expect(results).toEqual([
    '1\t# Example',
    expect.stringContaining('only its own'),
    expect.stringContaining('Some readers'),
    '1\t# Example',
  ]);
});

test('it drafts and revises the graph of its own document, once no question is open', async () => {
  const { api } = world.member;
  const room = await startRoom(world.member);
  const other = await api.documents.create({ name: 'Another plan' });
  const question = await api.questions.ask({ id: room.id, prompt: 'Which cache?' });
  const draft = (title, more = {}) => [
    'draft_graph',
    { tasks: [{ id: 'a', title, goal: 'Do it' }], ...more },
  ];
  const results = await resultsOf(
    room,
    draft('Too soon'),
    () => api.questions.withdraw({ id: room.id, questionId: question.id }).then(() => draft('First')),
    draft('Blind'),
    ['read_implementation', {}],
    draft('Second', { graph_revision: 1 }),
    draft('Elsewhere', { document_id: other.id }),
  );
  expect(results).toEqual(
    ['an open question', 'missionId', 'has a graph already', '"First"', 'missionId', 'its own document'].map(
      (words) => expect.stringContaining(words),
    ),
  );
  const [{ id }] = (await api.missions.list({ documentId: room.id })).items;
  expect(await api.missions.get({ id })).toMatchObject({ state: 'draft', tasks: [{ title: 'Second' }] });
});
