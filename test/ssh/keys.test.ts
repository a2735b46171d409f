import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { parsePublicKey } from '../../src/common/ssh/public-keys.ts';
import { encode } from '../../src/common/ssh/wire.ts';
import { listen } from '../../src/server/ssh/listener.ts';
import { createWorkspace } from '../runs/launching.ts';
import { addMember, clientOf, firstAdmin, joinBy, via } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';
import { startPair, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { type Client, createClient, makeKey } from './clients.ts';

const greeting = async (client: Client, ...options: string[]) =>
  (await client.run('ssh', [...options, '-T', 'git@aether'])).stderr;

async function setUp(options = {}) {
  const server = await startTestServer(options);
  onTestFinished(server.stop);
  const owner = await firstAdmin(server);
  const clientWith = async (...keyOptions: string[]) => {
    const client = await createClient(owner, ...keyOptions);
    onTestFinished(client.remove);
    return client;
  };
  return { server, owner, clientWith };
}

describeWith(['git', 'ssh'], 'SSH keys', () => {
  test('a key is read however it was pasted, and anything else is refused by name', () => {
    const dir = scratchDir('keys');
    onTestFinished(() => rmSync(dir, { recursive: true }));
    const { file, text } = makeKey(dir);
    const keygen = (option: string) => String(execFileSync('ssh-keygen', [option, '-f', `${file}.pub`]));
    const fingerprint = keygen('-l').split(' ')[1];
    expect(parsePublicKey(text)).toMatchObject({ type: 'ssh-ed25519', comment: 'work laptop', fingerprint });
    for (const pasted of [
      `\ufeff ${text}\r\n`,
      text.replace(/.{40}/g, '$&\r\n'),
      text.replaceAll(' ', '\t'),
      keygen('-e'),
    ])
      expect(parsePublicKey(pasted).fingerprint).toBe(fingerprint);

    for (const [given, words] of [
      [readFileSync(file, 'utf8'), 'private key'],
      [text + text, 'more than one'],
      [text.slice(0, 60), 'cut short'],
      [`command="ls" ${text}`, 'not an SSH public key'],
      ['', 'not an SSH public key'],
      [
        `sk-ssh-ed25519@openssh.com ${encode('sk-ssh-ed25519@openssh.com').toString('base64')}`,
        'security key',
      ],
      [makeKey(dir, '-t', 'rsa', '-b', '1024').text, 'has 1024'],
    ] as const)
      expect(() => parsePublicKey(given)).toThrow(words);
  });

  test('RSA and ECDSA keys log in, but not with SHA-1', async () => {
    const { clientWith } = await setUp();
    const rsa = await clientWith('-t', 'rsa', '-b', '2048');
    for (const client of [rsa, await clientWith('-t', 'ecdsa', '-b', '521')]) {
      await client.register();
      expect(await greeting(client)).toContain('Your key works');
    }
    expect(await greeting(rsa, '-oPubkeyAcceptedAlgorithms=ssh-rsa')).toContain('Permission denied');
  });

  test("one client's failed logins shut out nobody who shares its address", async () => {
    const { clientWith } = await setUp();
    const [known, unknown] = [await clientWith(), await clientWith()];
    await known.register();
    const refusals = await Promise.all(Array.from({ length: 21 }, () => greeting(unknown)));
    for (const refusal of refusals) expect(refusal).toContain('Permission denied (publickey)');
    expect(await greeting(known)).toContain('Your key works');
  });

  test('one key serves each org in which its member has added it', async () => {
    const { owner, clientWith } = await setUp();
    const { link } = await owner.api.orgs.create({ name: 'Second' });
    const there = await joinBy(link, { name: owner.name, email: owner.email });
    const client = await clientWith();
    const ids = [(await createWorkspace(owner)).id, (await createWorkspace(there)).id];
    const reached = () =>
      Promise.all(
        ids.map(async (id) => (await client.run('git', ['ls-remote', `git@aether:${id}.git`])).code === 0),
      );

    const first = await client.register();
    expect(await reached()).toEqual([true, false]);
    await there.api.ssh.addKey({ key: client.key.text });
    expect(await reached()).toEqual([true, true]);
    await owner.api.ssh.removeKey({ id: first.id });
    expect(await reached()).toEqual([false, true]);
  });
});

describeOnEachStore(
  "members' keys",
  (store) => {
    test('belong to one member, record their use, and last no longer than the token that added them', async () => {
      const { server, owner, clientWith } = await setUp({ store });
      const client = await clientWith();
      const { token } = await owner.api.tokens.create({ name: 'Short', expiresInDays: 1 });
      const key = await clientOf(server.url, token).ssh.addKey({ key: client.key.text });
      expect(key).toMatchObject({ name: 'work laptop', lastUsedAt: null });
      await expect(client.register()).rejects.toThrow('already, as "work laptop"');
      const member = await addMember(owner);
      await expect(member.api.ssh.addKey({ key: client.key.text })).rejects.toThrow('Someone else');
      expect((await member.api.ssh.listKeys({})).items).toEqual([]);

      expect(await greeting(client)).toContain('Your key works');
      expect((await owner.api.ssh.listKeys({})).items).toEqual([{ ...key, lastUsedAt: expect.any(String) }]);
      await server.advance(86_400_001);
      expect(await greeting(client)).toContain('Permission denied');
      expect((await client.register()).expiresAt).toBeNull();
    });
  },
  ['ssh'],
);

describeWith(['postgres', 'redis'], 'two servers', () => {
  test('have one host key, though both make it at once', async () => {
    const { first, second, stop } = await startPair(startTestServer);
    onTestFinished(stop);
    const owner = await firstAdmin(first.setupLink ? first : second);
    const [one, other] = await Promise.all(
      [first, second].map((server) => via(server, owner).api.ssh.get({})),
    );
    expect(one?.hostKey).toMatch(/^ssh-ed25519 /);
    expect(other?.hostKey).toBe(one?.hostKey);
  });
});

test('a taken port stops start-up only if it was asked for', async () => {
  const taken = createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  onTestFinished(() => void taken.close());
  const { port } = taken.address() as { port: number };
  const at = (sshPort?: number | 'off') => listen({ host: '127.0.0.1', sshPort }, () => {}, port);
  expect(await at()).toMatchObject({
    port: null,
    problem: expect.stringContaining(`port ${port} was not free`),
  });
  await expect(at(port)).rejects.toThrow(`Cannot listen for SSH on port ${port}`);
  expect(await at('off')).toMatchObject({ port: null, problem: 'SSH is turned off on this server.' });
});

test('clients are told the public address', async () => {
  const { owner } = await setUp({ env: { AETHER_SSH_ADDRESS: 'ssh.example.com' } });
  expect(await owner.api.ssh.get({})).toMatchObject({ host: 'ssh.example.com', port: 22 });
});
