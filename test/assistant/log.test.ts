import { expect, onTestFinished, test } from 'vitest';
import { MAX_STEPS } from '../../src/common/chats/limits.ts';
import { heldReply, startModel } from '../support/model.ts';
import { firstAdmin, share, via } from '../support/people.ts';
import { spawnServer, startPair, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { follow, startChat, withAssistant } from './chats.ts';

describeOnEachStore('chats', (store) => {
  const world = withAssistant({ store });

  test('a reader who reconnects misses nothing, and a stop keeps what was said', async () => {
    async function* words() {
      yield 'One ';
      await expect.poll(() => first.closed).toBeDefined();
      yield 'two ';
      await new Promise(() => {});
    }
    world.model.script({ text: words() });
    const { id, last } = await startChat(world.member);
    const first = follow(world.member, id);
    await world.member.api.chats.send({ id, text: 'Count' });
    await expect.poll(first.text).toBe('One ');
    first.socket.close();
    await expect.poll(follow(world.member, id, first.events.at(-1).seq).text).toBe('two ');
    expect((await world.member.api.chats.stop({ id })).state).toBe('idle');
    expect([(await last('reply')).parts, await last('turn-ended')]).toEqual([
      [{ type: 'text', text: 'One two ' }],
      { type: 'turn-ended', outcome: 'stopped' },
    ]);
  });

  test('a message during a turn steers it, once however often it is sent', async () => {
    const held = heldReply('Working', { calls: [['list_connectors', {}]] });
    const closing = heldReply('Done');
    world.model.script(held.reply, closing.reply, { text: 'And that.' });
    const { id, events, say } = await startChat(world.member);
    const reader = follow(world.member, id);
    const send = (text) => world.member.api.chats.send({ id, text, idempotencyKey: text });
    await send('Start');
    await expect.poll(reader.text).toBe('Working');
    await Promise.all([send('Shorter'), send('Shorter')]);
    held.finish();
    await expect.poll(reader.text).toContain('Done');
    await send('One more');
    closing.finish();
    await say('One more', { idempotencyKey: 'One more' });
    const { messages } = world.model.requests[1].body;
    expect(messages.at(-1).content.map(({ type }) => type)).toEqual(['tool_result', 'text']);
    expect(world.model.requests[2].said.map((text) => text.split('\n').at(-1))).toEqual([
      'Start',
      'Shorter',
      'One more',
    ]);
    expect(await events('turn-ended')).toHaveLength(1);
  });

  test('a chat is shared read-only and live, by name or through its notebook, until that is revoked', async () => {
    const { admin, member } = world;
    const notebook = await admin.api.notebooks.create({ name: 'Sales' });
    await share(admin, notebook.id, member, ['view', 'edit', 'share', 'delete']);
    const { id, say } = await startChat(admin, { name: 'Shared', notebookId: notebook.id });
    const shared = async () =>
      (await member.api.chats.list({ view: 'shared', notebookId: notebook.id })).items;
    expect(await shared()).toEqual([]);
    await expect(share(admin, id, member, ['view', 'steer'])).rejects.toMatchObject({
      code: 'invalid_input',
    });

    const ways = [
      [() => share(admin, id, member, ['view']), () => share(admin, id, member, null)],
      [true, false].map((sharedWithNotebook) => () => admin.api.chats.update({ id, sharedWithNotebook })),
      [
        () => admin.api.chats.update({ id, sharedWithNotebook: true }),
        () => share(admin, notebook.id, member, null),
      ],
    ];
    for (const [grant, revoke] of ways) {
      await grant();
      expect(await shared()).toMatchObject([{ id, actions: ['view'] }]);
      const reader = follow(member, id, (await member.api.chats.get({ id })).head);
      world.model.script({ text: 'Live.' });
      await say('Hello');
      await expect.poll(() => reader.events.at(-1)?.event.type).toBe('turn-ended');
      await expect(member.api.chats.send({ id, text: 'Me too' })).rejects.toMatchObject({
        code: 'forbidden',
      });
      await revoke();
      await expect.poll(() => reader.closed).toBe(4404);
    }
    await admin.api.resources.trash({ id: notebook.id });
    await admin.api.resources.purge({ id: notebook.id });
    expect(await admin.api.chats.get({ id })).toMatchObject({ notebookId: null, sharedWithNotebook: false });
  });

  test('a model that never finishes is stopped at the limit of steps', async () => {
    world.model.script();
    world.model.always({ calls: [['list_connectors', {}]] });
    const { id, say } = await startChat(world.member);
    const { head } = await say('Loop');
    const { items } = await world.member.api.chats.events({ id, after: head - 1 });
    expect([items[0].event.outcome, world.model.requests.length]).toEqual(['step_limit', MAX_STEPS]);
  });
});

async function scriptedFor(server) {
  const model = await startModel();
  onTestFinished(model.stop);
  const admin = await firstAdmin(server);
  await model.addTo(admin, 'openai');
  return { model, admin };
}

test('turns that a crash cuts are marked interrupted, keep their words, and are never replayed', async () => {
  const server = await spawnServer();
  onTestFinished(server.stop);
  const { model, admin } = await scriptedFor(server);
  const { id: notebook_id } = await admin.api.notebooks.create({ name: 'Kept', cells: [{ name: 'a' }] });
  model.script({ calls: [['delete_cell', { notebook_id, cell_id: 'a' }]] }, heldReply('Half a').reply);
  const [waiting, speaking] = [await startChat(admin), await startChat(admin)];
  await waiting.say('Delete it');
  await speaking.say('Speak', { wait: false });
  await expect.poll(follow(admin, speaking.id).text).toBe('Half a');
  await server.kill();
  await server.start();

  const interrupted = { type: 'turn-ended', outcome: 'interrupted' };
  expect((await speaking.events()).slice(-2)).toEqual([
    { type: 'reply', parts: [{ type: 'text', text: 'Half a' }] },
    interrupted,
  ]);
  expect((await waiting.events()).slice(-2)).toMatchObject([
    { text: expect.stringContaining('not run') },
    interrupted,
  ]);
  await expect(waiting.respond({ approved: true })).rejects.toMatchObject({ code: 'conflict' });
  expect([model.requests.length, (await admin.api.notebooks.get({ id: notebook_id })).cells.length]).toEqual([
    2, 1,
  ]);
});

test('with assistants turned off, or no model, a chat is refused with the cause', async () => {
  for (const [env, cause] of [
    [{ AETHER_AGENT: 'off' }, 'turned off'],
    [{}, 'no model'],
  ]) {
    const server = await startTestServer({ env });
    onTestFinished(server.stop);
    const { api } = await firstAdmin(server);
    expect(await api.models.list({})).toEqual({ items: [], enabled: cause === 'no model' });
    await expect(api.chats.create({})).rejects.toThrow(cause);
  }
});

describeWith(['postgres', 'redis'], 'chats on two servers', () => {
  test('a turn on one is watched, answered, steered and stopped through the other', async () => {
    const pair = await startPair(startTestServer);
    onTestFinished(pair.stop);
    const { model, admin } = await scriptedFor(pair.first.setupLink ? pair.first : pair.second);
    const [here, there] = [via(pair.first, admin), via(pair.second, admin)];
    const held = heldReply('Thanks');
    model.script(
      { calls: [['ask_question', { question: 'Which?' }]] },
      held.reply,
      heldReply(' again').reply,
    );
    const chat = await startChat(here);
    const { id } = chat;
    const reader = follow(there, id);
    await chat.say('Go');
    await there.api.chats.respond({ id, callId: (await chat.last('question')).callId, text: 'That one' });
    await expect.poll(reader.text).toBe('Thanks');
    await there.api.chats.send({ id, text: 'More' });
    held.finish();
    await expect.poll(reader.text).toBe('Thanks again');
    await there.api.chats.stop({ id });
    expect(await chat.events('turn-ended')).toMatchObject([{ outcome: 'stopped' }]);
  });
});
