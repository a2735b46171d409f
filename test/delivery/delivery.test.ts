import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { queueDelivery } from '../../src/server/delivery/index.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { startReceiver, startSmtp } from '../support/receivers.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

const HOSTILE = '<!channel> <b>R&D</b>';

describeOnEachStore('delivery', (store) => {
  let server: InProcessServer;
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    smtp = await startSmtp();
    server = await startTestServer({ store, env: smtp.env });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => Promise.all([server.stop(), smtp.stop()]));

  async function withWebhook() {
    const receiver = await startReceiver();
    onTestFinished(receiver.stop);
    return {
      ...receiver,
      webhook: await admin.api.webhooks.create({ name: crypto.randomUUID(), url: receiver.url }),
    };
  }

  async function send(to, message = { subject: 'Sales', paragraphs: [] }) {
    const sender = { userId: admin.id, orgId: admin.org.id };
    await server.platform.store.transact((tx) => queueDelivery(server.platform, tx, sender, { to, message }));
    await server.advance(1);
  }

  const latest = async () => (await admin.api.deliveries.list({})).items[0];

  test('an Inbox item goes to both places once, as text, signed, and with a link', async () => {
    const { webhook, posts } = await withWebhook();
    await admin.api.deliveries.forward({ email: true, webhook: webhook.name });
    const { id } = await member.api.notebooks.create({ name: HOSTILE });
    await share(member, id, admin, ['view']);
    await server.advance(1000);
    await admin.api.deliveries.forward({ email: false, webhook: null });

    const subject = `Second Member shared the notebook ${HOSTILE} with you`;
    const link = `${server.url}/notebooks/${id}`;
    expect(smtp.mails.splice(0)).toMatchObject([
      { recipients: [admin.email], subject, text: expect.stringContaining(link) },
    ]);
    expect(posts).toMatchObject([{ body: { aether: { subject, link, item: { kind: 'shared' } } } }]);
    expect(posts[0].body.text).toContain('&lt;!channel&gt; &lt;b&gt;R&amp;D&lt;/b&gt;');
    expect(posts[0].isSignedWith(webhook.secret)).toBe(true);
    expect(JSON.stringify([await admin.api.webhooks.list({}), await admin.api.audit.list({})])).not.toMatch(
      new RegExp(`private-path|${webhook.secret}`),
    );
  });

  test("a mail keeps users' text as text, and its attachment byte for byte", async () => {
    const csv = Buffer.from('naïve\r\n"a\nb"\r\n');
    await send(
      { emails: ['a@example.com'] },
      {
        subject: 'Sales\r\nBcc: other@example.com',
        paragraphs: [HOSTILE],
        tables: [{ title: HOSTILE, columns: [HOSTILE], rows: [[HOSTILE]] }],
        attachments: [
          { filename: 'Ventes été.csv', contentType: 'text/csv', base64: csv.toString('base64') },
        ],
      },
    );
    const [mail] = smtp.mails.splice(0);
    expect(mail).toMatchObject({
      recipients: ['a@example.com'],
      attachments: [{ filename: 'Ventes été.csv', content: csv }],
    });
    expect(mail.headers.has('bcc')).toBe(false);
    expect(mail.html).not.toMatch(/<b>|<!channel/);
  });

  test('a passing failure is tried again, across a restart, and a refusal is not', async () => {
    const { webhook, posts, statuses } = await withWebhook();
    statuses.push(503);
    await send({ webhookId: webhook.id });
    expect(await latest()).toMatchObject({ state: 'sending', error: expect.stringContaining('503') });
    await server.restart();
    await server.advance(5000);
    expect(await latest()).toMatchObject({ state: 'sent', error: null });
    expect(posts.map(({ headers }) => headers['aether-delivery'])).toEqual(
      Array(2).fill((await latest()).id),
    );

    statuses.push(404);
    await send({ webhookId: webhook.id });
    expect(await latest()).toMatchObject({ state: 'failed', to: webhook.name });

    smtp.control.refuse = (address) => (address === 'gone@example.com' ? 550 : 0);
    await send({ emails: ['a@example.com', 'gone@example.com'] });
    await server.advance(5000);
    expect(await latest()).toMatchObject({
      state: 'failed',
      error: expect.stringContaining('gone@example.com'),
    });
    expect(smtp.mails.splice(0)).toHaveLength(1);

    smtp.control.refuse = () => 451;
    await send({ emails: ['a@example.com'] });
    expect((await latest()).state).toBe('sending');
    await server.advance(25 * 3_600_000);
    expect((await latest()).state).toBe('failed');
  });

  test('a mail that is put off for one address is tried again for that one alone', async () => {
    smtp.control.refuse = (address) => (address === 'busy@example.com' ? 451 : 0);
    await send({ emails: ['a@example.com', 'busy@example.com'] });
    smtp.control.refuse = () => 0;
    await server.advance(5000);
    expect(smtp.mails.splice(0).map(({ recipients }) => recipients)).toEqual([
      ['a@example.com'],
      ['busy@example.com'],
    ]);
    expect((await admin.api.deliveries.list({ limit: 2 })).items).toMatchObject([
      { to: 'busy@example.com', state: 'sent' },
      { to: 'a@example.com', state: 'sent' },
    ]);
  });

  test("a member can use neither a private address nor another's webhook", async () => {
    const { webhook, url, posts } = await withWebhook();
    await expect(member.api.webhooks.create({ name: 'Mine', url })).rejects.toMatchObject({
      code: 'address_refused',
    });
    await expect(member.api.deliveries.test({ webhook: webhook.id })).rejects.toMatchObject({
      code: 'not_found',
    });
    expect(posts).toEqual([]);
  });
});

test("a mail server's password is not sent in the clear", async () => {
  const logins = [];
  const onAuth = (login, _session, done) => done(null, { user: logins.push(login) });
  const smtp = await startSmtp({ allowInsecureAuth: true, onAuth });
  const server = await startTestServer({
    env: { AETHER_SMTP_URL: `smtp://aether:secret@127.0.0.1:${smtp.port}` },
  });
  onTestFinished(() => Promise.all([server.stop(), smtp.stop()]));
  await expect((await firstAdmin(server)).api.deliveries.test({})).rejects.toThrow(/TLS/);
  expect(logins).toEqual([]);
});
