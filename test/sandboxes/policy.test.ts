// The proxy's guard, with a resolver that is made up here. Nothing is sent anywhere.
import { expect, test, vi } from 'vitest';
import { addressUnder } from '../../src/proxy/policy.ts';

const PUBLIC = '93.184.216.34';
const allowlist = ['example.com', '*.example.org'];

test.each(['example.com', 'EXAMPLE.com.', 'a.example.org', 'a.b.example.org'])(
  'an allowlist lets %s through',
  async (host) => {
    expect(await addressUnder({ allowedHosts: [], allowlist }, host, async () => [PUBLIC])).toBe(PUBLIC);
  },
);

test.each(['www.example.com', 'example.org', 'notexample.org', 'example.com.example.net', PUBLIC])(
  'an allowlist refuses %s without looking it up',
  async (host) => {
    const resolve = vi.fn(async () => [PUBLIC]);
    await expect(addressUnder({ allowedHosts: [], allowlist }, host, resolve)).rejects.toThrow(/allowlist/);
    expect(resolve).not.toHaveBeenCalled();
  },
);

test.each([['127.0.0.1'], ['10.0.0.5'], ['::ffff:192.168.0.1'], ['169.254.0.7'], [PUBLIC, 'fd00::1']])(
  'a host at %s is refused, on an allowlist or with none',
  async (...addresses) => {
    for (const policy of [{ allowedHosts: [] }, { allowedHosts: [], allowlist }]) {
      const asking = addressUnder(policy, 'example.com', async () => addresses);
      await expect(asking).rejects.toMatchObject({ code: 'address_refused' });
    }
  },
);

test('an empty allowlist lets nothing through', async () => {
  const asking = addressUnder({ allowedHosts: ['example.com'], allowlist: [] }, 'example.com', async () => [
    PUBLIC,
  ]);
  await expect(asking).rejects.toThrow(/allowlist/);
});
