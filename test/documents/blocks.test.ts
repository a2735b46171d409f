import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { readBlocks } from '../../src/common/documents/shared-tree.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { canonical, EVERYTHING, edit, replace } from './drafts.ts';

describeOnEachStore('blocks', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  async function create(markdown, name?) {
    const { id } = await admin.api.documents.create({ markdown, name });
    await share(admin, id, member, ['view', 'edit']);
    const { items, revision } = await admin.api.blocks.list({ id });
    return {
      id,
      revision,
      blocks: items.map(({ id, digest }) => ({ id, digest })),
      apply: (...operations) => admin.api.blocks.edit({ id, operations }),
      text: async () => (await admin.api.documents.get({ id })).markdown,
      marks: async (person = member) => (await person.api.blocks.marks({ id })).items,
    };
  }

  test('an agent against a typist: its edit of another block stands, and the rest are refused with the text', async () => {
    const {
      id,
      revision,
      blocks: [first, second],
      apply,
      text,
    } = await create('First\n\nSecond\n');
    const { doc, client } = await joinRoom(member, id, SCHEMA_VERSION);
    onTestFinished(() => client.close());
    edit(doc, replace('Second', 'Second, typed'));
    await client.whenSaved();

    const everything = await admin.api.blocks
      .rewrite({ id, revision, markdown: 'All new' })
      .catch((error) => error);
    expect(everything).toMatchObject({
      code: 'conflict',
      details: { blocks: [{ markdown: 'First' }, { markdown: 'Second, typed' }] },
    });
    await apply({ op: 'replace', ...first, markdown: 'First, by the agent' });
    const { code, details } = await apply({ op: 'replace', ...second, markdown: 'Lost' }).catch(
      (error) => error,
    );
    expect([code, details.blocks]).toMatchObject([
      'conflict',
      [{ id: second.id, markdown: 'Second, typed' }],
    ]);
    expect(await text()).toBe('First, by the agent\n\nSecond, typed\n');

    const again = await apply({
      op: 'replace',
      ...second,
      digest: details.blocks[0].digest,
      markdown: 'Both',
    });
    await server.restart();
    await admin.api.blocks.rewrite({ id, revision: again.revision, markdown: 'All new' });
    await expect.poll(() => canonical(readBlocks(doc)), { timeout: 15_000 }).toBe('All new\n');
  });

  test('replacing a block keeps the space that someone has just typed at the end of a paragraph in it', async () => {
    const { id, apply, text } = await create('Old start\n\n- one\n- two\n');
    const { doc, client } = await joinRoom(member, id, SCHEMA_VERSION);
    onTestFinished(() => client.close());
    for (const word of ['start', 'one']) edit(doc, replace(word, `${word} `));
    await client.whenSaved();
    const [paragraph, list] = (await admin.api.blocks.list({ id })).items.map(({ id, digest }) => ({
      id,
      digest,
    }));
    await apply(
      { op: 'replace', ...paragraph, markdown: 'New start' },
      { op: 'replace', ...list, markdown: '- one\n- three' },
    );
    await expect.poll(() => canonical(readBlocks(doc)), { timeout: 15_000 }).toContain('three');
    for (const word of ['start ', 'one ']) edit(doc, replace(word, `${word}more`));
    await client.whenSaved();
    expect(await text()).toBe('New start more\n\n- one more\n- three\n');
  });

  test('a file has the same blocks and digests with either line end, and an edit changes one line of it', async () => {
    const windows = EVERYTHING.replaceAll('\n', '\r\n');
    const [lf, crlf] = [await create(EVERYTHING), await create(windows)];
    expect(crlf.blocks.map(({ digest }) => digest)).toEqual(lf.blocks.map(({ digest }) => digest));
    const [{ id, digest, markdown }] = (await admin.api.blocks.list({ id: crlf.id, containing: 'OPEN' }))
      .items;
    await crlf.apply({ op: 'replace', id, digest, markdown: markdown.replace('[ ]', '[x]') });
    expect(await crlf.text()).toBe(windows.replace('[ ]', '[x]'));
  });

  test('are listed by page, by type and from a block', async () => {
    const { id, blocks } = await create('# A\n\none\n\n# B\n\ntwo\n');
    const list = async (filter) =>
      (await admin.api.blocks.list({ id, ...filter })).items.map((block) => block.markdown);
    const { nextCursor: cursor } = await admin.api.blocks.list({ id, limit: 3 });
    expect(await list({ cursor })).toEqual(['two']);
    expect(await list({ types: ['heading'] })).toEqual(['# A', '# B']);
    expect(await list({ from: blocks[1].id, limit: 2 })).toEqual(['one', '# B']);
    expect(await list({ ids: [blocks[3].id] })).toEqual(['two']);
  });

  test('stay marked for each member until that member has seen them', async () => {
    const {
      id,
      blocks: [a, b, c, d, e],
      apply,
      marks,
    } = await create('a\n\nb\n\nc\n\nd\n\ne\n');
    const { items } = await apply(
      { op: 'replace', ...a, markdown: 'a2' },
      { op: 'delete', ...d },
      { op: 'move', ...b },
      { op: 'insert', after: e.id, markdown: 'new' },
      { op: 'insert', markdown: 'passing' },
    );
    const last = items.findLast(({ change }) => change === 'added');
    await apply({ op: 'delete', ...c }, { op: 'delete', id: last.id, digest: last.digest });
    const shown = await marks();
    expect(shown.map(({ change, was, afterId }) => [change, was, afterId])).toEqual([
      ['changed', 'a', null],
      ['removed', 'd', a.id],
      ['removed', 'c', a.id],
      ['added', null, null],
      ['moved', null, null],
    ]);
    expect(shown[0].by).toMatchObject([{ id: admin.id, name: admin.name }]);

    await apply({ op: 'replace', id: a.id, digest: items[0].digest, markdown: 'a3' });
    await member.api.blocks.markSeen({ id, marks: shown.map((mark) => mark.id) });
    await server.restart();
    expect(await marks()).toMatchObject([{ blockId: a.id, was: 'a2' }]);
    expect(await marks(admin)).toHaveLength(5);
    await share(admin, id, member, ['view']);
    expect(await marks()).toMatchObject([{ blockId: a.id, was: null }]);
    await member.api.blocks.markSeen({ id });
    expect(await marks()).toEqual([]);
  });

  test('that are deleted stay in history, and their mark never ends in half an emoji', async () => {
    const {
      id,
      blocks: [long, short],
      apply,
      marks,
    } = await create(`a${'😀'.repeat(2100)}\n\nshort\n`);
    const versions = async () => (await admin.api.versions.list({ id })).items.length;
    await apply({ op: 'insert', markdown: 'more' });
    const before = await versions();
    await apply({ op: 'move', ...long });
    expect(await versions()).toBe(before);
    await apply({ op: 'delete', ...short });
    expect(await versions()).toBe(before + 1);
    await apply({ op: 'delete', ...long });
    expect((await marks()).at(-1).was).toBe(`a${'😀'.repeat(1999)}…`);
  });

  test('are read and edited from the command line, which prints the current text on a refusal', async () => {
    const {
      blocks: [first],
      text,
    } = await create('One\n', 'From a terminal');
    const run = (verb, args, stdin?) =>
      aether(['blocks', verb, 'From a terminal', ...args], { as: admin, stdin });
    expect((await run('list', [])).stdout).toBe(`@@ ${first.id} ${first.digest} paragraph\nOne\n\n`);
    await run('replace', [first.id, first.digest, '-'], 'Two\n');
    expect(await run('delete', [first.id, first.digest])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('\nTwo\n'),
      stderr: expect.stringContaining('Changed since you read it'),
    });
    await run('edit', ['-'], JSON.stringify([{ op: 'insert', before: first.id, markdown: '# Top' }]));
    expect(await text()).toBe('# Top\n\nTwo\n');
  });
});
