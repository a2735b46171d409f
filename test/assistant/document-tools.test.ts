import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { pushedWorkspace, removeScratchDirs } from '../repositories/clones.ts';
import { share } from '../support/people.ts';
import { startChat, withAssistant } from './chats.ts';

const world = withAssistant();
afterAll(removeScratchDirs);

async function toolsOn(target) {
  const chat = await startChat(world.member);
  return Object.assign(
    async (name, input = {}) => {
      world.model.script({ calls: [[name, { ...target, ...input }]] }, { text: 'Done.' });
      await chat.say('Go');
      return chat.last('result');
    },
    { undo: ({ callId }) => world.member.api.chats.undo({ id: chat.id, callId }) },
  );
}

async function documentOf(markdown) {
  const { api } = world.member;
  const { id } = await api.documents.create({ name: 'Plan', markdown });
  const blocks = async () => (await api.blocks.list({ id })).items;
  const texts = async () => (await blocks()).map((block) => block.markdown);
  return { id, api, blocks, texts };
}

test('an edit shows a diff, is marked as made for the member, and is undone by one call', async () => {
  const { id, api, blocks, texts } = await documentOf('# Plan\n\nUse a cache.\n\nOld news.\n');
  const call = await toolsOn({ document_id: id });
  const [title, cache, old] = await blocks();
  expect((await call('read_document')).text).toContain(`@@ ${cache.id} ${cache.digest}\nUse a cache.`);
  await api.blocks.edit({
    id,
    operations: [{ op: 'replace', id: cache.id, digest: cache.digest, markdown: 'Use a cache. Soon.' }],
  });
  const stale = await call('edit_document', {
    operations: [{ op: 'delete', id: cache.id, digest: cache.digest }],
  });
  expect(stale).toMatchObject({ status: 'failed', text: expect.stringContaining('Use a cache. Soon.') });

  const faulty = await call('edit_document', {
    operations: [
      { op: 'substitute', id: cache.id, find: 'Soon', markdown: '' },
      { op: 'delete', id: old.id },
    ],
  });
  expect(faulty.text).toBe('operations.1.digest: is required.');

  const edited = await call('edit_document', {
    operations: [
      { op: 'substitute', id: cache.id, find: 'a cache', markdown: '$& Redis', digest: null },
      { op: 'delete', id: old.id, digest: old.digest, markdown: '', find: '', after: '' },
      { op: 'insert', markdown: 'Why.', after: title.id },
    ],
  });
  expect(edited.edit).toMatchObject({
    label: '1 block added, 1 block changed, 1 block removed',
    before: 'Use a cache. Soon.\n\nOld news.',
    after: expect.stringMatching(/^Why\.\n\nUse \\?\$& Redis\. Soon\.$/),
  });
  expect((await api.blocks.marks({ id })).items[0].by).toMatchObject([
    { id: world.member.id, via: 'Analyst' },
  ]);
  await call.undo(edited);
  expect(await texts()).toEqual(['# Plan', 'Use a cache. Soon.', 'Old news.']);
});

test('the reversal of any edit gives the text back', async () => {
  const step = fc.record({
    op: fc.constantFrom('insert', 'replace', 'split', 'move', 'delete'),
    side: fc.constantFrom('after', 'before'),
    other: fc.integer({ min: 1, max: 4 }),
    index: fc.nat(4),
  });
  const steps = fc.uniqueArray(step, { minLength: 1, selector: ({ index }) => index });
  const property = fc.asyncProperty(steps, async (chosen) => {
    const { id, api, blocks, texts } = await documentOf('# Zero\n\nOne\n\n- Two\n\nThree\n\n> Four\n');
    const [all, before] = [await blocks(), await texts()];
    const operations = chosen.map(({ op, side, other, index }) => {
      const touched = { id: all[index].id, digest: all[index].digest };
      const place = { [side]: all[(index + other) % 5].id };
      if (op === 'insert') return { op, markdown: `New ${index}`, ...place };
      if (op === 'split')
        return { op: 'replace', ...touched, markdown: `Start\n\n${before[index]} too\n\nEnd` };
      return { op, ...touched, ...{ replace: { markdown: '## Other' }, move: place }[op] };
    });
    const { reversal } = await api.blocks.edit({ id, operations, reversible: true });
    if (reversal.operations.length > 0) await api.blocks.edit({ id, operations: reversal.operations });
    expect((await texts()).filter(Boolean)).toEqual(before);
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test('a long document is read whole in pages, and a cut block has no digest', async () => {
  const long = 'word '.repeat(7000).trim();
  const { id } = await documentOf(`# Top\n\n${long}\n\n## Last\n`);
  const call = await toolsOn({ document_id: id });
  const pages = [await call('read_document')];
  for (;;) {
    const [, from, offset = 0] = /with from (\w+)(?: and offset (\d+))?\.\]$/.exec(pages.at(-1).text) ?? [];
    if (!from) break;
    pages.push(await call('read_document', { from, offset: Number(offset) }));
  }
  expect(pages.map(({ cut, text }) => [cut, text.includes('(cut)')])).toEqual([
    [false, false],
    [false, true],
    [false, false],
  ]);
  expect(pages.flatMap(({ text }) => text.match(/word/g) ?? [])).toHaveLength(7000);
  expect((await call('read_document', { from: '', offset: 500 })).text).toContain('\n# Top');
  expect((await call('read_document', { outline: true })).text).toMatch(/# Top\n\n@@ \w+ \S+\n## Last/);
});

test('questions, decisions and comments are read and written, and closed by people alone', async () => {
  const { id, api, blocks } = await documentOf('Use a cache.\n');
  const call = await toolsOn({ document_id: id });
  await call('ask_team', { question: 'Which?', options: [{ label: 'Redis' }, { label: 'Memory' }] });
  expect((await call('list_decisions')).text).toMatch(/by Analyst, for Second Member: Which\?\n- Redis/);
  const [question] = (await api.questions.list({ id })).items;
  const { decision } = await api.questions.answer({ id, questionId: question.id, choices: ['Redis'] });
  expect((await call('list_decisions')).text).toContain(`Decision ${decision.id} (pending)`);
  await call('link_decision', { decision_id: decision.id, block_ids: [(await blocks())[0].id] });
  expect((await api.decisions.list({ id })).items).toMatchObject([{ link: 'linked' }]);

  const thread = await api.comments.add({ id, quote: 'cache', body: 'Why?' });
  await call('add_comment', { thread_id: thread.id, text: 'Speed.' });
  expect((await call('list_comments')).text).toBe(
    `Thread ${thread.id} on "cache"\nSecond Member: Why?\nAnalyst, for Second Member: Speed.`,
  );
  expect(world.model.requests[0].tools.filter((name) => /answer|accept/.test(name))).toEqual([]);
});

test("a query's result is pinned without a notebook, and refreshed by those who may share its tables", async () => {
  const { id, api } = await documentOf('Figures.\n');
  const call = await toolsOn({ document_id: id });
  const table = await api.tables.upload({ name: 'hits.csv' }, { body: 'n\n1\n2\n' });
  const sql = 'select sum(n)::int as total from hits;';
  expect((await call('pin_evidence', { title: 'Hits', sql })).text).toContain('[3]');
  const [pinned] = (await api.evidence.list({ id })).items;
  expect(pinned).toMatchObject({
    notebook: null,
    query: { mayRefresh: true },
    pin: { pinnedBy: { via: 'Analyst' } },
  });
  expect((await call('read_document')).text).toContain(`<Evidence id="${pinned.id}" />`);
  expect((await call('read_evidence', { evidence_id: pinned.id })).text).toMatch(
    /^"Hits", pinned by Analyst, for Second Member.*\nselect sum[\s\S]*\[3\]/,
  );

  const target = { id, evidenceId: pinned.id };
  await api.tables.replace({ id: table.id }, { body: 'n\n5\n' });
  const other = await api.queries.execute({ sql: 'select 9 as total' });
  await expect(api.evidence.refresh({ ...target, resultId: other.result.id })).rejects.toMatchObject({
    code: 'conflict',
  });
  const { resultId } = await api.evidence.compare(target);
  const { pin } = await api.evidence.refresh({ ...target, resultId });
  expect((await api.results.rows({ id: pin.result.id })).rows).toEqual([[5]]);

  const editor = world.admin.api;
  await share(world.member, id, world.admin, ['view', 'edit']);
  expect((await editor.evidence.list({ id })).items).toMatchObject([{ query: null }]);
  await share(world.member, table.id, world.admin, ['view']);
  await expect(editor.evidence.refresh(target)).rejects.toMatchObject({ code: 'forbidden' });
  await expect(editor.evidence.pinQuery({ id, sql, tables: { hits: table.id } })).rejects.toMatchObject({
    code: 'forbidden',
  });
});

test('a repository is listed, searched and read in bounded pieces', async () => {
  const { id } = await pushedWorkspace(world.member, 'Shop', {
    'src/cache.ts': 'const Cache = 1;\nexport const ÉTÉ = 2;\n',
    'src/deep/many.txt': 'needle\n'.repeat(50_000),
    'bundle.js': `${'x'.repeat(1_000_000)} cache\n`,
    'logo.png': Buffer.from('\0cache'),
  });
  const call = await toolsOn({ workspace_id: id });
  const text = async (name, input) => (await call(name, input)).text;
  expect(await text('list_files', { path: './src/' })).toMatch(/^src\/deep\/\nsrc\/cache.ts \(/);
  expect(await text('list_files', { glob: '*.ts', branch: '', cursor: '' })).toBe('src/cache.ts');
  expect(await text('list_files', { path: 'src', glob: 'src/*.ts' })).toBe('src/cache.ts');
  expect(await text('list_files', { glob: '*.{ts,js}' })).toBe('bundle.js\nsrc/cache.ts');
  expect(await text('list_files', { glob: '{a,b}'.repeat(100) })).toContain('100 alternatives at most');
  expect(await text('search_files', { text: 'cache' })).toBe(
    `bundle.js:1:${'x'.repeat(300)}\nsrc/cache.ts:1:const Cache = 1;`,
  );
  expect(await text('search_files', { text: 'été|--none', regex: true, glob: 'src' })).toContain(
    'cache.ts:2:',
  );
  expect(await text('search_files', { text: 'needle' })).toMatch(/:80:needle\n\[There are more/);
  expect(await text('search_files', { text: '(', regex: true })).toContain('cannot search');
  expect(await text('search_files', { text: 'a', glob: '../x' })).not.toContain(world.server.dataDir);
  expect(await text('read_file', { path: 'src/deep/many.txt', from_line: 7, max_lines: 1 })).toBe(
    '7\tneedle\n[There are more: call again with from_line 8.]',
  );
  expect(await text('read_file', { path: 'logo.png' })).toContain('binary');
  expect([await text('list_commits', { path: 'src' }), await text('list_commits', { path: 'none' })]).toEqual(
    [expect.stringMatching(/^\w{12} /), 'None.'],
  );
});
