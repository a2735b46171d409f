import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createClient } from '../../src/common/operations/client.ts';
import { routesOf } from '../../src/common/operations/contract.ts';
import { operations } from '../../src/common/operations/index.ts';
import { DAY, MINUTE } from '../../src/server/platform/index.ts';
import {
  addMember,
  addOutsider,
  clientOf,
  firstAdmin,
  joinBy,
  PASSWORD,
  type Person,
  share,
  socketOf,
} from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('accounts', (store) => {
  let server: InProcessServer;
  let admin: Person;
  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
  });
  afterAll(() => server.stop());

  const signIn = (email: string, password: string) => clientOf(server.url).auth.signIn({ email, password });
  const browserOf = ({ url, cookie }: Person) =>
    createClient({ url, headers: { cookie } }, routesOf(operations));

  describe('signing in', () => {
    test('says the same of a wrong password and of an unknown address', async () => {
      const [wrong, unknown] = await Promise.all(
        [signIn(admin.email, 'wrong'), signIn('nobody@example.com', 'wrong')].map((attempt) =>
          attempt.catch((error) => error.toJSON()),
        ),
      );
      expect(wrong).toMatchObject({ code: 'invalid_credentials' });
      expect(unknown).toEqual(wrong);
    });

    test('stops after ten failures, even sent at once, for that account alone and for a while', async () => {
      const member = await addMember(admin);
      const codes = await Promise.all(
        Array.from({ length: 12 }, () => signIn(member.email, 'wrong').catch((error) => error.code)),
      );
      expect(codes.filter((code) => code === 'invalid_credentials')).toHaveLength(10);
      await expect(signIn(member.email, PASSWORD)).rejects.toMatchObject({ code: 'rate_limited' });
      await signIn(admin.email, PASSWORD);
      await server.advance(15 * MINUTE);
      expect(await signIn(` ${member.email.toUpperCase()} `, PASSWORD)).toMatchObject({ id: member.id });
    });

    test('lasts while it is used, and ends after 30 days unused or on signing out', async () => {
      const [active, idle] = [browserOf(await addMember(admin)), browserOf(await addMember(admin))];
      await server.advance(20 * DAY);
      await active.auth.me({});
      await server.advance(20 * DAY);
      await expect(idle.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
      await active.auth.signOut({});
      await expect(active.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
    });
  });

  describe('an invite link', () => {
    test('admits no more people than it allows, even at once', async () => {
      const { link } = await admin.api.invites.create({ maxUses: 2 });
      const tries = await Promise.allSettled(['A', 'B', 'C'].map((name) => joinBy(link, { name })));
      expect(tries.filter(({ status }) => status === 'fulfilled')).toHaveLength(2);
    });

    test('dies when it expires, is revoked, or its maker stops being an admin', async () => {
      const other = await addMember(admin, 'Other Admin', 'admin');
      const invites = [
        await admin.api.invites.create({ expiresInDays: 1 }),
        await admin.api.invites.create({}),
        await other.api.invites.create({}),
      ];
      await admin.api.invites.revoke({ id: invites[1].id });
      await admin.api.members.setRole({ id: other.id, role: 'member' });
      await server.advance(DAY);
      for (const { link } of invites)
        await expect(joinBy(link, { name: 'Late' })).rejects.toThrow('link_expired');
    });

    test('for one address refuses another, and is not used up by that', async () => {
      const { link } = await admin.api.invites.create({ email: 'invited@example.com' });
      await expect(joinBy(link, { name: 'Other' })).rejects.toThrow('This link is for invited@example.com');
      expect(await joinBy(link, { name: 'Invited', email: 'Invited@example.com' })).toMatchObject({
        role: 'member',
      });
    });

    test("from another org joins an account only with that account's password", async () => {
      const { link } = await (await addOutsider(admin)).api.invites.create({});
      const takeover = {
        secret: new URL(link).hash.slice(1),
        name: 'X',
        email: admin.email,
        password: 'another password',
      };
      await expect(clientOf(server.url).invites.accept(takeover)).rejects.toMatchObject({
        code: 'invalid_credentials',
      });
      expect(await joinBy(link, { name: 'X', email: admin.email })).toMatchObject({
        id: admin.id,
        name: admin.name,
        role: 'member',
      });
    });
  });

  test('a token ends when it expires or is revoked, and the store never holds it', async () => {
    const [brief, revoked] = [
      await admin.api.tokens.create({ name: 'Brief', expiresInDays: 1 }),
      await admin.api.tokens.create({ name: 'Revoked' }),
    ];
    expect(
      JSON.stringify(await server.platform.store.db.selectFrom('credentials').selectAll().execute()),
    ).not.toContain(brief.token);
    const offspring = await clientOf(server.url, brief.token).tokens.create({ name: 'Made with Brief' });
    await admin.api.tokens.revoke({ id: revoked.id });
    await server.advance(DAY);
    for (const { token } of [brief, offspring, revoked])
      await expect(clientOf(server.url, token).auth.me({})).rejects.toMatchObject({
        code: 'unauthenticated',
      });
  });

  test('two admins demoting each other at once leave one', async () => {
    const first = await addOutsider(admin);
    const second = await addMember(first, 'Second Admin', 'admin');
    await Promise.allSettled([
      first.api.members.setRole({ id: second.id, role: 'member' }),
      second.api.members.setRole({ id: first.id, role: 'member' }),
    ]);
    expect((await first.api.members.list({})).items.filter(({ role }) => role === 'admin')).toHaveLength(1);
  });

  test('a removed member loses tokens, sockets and entries, and on returning finds their own things', async () => {
    const member = await addMember(admin);
    const [own, lent] = [
      await member.api.folders.create({ name: 'Own' }),
      await admin.api.folders.create({ name: 'Lent' }),
    ];
    await share(admin, lent.id, member, ['view']);
    const socket = socketOf(member, `/resources/${own.id}`);
    await once(socket, 'message');
    const [[code]] = await Promise.all([once(socket, 'close'), admin.api.members.remove({ id: member.id })]);
    expect(code).toBe(4401);
    await expect(signIn(member.email, PASSWORD)).rejects.toMatchObject({ code: 'forbidden' });

    const back = await joinBy((await admin.api.invites.create({})).link, {
      name: member.name,
      email: member.email,
    });
    await expect(member.api.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
    expect((await back.api.resources.list({ view: 'recent' })).items).toMatchObject([
      { id: own.id, parentId: back.homeFolderId },
    ]);
  });

  test('group names are unique in any case, and Everyone is fixed', async () => {
    await admin.api.groups.create({ name: 'Équipe' });
    await expect(admin.api.groups.create({ name: 'éQUIPE' })).rejects.toMatchObject({ code: 'conflict' });
    const [everyone] = (await admin.api.groups.list({})).items;
    expect(everyone.memberIds).toHaveLength((await admin.api.members.list({})).items.length);
    await expect(admin.api.groups.delete({ id: everyone.id })).rejects.toMatchObject({ code: 'conflict' });
    await expect(
      admin.api.groups.removeMember({ id: everyone.id, memberId: admin.id }),
    ).rejects.toMatchObject({ code: 'conflict' });
  });
});
