import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Provider } from '../../src/common/operations/sso.ts';
import { CLIENT, startOidc } from '../support/oidc.ts';
import {
  addMember,
  addOutsider,
  clientOf,
  firstAdmin,
  joinBy,
  PASSWORD,
  type Person,
} from '../support/people.ts';
import { type InProcessServer, startPair, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { finish } from './trips.ts';

const refusal = (message: string, code = 'forbidden') => ({
  code,
  message: expect.stringContaining(message),
});
const TAKE_OVER = { claim: 'account' };
const verified = (email: string, more = {}) => ({
  email,
  email_verified: true,
  name: 'Some Member',
  ...more,
});

describeOnEachStore('signing in through OpenID Connect', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let outsider: Person;
  let anyone: Person['api'];
  let oidc: Awaited<ReturnType<typeof startOidc>>;
  let own: Provider;
  let theirs: Provider;
  let shared: Provider;
  beforeAll(async () => {
    const env = { AETHER_ALLOWED_HOSTS: '127.0.0.1', AETHER_PLATFORM_ADMIN_EMAIL: 'operator@example.com' };
    server = await startTestServer({ store, env });
    anyone = clientOf(server.url);
    admin = await firstAdmin(server);
    outsider = await addOutsider(admin);
    const lists = [admin.api.sso, outsider.api.sso, admin.api['shared-sso']];
    oidc = await startOidc(await Promise.all(lists.map(async (noun) => (await noun.list({})).redirectUri)));
    own = await admin.api.sso.create({ name: 'Own', ...oidc.settings });
    theirs = await outsider.api.sso.create({ name: 'Theirs', ...oidc.settings });
    shared = await admin.api['shared-sso'].create({ name: 'Shared', ...oidc.settings });
    await admin.api.sso.admit({ provider: 'own', domains: ['@Example.com'], syncGroups: true });
    await admin.api.sso.admit({ provider: 'Shared', enabled: true, domains: ['example.com'] });
    await outsider.api.sso.admit({ provider: 'Theirs', domains: ['example.com'] });
  });
  afterAll(() => server.stop().then(oidc.stop));

  async function travel(departure, sub: string, claims?: object) {
    if (claims) oidc.people.set(sub, claims);
    const { url, secret } = await departure;
    return { callback: await oidc.visit(url, { sub }), secret };
  }
  const start = ({ id }, more = {}) =>
    anyone.sso.start({ providerId: id, ...(id === shared.id && { orgId: admin.org.id }), ...more });
  const signIn = async (provider, sub: string, claims?: object, more?: object) =>
    finish(server.url, await travel(start(provider, more), sub, claims));
  const link = async ({ api }, { id }, sub: string, claims?: object) =>
    finish(server.url, await travel(api.identities.link({ providerId: id }), sub, claims));
  const invite = async (by, email: string) =>
    joinBy((await by.api.invites.create({ role: 'member' })).link, { name: 'Invited Member', email });
  const groupsOf = async (id: string) =>
    (await admin.api.groups.list({})).items
      .filter(({ memberIds }) => memberIds.includes(id))
      .map(({ name }) => name);
  const lastEntry = async () => (await admin.api.audit.list({ operation: 'sso.signIn', limit: 1 })).items[0];

  test('a verified address at a listed domain joins, and stays who it is when it changes', async () => {
    const first = await signIn(own, 'a', verified('first@example.com'), { returnTo: '/runs?x=1' });
    expect(first).toMatchObject({ returnTo: '/runs?x=1', me: { role: 'member', org: admin.org } });
    expect((await signIn(own, 'a', verified('renamed@other.test'))).me.id).toBe(first.me.id);
    await expect(signIn(own, 'heir', verified('first@example.com'))).rejects.toMatchObject(
      refusal('another identity'),
    );
  });

  test.each([
    [{ email: 'new@example.com' }, 'has not verified it'],
    [verified('new@sub.example.com'), 'cannot join by its domain'],
    [{ name: 'No Address' }, 'gave no email address'],
  ])('%j is refused and audited', async (claims, cause) => {
    await expect(signIn(own, 'stranger', claims)).rejects.toMatchObject(refusal(cause));
    expect(await lastEntry()).toMatchObject({
      actor: null,
      outcome: 'refused',
      details: { cause: expect.stringContaining(cause) },
    });
  });

  test("a member's address opens their account only if it is verified", async () => {
    const { id, email } = await addMember(admin);
    await expect(signIn(own, 'b', { email })).rejects.toMatchObject(refusal('does not vouch'));
    expect((await signIn(own, 'b', verified(email), TAKE_OVER)).me.id).toBe(id);
    expect(await lastEntry()).toMatchObject({ outcome: 'done', details: { provider: 'Own' } });
  });

  test("a colleague who typed an address does not share the account of its owner at the org's provider", async () => {
    const email = 'chief@example.com';
    const squatter = await invite(admin, email);
    expect(await signIn(own, 'chief', verified(email))).toEqual({
      outcome: 'address_unproven',
      email,
      orgs: [admin.org],
    });
    expect((await signIn(own, 'chief', undefined, TAKE_OVER)).me).toMatchObject({
      hasPassword: false,
      emailProven: false,
    });
    await expect(squatter.api.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
  });

  test("an address's owner can leave behind the account that another org made with it", async () => {
    const email = 'claimed@example.com';
    const made = await signIn(theirs, 'claimed', verified(email));
    expect((await signIn(shared, 'real', verified(email))).orgs).toEqual([outsider.org]);
    const { me } = await signIn(shared, 'real', undefined, { claim: 'address' });
    expect(me).toMatchObject({ email, org: admin.org, otherOrgs: [], emailProven: true });
    expect(me.id).not.toBe(made.me.id);
    expect((await signIn(theirs, 'claimed')).me).toMatchObject({
      id: made.me.id,
      email: expect.stringMatching(/^claimed@\w+\.invalid$/),
    });
    await expect(signIn(theirs, 'again', verified(email), { claim: 'address' })).rejects.toMatchObject(
      refusal("not that org's alone"),
    );
  });

  test('an invite to an address is taken up through a provider, once, and only if that is verified', async () => {
    const email = 'contractor@other.test';
    await admin.api.invites.create({ role: 'admin', email });
    await expect(signIn(own, 'hired', { email })).rejects.toMatchObject(refusal('has not verified'));
    await expect(signIn(theirs, 'hired', verified(email))).rejects.toMatchObject(refusal('not a member'));
    const { me } = await signIn(own, 'hired');
    expect(me.role).toBe('admin');
    await admin.api.members.remove({ id: me.id });
    await expect(signIn(own, 'hired')).rejects.toMatchObject(refusal('not a member'));
    await admin.api.invites.create({ role: 'member', email });
    expect((await signIn(own, 'hired')).me).toMatchObject({ id: me.id, role: 'member' });
  });

  test('a removed member does not get round their removal with a new account', async () => {
    const { id, email } = await addMember(admin);
    await admin.api.members.remove({ id });
    for (const claim of ['account', 'address'])
      expect((await signIn(shared, 'gone', verified(email), { claim })).outcome).toBe('waiting');
  });

  test('turning a provider off signs its users out, and deleting it takes back its groups alone', async () => {
    const second = await startOidc([(await admin.api.sso.list({})).redirectUri]);
    onTestFinished(second.stop);
    const { id: provider } = await admin.api.sso.create({ name: 'Old', ...second.settings });
    await admin.api.sso.admit({ provider, domains: ['example.com'], syncGroups: true });
    second.people.set('a', verified('old@example.com', { groups: ['Old team', 'Kept team'] }));
    async function enter() {
      const { url, secret } = await start({ id: provider });
      return finish(server.url, { callback: await second.visit(url, { sub: 'a' }), secret });
    }
    const [user, bystander] = [await enter(), await signIn(own, 'by', verified('by@example.com'))];
    await admin.api.sso.admit({ provider, enabled: false });
    await expect(user.api.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
    expect((await bystander.api.auth.me({})).id).toBe(bystander.me.id);

    await admin.api.sso.admit({ provider, enabled: true });
    const back = await enter();
    const kept = (await admin.api.groups.list({})).items.find(({ name }) => name === 'Kept team');
    await admin.api.groups.addMember({ id: kept.id, memberId: user.me.id });
    await admin.api.sso.delete({ provider });
    await expect(back.api.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
    expect(await groupsOf(user.me.id)).toEqual(['Everyone', 'Kept team']);
  });

  test("an org's provider opens no platform admin's account, nor another org's, and promotes nobody", async () => {
    const closed = refusal("not that org's alone");
    await expect(signIn(own, 'c', verified(admin.email))).rejects.toMatchObject(closed);
    await expect(admin.api.identities.link({ providerId: own.id })).rejects.toMatchObject(closed);
    await expect(signIn(own, 'c', verified(outsider.email))).rejects.toMatchObject(closed);
    await signIn(own, 'd', verified('ours@example.com'));
    await expect(signIn(theirs, 'd')).rejects.toMatchObject(closed);
    await expect(start(own, { orgId: outsider.org.id })).rejects.toMatchObject({ code: 'not_found' });
    expect((await signIn(theirs, 'e', verified('operator@example.com'))).me.platformAdmin).toBe(false);
  });

  test("joining a second org ends what the first one's provider opened", async () => {
    const member = await addMember(admin);
    const { email } = member;
    await link(member, own, 'f', verified(email));
    const bound = await signIn(own, 'f');
    await expect(link(bound, shared, 'f')).rejects.toMatchObject(refusal('bound to one org'));
    await invite(outsider, email);
    await expect(bound.api.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
    await expect(signIn(own, 'f')).rejects.toMatchObject(refusal("not that org's alone"));
  });

  test('a removed member comes back only if approved, and not once they have been in another org', async () => {
    const member = await addMember(admin);
    const { id, email } = member;
    await link(member, own, 'left', verified(email));
    await admin.api.members.remove({ id });
    expect(await signIn(own, 'left')).toEqual({ outcome: 'waiting', org: admin.org });
    const request = (await admin.api.newcomers.list({})).items.find((each) => each.email === email);
    await admin.api.newcomers.approve({ id: request.id });
    expect((await signIn(own, 'left')).me.id).toBe(id);
    await admin.api.members.remove({ id });
    await invite(outsider, email);
    await outsider.api.members.remove({ id });
    await expect(signIn(own, 'left')).rejects.toMatchObject(refusal("not that org's alone"));
  });

  test('whoever typed an address loses every way in when its owner takes the account over', async () => {
    const email = 'typed@example.com';
    const squatter = await invite(outsider, email);
    await outsider.api.sso.admit({ provider: shared.id, enabled: true });
    onTestFinished(() => outsider.api.sso.admit({ provider: shared.id, enabled: false }));
    await link(squatter, shared, 'squatter', verified('squatter@other.test'));

    expect(await signIn(shared, 'owner', verified(email))).toMatchObject({
      outcome: 'address_unproven',
      email,
    });
    expect((await squatter.api.auth.me({})).id).toBe(squatter.id);
    expect((await signIn(shared, 'owner', undefined, TAKE_OVER)).me).toMatchObject({
      email,
      org: admin.org,
    });
    await expect(squatter.api.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
    await expect(anyone.auth.signIn({ email, password: PASSWORD })).rejects.toMatchObject({
      code: 'invalid_credentials',
    });
    await expect(signIn(shared, 'squatter', undefined, { orgId: outsider.org.id })).rejects.toMatchObject(
      refusal('not a member'),
    );
  });

  test("a shared provider promotes the configured address, but takes over no platform admin's", async () => {
    expect((await signIn(shared, 'op', verified('operator@example.com'), TAKE_OVER)).me.platformAdmin).toBe(
      true,
    );
    await expect(signIn(shared, 'g', verified(admin.email), TAKE_OVER)).rejects.toMatchObject(
      refusal('unproven'),
    );
  });

  test('with no org named, only shared providers are offered, and a newcomer is asked which to join', async () => {
    const names = async (org?: string) => (await anyone.sso.options({ org })).items.map(({ name }) => name);
    expect([await names(), await names(admin.org.id), await names(outsider.org.id)]).toEqual([
      ['Shared'],
      ['Own', 'Shared'],
      ['Theirs'],
    ]);
    const unnamed = { orgId: undefined };
    expect(await signIn(shared, 'h', verified('h@example.com'), unnamed)).toEqual({
      outcome: 'choose_org',
      orgs: [admin.org],
    });
    await signIn(shared, 'h');
    expect((await signIn(shared, 'h', undefined, unnamed)).me.org).toEqual(admin.org);
  });

  test('groups follow the claim, and stay only when it cannot be read', async () => {
    const staged = await admin.api.groups.create({ name: 'Staged' });
    await admin.api.groups.stage({ id: staged.id, emails: ['i@example.com'] });
    async function groupsAfter(groups?: unknown[]) {
      const { me } = await signIn(own, 'i', verified('i@example.com', { groups }));
      return (await groupsOf(me.id)).sort();
    }
    expect(await groupsAfter(['Data'])).toEqual(['Data', 'Everyone', 'Staged']);
    expect(await groupsAfter([{ id: 1 }])).toEqual(['Data', 'Everyone', 'Staged']);
    const [skipped] = (await admin.api.audit.list({ operation: 'sso.syncGroups', limit: 1 })).items;
    expect(skipped).toMatchObject({ actor: { email: 'i@example.com' }, outcome: 'failed' });
    expect(await groupsAfter()).toEqual(['Everyone', 'Staged']);
  });

  test("an identity is linked to one account, and an account's last way in stays", async () => {
    const [member, other] = [await addMember(admin), await addMember(admin)];
    expect(await link(member, shared, 'j', { email: 'personal@other.test' })).toEqual({
      outcome: 'linked',
      returnTo: '/settings',
    });
    expect((await signIn(shared, 'j')).me.id).toBe(member.id);
    await expect(link(other, shared, 'j')).rejects.toMatchObject(refusal('another account', 'conflict'));
    const unlink = async ({ api }) =>
      api.identities.unlink({ id: (await api.identities.list({})).items[0].id });
    await unlink(member);
    await expect(signIn(shared, 'j')).rejects.toMatchObject(refusal('not a member'));
    await expect(unlink(await signIn(own, 'k', verified('k@example.com')))).rejects.toMatchObject(
      refusal('only way', 'conflict'),
    );

    const back = await travel(other.api.identities.link({ providerId: shared.id }), 'j');
    await other.api.auth.signOut({});
    await expect(finish(server.url, back)).rejects.toMatchObject(refusal('signed out', 'link_expired'));
  });

  test('an answer counts once, in time, in its own browser, at its own address and with its own nonce', async () => {
    const trip = () => travel(start(own), 'l', verified('l@example.com'));
    const dies = (back, cause: string, code = 'link_expired') =>
      expect(finish(server.url, back)).rejects.toMatchObject(refusal(cause, code));
    const used = await trip();
    await finish(server.url, used);
    await dies(used, 'already been used');
    await dies({ ...(await trip()), secret: used.secret }, 'another browser');
    const moved = await trip();
    await dies(
      { ...moved, callback: moved.callback.replace(admin.org.id, 'shared') },
      'did not come from Own',
    );
    const { url, secret } = await start(own);
    await dies(
      await travel({ url: url.replace('nonce=', 'nonce=x'), secret }, 'l'),
      'nonce',
      'connection_failed',
    );
    const late = await trip();
    await server.advance(15 * 60_000);
    await dies(late, '15 minutes');
  });

  test("a provider's refusals are named, and its secret is never shown", async () => {
    const { url, secret } = await start(own);
    const callback = await oidc.visit(url, { deny: '1' });
    await expect(finish(server.url, { callback, secret })).rejects.toMatchObject(refusal('access_denied'));
    await admin.api.sso.update({ provider: 'Own', clientSecret: 'a wrong secret' });
    await expect(signIn(own, 'l')).rejects.toMatchObject(refusal('invalid_client', 'connection_failed'));
    expect(await lastEntry()).toMatchObject({ outcome: 'failed' });
    await admin.api.sso.update({ provider: 'Own', clientSecret: CLIENT.clientSecret });
    const stored = await server.platform.store.db.selectFrom('sso_providers').selectAll().execute();
    const shown = [stored, await admin.api.sso.list({}), await admin.api.audit.list({})];
    expect(JSON.stringify(shown)).not.toMatch(/a wrong secret|client-secret/);

    const away = await travel(start(own), 'l');
    await admin.api.sso.admit({ provider: 'Own', enabled: false });
    await expect(finish(server.url, away)).rejects.toMatchObject(refusal('turned off'));
  });

  test('an issuer is checked when it is added', async () => {
    const add = (issuer: string) => outsider.api.sso.create({ name: 'Another', ...CLIENT, issuer });
    await expect(add(`${oidc.issuer}/nowhere`)).rejects.toMatchObject(
      refusal('status 404', 'connection_failed'),
    );
    await expect(add(oidc.issuer.replace('127.0.0.1', 'localhost'))).rejects.toMatchObject(
      refusal('does not match', 'connection_failed'),
    );
    await expect(add('http://provider.test')).rejects.toMatchObject(refusal('https', 'invalid_input'));
    expect((await add(`${oidc.issuer}/.well-known/openid-configuration`)).issuer).toBe(oidc.issuer);
    await expect(add(oidc.issuer)).rejects.toMatchObject({ code: 'conflict' });
    await expect(outsider.api.sso.delete({ provider: shared.id })).rejects.toMatchObject({
      code: 'not_found',
    });
  });
});

test("an org's issuer passes through the outbound guard", async () => {
  // The name is refused on what it resolves to, so nothing is sent.
  const server = await startTestServer({ resolve: async () => ['127.0.0.1'] });
  onTestFinished(server.stop);
  const outsider = await addOutsider(await firstAdmin(server));
  const issuer = `https://provider.test:${new URL(server.url).port}`;
  await expect(outsider.api.sso.create({ name: 'Inside', ...CLIENT, issuer })).rejects.toMatchObject({
    code: 'address_refused',
  });
});

describeWith(['postgres', 'redis'], 'two servers', () => {
  test('a sign-in that one began is finished by just one of them', async () => {
    const { first, second, stop } = await startPair(startTestServer);
    onTestFinished(stop);
    const admin = await firstAdmin(first.setupLink ? first : second);
    const oidc = await startOidc([(await admin.api.sso.list({})).redirectUri]);
    onTestFinished(oidc.stop);
    oidc.people.set('a', verified('a@example.com'));
    const { id } = await admin.api.sso.create({ name: 'Own', ...oidc.settings });
    await admin.api.sso.admit({ provider: id, domains: ['example.com'] });
    async function trip() {
      const { url, secret } = await admin.api.sso.start({ providerId: id });
      return { callback: await oidc.visit(url, { sub: 'a' }), secret };
    }
    for (const { url } of [first, second])
      expect((await finish(url, await trip())).outcome).toBe('signed_in');
    const back = await trip();
    const both = await Promise.allSettled([first, second].map(({ url }) => finish(url, back)));
    expect(both.map((each) => each.reason?.code ?? 'signed_in').sort()).toEqual([
      'link_expired',
      'signed_in',
    ]);
  });
});
