import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { draftsOf, writeChoices, writeText } from '../../src/common/decisions/drafts.ts';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { contentOf, readBlocks } from '../../src/common/documents/shared-tree.ts';
import { edit } from '../documents/drafts.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('questions and decisions', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  async function asked(question = {}) {
    const { id } = await admin.api.documents.create({ markdown: 'First.\n\nSecond.\n' });
    await share(admin, id, member, ['view', 'edit']);
    const room = await joinRoom(member, id, SCHEMA_VERSION);
    onTestFinished(() => room.client.close());
    const blockIds = readBlocks(room.doc).map((block) => block.attrs.id);
    const input = { prompt: 'Which cache?', options: ['Redis', 'None'], after: blockIds[0], ...question };
    const made = await member.api.questions.ask({ id, ...input });
    await expect.poll(() => draftsOf(room.doc).has(made.id)).toBe(true);
    return { id, room, blockIds, question: made, target: { id, questionId: made.id } };
  }

  const decisionsOf = async (id) => (await admin.api.decisions.list({ id })).items;

  test('a question appears in place, and its shared draft is what gets decided', async () => {
    const { id, room, question, target } = await asked();
    expect((await admin.api.documents.get({ id })).markdown).toBe(
      `First.\n\n<Question id="${question.id}" />\n\nSecond.\n`,
    );
    expect((await admin.api.inbox.list({})).items[0]).toMatchObject({
      kind: 'question_asked',
      note: 'Which cache?',
    });
    writeChoices(room.doc, question, ['Redis']);
    await room.client.whenSaved();
    await admin.api.questions.draft({ ...target, text: 'We run it already.' });

    const answer = { choices: ['Redis'], text: 'We run it already.' };
    expect(await admin.api.questions.answer(target)).toMatchObject({
      state: 'answered',
      decision: { answer },
    });
    expect(await decisionsOf(id)).toMatchObject([
      { subject: 'Which cache?', answer, decidedBy: { id: admin.id }, link: 'pending', reopenedBy: null },
    ]);
    expect((await member.api.inbox.list({})).items[0]).toMatchObject({ kind: 'question_answered' });
  });

  test('of answers sent at once one stands, and the others are told whose', async () => {
    const { id, target } = await asked();
    const sent = [admin, member, admin, member].map(({ api }, index) =>
      api.questions.answer({ ...target, choices: [index % 2 ? 'none' : 'redis'] }),
    );
    const lost = (await Promise.allSettled(sent)).filter((outcome) => outcome.status === 'rejected');
    const [decision, ...others] = await decisionsOf(id);
    expect([lost.length, others]).toEqual([3, []]);
    for (const { reason } of lost) {
      expect(reason).toMatchObject({
        code: 'conflict',
        message: `${decision.decidedBy.name} answered first: ${decision.answer.choices[0]}`,
      });
    }
  });

  test('no edit of the text makes, changes or removes a decision', async () => {
    const { id, room, question, target } = await asked();
    await admin.api.questions.answer({ ...target, choices: ['None'] });
    const before = await decisionsOf(id);
    writeChoices(room.doc, question, ['Redis']);
    contentOf(room.doc).delete(0, 3);
    await room.client.whenSaved();
    expect(await decisionsOf(id)).toEqual(before);

    const forged = await member.api.documents.create({ markdown: `<Question id="${question.id}" />\n` });
    expect((await member.api.questions.list({ id: forged.id })).items).toEqual([]);
    await expect(
      member.api.questions.reopen({ id: forged.id, questionId: question.id }),
    ).rejects.toMatchObject({
      code: 'not_found',
    });
    expect(await decisionsOf(id)).toEqual(before);
  });

  test('a store that fails while an answer is submitted leaves the question open and its draft whole', async () => {
    const { room, question, target } = await asked({ options: [] });
    writeText(room.doc, question.id, 'An hour of thought');
    await room.client.whenSaved();
    const renamed = (from, to) =>
      server.platform.store.transact((tx) =>
        tx.schema.alterTable('decisions').renameColumn(from, to).execute(),
      );
    await renamed('subject', 'broken');
    await expect(admin.api.questions.answer(target)).rejects.toMatchObject({ code: 'internal' });
    await renamed('broken', 'subject');
    await server.restart();
    expect((await admin.api.questions.answer(target)).decision?.answer.text).toBe('An hour of thought');
  });

  test('reopening keeps the earlier decision on record, and a withdrawn question takes no answer', async () => {
    const { id, target } = await asked({ kind: 'multiple' });
    await admin.api.questions.answer({ ...target, choices: ['None', 'Redis'] });
    expect(await member.api.questions.reopen(target)).toMatchObject({ state: 'open', decision: null });
    await member.api.questions.withdraw(target);
    await expect(admin.api.questions.answer({ ...target, text: 'Late' })).rejects.toThrow('withdrawn');
    await member.api.questions.reopen(target);
    await member.api.questions.answer({ ...target, text: 'Memcached' });
    expect(await decisionsOf(id)).toMatchObject([
      { answer: { choices: ['Redis', 'None'] }, reopenedBy: { id: member.id } },
      { answer: { choices: [], text: 'Memcached' }, reopenedBy: null },
    ]);
  });

  test('an accepted comment is a decision, which outlasts the comment and its passage', async () => {
    const { id, room } = await asked();
    const { id: threadId, comments } = await member.api.comments.add({
      id,
      quote: 'Second',
      body: 'Drop this',
    });
    await admin.api.comments.accept({ id, threadId });
    contentOf(room.doc).delete(2);
    await room.client.whenSaved();
    await member.api.comments.reopen({ id, threadId });
    await member.api.comments.edit({ id, commentId: comments[0].id, body: 'Keep this' });
    expect(await decisionsOf(id)).toMatchObject([
      {
        source: 'comment',
        subject: 'Second',
        answer: { text: 'Second Member: Drop this' },
        decidedBy: { id: admin.id },
        reopenedBy: { id: member.id },
      },
    ]);
  });

  test("a decision's link is pending, empty, linked or orphaned", async () => {
    const { id, room, blockIds, target } = await asked();
    const { decision } = await admin.api.questions.answer({ ...target, choices: ['Redis'] });
    const link = (ids) => admin.api.decisions.link({ id, decisionId: decision.id, blockIds: ids });
    expect((await link([])).link).toBe('empty');
    expect(await link([blockIds[0]])).toMatchObject({
      link: 'linked',
      blocks: [{ excerpt: 'First.', edited: false }],
    });
    await expect(link(['gone'])).rejects.toMatchObject({ code: 'conflict' });

    edit(room.doc, (tr) => tr.insertText('Still ', 1));
    await room.client.whenSaved();
    expect(await decisionsOf(id)).toMatchObject([
      { link: 'linked', blocks: [{ blockId: blockIds[0], edited: true }] },
    ]);
    contentOf(room.doc).delete(0);
    await room.client.whenSaved();
    expect(await decisionsOf(id)).toMatchObject([
      { link: 'orphaned', blocks: [{ blockId: null, excerpt: 'First.' }] },
    ]);
  });

  test('what cannot be asked or answered is refused, and leaves nothing', async () => {
    const { id, target } = await asked();
    const ask = (input) => admin.api.questions.ask({ id, prompt: 'Why?', ...input });
    const answer = (input) => admin.api.questions.answer({ ...target, ...input });
    await expect(ask({ options: ['Only'] })).rejects.toThrow('at least two');
    await expect(ask({ options: ['Same', 'same'] })).rejects.toThrow('Two options');
    await expect(ask({ after: 'gone' })).rejects.toMatchObject({ code: 'conflict' });
    await expect(answer({})).rejects.toThrow('empty');
    await expect(answer({ choices: ['Redis', 'None'] })).rejects.toThrow('one choice');
    await expect(answer({ choices: ['Disk'] })).rejects.toMatchObject({
      remedy: expect.stringContaining('Redis, None'),
    });
    expect((await admin.api.questions.list({ id })).items).toMatchObject([{ state: 'open' }]);
  });
});
