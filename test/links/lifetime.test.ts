import { afterAll, beforeAll, expect, test } from 'vitest';
import { operations } from '../../src/common/operations/index.ts';
import { callerFor } from '../../src/server/access/index.ts';
import { DAY, MINUTE } from '../../src/server/platform/index.ts';
import { aether } from '../support/cli.ts';
import { addMember, addOutsider, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, spawnServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { image, notebookWithResults, visitorOf } from './visiting.ts';

describeOnEachStore('a public link', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    member = await addMember(admin);
    await admin.api.links.setPolicy({ allowed: true });
  });
  afterAll(() => server.stop());

  /** The admin's notebook in a folder, with a link that another member made. */
  async function linked(more = {}) {
    const maker = await addMember(admin, 'Link Maker');
    const folder = await admin.api.folders.create({ name: 'Reports' });
    const { id } = await notebookWithResults(admin, [{ source: 'select 1 as one' }], { folderId: folder.id });
    const { name } = await admin.api.attachments.upload({ id }, { body: image() });
    await admin.api.cells.add({ id, kind: 'markdown', source: `![Logo](attachment:${name})` });
    await share(admin, id, maker, ['view', 'share']);
    const link = await maker.api.links.create({ id, ...more });
    const visitor = visitorOf(link);
    const { result } = (await visitor.open()).cells[0];
    const answers = async () => [
      await visitor.post('page'),
      await visitor.post('rows', { id: result.id }),
      await visitor.post('image', { name }),
    ];
    return { id, folder, maker, link, visitor, answers };
  }

  test('cannot be made until an admin of that org allows links', async () => {
    const outsider = await addOutsider(admin);
    const { id } = await outsider.api.documents.create({ name: 'Plan' });
    expect(await outsider.api.links.policy({})).toEqual({ allowed: false });
    await expect(outsider.api.links.create({ id })).rejects.toMatchObject({
      code: 'forbidden',
      message: 'Public links are off in this org.',
    });
  });

  test.each([
    ['it is revoked', ({ link }) => admin.api.links.revoke({ id: link.id }), undefined],
    ['it expires', () => server.advance(DAY), 'expired'],
    ['its resource is trashed', ({ id }) => admin.api.resources.trash({ id }), undefined],
    ['a folder above is trashed', ({ folder }) => admin.api.resources.trash({ id: folder.id }), undefined],
    ['the org turns links off', () => admin.api.links.setPolicy({ allowed: false }), 'turned_off'],
    [
      'its maker may only edit',
      ({ id, maker }) => share(admin, id, maker, ['view', 'edit']),
      'maker_lost_access',
    ],
    ['its maker is removed', ({ maker }) => admin.api.members.remove({ id: maker.id }), undefined],
  ])('answers like one that never was once %s', async (_, end, state) => {
    const made = await linked({ expiresInDays: 1 });
    expect((await made.answers()).map(({ status }) => status)).toEqual([200, 200, 200]);
    await end(made);
    const unknown = await made.visitor.post('page', { token: 'unknown' });
    expect(unknown.status).toBe(404);
    expect(await made.answers()).toEqual([unknown, unknown, unknown]);
    const { items } = await admin.api.links.listAll({});
    expect(items.find(({ id }) => id === made.link.id)?.state).toBe(state);
    await admin.api.links.setPolicy({ allowed: true });
  });

  test('stays dead when its resource is restored', async () => {
    const { id, visitor } = await linked();
    await admin.api.resources.trash({ id });
    await admin.api.resources.restore({ id });
    expect((await visitor.post('page')).status).toBe(404);
  });

  test('is known to viewers and admins, but its address only to those who could make it', async () => {
    const { id } = await member.api.documents.create({ name: 'Private plan' });
    const link = await member.api.links.create({ id });
    expect(link.url).toMatch(/\/public#[\w-]{43}$/);
    expect((await member.api.links.list({ id })).items).toEqual([link]);

    await admin.api.auth.setAdminMode({ on: true });
    expect((await admin.api.links.listAll({ limit: 1 })).items).toEqual([{ ...link, url: null }]);
    await expect(admin.api.links.create({ id })).rejects.toThrow('outside admin mode');
    await admin.api.auth.setAdminMode({ on: false });

    const editor = await addMember(admin, 'An Editor');
    await share(member, id, editor, ['view', 'edit']);
    expect((await editor.api.links.list({ id })).items).toEqual([{ ...link, url: null }]);
    await admin.api.links.revoke({ id: link.id });
    expect((await member.api.links.list({ id })).items).toEqual([]);
  });

  test('is neither made nor read by an assistant', async () => {
    const { id } = await member.api.documents.create({ name: 'Plan' });
    await member.api.links.create({ id });
    const caller = await callerFor(server.platform.store.db, { orgId: member.org.id, userId: member.id });
    const invoke = (operation) =>
      server.registry.invoke(operation, { id }, { ...caller, via: { name: 'Assistant' } }, { origin: '' });
    await expect(invoke(operations.links.create)).rejects.toThrow('Only a person');
    expect((await invoke(operations.links.list)).items).toMatchObject([{ url: null }]);
  });

  test('says what cannot be linked or embedded', async () => {
    const { id, folder } = await linked();
    const [table] = (await admin.api.notebooks.get({ id })).cells;
    await expect(admin.api.links.create({ id: folder.id })).rejects.toThrow('a folder cannot');
    await expect(admin.api.links.create({ id, chart: table.id })).rejects.toThrow('shows no chart');
    await expect(admin.api.links.create({ id, chart: 'other' })).rejects.toThrow('no cell “other”');
  });

  test('limits its visitors, and leaves those of other links alone', async () => {
    const [busy, other] = [await linked(), await linked()];
    const answers = await Promise.all(Array.from({ length: 125 }, () => busy.visitor.post('page')));
    expect(answers.filter(({ status }) => status === 429).length).toBeGreaterThanOrEqual(5);
    expect((await other.visitor.post('page')).status).toBe(200);
    await server.advance(MINUTE);
    expect((await busy.visitor.post('page')).status).toBe(200);
  });

  test('keeps its token out of the store and the audit list', async () => {
    const { id, visitor } = await linked();
    const { db } = server.platform.store;
    const rows = await db.selectFrom('public_links').selectAll().execute();
    const { items } = await admin.api.audit.list({ operation: 'links.create' });
    expect(items[0]).toMatchObject({ targetId: id, outcome: 'done' });
    expect(JSON.stringify([rows, items])).not.toContain(visitor.token);
  });
});

test('the command line makes a link, whose token is never logged, and only an embed may be framed', async () => {
  const server = await spawnServer({ env: { AETHER_LOG_LEVEL: 'debug' } });
  try {
    const admin = await firstAdmin(server);
    await admin.api.documents.create({ name: 'Plan' });
    const run = (...args) => aether(args, { as: admin });
    await run('links', 'set-policy', '--allowed');
    const link = JSON.parse(
      (await run('links', 'create', 'Plan', '--expires-in-days', '7', '--json')).stdout,
    );
    const visitor = visitorOf(link);
    expect(await visitor.open()).toMatchObject({ type: 'document', name: 'Plan' });
    await expect.poll(() => server.output()).toContain('/public/page');
    expect(server.output()).not.toContain(visitor.token);

    const headersAt = async (path) => {
      const { headers } = await fetch(server.url + path);
      const policy = headers.get('content-security-policy');
      expect(policy).toContain("default-src 'self'");
      return { framed: !policy.includes("frame-ancestors 'none'"), robots: headers.get('x-robots-tag') };
    };
    expect(await headersAt('/embed')).toEqual({ framed: true, robots: 'noindex, nofollow' });
    expect(await headersAt('/public')).toEqual({ framed: false, robots: 'noindex, nofollow' });
    for (const path of ['/library', '/embed/library', '/embed/'])
      expect(await headersAt(path)).toMatchObject({ framed: false });
  } finally {
    await server.stop();
  }
});
