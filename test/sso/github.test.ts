import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Provider } from '../../src/common/operations/sso.ts';
import { type GitHubStandIn, startGitHub } from '../support/github/stand-in.ts';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { finish } from './trips.ts';

describeWith(['openssl'], 'signing in with GitHub', () => {
  let github: GitHubStandIn;
  let server: InProcessServer;
  let admin: Person;
  let provider: Provider;
  beforeAll(async () => {
    github = await startGitHub();
    server = await startTestServer({ env: { AETHER_GITHUB_URL: github.url } });
    admin = await firstAdmin(server);
    github.state.apps.set('app', { secret: 'secret', callback: (await admin.api.sso.list({})).redirectUri });
    provider = await admin.api.sso.create({
      name: 'GitHub',
      kind: 'github',
      clientId: 'app',
      clientSecret: 'secret',
    });
    await admin.api.sso.admit({
      provider: 'GitHub',
      githubUsers: ['@Listed', 'unverified'],
      githubOrgs: ['Example-Org'],
      domains: ['example.com'],
    });
  });
  afterAll(() => server.stop().then(github.stop));

  async function signIn(account) {
    github.state.browsing = account;
    const { url, secret } = await admin.api.sso.start({ providerId: provider.id });
    const callback = (await fetch(url, { redirect: 'manual' })).headers.get('location');
    return finish(server.url, { callback, secret });
  }

  test('a listed user joins, under their work address, and is the same after a rename', async () => {
    const account = github.addAccount('LISTED', ['home@other.test', 'Work@example.com']);
    const { me } = await signIn(account);
    expect(me).toMatchObject({ name: 'LISTED', email: 'work@example.com' });
    Object.assign(account, { login: 'renamed', orgs: ['example-org'], emails: [] });
    expect((await signIn(account)).me.id).toBe(me.id);
  });

  test("an organisation's member gets in until they leave it", async () => {
    const account = github.addAccount('colleague', ['colleague@other.test']);
    account.orgs = [...Array.from({ length: 100 }, (_, index) => `org-${index}`), 'EXAMPLE-ORG'];
    expect((await signIn(account)).outcome).toBe('signed_in');
    account.orgs = ['org-0'];
    await expect(signIn(account)).rejects.toThrow('colleague is not among');
    const { items } = await admin.api.audit.list({ operation: 'sso.signIn', outcome: 'refused' });
    expect(items[0].actor.email).toBe('colleague@other.test');
  });

  test("of several addresses, a member's counts first, so that they get no second account", async () => {
    const { email } = await addMember(admin);
    const account = github.addAccount('several', ['primary@example.com', email]);
    expect(await signIn(account)).toMatchObject({ outcome: 'address_unproven', email });
  });

  test('an unverified address is no address', async () => {
    const account = github.addAccount('unverified');
    account.emails = [{ email: 'typed@example.com', primary: true, verified: false }];
    await expect(signIn(account)).rejects.toThrow('gave no email address');
  });

  test("GitHub's refusals are named", async () => {
    await expect(signIn(undefined)).rejects.toThrow('access_denied');
    await admin.api.sso.update({ provider: 'GitHub', clientSecret: 'wrong' });
    await expect(signIn(github.state.accounts[0])).rejects.toThrow('incorrect_client_credentials');
  });
});
