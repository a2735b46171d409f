import { afterAll, beforeAll, expect, test } from 'vitest';
import { certificateFor } from '../support/listening.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { createDatabase, startPostgres } from '../support/postgres.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { asker } from './asking.ts';

describeWith(['postgres', 'openssl'], 'TLS to PostgreSQL', () => {
  let server: InProcessServer;
  let admin: Person;
  let secured: Awaited<ReturnType<typeof startPostgres>>;
  let caCertificate: string;

  async function isEncrypted(base: string, mode: string, more = {}) {
    const url = `${base}?sslmode=${mode}`;
    const { id } = await admin.api.connectors.create({ name: crypto.randomUUID(), url, ...more });
    const sql = 'select ssl from pg_stat_ssl where pid = pg_backend_pid()';
    return (await asker(admin, { connectorId: id }).rows(sql))[0][0];
  }

  beforeAll(async () => {
    const certificate = certificateFor('db.test');
    caCertificate = certificate.cert;
    secured = await startPostgres(certificate);
    server = await startTestServer({ resolve: async () => ['127.0.0.1'] });
    admin = await firstAdmin(server);
  });
  afterAll(() => Promise.all([server.stop(), secured.stop()]));

  test('is used when offered, unless disabled', async () => {
    expect(await isEncrypted(secured.url, 'disable')).toBe(false);
    expect(await isEncrypted(secured.url, 'prefer')).toBe(true);
    expect(await isEncrypted(secured.url, 'require')).toBe(true);
  });

  test('is done without only if it was just preferred', async () => {
    const plain = await createDatabase();
    expect(await isEncrypted(plain, 'prefer')).toBe(false);
    for (const mode of ['require', 'verify-full'])
      await expect(isEncrypted(plain, mode)).rejects.toThrow(/does not support SSL/);
  });

  test('checks the authority and the name when asked', async () => {
    const verify = (more) => isEncrypted(secured.url, 'verify-full', more);
    expect(await verify({ host: 'db.test', caCertificate })).toBe(true);
    await expect(verify({ host: 'db.test' })).rejects.toThrow(/self.signed/);
    await expect(verify({ host: 'other.test', caCertificate })).rejects.toThrow(/altnames/);
    await expect(verify({ caCertificate })).rejects.toThrow(/altnames/);
  });
});
