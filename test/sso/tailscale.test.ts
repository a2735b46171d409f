import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Provider } from '../../src/common/operations/sso.ts';
import { addOutsider, firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { SELF, startTailscaled } from '../support/tailscaled.ts';

const DEVICE = '127.0.0.2';
const USER = { ID: 7, LoginName: 'newcomer@example.com', DisplayName: 'New Member' };

let tailscaled: Awaited<ReturnType<typeof startTailscaled>>;
let server: InProcessServer;
let admin: Person;
let provider: Provider;
beforeAll(async () => {
  tailscaled = await startTailscaled();
  server = await startTestServer({ env: tailscaled.env });
  admin = await firstAdmin(server);
  provider = await admin.api['shared-sso'].create({ name: 'Tailscale', kind: 'tailscale' });
  await admin.api.sso.admit({ provider: provider.id, enabled: true });
});
afterAll(() => server.stop().then(tailscaled.stop));

async function signIn({ from = DEVICE, headers = {} } = {}) {
  const { url: callback, secret } = await admin.api.sso.start({
    providerId: provider.id,
    orgId: admin.org.id,
  });
  const sending = request(`${server.url}/api/v1/sso/finish`, {
    method: 'POST',
    localAddress: from,
    headers,
    agent: false,
  });
  const [response] = await once(sending.end(JSON.stringify({ callback, secret })), 'response');
  return { ...(await json(response)), hasCookie: 'set-cookie' in response.headers };
}

const waiting = async () => (await admin.api.newcomers.list({})).items;

test('a newcomer has no account until an admin approves, and is then known by their user id', async () => {
  tailscaled.setDevice(DEVICE, USER);
  await signIn();
  expect(await signIn()).toEqual({ outcome: 'waiting', org: admin.org, hasCookie: false });
  expect(await waiting()).toMatchObject([{ name: 'New Member', email: USER.LoginName }]);
  expect((await admin.api.members.list({})).items).toHaveLength(1);

  await admin.api.newcomers.approve({ id: (await waiting())[0].id });
  tailscaled.setDevice(DEVICE, { ...USER, LoginName: 'renamed@example.com' });
  for (const host of ['aether', 'aether.tailnet.test:8088'])
    expect(await signIn({ headers: { host } })).toMatchObject({ outcome: 'signed_in', hasCookie: true });
  expect((await admin.api.members.list({})).items).toHaveLength(2);
});

test.each([
  ['a tagged device', { Tags: ['tag:ci'] }, {}, 'tagged'],
  ["the server's own machine", { StableID: SELF.ID }, {}, 'own machine'],
  ['a subnet router', { PrimaryRoutes: ['192.0.2.0/24'] }, {}, 'subnet router'],
  ['an address behind a device', { Addresses: ['127.0.0.4/32'] }, {}, 'not a device'],
  [
    'a login in a header',
    {},
    { from: '127.0.0.3', headers: { 'tailscale-user-login': USER.LoginName } },
    'not a device',
  ],
  ['a proxy', {}, { headers: { 'x-forwarded-for': DEVICE } }, 'proxy'],
  ["another site's page", {}, { headers: { origin: 'http://other.test' } }, 'other.test are refused'],
  [
    "another site's name",
    {},
    { headers: { origin: 'http://other.test', host: 'other.test' } },
    'not a name of this server',
  ],
])('%s is nobody', async (_, node, connection, cause) => {
  tailscaled.setDevice(DEVICE, USER, node);
  expect(await signIn(connection)).toMatchObject({
    error: { message: expect.stringContaining(cause) },
    hasCookie: false,
  });
});

test('a login opens no account by its likeness to an address, and a newcomer can be declined', async () => {
  tailscaled.setDevice(DEVICE, { ID: 8, LoginName: admin.email });
  expect((await signIn()).error.remedy).toContain('link this provider');
  tailscaled.setDevice(DEVICE, { ID: 9, LoginName: 'visitor@github' });
  await signIn();
  const [{ id, email }] = await waiting();
  expect(email).toBe('visitor@github.invalid');
  await admin.api.newcomers.decline({ id });
  expect(await waiting()).toEqual([]);
});

test('only the platform admin adds it, and it signs nobody in while tailscaled is away', async () => {
  const outsider = await addOutsider(admin);
  await expect(outsider.api.sso.create({ name: 'Tailscale', kind: 'tailscale' })).rejects.toMatchObject({
    code: 'forbidden',
  });
  await tailscaled.stop();
  expect((await signIn()).error.message).toContain('Cannot ask tailscaled');
});
