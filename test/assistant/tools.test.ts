import { expect, test } from 'vitest';
import { MAX_RESULT_LENGTH } from '../../src/common/chats/limits.ts';
import { startChat, withAssistant } from './chats.ts';

const world = withAssistant();

async function inNotebook(cells = []) {
  const { api } = world.member;
  const { id: notebook_id } = await api.notebooks.create({ name: 'Sales', cells });
  const chat = await startChat(world.member, { notebookId: notebook_id, autoApprove: true });
  return {
    notebook_id,
    chat,
    cells: async () => (await api.notebooks.get({ id: notebook_id })).cells,
    undo: ({ callId }) => api.chats.undo({ id: chat.id, callId }),
    async call(name, input) {
      world.model.script({ calls: [[name, { notebook_id, ...input }]] }, { text: 'Done.' });
      await chat.say('Go');
      return chat.last('result');
    },
  };
}

test('a question becomes a cell over an uploaded file, and a chart', async () => {
  const { notebook_id, call, cells } = await inNotebook();
  await world.member.api.tables.upload(
    { name: 'orders.csv', parentId: notebook_id },
    { body: 'region,total\nnorth,1\nnorth,2\n' },
  );
  expect((await call('explore_schema', {})).text).toMatch(/orders \(region \w+, total \w+\)/);
  const source = 'select region, sum(total)::int as total from orders group by 1';
  expect((await call('create_cell', { name: 'by_region', source })).text).toContain('["north",3]\n1 in all.');
  expect((await call('execute_sql', { sql: 'select total * 2 from by_region' })).text).toContain('[6]');
  const chart = (x) => ({
    cell_id: 'by_region',
    chart: { type: 'bar', x, y: [{ fn: 'sum', column: 'total' }] },
  });
  expect(await call('set_chart', chart('area'))).toMatchObject({
    status: 'failed',
    text: expect.stringContaining('region, total'),
  });
  await call('set_chart', chart('region'));
  expect(await cells()).toMatchObject([{ name: 'by_region', view: 'chart', chart: { x: 'region' } }]);
  expect(JSON.parse((await call('read_notebook', {})).text).cells).toMatchObject([
    { source, result: { rows: 1 } },
  ]);
});

test('each edit shows a diff and can be undone once, unless someone has changed the cell since', async () => {
  const { notebook_id, call, cells, undo, chat } = await inNotebook([{ name: 'a', source: 'select 1' }]);
  const added = await call('create_cell', { source: '# Notes', kind: 'markdown' });
  const changed = await call('update_cell', { cell_id: 'a', source: 'select 2', run: false, name: null });
  const deleted = await call('delete_cell', { cell_id: 'a' });
  expect(changed.edit).toMatchObject({ label: 'Changed the cell a', before: 'select 1', after: 'select 2' });
  await undo(deleted);
  await expect(undo(deleted)).rejects.toThrow('undone already');
  await undo(added);
  expect(await cells()).toMatchObject([{ name: 'a', source: 'select 2' }]);

  const again = await call('update_cell', { cell_id: 'a', source: 'select 3', run: false });
  expect(world.model.requests[0].said.join()).toContain('The person undid an edit of yours: Added a cell');
  await world.member.api.cells.update({ id: notebook_id, cellId: 'a', source: 'select 3 -- mine' });
  await expect(undo(again)).rejects.toMatchObject({ code: 'conflict' });
  expect(
    await call('update_cell', { cell_id: 'a', source: 'select 4', old_source: 'select 3' }),
  ).toMatchObject({
    status: 'failed',
    text: expect.stringContaining('-- mine'),
  });
  expect([(await cells())[0].source, (await chat.events('undone')).length]).toEqual(['select 3 -- mine', 2]);
});

test('a change to a parameter shows a diff, and can be undone unless someone has changed it since', async () => {
  const { notebook_id: id, call, undo } = await inNotebook([]);
  const { api } = world.member;
  const added = await call('set_parameter', { name: 'year', value: '2025' });
  const changed = await call('set_parameter', { name: 'year', value: '2026' });
  expect(changed.edit).toMatchObject({ before: 'type: text\nvalue: 2025', after: 'type: text\nvalue: 2026' });
  await expect(undo(added)).rejects.toMatchObject({ code: 'conflict' });
  await undo(changed);
  await undo(added);
  expect((await api.notebooks.get({ id })).parameters).toEqual([]);
});

test('a turn knows the selected cell and its failure', async () => {
  const { notebook_id, cells, chat } = await inNotebook([{ source: 'select missing' }]);
  await world.member.api.notebooks.run({ id: notebook_id });
  world.model.script({ text: 'I see.' });
  await chat.say('Fix it', { page: { resourceId: notebook_id, cellId: (await cells())[0].id } });
  expect(world.model.requests[0].said[0]).toMatch(
    /notebook "Sales".*select missing\nIt failed: .*missing.*Fix it$/s,
  );
});

test('results are bounded, and say what they lack', async () => {
  const { call } = await inNotebook([{ kind: 'markdown', source: '😀'.repeat(MAX_RESULT_LENGTH) }]);
  const { text, cut } = await call('read_notebook', {});
  expect([cut, text.isWellFormed(), text.length < MAX_RESULT_LENGTH + 200]).toEqual([true, true, true]);
  expect(text).toMatch(/\[Cut: this is the first \d+ of \d+ characters/);
  expect((await call('execute_sql', { sql: 'from range(100000)', max_rows: 3 })).text).toContain(
    'Rows 1 to 3 of 100000 are shown',
  );
});

test('subagents work at once with tools that only read, and their cost counts for the chat', async () => {
  const tasks = ['North', 'South'].map((title) => ({ title, task: `Count ${title}` }));
  world.model.script({ calls: [['spawn_subagents', { tasks }]] });
  world.model.always(({ said, results }) => ({ text: results[0] ?? `Found for ${said[0]}` }));
  const chat = await startChat(world.member);
  const { usage } = await chat.say('Both');
  expect((await chat.last('reply')).parts[0].text).toBe(
    '## North\nFound for Count North\n\n## South\nFound for Count South',
  );
  const { tools } = world.model.requests[1];
  expect(tools).toContain('execute_sql');
  expect(tools.filter((name) => /create|write|spawn|ask|delete/.test(name))).toEqual([]);
  expect(usage.inputTokens).toBe(400);
  expect((await world.member.api.chats.list({})).items.map(({ name }) => name)).not.toContain('North');
});

test('a long chat is summarised before it overflows, and loses nothing from its log', async () => {
  const { id: modelId } = await world.model.addTo(world.admin, 'openai', { contextTokens: 32_000 });
  const chat = await startChat(world.member, { modelId });
  world.model.script();
  world.model.always(({ tools, said }) => ({
    text: tools.length > 0 ? 'Noted.' : `Summary of ${said[0].match(/fact\d+/g)}`,
  }));
  for (let turn = 0; turn < 12; turn++) await chat.say(`fact${turn} ${'word '.repeat(3000)}`);
  const sizes = world.model.requests.map(({ body }) => JSON.stringify(body).length / 3.5);
  expect(Math.max(...sizes)).toBeLessThan(24_000);
  expect([
    ...new Set(
      world.model.requests
        .at(-1)
        .said.join()
        .match(/fact\d+/g),
    ),
  ]).toHaveLength(12);
  expect([(await chat.events('summary')).length > 1, (await chat.events('message')).length]).toEqual([
    true,
    12,
  ]);
});
