// Every byte that a visitor can fetch, searched for what they must not learn.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import {
  BY_REGION,
  found,
  image,
  notebookWithResults,
  ONE_PERSONS_PAY,
  STAFF,
  STAFF_COLUMNS,
  tracesOf,
  visitorOf,
} from './visiting.ts';

let server: InProcessServer;
let admin: Person;
let member: Person;
beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
  member = await addMember(admin);
  await admin.api.links.setPolicy({ allowed: true });
});
afterAll(() => server.stop());

const upload = async (id, variant) =>
  (await admin.api.attachments.upload({ id }, { body: image(variant) })).name;

describeWith(['postgres'], 'a notebook on a database', () => {
  test('shows its text, code and results, and nothing of how they were made', async () => {
    const url = new URL(await createDatabase());
    const connector = await admin.api.connectors.create({ name: 'secret-connector', url: url.href });
    const on = (cell) => ({ connectorId: connector.id, ...cell });
    const { id, cells } = await admin.api.notebooks.create({
      name: 'Figures',
      parameters: [{ name: 'code', type: 'text', value: 'secret-value' }],
      cells: [
        on({ source: 'select length({{code}})::numeric(9, 1) as size' }),
        on({ source: "select 'shown' as word -- secret-source", hideSource: true, name: 'secret_name' }),
        on({ source: "select 'secret' || '-output' as folded", hideOutput: true }),
        on({ source: STAFF, hideSource: true, view: 'chart', chart: BY_REGION }),
        on({ source: STAFF, hideSource: true, view: 'pivot' }),
        { kind: 'javascript', source: "console.log('secret' + '-log'); return [{ n: 1 }]" },
        on({ source: 'select * from secret_table', hideSource: true }),
      ],
    });
    const [shownImage, otherImage] = [await upload(id, 1), await upload(id, 2)];
    const source = `# Pay\n![Logo](attachment:${shownImage}) [Notes](/documents/secret-id) [Web](https://example.com/a)`;
    await admin.api.cells.add({ id, kind: 'markdown', source });
    await share(admin, id, member, ['view', 'comment']);
    await member.api.comments.add({ id, cell: cells[0].id, body: 'secret-comment' });
    await admin.api.notebooks.run({ id });
    const { items: outputs } = await admin.api.notebooks.outputs({ id });
    expect(outputs.map(({ state }) => state)).toEqual([...Array(6).fill('succeeded'), 'failed']);
    const elsewhere = await admin.api.queries.execute({ sql: "select 'secret-elsewhere'" });

    const visitor = visitorOf(await admin.api.links.create({ id }));
    const { body: page } = await visitor.post('page');
    expect(page.cells.map((cell) => [cell.source !== null, cell.result?.view])).toEqual([
      [true, 'table'],
      [false, 'table'],
      [true, undefined],
      [false, 'chart'],
      [false, 'pivot'],
      [true, 'table'],
      [true, undefined],
    ]);
    expect(page.cells[6].source).toContain('[Notes](#) [Web](https://example.com/a)');
    expect((await visitor.post('rows', { id: page.cells[1].result.id })).body.rows).toEqual([['shown']]);
    expect((await visitor.post('pivot', { id: page.cells[4].result.id })).body.totals).toContain('140000');
    expect((await visitor.post('image', { name: shownImage })).status).toBe(200);
    expect((await visitor.post('image', { name: otherImage })).status).toBe(404);

    for (const { cellId, result } of outputs.filter((output) => output.result))
      await visitor.tryEverything(`${cellId}.${result.id}`, STAFF_COLUMNS);
    for (const resultId of [outputs[2].result.id, elsewhere.result.id])
      for (const guess of [resultId, `${cells[0].id}.${resultId}`])
        await visitor.tryEverything(guess, ['folded']);

    const ofDatabase = [connector.id, url.pathname.slice(1), url.hostname, url.username, '9,1', 'int4'];
    const secrets = ['secret-', 'secret_', id, ...ofDatabase, ...tracesOf(admin, member)];
    expect(found(secrets, visitor.seen())).toEqual([]);
    expect(visitor.seen()).not.toMatch(ONE_PERSONS_PAY);
  });
});

test('a result can no longer be read once it is folded, replaced or shown as a chart', async () => {
  const { id, cells } = await notebookWithResults(admin, [{ source: STAFF }]);
  const cellId = cells[0].id;
  const visitor = visitorOf(await admin.api.links.create({ id }));
  const { result } = (await visitor.open()).cells[0];
  const status = async () => (await visitor.post('rows', { id: result.id })).status;
  for (const [change, expected] of [
    [{ hideOutput: true }, 404],
    [{ hideOutput: false, view: 'chart' }, 404],
    [{ view: 'table' }, 200],
  ]) {
    await admin.api.cells.update({ id, cellId, ...change });
    expect(await status()).toBe(expected);
  }
  await admin.api.notebooks.run({ id });
  expect(await status()).toBe(404);
});

test('an embed gives the marks of its chart, and nothing else of its notebook or its rows', async () => {
  const { id } = await notebookWithResults(
    admin,
    [{ source: STAFF, name: 'secret_name', chart: BY_REGION }, { source: "select 'secret-neighbour'" }],
    { name: 'secret-notebook' },
  );
  const name = await upload(id, 3);
  await admin.api.cells.add({ id, kind: 'markdown', source: `![secret-text](attachment:${name})` });
  const visitor = visitorOf(await admin.api.links.create({ id, chart: 'secret_name' }));
  const { result } = (await visitor.post('page')).body;
  const asked = { x: 0, order: 'source', limit: 200, seriesLimit: 12, measures: [{ fn: 'sum', column: 1 }] };
  expect((await visitor.aggregate(result.id, asked)).rows).toEqual([
    ['North', '80000'],
    ['South', '60000'],
  ]);
  for (const narrowing of [{ search: 'secret-ann' }, { filters: [{ column: 1, op: 'gte', value: '70000' }] }])
    expect((await visitor.post('aggregate', { id: result.id, ...asked, ...narrowing })).status).toBe(404);
  expect((await visitor.post('image', { name })).status).toBe(404);
  for (const { cellId, result } of (await admin.api.notebooks.outputs({ id })).items)
    await visitor.tryEverything(`${cellId}.${result.id}`, STAFF_COLUMNS);

  expect(found(['secret', 'select', id, ...tracesOf(admin)], visitor.seen())).toEqual([]);
  expect(visitor.seen()).not.toMatch(ONE_PERSONS_PAY);
});

test('a document shows its text and cards, and not who or what is behind them', async () => {
  const { api } = admin;
  const notebook = await notebookWithResults(
    admin,
    [
      { source: STAFF, name: 'staff', view: 'chart', chart: BY_REGION },
      { source: "select 'secret-removed'", name: 'removed' },
    ],
    { name: 'secret-notebook' },
  );
  const other = await api.documents.create({ name: 'secret-document' });
  const foreign = await api.evidence.pin({ id: other.id, notebookId: notebook.id, cellId: 'removed' });
  const { id } = await api.documents.create({ name: 'Plan', markdown: 'secret-deleted' });
  const [shownImage, otherImage] = [await upload(id, 4), await upload(id, 5)];
  const pin = (cellId, title) => api.evidence.pin({ id, notebookId: notebook.id, cellId, title });
  const [kept, removed] = [await pin('staff', 'Pay'), await pin('removed', 'secret-title')];
  const [answered, open] = [
    await api.questions.ask({ id, prompt: 'When?' }),
    await api.questions.ask({ id, prompt: 'Where?' }),
  ];
  await api.questions.ask({ id, prompt: 'secret-question' });
  await share(admin, id, member, ['view', 'edit']);
  await member.api.questions.answer({ id, questionId: answered.id, text: 'In May' });
  await member.api.questions.draft({ id, questionId: open.id, text: 'secret-draft' });
  await member.api.chat.send({ id, body: 'secret-chat' });
  const markdown = [
    `See [the notes](${server.url}/documents/${other.id}), [figures][f] and [the web](https://example.com/a).`,
    `[![Logo](attachment:${shownImage})](/documents/${other.id})`,
    `[f]: /notebooks/${notebook.id}`,
    ...[kept, foreign].map((evidence) => `<Evidence id="${evidence.id}" />`),
    ...[answered, open].map((question) => `<Question id="${question.id}" />`),
  ].join('\n\n');
  await api.blocks.rewrite({ id, markdown, revision: (await api.blocks.list({ id })).revision });
  await member.api.comments.add({ id, quote: 'the notes', body: 'secret-comment' });

  const visitor = visitorOf(await api.links.create({ id }));
  const { body: page } = await visitor.post('page');
  const shown = [
    'the notes',
    'https://example.com/a',
    'Question: When?',
    'Answer: In May',
    'Question: Where?',
  ];
  expect(found(shown, visitor.seen())).toEqual(shown);
  expect(page.evidence).toMatchObject([{ id: kept.id, title: 'Pay', result: { view: 'chart' } }]);
  expect((await visitor.post('image', { name: shownImage })).status).toBe(200);
  expect((await visitor.post('image', { name: otherImage })).status).toBe(404);
  for (const evidence of [kept, removed, foreign])
    await visitor.tryEverything(`${evidence.id}.${evidence.pin.result.id}`, STAFF_COLUMNS);

  const secrets = ['secret', 'select', id, other.id, notebook.id, foreign.id, ...tracesOf(admin, member)];
  expect(found(secrets, visitor.seen())).toEqual([]);
  expect(visitor.seen()).not.toMatch(ONE_PERSONS_PAY);
});

test('a document follows each edit, and each answer', async () => {
  const { api } = admin;
  const { id } = await api.documents.create({ name: 'Plan', markdown: 'Kept, and taken back' });
  const question = await api.questions.ask({ id, prompt: 'When?' });
  const visitor = visitorOf(await api.links.create({ id }));
  const shown = async () => found(['taken back', 'In May'], JSON.stringify(await visitor.open()));
  expect(await shown()).toEqual(['taken back']);
  await api.questions.answer({ id, questionId: question.id, text: 'In May' });
  expect(await shown()).toEqual(['taken back', 'In May']);
  const markdown = `Kept\n\n<Question id="${question.id}" />`;
  await api.blocks.rewrite({ id, markdown, revision: (await api.blocks.list({ id })).revision });
  expect(await shown()).toEqual(['In May']);
});
