import { afterAll, beforeAll, expect, test } from 'vitest';
import { todayIn } from '../../src/common/parameters/dates.ts';
import { DAY, HOUR } from '../../src/server/platform/index.ts';
import { connect, use } from '../mcp/clients.ts';
import { notebookOf } from '../notebooks/rig.ts';
import { share } from '../support/people.ts';
import { startReceiver, startSmtp } from '../support/receivers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { handleOn, SELDOM, scheduleOf, untilDue, useWorld } from './rig.ts';

const emails = ['team@example.com'];

describeOnEachStore("a schedule's reports", (store) => {
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  let receiver: Awaited<ReturnType<typeof startReceiver>>;
  beforeAll(async () => {
    [smtp, receiver] = await Promise.all([startSmtp(), startReceiver()]);
  });
  afterAll(() => Promise.all([smtp.stop(), receiver.stop()]));
  const world = useWorld(() => ({ store, env: smtp.env }));

  async function mailsAfter(work) {
    await work;
    await world.server.advance(1);
    return smtp.mails.splice(0);
  }

  test('go by mail with a guarded CSV, and to a signed webhook', async () => {
    const { server, admin } = world;
    const { secret } = await admin.api.webhooks.create({ name: 'sales', url: receiver.url });
    const source = "select '=2+3' as note, -4.50 as delta from range(12)";
    const notebook = await notebookOf(admin, { name: 'deltas', source }, 'select 1');
    const input = { notebookId: notebook.id, notify: 'always', query: 'deltas', emails, webhook: 'sales' };
    const schedule = await scheduleOf(admin, input);
    const [mail, ...more] = await mailsAfter(schedule.fire());
    const [firing] = await schedule.history();
    const link = `${server.url}/schedules/${schedule.id}?firing=${firing.id}`;

    expect([mail, more]).toMatchObject([{ recipients: emails, subject: 'Sales: deltas: 12 rows' }, []]);
    for (const words of [link, 'The first 10 of 12 rows.', 'First Admin']) expect(mail.text).toContain(words);
    expect(
      mail.attachments.map(({ filename, content }) => [filename, content.toString().trim().split('\r\n')]),
    ).toEqual([['deltas.csv', ['note,delta', ...Array(12).fill("'=2+3,-4.50")]]]);
    const [post] = receiver.posts.splice(0);
    expect(post.body).toMatchObject({
      text: expect.stringContaining('=2+3 | -4.50'),
      aether: { link, firing: { status: 'succeeded' } },
    });
    const cleared = await admin.api.schedules.update({ id: schedule.id, webhook: '', query: '' });
    expect(cleared).toMatchObject({ webhook: null, query: null, emails });
    expect(post.isSignedWith(secret)).toBe(true);
    expect(firing.deliveries.map(({ to, state }) => `${to} ${state}`).sort()).toEqual([
      'sales sent',
      'team@example.com sent',
    ]);
  });

  test('are sent when their condition holds, or the alert is broken', async () => {
    const { admin } = world;
    const notebook = await notebookOf(admin, { name: 'late', source: 'select 1' });
    const { id, ids } = notebook;
    const schedule = await scheduleOf(admin, { notebookId: id, emails, query: 'late' });
    for (const [notify, source, subjects] of [
      ['failure', 'select 1', []],
      ['failure', 'select missing', ['Sales: failed']],
      ['never', 'select missing', []],
      ['rows', 'select 1 where false', []],
      ['rows', 'select 1', ['Sales: late: 1 row']],
      ['rows', 'select missing', ['Sales: failed']],
      ['rows', '', [expect.stringContaining('is gone')]],
    ]) {
      await admin.api.schedules.update({ id: schedule.id, notify });
      await admin.api.cells.update({ id, cellId: ids[0], source });
      const mails = await mailsAfter(schedule.fire());
      expect(
        mails.map(({ subject }) => subject),
        `${notify}: ${source}`,
      ).toEqual(subjects);
    }
  });

  test('say so when a result is cut, or too large to attach', async () => {
    const { api } = world.admin;
    const widgets = [
      { title: 'Some / all', sql: 'from range(5)', rowLimit: 2 },
      { title: 'Large', sql: "select repeat('x', 1000) from range(8000)" },
    ];
    const { id } = await api.dashboards.create({ name: 'Stock', widgets });
    await api.dashboards.publish({ id });
    const [mail] = await mailsAfter(
      (await scheduleOf(world.admin, { dashboardId: id, notify: 'always', emails })).fire(),
    );
    expect(mail.attachments.map(({ filename }) => filename)).toEqual(['Some   all (cut short).csv']);
    for (const words of ['rows are missing', 'No CSV is attached']) expect(mail.text).toContain(words);
  });

  test('never go where an agent said, or carry what their owner may no longer read', async () => {
    const { server, admin, member } = world;
    const notebook = await notebookOf(admin, "select 'confidential'");
    await share(admin, notebook.id, member, ['view', 'run']);
    const client = await connect(member);
    const input = { target_id: notebook.id, cron: SELDOM, notify: 'always', emails };
    const schedule = handleOn(member, JSON.parse(await use(client, 'save_schedule', input)).id);
    await client.close();
    expect(await mailsAfter(schedule.fire())).toEqual([]);

    await schedule.accept();
    await member.api.schedules.update({ id: schedule.id, cron: '0 * * * *' });
    await share(admin, notebook.id, member, null);
    const [mail] = await mailsAfter(untilDue(server, schedule));
    expect(mail).toMatchObject({
      subject: 'Sales: failed',
      attachments: [],
      text: expect.stringContaining('no longer view'),
    });
  });

  test("that cannot be sent are told of in their owner's Inbox, even if reports are not", async () => {
    const { admin } = world;
    const { id: webhook } = await admin.api.webhooks.create({ name: 'retired', url: receiver.url });
    const { id: notebookId } = await notebookOf(admin, 'select 1');
    const schedule = await scheduleOf(admin, { notebookId, notify: 'rows', inbox: false, webhook });
    receiver.statuses.push(404);
    await mailsAfter(schedule.fire());
    expect(await schedule.notices()).toMatchObject([
      { kind: 'schedule_unsent', note: expect.stringMatching(/^To retired.*404/) },
    ]);
  });

  test("go by the schedule's day, unless a parameter has a time zone of its own", async () => {
    const { server, admin } = world;
    const day = { type: 'date', value: 'today' };
    const parameters = [
      { ...day, name: 'plain' },
      { ...day, name: 'own', timeZone: 'UTC' },
    ];
    const source = 'select {{plain}}, {{own}}';
    const notebook = await admin.api.notebooks.create({ name: 'Days', cells: [{ source }], parameters });
    const widgets = [{ notebookId: notebook.id, cellId: notebook.cells[0].id }];
    const boards = [{ widgets }, { widgets: [{ sql: source }], variables: parameters }];
    const targets = [{ notebookId: notebook.id }];
    for (const board of boards) {
      const { id } = await admin.api.dashboards.create({ name: 'Days', ...board });
      await admin.api.dashboards.publish({ id });
      targets.push({ dashboardId: id });
    }
    await server.advance(DAY - (server.platform.now() % DAY) + HOUR);
    for (const target of targets) {
      const schedule = await scheduleOf(admin, { ...target, timezone: 'Pacific/Pago_Pago' });
      const now = server.platform.now();
      expect(await schedule.rows()).toEqual([[todayIn('UTC', now - DAY), todayIn('UTC', now)]]);
    }
  });

  test("go to no webhook of someone else's", async () => {
    const { admin, member } = world;
    const { id: webhook } = await admin.api.webhooks.create({ name: 'private', url: receiver.url });
    const { id: notebookId } = await notebookOf(member, 'select 1');
    await expect(scheduleOf(member, { notebookId, webhook })).rejects.toThrow('no such webhook');
  });
});
