import { chmodSync, mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../src/server/platform/config.ts';
import { aether } from '../support/cli.ts';
import { clientOf, firstAdmin, joinBy, PASSWORD } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';
import { spawnServer, startTestServer } from '../support/servers.ts';

async function started(start = spawnServer) {
  const server = await start();
  onTestFinished(() => server.stop());
  return server;
}

describe('settings', () => {
  test('need no variable, and bind to loopback', () => {
    expect(loadConfig({})).toMatchObject({ host: '127.0.0.1', port: 8088, databaseUrl: undefined });
  });

  test('take an option over a variable', () => {
    expect(loadConfig({ AETHER_PORT: '1', AETHER_HOST: '::1' }, { port: '2' })).toMatchObject({
      port: 2,
      host: '::1',
    });
  });

  test.each([
    ['AETHER_PORT', '70000'],
    ['AETHER_PORT', '80a'],
    ['AETHER_DATABASE_URL', 'mysql://user:hunter2@host/db'],
    ['AETHER_REDIS_URL', 'localhost:6379'],
    ['AETHER_PUBLIC_URL', 'https://example.com/aether'],
    ['AETHER_PUBLIC_URL', 'not an address'],
    ['AETHER_MASTER_KEY', 'hunter2'],
    ['AETHER_RUNTIME', 'chroot'],
    ['AETHER_ALLOWED_HOSTS', 'db.example.com:5432'],
    ['AETHER_ALLOWED_HOSTS', '10.0.0.0/99'],
    ['AETHER_OUTPUT_LIMITS_MAX_BYTES', '1GB'],
  ])('name a bad %s without repeating it', (variable, value) => {
    expect(() => loadConfig({ [variable]: value })).toThrow(variable);
    expect(() => loadConfig({ [variable]: value })).not.toThrow(value);
  });
});

describe('starting', () => {
  test('a bad setting stops the server, and is named', async () => {
    const { code, stderr } = await aether(['serve'], { env: { AETHER_LOG_LEVEL: 'loud' } });
    expect(code).toBe(1);
    expect(stderr).toContain('AETHER_LOG_LEVEL');
  });

  test('a second server on the same directory is refused, but a killed one leaves no lock', async () => {
    const server = await started();
    const second = await aether(['serve', '--data', server.dataDir, '--port', '0']);
    expect(second).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Another Aether server is using'),
    });
    await server.kill();
    await server.start();
    expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
  });

  test('a directory that was there keeps its own files, and others cannot read the store in it', async () => {
    const dir = scratchDir('data');
    chmodSync(dir, 0o755);
    mkdirSync(join(dir, 'scratch'));
    writeFileSync(join(dir, 'scratch/notes.txt'), 'kept');
    const server = await startTestServer({ env: { AETHER_DATA_DIR: dir } });
    onTestFinished(() => server.stop());
    writeFileSync(server.platform.blobs.scratchPath(), 'left over');
    await server.restart();
    expect(readdirSync(join(dir, 'scratch'))).toEqual(['notes.txt']);
    for (const name of ['aether.db', 'aether.db-wal', 'blobs'])
      expect(statSync(join(dir, name)).mode & 0o077).toBe(0);
  });

  test('the printed link creates one admin, once', async () => {
    const server = await started();
    const tries = await Promise.allSettled(
      ['One', 'Two'].map((name) => joinBy(server.setupLink, { name, orgName: name })),
    );
    expect(tries.map((attempt) => attempt.status).sort()).toEqual(['fulfilled', 'rejected']);
    await server.kill();
    await server.start();
    expect(server.output()).not.toContain('/join#');
  });

  test('init works beside a running server, prints only a token, and kills the link', async () => {
    const server = await started();
    const args = [
      'init',
      '--data',
      server.dataDir,
      '--org',
      'Example',
      '--email',
      'Admin@Example.com',
      '--password-stdin',
    ];
    const { stdout } = await aether(args, { stdin: `${PASSWORD}\n` });
    expect(stdout).toMatch(/^aether_tok_\S+\n$/);
    expect(await clientOf(server.url, stdout.trim()).auth.me({})).toMatchObject({
      email: 'admin@example.com',
      platformAdmin: true,
    });
    await clientOf(server.url).auth.signIn({ email: 'admin@example.com', password: PASSWORD });
    await expect(firstAdmin(server)).rejects.toThrow('link_expired');
    expect(await aether(args, { stdin: PASSWORD })).toMatchObject({ code: 1, stdout: '' });
  });

  test('the key is private, secrets open after a restart and for their own row only, and a lost key is refused', async () => {
    const server = await started(startTestServer);
    const keyFile = join(server.dataDir, 'master.key');
    expect(statSync(keyFile).mode & 0o777).toBe(0o600);
    const sealed = server.platform.secrets.seal('pässword', 'connector:1');
    await server.restart();
    expect(server.platform.secrets.open(sealed, 'connector:1')).toBe('pässword');
    expect(() => server.platform.secrets.open(sealed, 'connector:2')).toThrow();
    renameSync(keyFile, `${keyFile}.elsewhere`);
    await expect(server.restart()).rejects.toThrow('master key is missing');
  });
});
