import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as Y from 'yjs';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { encodeClientFrame } from '../../src/common/rooms/frames.ts';
import { accessMigrations } from '../../src/server/access/index.ts';
import { addMember, firstAdmin, type Person, share, socketOf } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { marked, moveBlock, replaceBlock, write } from './writer.ts';

describeOnEachStore('threads', (store) => {
  let server: InProcessServer;
  let owner: Person;
  let commenter: Person;
  let stranger: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    owner = await firstAdmin(server);
    commenter = await addMember(owner);
    stranger = await addMember(owner, 'Third Member');
  });
  afterAll(() => server.stop());

  async function started(body = 'Which one?') {
    const { id } = await owner.api.documents.create({ markdown: 'Warm the cache\n\nThen ship it\n' });
    await share(owner, id, commenter, ['view', 'comment']);
    const thread = await commenter.api.comments.add({ id, quote: 'the cache', body });
    return { id, thread, at: { id, threadId: thread.id }, first: { id, commentId: thread.comments[0].id } };
  }
  const inboxOf = async (person, id) =>
    (await person.api.inbox.list({})).items.filter(
      ({ resource, kind }) => resource.id === id && kind !== 'shared',
    );

  test('a commenter comments, but cannot write to the document or accept', async () => {
    const { id, at } = await started();
    const socket = socketOf(commenter, `/rooms/${id}`);
    const { client, doc } = await joinRoom(commenter, id, SCHEMA_VERSION, { connect: () => socket });
    const before = Y.encodeStateVector(doc);
    await commenter.api.comments.add({ id, quote: 'ship', body: 'When?' });
    write(doc, (tr) => tr.insertText('Forged', 1));
    socket.send(encodeClientFrame({ type: 'update', id: 1, update: Y.encodeStateAsUpdate(doc, before) }));
    await once(socket, 'close');
    client.close();
    const reader = await joinRoom(owner, id, SCHEMA_VERSION);
    expect(Y.encodeStateVector(reader.doc)).toEqual(before);
    reader.client.close();
    await expect(commenter.api.comments.accept(at)).rejects.toMatchObject({ code: 'forbidden' });
  });

  test('those who could edit before there were comments may comment after the upgrade', async () => {
    const folder = await owner.api.folders.create({ name: 'Plans' });
    const { id } = await owner.api.documents.create({ folderId: folder.id, markdown: 'Plan' });
    const { store: data } = server.platform;
    const entry = (person, actions) => ({
      resource_id: folder.id,
      subject_id: person.id,
      precedence: 0,
      actions,
    });
    await data.db
      .insertInto('grants')
      .values([entry(commenter, 0b11), entry(stranger, 0b1)])
      .execute();
    await data.transact(accessMigrations.find(({ name }) => name === 'access/5-editors-comment').up);
    expect((await commenter.api.resources.get({ id })).actions).toEqual(['view', 'comment', 'edit']);
    expect((await stranger.api.resources.get({ id })).actions).toEqual(['view']);
  });

  test('mentions and replies reach the Inbox of those who may view, and follow edits and deletion', async () => {
    const { id, thread, at, first } = await started(`Ask @${owner.email} and <@${stranger.id}>.`);
    expect(thread.text).toBe('Ask @First Admin and @Third Member.');
    const place = `panel=comments&thread=${thread.id}&comment=${first.commentId}`;
    expect(await inboxOf(owner, id)).toMatchObject([{ kind: 'mentioned', place, note: thread.text }]);
    await share(owner, id, stranger, ['view']);
    expect(await inboxOf(stranger, id), 'told of nothing from before').toEqual([]);

    await owner.api.comments.reply({ ...at, body: 'The big one' });
    expect(await inboxOf(commenter, id)).toMatchObject([{ kind: 'replied', note: 'The big one' }]);
    await commenter.api.comments.edit({ ...first, body: 'Never mind' });
    expect(await inboxOf(owner, id)).toMatchObject([{ note: 'Never mind' }]);
    await commenter.api.comments.delete(first);
    expect(await inboxOf(owner, id)).toEqual([]);
  });

  test('only the author changes a comment, and the thread goes with its last one', async () => {
    const { id, at, first } = await started();
    const reply = await owner.api.comments.reply({ ...at, body: 'This one' });
    await expect(owner.api.comments.edit({ ...first, body: 'Mine' })).rejects.toMatchObject({
      code: 'forbidden',
    });
    await expect(owner.api.comments.delete(first)).rejects.toMatchObject({ code: 'forbidden' });
    await commenter.api.comments.delete(first);
    const { items, revision } = await owner.api.comments.list({ id });
    expect(items).toMatchObject([
      { text: 'This one', comments: [{ deleted: true, body: '' }, { deleted: false }] },
    ]);
    await owner.api.comments.delete({ id, commentId: reply.id });
    expect(await owner.api.comments.list({ id, since: revision })).toMatchObject({
      items: [],
      removedIds: [at.threadId],
    });
  });

  test('a thread or reply that is sent again is added once', async () => {
    const { id, at } = await started();
    const twice = (send) => Promise.all([send(), send()]);
    await twice(() => owner.api.comments.add({ id, quote: 'Warm', body: 'How?', key: 'a' }));
    await twice(() => owner.api.comments.reply({ ...at, body: 'This one', key: 'b' }));
    const { items } = await owner.api.comments.list({ id });
    expect(items.map(({ quote, comments }) => [quote, comments.length])).toEqual([
      ['Warm', 1],
      ['the cache', 2],
    ]);
  });

  test('of two who close a thread at once one wins, and the other is told who', async () => {
    const { at } = await started();
    const outcomes = await Promise.allSettled([
      owner.api.comments.accept(at),
      commenter.api.comments.dismiss(at),
    ]);
    const { resolvedBy, state } = await owner.api.comments.get(at);
    expect(outcomes.flatMap(({ reason }) => reason ?? [])).toMatchObject([
      { code: 'conflict', message: `${resolvedBy.name} has already ${state} this thread.` },
    ]);
  });

  test('what was accepted stays as it was said until an editor reopens it', async () => {
    const { at, first } = await started();
    await owner.api.comments.accept(at);
    await expect(commenter.api.comments.delete(first)).rejects.toMatchObject({ code: 'conflict' });
    await expect(commenter.api.comments.reopen(at)).rejects.toMatchObject({ code: 'forbidden' });
    expect(await owner.api.comments.reopen(at)).toMatchObject({ state: 'open', resolvedBy: null });
    expect(await commenter.api.comments.edit({ ...first, body: 'Which?' })).toMatchObject({
      editedAt: expect.any(String),
    });
  });

  test('an anchor is rebased with the edit itself, from the passage as it then read', async () => {
    const { id, at } = await started();
    const { client, doc } = await joinRoom(owner, id, SCHEMA_VERSION);
    const edited = async (change) => {
      write(doc, change);
      await client.until((state) => state.saved);
      return owner.api.comments.get(at);
    };
    await edited((tr, find) => tr.insertText('s', find('cache')));
    await server.restart();
    const { revision } = await owner.api.comments.list({ id });
    expect(marked(doc, (await edited((tr) => moveBlock(tr, 0, 1))).ranges)).toEqual(['Warm [the scache]']);
    expect((await owner.api.comments.list({ id, since: revision })).items).toHaveLength(1);

    expect(await edited((tr) => replaceBlock(tr, 1))).toMatchObject({ orphaned: true, quote: 'the cache' });
    const back = await edited((tr) => replaceBlock(tr, 0, 'Then ship it', 'Warm the scache'));
    expect(marked(doc, back.ranges)).toEqual(['Warm [the scache]']);
    client.close();
  });

  test("a passage that was edited follows an agent's move and rewording of its block", async () => {
    const { id, at } = await started();
    const { client, doc } = await joinRoom(owner, id, SCHEMA_VERSION);
    write(doc, (tr, find) => tr.insertText('s', find('cache')));
    await client.whenSaved();
    for (const operation of [
      { op: 'move' },
      { op: 'replace', markdown: '- First fill **the scache** well' },
    ]) {
      const block = (await owner.api.blocks.list({ id })).items.find(({ markdown }) =>
        markdown.includes('cache'),
      );
      await owner.api.blocks.edit({ id, operations: [{ ...operation, id: block.id, digest: block.digest }] });
    }
    const reader = await joinRoom(owner, id, SCHEMA_VERSION);
    expect(marked(reader.doc, (await owner.api.comments.get(at)).ranges)).toEqual([
      'First fill [the scache] well',
    ]);
    for (const each of [client, reader.client]) each.close();
  });

  test('an orphaned thread returns with a restored version', async () => {
    const { id, at } = await started();
    const [block] = (await owner.api.blocks.list({ id })).items;
    await owner.api.blocks.edit({
      id,
      operations: [
        {
          op: 'replace',
          id: block.id,
          digest: block.digest,
          markdown: '- Use the cache.\n- Fill the cache.',
        },
      ],
    });
    expect((await owner.api.comments.get(at)).orphaned, 'with two equal candidates').toBe(true);
    const version = (await owner.api.versions.list({ id })).items.at(-1).id;
    await owner.api.documents.restore({ id, version });
    const { client, doc } = await joinRoom(owner, id, SCHEMA_VERSION);
    expect(marked(doc, (await owner.api.comments.get(at)).ranges)).toEqual(['Warm [the cache]']);
    client.close();
  });

  test('threads on cells are in the order of the cells, and are orphaned with them', async () => {
    const { id } = await owner.api.notebooks.create({
      name: 'Sales',
      cells: [{ source: 'select 1' }, { name: 'two', source: 'select 2' }],
    });
    const { cells } = await owner.api.notebooks.get({ id });
    await owner.api.comments.add({ id, cell: 'two', body: 'Second' });
    await owner.api.comments.add({ id, cell: cells[0].id, body: 'First' });
    const listed = async () =>
      (await owner.api.comments.list({ id })).items.map(({ quote, orphaned }) => [quote, orphaned]);
    expect(await listed()).toEqual([
      ['select 1', false],
      ['select 2', false],
    ]);
    await owner.api.cells.delete({ id, cellId: cells[0].id });
    expect(await listed()).toEqual([
      ['select 2', false],
      ['select 1', true],
    ]);
    await expect(owner.api.comments.add({ id, quote: 'select', body: 'No' })).rejects.toThrow('whole cell');
  });
});
