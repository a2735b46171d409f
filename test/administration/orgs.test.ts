import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { addressUnder } from '../../src/proxy/policy.ts';
import { proxyFolderOf } from '../../src/server/sandboxes/proxy.ts';
import { PATIENT, useWorld } from '../schedules/rig.ts';
import { browserOf, mailedLink, secretOf } from '../support/accounts.ts';
import {
  addMember,
  addOutsider,
  clientOf,
  firstAdmin,
  joinBy,
  PASSWORD,
  type Person,
} from '../support/people.ts';
import { startSmtp } from '../support/receivers.ts';
import { type InProcessServer, startPair, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';

const codesOf = async (calls: Promise<unknown>[]) =>
  (await Promise.allSettled(calls)).map((outcome) => outcome.reason?.code ?? 'done');

describeOnEachStore('the platform admin', (store) => {
  const world = useWorld({ store });

  test('two admins who demote or remove each other at once leave one', async () => {
    for (const end of [
      (by, id) => by.api.members.setRole({ id, role: 'member' }),
      (by, id) => by.api.members.remove({ id }),
    ]) {
      const first = await addOutsider(world.admin);
      const second = await addMember(first, 'Second Admin', 'admin');
      const codes = await codesOf([end(first, second.id), end(second, first.id)]);
      expect(codes.filter((code) => code === 'done')).toHaveLength(1);
      const { items } = await (codes[0] === 'done' ? first : second).api.members.list({});
      expect(items.filter(({ role }) => role === 'admin')).toHaveLength(1);
    }
  });

  test('grants the flag, and never takes the last, even when two try at once', async () => {
    const { admin, member } = world;
    const take = (by: Person) => by.api.platform.setAdmin({ id: by.id, on: false });
    await expect(take(admin)).rejects.toThrow('at least one platform admin');
    await admin.api.platform.setAdmin({ id: member.id, on: true });
    const codes = await codesOf([take(admin), take(member)]);
    expect([...codes].sort()).toEqual(['conflict', 'done']);
    await (codes[0] === 'done' ? member : admin).api.platform.setAdmin({ id: admin.id, on: true });
    await admin.api.platform.setAdmin({ id: member.id, on: false });
  });

  test('opens registration, which makes an org of its own, and finds it and its user', async () => {
    const { server, admin } = world;
    const register = () =>
      clientOf(server.url).auth.register({
        name: 'A Founder',
        email: 'founder@example.com',
        password: PASSWORD,
        orgName: 'Exämple!',
      });
    await expect(register()).rejects.toThrow('Registration is closed');
    await admin.api.platform.configure({ registrationOpen: true, motd: 'Upgrade at six' });
    expect(await register()).toMatchObject({
      role: 'admin',
      platformAdmin: false,
      otherOrgs: [],
      motd: 'Upgrade at six',
    });
    const { items } = await admin.api.platform.orgs({ search: 'EXAMPLE' });
    expect(items).toMatchObject([
      { slug: 'example-2', members: 1 },
      { slug: 'example', members: 2 },
    ]);
    await expect(admin.api.platform.setSlug({ id: items[0].id, slug: 'Example' })).rejects.toThrow(
      'is taken',
    );
    expect((await admin.api.platform.users({ search: 'founder@' })).items).toMatchObject([
      { orgs: ['Exämple!'], emailProven: false },
    ]);
  });

  test('a browser switches to its own orgs, and a token to none', async () => {
    const { admin, member } = world;
    const there = await joinBy((await admin.api.orgs.create({ name: 'Second' })).link, {
      name: 'Same',
      email: member.email,
    });
    const to = { orgId: there.org.id };
    expect(
      await codesOf([member.api.sessions.switchOrg(to), browserOf(admin).sessions.switchOrg(to)]),
    ).toEqual(['forbidden', 'not_found']);
    await browserOf(member).sessions.switchOrg(to);
    expect((await browserOf(there).sessions.list({})).items.map(({ orgName }) => orgName)).toEqual([
      'Second',
      'Second',
    ]);
    await browserOf(there).sessions.revokeOthers({});
    expect((await browserOf(there).sessions.list({})).items).toMatchObject([{ current: true }]);
  });
});

describeOnEachStore('subdomains', (store) => {
  let smtp: Awaited<ReturnType<typeof startSmtp>>;
  let server: InProcessServer;
  let admin: Person;
  let second: { id: string; link: string };
  beforeAll(async () => {
    smtp = await startSmtp();
    server = await startTestServer({ store, env: { ...smtp.env, AETHER_BASE_DOMAIN: 'aether.test' } });
    admin = await firstAdmin(server);
    second = await admin.api.orgs.create({ name: 'Second Org', slug: 'second' });
    await joinBy(`${server.url}/join#${secretOf(second)}`, { name: 'Same', email: admin.email });
  });
  afterAll(() => server.stop().then(smtp.stop));

  const originOf = (slug: string) => `http://${slug}.aether.test:${new URL(server.url).port}`;

  /** Reaches the test's server, under another name. */
  async function at(host: string, path: string, body?: object, headers = {}) {
    const options = { method: body ? 'POST' : 'GET', headers: { host, ...headers } };
    const [response] = await once(request(server.url + path, options).end(JSON.stringify(body)), 'response');
    return {
      status: response.statusCode,
      body: await text(response),
      cookie: response.headers['set-cookie']?.[0].split(';')[0],
    };
  }

  test("a sign-in or token is refused on another org's host, for every protocol", async () => {
    const authorization = `Bearer ${admin.token}`;
    const statusAt = async (host, headers) => (await at(host, '/api/v1/auth/me', undefined, headers)).status;
    for (const headers of [{ authorization }, { cookie: admin.cookie }]) {
      const hosts = [
        'example.aether.test',
        'aether.test',
        'second.aether.test',
        'SECOND.aether.test.:80',
        'none.aether.test',
      ];
      expect(await Promise.all(hosts.map((host) => statusAt(host, headers)))).toEqual([
        200, 200, 401, 401, 401,
      ]);
    }
    const host = 'second.aether.test';
    expect(
      (await at(host, '/git/any/info/refs?service=git-upload-pack', undefined, { authorization })).status,
    ).toBe(401);
    expect((await at(host, '/mcp', {}, { authorization })).status).toBe(401);
    const socket = new WebSocket(`${server.url.replace('http', 'ws')}/api/v1/socket/board`, {
      headers: { host, authorization },
    });
    expect((await once(socket, 'close'))[0]).toBe(4401);
  });

  test('the host chooses the org to sign in to, and switching carries a browser over once', async () => {
    const signedIn = await at('example.aether.test', '/api/v1/auth/sign-in', {
      email: admin.email,
      password: PASSWORD,
    });
    expect(JSON.parse(signedIn.body).org.name).toBe('Example');
    expect(JSON.parse((await at('second.aether.test', '/api/v1/auth/status')).body).orgName).toBe(
      'Second Org',
    );
    const forSecond = { email: admin.email, password: PASSWORD, name: 'Terminal', orgId: second.id };
    const refused = await at('example.aether.test', '/api/v1/auth/token', forSecond);
    expect(JSON.parse(refused.body).error.remedy).toBe(`Go to ${originOf('second')}.`);
    const { url } = await browserOf(admin).sessions.switchOrg({ orgId: second.id });
    expect(url).toContain(`${originOf('second')}/enter#`);
    const enter = (slug) =>
      at(`${slug}.aether.test`, '/api/v1/sessions/enter', { secret: secretOf({ link: url }) });
    expect((await enter('example')).status).toBe(403);
    expect(JSON.parse((await enter('second')).body).org.name).toBe('Second Org');
    expect(JSON.parse((await enter('second')).body).error.code).toBe('link_expired');
  });

  test("links use the org's host, whatever host the request named", async () => {
    expect(second.link).toContain(`${originOf('second')}/join#`);
    const email = 'guest@example.com';
    const invite = await mailedLink(smtp, email, () => admin.api.invites.create({ email, send: true }));
    expect(invite.link).toContain(`${originOf('example')}/join#`);
    await joinBy(`${server.url}/join#${secretOf(invite)}`, { name: 'Guest', email });
    for (const host of ['elsewhere.test', 'second.aether.test']) {
      const { link } = await mailedLink(smtp, email, () =>
        at(host, '/api/v1/account/request-reset', { email }),
      );
      expect(link).toContain(`${originOf('example')}/reset-password#`);
    }
  });
});

describeWith(['postgres', 'redis'], 'allowed hosts', () => {
  test("reach another replica's guard and proxy, and are taken back", async () => {
    const resolve = async () => ['10.1.2.3'];
    const { first, second, stop } = await startPair((options) => startTestServer({ ...options, resolve }));
    onTestFinished(stop);
    const { platform } = (await firstAdmin(first)).api;
    const policyPath = join(proxyFolderOf(second.dataDir, undefined), 'policy.json');
    const verdicts = async () =>
      codesOf([
        second.platform.guard.checkHost('db.test', { platformAdmin: false }),
        addressUnder(JSON.parse(readFileSync(policyPath, 'utf8')), 'db.test', resolve),
      ]);
    await expect(platform.configure({ allowedHosts: ['https://db.test'] })).rejects.toThrow(
      'not a host name',
    );
    await platform.configure({ allowedHosts: ['10.1.0.0/16'] });
    await expect.poll(verdicts, PATIENT).toEqual(['done', 'done']);
    await platform.configure({ allowedHosts: [] });
    await expect.poll(verdicts, PATIENT).toEqual(['address_refused', 'address_refused']);
  });
});
