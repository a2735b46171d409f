import { once } from 'node:events';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { loadConfig, readCertificate } from '../../src/server/platform/index.ts';
import { aether } from '../support/cli.ts';
import { spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { type Authority, createAuthority, type Pair } from './certificates.ts';

describeWith(['openssl'], 'a given certificate', () => {
  let authority: Authority;
  let good: Pair;
  beforeAll(() => {
    authority = createAuthority();
    good = authority.issue('good');
    authority.openssl('pkey -in good.key -aes256 -passout pass:secret -out locked.key');
    authority.openssl('x509 -in good.pem -outform der -out good.der');
    writeFileSync(join(authority.dir, 'cut.pem'), readFileSync(good.AETHER_TLS_CERT).subarray(0, 200));
  });
  afterAll(() => authority.remove());

  test.each([
    ['good.pem', '', 'AETHER_TLS_KEY is not set'],
    ['', 'good.key', 'AETHER_TLS_CERT is not set'],
    ['gone.pem', 'good.key', /AETHER_TLS_CERT.*no such file/],
    ['good.key', 'good.pem', 'holds no PEM certificate'],
    ['good.der', 'good.key', 'holds no PEM certificate'],
    ['cut.pem', 'good.key', 'AETHER_TLS_CERT cannot be used'],
    ['good.pem', 'good.pem', 'holds no PEM private key'],
    ['good.pem', 'locked.key', 'needs a passphrase'],
    ['good.pem', 'ca.key', 'does not belong'],
  ])('%j with %j is refused with the cause', (cert, key, cause) => {
    const env = {
      AETHER_TLS_CERT: cert && join(authority.dir, cert),
      AETHER_TLS_KEY: key && join(authority.dir, key),
    };
    expect(() => readCertificate(loadConfig(env))).toThrow(cause);
  });

  test('stops start-up if it cannot serve, and is only warned of if clients will refuse it', async () => {
    const env = { ...good, AETHER_TLS_KEY: join(authority.dir, 'ca.key') };
    expect(
      await aether(['serve', '--port', '0', '--data', join(authority.dir, 'data')], { env }),
    ).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('does not belong'),
    });
    const faultWith = (settings: Record<string, string>) => readCertificate(loadConfig(settings))?.fault;
    expect(faultWith(authority.issue('old', -1))).toContain('expired');
    expect(faultWith({ ...good, AETHER_PUBLIC_URL: 'https://other.example.com' })).toContain('not for other');
    expect(faultWith({ ...good, AETHER_PUBLIC_URL: 'https://127.0.0.1:8443' })).toBeUndefined();
  });

  test('is renewed without a restart, and half a renewal changes nothing', async () => {
    const [first, second] = [authority.issue('first'), authority.issue('second')];
    const server = await spawnServer({ env: { ...first, AETHER_LOG_LEVEL: 'warn' } });
    onTestFinished(server.stop);
    async function connection() {
      const socket = connect(Number(new URL(server.url).port), '127.0.0.1', {
        ca: readFileSync(authority.file),
      });
      onTestFinished(() => void socket.destroy());
      await once(socket, 'secureConnect');
      return socket;
    }
    const served = async () => (await connection()).getPeerCertificate().subject.CN;
    const earlier = await connection();

    copyFileSync(second.AETHER_TLS_CERT, first.AETHER_TLS_CERT);
    await expect.poll(server.output).toContain('the last good certificate stays in use');
    expect(await served()).toBe('first');
    copyFileSync(second.AETHER_TLS_KEY, first.AETHER_TLS_KEY);
    await expect.poll(served).toBe('second');
    earlier.write('GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n');
    expect(String(await once(earlier, 'data'))).toContain('200 OK');
  });
});
