import { afterAll, beforeAll, expect, test } from 'vitest';
import { callerFor, createAccess } from '../../src/server/access/index.ts';
import { Chat } from '../../src/server/comments/chat.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('a chat', (store) => {
  let server: InProcessServer;
  let owner: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    owner = await firstAdmin(server);
    member = await addMember(owner);
  });
  afterAll(() => server.stop());

  async function room() {
    const { id } = await owner.api.documents.create({ name: 'Plan' });
    await share(owner, id, member, ['view', 'comment']);
    return id;
  }

  test('gives a reader who catches up meanwhile every message once, in the order of the pages', async () => {
    const id = await room();
    const heard = new Map();
    let since = 0;
    const catchUp = async () => {
      const { items, revision } = await member.api.chat.list({ id, since });
      for (const message of items) heard.set(message.id, message);
      since = revision;
    };
    const send = (n) => [owner, member][n % 2].api.chat.send({ id, body: `Message ${n}`, key: `key ${n}` });
    let isSending = true;
    const sending = Promise.all(Array.from({ length: 24 }, (_, n) => send(n % 12))).finally(() => {
      isSending = false;
    });
    while (isSending) await catchUp();
    await sending;
    await catchUp();

    await server.restart();
    const first = await owner.api.chat.list({ id, limit: 7 });
    const second = await owner.api.chat.list({ id, limit: 7, cursor: first.nextCursor });
    expect(heard.size).toBe(12);
    expect([...first.items, ...second.items]).toEqual(
      [...heard.values()].sort((a, b) => b.position - a.position),
    );
  });

  test("counts others' unread messages, and never moves the mark back", async () => {
    const id = await room();
    const { position } = await owner.api.chat.send({ id, body: 'One' });
    const two = await owner.api.chat.send({ id, body: 'Two' });
    await member.api.chat.send({ id, body: 'Mine' });
    expect((await member.api.chat.list({ id })).unread).toBe(2);
    expect((await member.api.chat.markRead({ id, upTo: position })).unread).toBe(1);
    expect((await member.api.chat.markRead({ id, upTo: 0 })).unread).toBe(1);
    await expect(member.api.chat.delete({ id, messageId: two.id })).rejects.toMatchObject({
      code: 'forbidden',
    });
    await owner.api.chat.delete({ id, messageId: two.id });
    expect((await member.api.chat.list({ id })).unread).toBe(0);
  });

  test('names a linked resource only to those who may view it, in the Inbox too', async () => {
    const id = await room();
    const secret = await owner.api.notebooks.create({ name: 'Layoffs' });
    const sent = await owner.api.chat.send({ id, body: `<@${member.id}> see <#${secret.id}>` });
    expect(sent.text).toBe('@Second Member see #Layoffs');
    const seen = [await member.api.chat.list({ id }), await member.api.inbox.list({})];
    expect(JSON.stringify(seen)).not.toContain('Layoffs');
    expect(seen[1].items[0]).toMatchObject({ kind: 'mentioned', place: `panel=chat&message=${sent.id}` });
    await share(owner, secret.id, member, ['view']);
    expect((await member.api.chat.list({ id })).items[0].links).toEqual([
      { id: secret.id, type: 'notebook', name: 'Layoffs' },
    ]);
  });

  test('tells its hook of each new message once, and lets an assistant write for a member', async () => {
    const id = await room();
    const { platform } = server;
    const chat = new Chat({ platform, resources: createAccess(platform).resources });
    const heard = [];
    chat.onMessage(async (_tx, { message }) => void heard.push(message.text));
    const by = await callerFor(platform.store.db, { orgId: owner.org.id, userId: owner.id });
    const turn = { body: 'Reading', key: 'turn', assistant: { id: 'planner', name: 'Planner' } };
    const post = () => platform.store.transact((tx) => chat.post(tx, by, id, turn));
    const [{ id: messageId }, { revision }] = [await post(), await post()];
    await platform.store.transact((tx) => chat.rewrite(tx, by, id, messageId, 'Reading the plan'));
    expect(heard).toEqual(['Reading']);
    expect(await owner.api.chat.list({ id, since: revision })).toMatchObject({
      items: [{ text: 'Reading the plan', author: { id: owner.id }, assistant: { name: 'Planner' } }],
      unread: 1,
    });
  });
});
