import { afterAll, beforeAll, expect, test } from 'vitest';
import { syncGroups } from '../../src/server/access/accounts/group-members.ts';
import { addMember, firstAdmin, joinBy, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('groups and the audit log', (store) => {
  let server: InProcessServer;
  let admin: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
  });
  afterAll(() => server.stop());

  const groups = async (by = admin) => (await by.api.groups.list({})).items;
  const groupsOf = async ({ id }) =>
    (await groups()).filter(({ memberIds }) => memberIds.includes(id)).map(({ name }) => name);
  const sync = ({ id: userId, org }, providerId, names) =>
    server.platform.store.transact((tx) =>
      syncGroups(server.platform, tx, { userId, orgId: org.id }, { providerId, names }),
    );

  test('a staged address is added on joining and outlasts a sync, unless anyone could have typed it', async () => {
    const { id } = await admin.api.groups.create({ name: 'Finance' });
    const emails = [admin.email, 'CFO@example.com', 'cfo@example.com', 'clerk@example.com'];
    expect(await admin.api.groups.stage({ id, emails })).toEqual({
      added: [admin.email],
      staged: ['cfo@example.com', 'clerk@example.com'],
    });
    const join = async (email, invite) =>
      joinBy((await admin.api.invites.create(invite)).link, { name: 'Joiner', email });
    const [cfo, clerk] = [await join('cfo@example.com', {}), await join('clerk@example.com', { maxUses: 5 })];
    await sync(cfo, 'first', ['Finance']);
    await sync(cfo, 'first', []);
    expect([await groupsOf(cfo), await groupsOf(clerk)]).toEqual([['Everyone', 'Finance'], ['Everyone']]);
    expect((await groups()).flatMap(({ stagedEmails }) => stagedEmails)).toEqual(['clerk@example.com']);
    expect((await groups(clerk)).flatMap(({ stagedEmails }) => stagedEmails)).toEqual([]);
  });

  test('a provider adopts a group for good, and takes out only whom it added', async () => {
    const member = await addMember(admin);
    const manual = await admin.api.groups.create({ name: 'Sales' });
    const { id: notebookId } = await admin.api.notebooks.create({ name: 'Forecast' });
    await share(admin, notebookId, manual, ['view']);
    await sync(member, 'first', ['sales', 'Ops', 'OPS', 'Kept', 'everyone', '', 'a\0b', 'x'.repeat(300)]);
    await sync(member, 'second', ['Other']);
    expect(await groupsOf(member)).toEqual(['Everyone', 'Kept', 'OPS', 'Other', 'Sales']);
    await member.api.notebooks.get({ id: notebookId });

    const kept = (await groups()).find(({ name }) => name === 'Kept');
    await admin.api.groups.addMember({ id: kept.id, memberId: member.id });
    await sync(member, 'first', []);
    expect(await groupsOf(member)).toEqual(['Everyone', 'Kept', 'Other']);
    await expect(member.api.notebooks.get({ id: notebookId })).rejects.toMatchObject({ code: 'not_found' });

    await expect(admin.api.groups.rename({ id: manual.id, name: 'Mine' })).rejects.toMatchObject({
      code: 'conflict',
    });
    await expect(admin.api.groups.delete({ id: manual.id })).rejects.toMatchObject({ code: 'conflict' });
    await admin.api.groups.delete({ id: manual.id, force: true });
    const [everyone] = await groups();
    await expect(admin.api.groups.delete({ id: everyone.id, force: true })).rejects.toMatchObject({
      code: 'conflict',
    });
  });

  test('the log is filtered, exported as inert text, and forgotten only as is set', async () => {
    const member = await addMember(admin);
    const { id } = await member.api.folders.create({ name: '=1+1, "100%"' });
    await admin.api.resources.get({ id }).catch(() => {});
    const listed = async (filter) =>
      (await admin.api.audit.list(filter)).items.map(({ operation }) => operation);
    expect(await listed({ targetId: id, outcome: 'refused' })).toEqual(['resources.get']);
    expect(await listed({ operation: 'folders', search: '100%' })).toEqual(['folders.create']);
    await member.api.folders.create({ name: 'Übersicht' });
    await member.api.resources.rename({ id, name: '"orders"' });
    await member.api.resources.rename({ id, name: 'Plain' });
    expect(await listed({ search: `übersicht ${member.email}` })).toEqual(['folders.create']);
    expect(await listed({ search: 'plain "orders"' })).toEqual(['resources.rename']);
    const [{ at }] = (await admin.api.audit.list({})).items;
    expect((await listed({ since: at }))[0]).toBe('resources.rename');
    expect(await listed({ before: at, search: 'plain' })).toEqual([]);
    for (const filter of [
      { operation: 'folder' },
      { search: '1_1' },
      { indirect: true },
      { before: '2020-01-01' },
    ])
      expect(await listed(filter)).toEqual([]);
    const csv = await (await admin.api.audit.export({ operation: 'folders.create', targetId: id })).text();
    expect(csv.split('\r\n')).toEqual([
      expect.stringMatching(/^at,/),
      expect.stringContaining(`,"'=1+1, ""100%""",`),
      '',
    ]);

    await server.advance(29 * 86_400_000);
    await admin.api.audit.setRetention({ days: 30 });
    await server.advance(2 * 86_400_000);
    expect(await listed({})).toEqual(['audit.setRetention']);
  });
});
