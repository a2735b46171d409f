import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { HOUR } from '../../src/server/platform/index.ts';
import { browserOf, mailedLink, secretOf } from '../support/accounts.ts';
import {
  addMember,
  clientOf,
  firstAdmin,
  joinBy,
  PASSWORD,
  type Person,
  socketOf,
} from '../support/people.ts';
import { startSmtp } from '../support/receivers.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

const NEW = 'another password for tests';
const SIGNED_OUT = { code: 'unauthenticated' };
const DEAD = { code: 'link_expired' };

describeOnEachStore('passwords and addresses', (store) => {
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  let server: InProcessServer;
  let admin: Person;
  beforeAll(async () => {
    smtp = await startSmtp();
    server = await startTestServer({
      store,
      env: { ...smtp.env, AETHER_PLATFORM_ADMIN_EMAIL: 'operator@example.com' },
    });
    admin = await firstAdmin(server);
  });
  afterAll(() => server.stop().then(smtp.stop));

  const anyone = () => clientOf(server.url);
  const reset = (made, password = NEW) =>
    anyone().account.resetPassword({ secret: secretOf(made), password });
  const mailedReset = ({ email }) => mailedLink(smtp, email, () => anyone().account.requestReset({ email }));
  const mailedProof = ({ email, api }) => mailedLink(smtp, email, () => api.account.requestProof({}));

  test('a change needs the current password, and ends the other sign-ins and open links', async () => {
    const member = await addMember(admin);
    const { email } = member;
    const browser = browserOf(member);
    const link = await admin.api.members.resetLink({ id: member.id });
    await anyone().auth.signIn({ email, password: PASSWORD });
    await expect(browser.account.changePassword({ current: 'wrong', password: NEW })).rejects.toThrow(
      'current password',
    );
    await browser.account.changePassword({ current: PASSWORD, password: NEW });
    expect((await member.api.sessions.list({})).items).toHaveLength(1);
    expect((await browser.sessions.list({})).items).toMatchObject([{ current: true }]);
    await expect(reset(link)).rejects.toMatchObject(DEAD);
    expect((await anyone().auth.signIn({ email, password: NEW })).id).toBe(member.id);
  });

  test('a mailed link works once, and takes an unproven account from whoever held it', async () => {
    const holder = await addMember(admin);
    const socket = socketOf(holder, '/board');
    await once(socket, 'open');
    const closed = once(socket, 'close');
    const link = await mailedReset(holder);
    const outcomes = await Promise.allSettled([reset(link), reset(link)]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await closed;
    for (const api of [holder.api, browserOf(holder)])
      await expect(api.auth.me({})).rejects.toMatchObject(SIGNED_OUT);
    expect(await anyone().auth.signIn({ email: holder.email, password: NEW })).toMatchObject({
      emailProven: true,
      boundToOrg: false,
    });
  });

  test('only its own account can use a proof, which promotes, and lets tokens outlast a reset', async () => {
    const operator = await joinBy((await admin.api.invites.create({})).link, {
      name: 'Operator',
      email: 'operator@example.com',
    });
    const proof = await mailedProof(operator);
    await expect(reset(proof)).rejects.toMatchObject(DEAD);
    await expect(admin.api.account.prove({ secret: secretOf(proof) })).rejects.toMatchObject({
      code: 'forbidden',
    });
    await operator.api.account.prove({ secret: secretOf(proof) });
    await reset(await mailedReset(operator));
    expect(await operator.api.auth.me({})).toMatchObject({ emailProven: true, platformAdmin: true });
    await expect(browserOf(operator).auth.me({})).rejects.toMatchObject(SIGNED_OUT);
  });

  test('asking is answered and limited alike, with or without an account, and a link lasts an hour', async () => {
    const member = await addMember(admin);
    const ask = async (email: string) => {
      const answers = [];
      for (let count = 0; count < 6; count++)
        answers.push(
          await anyone()
            .account.requestReset({ email })
            .catch(({ code }) => code),
        );
      return answers;
    };
    const expected = [...Array(5).fill({ ok: true }), 'rate_limited'];
    expect(await ask('nobody@example.com')).toEqual(expected);
    const link = await mailedLink(smtp, member.email, async () =>
      expect(await ask(member.email)).toEqual(expected),
    );
    await server.advance(HOUR);
    await expect(reset(link)).rejects.toMatchObject(DEAD);
    expect(smtp.mails.flatMap(({ recipients }) => recipients)).not.toContain('nobody@example.com');
  });

  test("an org admin's link gives no way into another org, before or after the account joins one", async () => {
    const member = await addMember(admin);
    const { id, email } = member;
    await expect(admin.api.members.resetLink({ id: admin.id })).rejects.toThrow('beyond this org');
    await reset(await admin.api.members.resetLink({ id }), PASSWORD);
    const { token } = await anyone().auth.createToken({ email, password: PASSWORD, name: 'Kept' });
    expect(await clientOf(server.url, token).auth.me({})).toMatchObject({
      boundToOrg: true,
      emailProven: false,
    });
    const { link } = await admin.api.orgs.create({ name: 'Second' });
    await expect(joinBy(link, { name: 'Same', email })).rejects.toThrow('opens only their org');

    await reset(await mailedReset(member), PASSWORD);
    const early = await admin.api.members.resetLink({ id });
    await joinBy(link, { name: 'Same', email });
    await expect(clientOf(server.url, token).auth.me({})).rejects.toMatchObject(SIGNED_OUT);
    await expect(reset(early)).rejects.toMatchObject(DEAD);
    await expect(admin.api.members.resetLink({ id })).rejects.toThrow('beyond this org');
    expect(await reset(await admin.api.platform.resetLink({ id }))).toEqual({ signedIn: true });
  });

  test("a link dies with its maker's rights, and a key from a bound sign-in with the org's hold", async () => {
    const second = await addMember(admin, 'Second Admin', 'admin');
    const { id, email } = await addMember(admin);
    const link = await second.api.members.resetLink({ id });
    await admin.api.members.setRole({ id: second.id, role: 'member' });
    await expect(reset(link)).rejects.toMatchObject(DEAD);

    await reset(await admin.api.members.resetLink({ id }));
    const { token } = await anyone().auth.createToken({ email, password: NEW, name: 'Bound' });
    const blob = Buffer.concat([Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20'), Buffer.alloc(32, 7)]);
    await clientOf(server.url, token).ssh.addKey({
      key: `ssh-ed25519 ${blob.toString('base64')} laptop`,
    });
    await admin.api.platform.setAdmin({ id, on: true });
    expect(await server.platform.store.db.selectFrom('ssh_keys').selectAll().execute()).toEqual([]);
    await expect(anyone().auth.signIn({ email, password: NEW })).rejects.toMatchObject({
      code: 'invalid_credentials',
    });
  });

  test('a terminal gets its token once, and only when a browser has allowed it', async () => {
    const { secret, code } = await anyone().sessions.startLogin({ name: 'Terminal' });
    const collect = () => anyone().sessions.collectLogin({ secret });
    await expect(admin.api.sessions.answerLogin({ code, allow: true })).rejects.toMatchObject({
      code: 'forbidden',
    });
    expect(await collect()).toEqual({ token: null });
    await browserOf(admin).sessions.answerLogin({ code, allow: true });
    expect((await clientOf(server.url, (await collect()).token).auth.me({})).id).toBe(admin.id);
    await expect(collect()).rejects.toMatchObject(DEAD);

    const refused = await anyone().sessions.startLogin({ name: 'Terminal' });
    await browserOf(admin).sessions.answerLogin({ code: refused.code, allow: false });
    await expect(anyone().sessions.collectLogin({ secret: refused.secret })).rejects.toMatchObject(DEAD);
  });
});
