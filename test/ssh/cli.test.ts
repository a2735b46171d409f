import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { lstatSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { withEntry } from '../../src/cli/commands/ssh-entry.ts';
import { createWorkspace, launchScript, printed } from '../runs/launching.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';
import { DIST_DIR, type SpawnedServer, spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { echoServer, makeKey, programsWith } from './clients.ts';

test('an entry never takes the place of what is not its own', () => {
  const entry = { name: 'aether', url: 'https://one.example.com', settings: { Port: '22' } };
  const written = withEntry('Host other\r\n', entry);
  expect(written).not.toMatch(/[^\r]\n/);
  expect(() => withEntry('host=work aether\n', entry)).toThrow('of its own');
  expect(() => withEntry(written, { ...entry, url: 'https://two.example.com' })).toThrow('another server');
  for (const damaged of [
    written.replace('# END', '#'),
    written.replace('Host *', 'Host mine\nHost *'),
    written + written,
  ])
    expect(() => withEntry(damaged, entry)).toThrow('marks');
  expect(withEntry(withEntry(written, { ...entry, name: 'aether-2' }), entry).endsWith(written)).toBe(true);
});

describeWith(['bubblewrap', 'ssh'], 'the built command', () => {
  let server: SpawnedServer;
  let owner: Person;
  beforeAll(async () => {
    server = await spawnServer();
    owner = await firstAdmin(server);
  });
  afterAll(() => server?.stop());

  test('ssh-config adds a key and an entry that works, keeps all else, and can be repeated and undone', async () => {
    const dir = scratchDir('ssh');
    const home = join(dir, 'my 100% home');
    mkdirSync(join(home, '.ssh'), { recursive: true });
    const key = makeKey(join(home, '.ssh'));
    const config = join(dir, 'dotfile');
    const own = '# Mine, é\nConnectTimeout 77\nHost *\n  User someone';
    writeFileSync(config, own, { mode: 0o640 });
    symlinkSync(config, join(home, '.ssh/config'));
    const client = programsWith(config, dir);
    onTestFinished(client.remove);
    const cli = (...args: string[]) => aether(args, { as: owner, env: { HOME: home } });

    expect((await cli('ssh-config')).stderr).toContain('id_ed25519.pub to your account');
    await cli('ssh-config', '--key', key.file);
    const written = readFileSync(config, 'utf8');
    expect((await cli('ssh-config')).code).toBe(0);
    expect(readFileSync(config, 'utf8')).toBe(written);
    expect([lstatSync(join(home, '.ssh/config')).isSymbolicLink(), statSync(config).mode]).toEqual([
      true,
      0o100640,
    ]);
    expect(await client.run('ssh', ['aether', 'pwd'])).toMatchObject({ stdout: '/home/agent\n', stderr: '' });
    expect((await client.run('ssh', ['-G', 'other'])).stdout).toMatch(/user someone.*connecttimeout 77/s);

    await cli('ssh-config', '--remove');
    expect(readFileSync(config, 'utf8')).toBe(own);
    expect((await cli('ssh', 'add-key', key.file)).stderr).toContain('private key');
    expect((await cli('ssh', 'remove-key', 'work laptop')).code).toBe(0);
    expect((await cli('ssh', 'add-key', `${key.file}.pub`, '--name', 'Desk')).stderr).toContain(
      'Added "Desk"',
    );
  });

  test('forward needs no key, drains a half-close, and ends when steer is lost', async () => {
    const run = await launchScript(owner, (await createWorkspace(owner)).id, echoServer(4000));
    await printed(owner, run, 'listening');
    const member = await addMember(owner);
    await share(owner, run.id, member, ['view']);
    const words = ['forward', run.id, '4000', '--local', '0'];
    expect(await aether(words, { as: member })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('steer'),
    });

    await share(owner, run.id, member, ['view', 'steer']);
    const env = { AETHER_URL: server.url, AETHER_TOKEN: member.token, AETHER_CONFIG_DIR: '/nonexistent' };
    const child = spawn(process.execPath, [join(DIST_DIR, 'aether.js'), ...words], { env });
    onTestFinished(() => void child.kill());
    const ending = Promise.all([once(child, 'exit'), text(child.stderr)]);
    const port = Number(new URL(String(await once(child.stdout, 'data'))).port);
    const bytes = randomBytes(9e6);
    const echoes = await Promise.all([1, 2, 3].map(() => buffer(connect(port, '127.0.0.1').end(bytes))));
    for (const echo of echoes)
      expect(echo.equals(Buffer.concat([bytes, Buffer.from('got 9000000')]))).toBe(true);
    expect((await owner.api.audit.list({ operation: 'ssh.forward' })).items).toMatchObject([
      { outcome: 'done', details: { port: 4000 } },
      { outcome: 'refused' },
    ]);

    const held = connect(port, '127.0.0.1');
    held.write('a');
    await once(held, 'data');
    const reset = once(held, 'error');
    await share(owner, run.id, member, ['view']);
    expect(await reset).toMatchObject([{ code: 'ECONNRESET' }]);
    expect(await ending).toEqual([[1, null], expect.stringContaining('no longer steer')]);
  });
});
