// The resolver is a table, and nothing here opens a connection.
import { expect, test } from 'vitest';
import { createOutboundGuard } from '../../src/server/platform/outbound-guard.ts';

const NAMES = {
  'public.test': ['2606:2800:220:1::1', '93.184.216.34'],
  'inside.test': ['10.1.2.3'],
  'allowed.test': ['10.9.9.9'],
  'mixed.test': ['93.184.216.34', '127.0.0.1'],
  'link-local.test': ['169.254.10.20'],
};
const guard = createOutboundGuard(
  ['Allowed.test', '192.168.7.0/24', 'link-local.test'],
  async (name) => NAMES[name] ?? Promise.reject(new Error('ENOTFOUND')),
);
const member = { platformAdmin: false };
const admin = { platformAdmin: true };

test.each([
  ['public.test', '93.184.216.34'],
  ['allowed.test', '10.9.9.9'],
  ['192.168.7.20', '192.168.7.20'],
])('a member may reach %s, at the address that was checked', async (host, address) => {
  expect(await guard.checkHost(host, member)).toBe(address);
});

test.each([
  'inside.test',
  'mixed.test',
  '127.0.0.1',
  '[::1]',
  '::ffff:10.0.0.1',
  '2130706433',
  '0x7f.1',
  '192.168.8.1',
  'fd12::1',
  '100.64.0.1',
  '64:ff9b::a00:1',
])('%s is for the platform admin alone, and the refusal says so', async (host) => {
  await expect(guard.checkHost(host, member)).rejects.toMatchObject({
    code: 'address_refused',
    message: expect.stringContaining('platform admin'),
  });
  await expect(guard.checkHost(host, admin)).resolves.toBeTypeOf('string');
});

test.each([
  'link-local.test',
  '169.254.10.20',
  '::ffff:169.254.10.20',
  'fe80::1',
  '0.0.0.0',
  '::',
  '64:ff9b::a9fe:a14',
])('%s is refused to everyone, even if allowed by name', async (host) => {
  await expect(guard.checkHost(host, admin)).rejects.toMatchObject({ code: 'address_refused' });
});

test('an unknown host is named', async () => {
  await expect(guard.checkHost('typo.test', admin)).rejects.toMatchObject({
    code: 'connection_failed',
    message: expect.stringContaining('typo.test'),
  });
});

test('a path on the server is for the platform admin alone', () => {
  expect(() => guard.checkHostPath(member)).toThrow('platform admin');
  expect(() => guard.checkHostPath(admin)).not.toThrow();
});
