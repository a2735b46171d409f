import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DAY, HOUR } from '../../src/server/platform/index.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('resources', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let owner: Person;
  let other: Person;
  let everyone: { id: string };
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    [owner, other] = await Promise.all([addMember(admin, 'Owner'), addMember(admin, 'Other')]);
    [everyone] = (await admin.api.groups.list({})).items;
  });
  afterAll(() => server.stop());

  const folder = (by: Person, parent?: { id: string }, name = 'Folder') =>
    by.api.folders.create({ name, folderId: parent?.id });
  const actionsOf = (person: Person, { id }: { id: string }) =>
    person.api.resources.get({ id }).then(
      ({ actions }) => actions,
      () => [],
    );
  const forbidden = { code: 'forbidden' };

  describe('sharing', () => {
    test('nobody grants more than they hold: not by an entry, by removing one, or by moving', async () => {
      const outer = await folder(owner);
      const inner = await folder(owner, outer);
      await share(owner, outer.id, other, ['view', 'edit', 'delete']);
      await share(owner, inner.id, other, ['view', 'share']);
      await expect(share(other, inner.id, admin, ['view', 'edit'])).rejects.toMatchObject(forbidden);
      await expect(share(other, inner.id, other, null)).rejects.toMatchObject(forbidden);

      const inherited = await folder(owner, inner);
      await expect(
        other.api.resources.move({ id: inherited.id, folderId: other.homeFolderId }),
      ).rejects.toMatchObject(forbidden);
      expect(await actionsOf(other, inherited)).toEqual(['view', 'share']);
      await share(other, inner.id, admin, ['view']);
      expect(await actionsOf(admin, inherited)).toEqual(['view']);
    });

    test('a preview names whom a new entry would narrow, and changes nothing', async () => {
      const outer = await folder(owner, undefined, 'Team');
      const inner = await folder(owner, outer);
      await share(owner, outer.id, other, ['view', 'edit']);
      const preview = await owner.api.sharing.preview({
        id: inner.id,
        changes: [{ subjectId: everyone.id, actions: ['view'] }],
      });
      expect(preview.narrowed).toMatchObject([
        { member: { id: other.id }, before: ['view', 'comment', 'edit'], after: ['view'] },
      ]);
      expect(await owner.api.sharing.get({ id: inner.id })).toMatchObject({
        entries: [],
        people: [
          { member: { id: owner.id } },
          { actions: ['view', 'comment', 'edit'], via: { inherited: true, parentName: 'Team' } },
        ],
      });
    });

    test('one bad change undoes the rest', async () => {
      const { id } = await folder(owner);
      const changes = [
        { subjectId: other.id, actions: ['view'] },
        { subjectId: admin.id, actions: ['view', 'push'] },
      ];
      await expect(owner.api.sharing.update({ id, changes })).rejects.toThrow('a folder has no push action');
      expect(await actionsOf(other, { id })).toEqual([]);
    });

    test("a folder's owner reaches what others put in it, and a path shows only what may be viewed", async () => {
      const outer = await folder(owner, await folder(owner, undefined, 'Private name'));
      await share(owner, outer.id, other, ['view', 'edit']);
      const inner = await folder(other, outer);
      expect(await actionsOf(owner, inner)).toContain('delete');
      expect((await other.api.resources.get({ id: inner.id })).path).toMatchObject([{ id: outer.id }]);
    });

    test('an admin sees nothing more until admin mode, which is audited and lapses', async () => {
      const { id } = await folder(owner, undefined, 'Private');
      expect(await actionsOf(admin, { id })).toEqual([]);
      await admin.api.auth.setAdminMode({ on: true });
      expect(await actionsOf(admin, { id })).toContain('delete');
      await server.advance(HOUR);
      expect(await actionsOf(admin, { id })).toEqual([]);
      const { items } = await admin.api.audit.list({ targetId: id, actorId: admin.id });
      expect(items.map(({ outcome, adminMode, targetName }) => [outcome, adminMode, targetName])).toEqual([
        ['refused', false, 'Private'],
        ['done', true, 'Private'],
        ['refused', false, 'Private'],
      ]);
    });

    test('a request for access reaches the owner once, says nothing of what exists, and is answered by sharing', async () => {
      const { id } = await folder(owner);
      const itemsOf = async ({ api }: Person) =>
        (await api.inbox.list({})).items.filter((item) => item.resource.id === id);
      const answers = [];
      for (const target of [id, id, 'no-such-thing'])
        answers.push(await other.api.inbox.requestAccess({ id: target, note: 'Please' }));
      expect(new Set(answers.map((answer) => JSON.stringify(answer))).size).toBe(1);
      expect(await itemsOf(owner)).toMatchObject([
        { kind: 'access_requested', actor: { id: other.id }, note: 'Please' },
      ]);
      await share(owner, id, other, ['view']);
      expect(await itemsOf(owner)).toEqual([]);
      expect(await itemsOf(other)).toMatchObject([{ kind: 'shared', read: false }]);
      await share(owner, id, other, null);
      expect(await itemsOf(other)).toEqual([]);
    });
  });

  describe('the tree', () => {
    test('two folders moved into each other at once make no loop', async () => {
      const [a, b] = [await folder(owner), await folder(owner)];
      const moves = await Promise.allSettled([
        owner.api.resources.move({ id: a.id, folderId: b.id }),
        owner.api.resources.move({ id: b.id, folderId: a.id }),
      ]);
      expect(moves.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    });

    test('moving and renaming at once never clash', async () => {
      const outer = await folder(owner);
      const [inner, moved] = [await folder(owner, outer), await folder(owner, outer)];
      for (let turn = 0; turn < 20; turn++) {
        const to = turn % 2 ? outer : inner;
        await Promise.all([
          owner.api.resources.move({ id: moved.id, folderId: to.id }),
          ...[inner, inner, moved].map(({ id }) => owner.api.resources.rename({ id, name: `Turn ${turn}` })),
        ]);
        expect(await owner.api.resources.get({ id: moved.id })).toMatchObject({
          parentId: to.id,
          name: `Turn ${turn}`,
        });
      }
    });

    test('a cursor past every row gives an empty page', async () => {
      const cursor = Buffer.from(JSON.stringify([2 ** 52, '', ''])).toString('base64url');
      expect(await owner.api.resources.list({ cursor })).toEqual({ items: [], nextCursor: null });
    });

    test('a home folder stays where it is', async () => {
      const id = owner.homeFolderId;
      await expect(owner.api.resources.trash({ id })).rejects.toMatchObject({ code: 'conflict' });
      await expect(
        owner.api.resources.move({ id, folderId: (await folder(owner)).id }),
      ).rejects.toMatchObject({ code: 'conflict' });
    });

    test('pages cover a list once, and a search takes its words as text', async () => {
      const parent = await folder(owner);
      for (const name of ['100% sure', '100 percent', 'Überblick', 'same', 'same', 'same', 'a_b'])
        await folder(owner, parent, name);
      const ids = [];
      let cursor: string | undefined;
      do {
        const page = await owner.api.resources.list({ parentId: parent.id, limit: 2, cursor });
        ids.push(...page.items.map(({ id }) => id));
        cursor = page.nextCursor ?? undefined;
      } while (cursor);
      expect([ids.length, new Set(ids).size]).toEqual([7, 7]);
      const found = async (search: string) =>
        (await owner.api.resources.list({ parentId: parent.id, search })).items.map(({ name }) => name);
      expect([await found('0%'), await found('_'), await found('üBER'), await found('sure 100')]).toEqual([
        ['100% sure'],
        ['a_b'],
        ['Überblick'],
        ['100% sure'],
      ]);
    });
  });

  describe('the trash', () => {
    const trashOf = async ({ api }: Person) =>
      (await api.resources.list({ view: 'trash' })).items.map(({ id }) => id);

    test('takes a folder whole, and gives back just what went with it', async () => {
      const outer = await folder(owner);
      const [kept, earlier] = [await folder(owner, outer), await folder(owner, outer)];
      for (const { id } of [earlier, outer]) await owner.api.resources.trash({ id });
      expect(await actionsOf(owner, kept)).toEqual([]);
      expect(await trashOf(owner)).not.toContain(kept.id);
      await owner.api.resources.restore({ id: outer.id });
      expect((await owner.api.resources.list({ parentId: outer.id })).items).toMatchObject([{ id: kept.id }]);
      expect(await trashOf(owner)).toContain(earlier.id);
    });

    test("lets someone rescue their own work from another's folder", async () => {
      const outer = await folder(owner);
      await share(owner, outer.id, other, ['view', 'edit']);
      const theirs = await folder(other, outer);
      await owner.api.resources.trash({ id: outer.id });
      expect(await trashOf(other)).toContain(theirs.id);
      expect(await other.api.resources.restore({ id: theirs.id })).toMatchObject({
        parentId: other.homeFolderId,
      });
      await owner.api.resources.purge({ id: outer.id });
      expect(await actionsOf(other, theirs)).toContain('view');
    });

    test('refuses a folder that holds something closed to the caller', async () => {
      const outer = await folder(owner);
      await share(owner, outer.id, other, ['view', 'edit']);
      await share(other, (await folder(other, outer)).id, owner, []);
      await expect(owner.api.resources.trash({ id: outer.id })).rejects.toMatchObject(forbidden);
    });

    test('is named as the cause only to someone who could view the thing', async () => {
      const { id } = await folder(owner);
      await owner.api.resources.trash({ id });
      const [forOwner, forOther, forNothing] = await Promise.all(
        [
          owner.api.resources.get({ id }),
          other.api.resources.get({ id }),
          other.api.resources.get({ id: 'nothing' }),
        ].map((answer) => answer.catch((error) => error.toJSON())),
      );
      expect(forOwner).toMatchObject({ code: 'not_found', message: 'This folder is in the trash.' });
      expect(forOther).toEqual(forNothing);
    });

    test('empties after 30 days', async () => {
      const { id } = await folder(owner);
      await owner.api.resources.trash({ id });
      await server.advance(29 * DAY);
      expect(await trashOf(owner)).toContain(id);
      await server.advance(DAY + HOUR);
      expect(await trashOf(owner)).toEqual([]);
    });
  });
});
