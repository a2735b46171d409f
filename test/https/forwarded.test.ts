import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { deservesHsts } from '../../src/server/platform/http/headers.ts';
import { arrivalOf, loadConfig } from '../../src/server/platform/index.ts';
import { firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';
import { addressOfLastSignIn, send, signIn } from './requests.ts';

const config = loadConfig({ AETHER_TRUSTED_PROXIES: '10.0.0.0/8, ::1' });

function arrival(remoteAddress: string, headers: object, settings = config) {
  return arrivalOf({ socket: { remoteAddress }, headers: { host: 'inner:8088', ...headers } }, settings);
}

test.each([
  ['10.0.0.1', undefined, '10.0.0.1'],
  ['10.0.0.1', '203.0.113.9', '203.0.113.9'],
  ['::ffff:10.0.0.1', '::ffff:203.0.113.9', '203.0.113.9'],
  ['::1', '198.51.100.1, 203.0.113.9,10.0.0.2', '203.0.113.9'],
  ['::1', '203.0.113.9:4711', '203.0.113.9'],
  ['::1', '[2001:DB8:0::1]:4711', '2001:db8::1'],
  ['::1', '198.51.100.1, unknown', '::1'],
  ['::1', '10.0.0.3, 10.0.0.2', '10.0.0.3'],
])('from the proxy %s, X-Forwarded-For %j is the client %s', (peer, forwardedFor, client) => {
  expect(arrival(peer, { 'x-forwarded-for': forwardedFor }).address).toBe(client);
});

test("a proxy's word gives the scheme and the host, and the connection's own address is kept", () => {
  const headers = {
    'x-forwarded-proto': 'https',
    'x-forwarded-host': 'Aether.example.com',
    'x-forwarded-for': '203.0.113.9',
  };
  expect(arrival('10.0.0.1', headers)).toMatchObject({
    peer: { address: '10.0.0.1', isRelayed: true },
    origin: 'https://aether.example.com',
  });
  expect(arrival('10.0.0.1', { 'x-forwarded-host': 'a@b/c' }).origin).toBe('http://inner:8088');
});

test('nothing that a stranger forwards counts, whether sent directly or through a proxy', () => {
  const claim = fc
    .array(fc.oneof(fc.ipV4(), fc.ipV6(), fc.string(), fc.constantFrom('https', '10.0.0.2')))
    .map(String);
  const property = fc.property(claim, (text) => {
    const headers = { 'x-forwarded-for': text, 'x-forwarded-proto': text, 'x-forwarded-host': text };
    expect(arrival('203.0.113.9', headers)).toMatchObject({
      address: '203.0.113.9',
      origin: 'http://inner:8088',
    });
    expect(arrival('10.0.0.1', { ...headers, 'x-forwarded-for': `${text}, 203.0.113.9` }).address).toBe(
      '203.0.113.9',
    );
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each(['proxy.example.com', '*', '10.0.0.0/33', '10'])('%s is no list of proxies', (text) => {
  expect(() => loadConfig({ AETHER_TRUSTED_PROXIES: text })).toThrow('AETHER_TRUSTED_PROXIES: must be');
});

test.each([
  ['https', 'aether.example.com', true],
  ['https', 'aether.example.com:443', true],
  ['http', 'aether.example.com', false],
  ['https', 'aether.example.com:8443', false],
  ['https', 'localhost', false],
  ['https', '203.0.113.9', false],
  ['https', '[::1]', false],
])('HSTS for %s://%s: %s', (scheme, host, isSent) => {
  expect(deservesHsts(arrival('::1', { 'x-forwarded-proto': scheme, host }), config)).toBe(isSent);
});

test('limits, audit entries, links and cookies follow a trusted proxy, and nobody else', async () => {
  const server = await startTestServer({ env: { AETHER_TRUSTED_PROXIES: '127.0.0.2' } });
  onTestFinished(server.stop);
  const admin = await firstAdmin(server);
  const from = (localAddress: string, client: string) => ({
    localAddress,
    headers: {
      authorization: `Bearer ${admin.token}`,
      'x-forwarded-for': client,
      'x-forwarded-proto': 'https',
      'x-forwarded-host': 'aether.example.com',
    },
  });
  async function seenAs(options: object) {
    const { headers } = await signIn(admin, options);
    const { link } = JSON.parse((await send(`${server.url}/api/v1/invites`, options, {})).text);
    return [
      await addressOfLastSignIn(admin),
      new URL(link).origin,
      /Secure/.test(String(headers['set-cookie'])),
    ];
  }
  expect(await seenAs(from('127.0.0.2', '203.0.113.9'))).toEqual([
    '203.0.113.9',
    'https://aether.example.com',
    true,
  ]);
  expect(await seenAs(from('127.0.0.3', '203.0.113.9'))).toEqual(['127.0.0.3', server.url, false]);

  await Promise.all(
    Array.from({ length: 10 }, (_, n) => signIn(admin, from('127.0.0.3', `203.0.113.${n}`), 'a wrong guess')),
  );
  expect((await signIn(admin, from('127.0.0.3', '198.51.100.1'))).status).toBe(429);
  expect((await signIn(admin, from('127.0.0.2', '127.0.0.3'))).status).toBe(429);
  expect((await signIn(admin, from('127.0.0.2', '203.0.113.1'))).status).toBe(200);
});
