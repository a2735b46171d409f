import { afterAll, beforeAll, expect, test } from 'vitest';
import { issueCredential, SESSION } from '../../src/server/access/accounts/credentials.ts';
import { recordProvenAddress } from '../../src/server/access/index.ts';
import { insertResource } from '../../src/server/access/resources/tree.ts';
import { addMember, clientOf, firstAdmin, joinBy, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('whose an account is', (store) => {
  let server: InProcessServer;
  let admin: Person;
  beforeAll(async () => {
    server = await startTestServer({ store, env: { AETHER_PLATFORM_ADMIN_EMAIL: 'Operator@example.com' } });
    admin = await firstAdmin(server);
  });
  afterAll(() => server.stop());

  const prove = ({ id }: Person, holdsAccount: boolean) =>
    server.platform.store.transact((tx) =>
      recordProvenAddress(server.platform, tx, { userId: id, holdsAccount }),
    );

  test('the configured address is promoted when it is proven, and not when it is typed', async () => {
    const { link } = await admin.api.invites.create({});
    const operator = await joinBy(link, { name: 'Operator', email: 'operator@example.com' });
    await server.restart();
    expect((await operator.api.auth.me({})).platformAdmin).toBe(false);
    await prove(operator, true);
    expect((await operator.api.auth.me({})).platformAdmin).toBe(true);
  });

  test("an address's real owner takes the account from whoever typed it", async () => {
    const typist = await addMember(admin);
    await prove(typist, false);
    await expect(typist.api.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
  });

  test('a former holder keeps no way into the home, by steering or by a lent login', async () => {
    const joinSecond = async ({ email }: Person) =>
      joinBy((await admin.api.orgs.create({ name: 'Another' })).link, { name: 'Same', email });
    for (const changeHands of [joinSecond, (member: Person) => prove(member, false)]) {
      const member = await addMember(admin);
      const owner = { userId: member.id, orgId: admin.org.id };
      const [id, { secret }] = await server.platform.store.transact(async (tx) => [
        await insertResource(tx, owner, { type: 'run', name: 'Open' }, 0),
        await issueCredential(tx, { ...owner, boundToOrg: true }, SESSION, Date.now()),
      ]);
      const holder = { ...member, api: clientOf(server.url, secret) };
      await share(holder, id, admin, ['view', 'steer']);
      await holder.api.steering.allow({ memberId: admin.id });
      await holder.api.logins.lend({ profile: 'codex', memberId: admin.id });
      expect((await admin.api.resources.get({ id })).actions).toEqual(['view', 'steer']);

      await changeHands(member);
      expect((await admin.api.resources.get({ id })).actions).toEqual(['view']);
      expect((await admin.api.logins.list({})).items).toEqual([]);
    }
  });

  test('a token made from a bound sign-in ends when the account joins another org', async () => {
    const member = await addMember(admin);
    const { secret } = await server.platform.store.transact((tx) =>
      issueCredential(tx, { userId: member.id, orgId: admin.org.id, boundToOrg: true }, SESSION, Date.now()),
    );
    const { token } = await clientOf(server.url, secret).tokens.create({ name: 'Bound' });
    await joinBy((await admin.api.orgs.create({ name: 'Second' })).link, {
      name: 'Same',
      email: member.email,
    });
    await expect(clientOf(server.url, token).auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
    expect((await member.api.auth.me({})).id).toBe(member.id);
  });
});
