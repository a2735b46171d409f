// Everything that a client does, over HTTPS from a private authority: served by Aether itself, and through nginx.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { buffer, json } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { serverOf } from '../../src/cli/connection.ts';
import { Clone, gitUrl, removeScratchDirs } from '../repositories/clones.ts';
import { echoServer } from '../ssh/clients.ts';
import { aether } from '../support/cli.ts';
import { listen } from '../support/listening.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { DIST_DIR, spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { type Authority, createAuthority, HOST, type Pair } from './certificates.ts';
import { startNginx } from './nginx.ts';
import { addressOfLastSignIn, open, signIn } from './requests.ts';

const FRONTS = [
  {
    name: 'its own HTTPS',
    needs: [],
    async start(pair: Pair) {
      const server = await spawnServer({ env: pair });
      return { ...server, url: server.url.replace('http', 'https') };
    },
  },
  {
    name: 'nginx, as documented',
    needs: ['nginx'],
    async start(pair: Pair) {
      const server = await spawnServer({ env: { AETHER_TRUSTED_PROXIES: '127.0.0.1' } });
      const { url, stop } = await startNginx(server.url, pair);
      const setupLink = server.setupLink?.replace(server.url, url);
      return { ...server, url, setupLink, stop: () => stop().then(server.stop) };
    },
  },
] as const;

for (const { name, needs, start } of FRONTS) {
  describeWith([...needs, 'openssl', 'git', 'bubblewrap'], name, () => {
    let authority: Authority;
    let front: Awaited<ReturnType<typeof start>>;
    let admin: Person;
    let ca: Buffer | undefined;
    let env: Record<string, string>;

    beforeAll(async () => {
      authority = createAuthority();
      front = await start(authority.issue('server'));
      vi.stubEnv('AETHER_CA_FILE', authority.file);
      const server = serverOf(front);
      ca = server.ca;
      vi.stubGlobal('fetch', server.fetch);
      admin = await firstAdmin(front);
      // Only the login is told of the authority.
      env = { AETHER_CONFIG_DIR: join(authority.dir, 'config') };
      const options = { stdin: admin.token, env: { ...env, AETHER_CA_FILE: authority.file } };
      expect(await aether(['login', front.url, '--token-stdin'], options)).toMatchObject({ code: 0 });
    });
    afterAll(async () => {
      await front?.stop();
      authority.remove();
      removeScratchDirs();
    });

    test('the command line refuses a certificate that nobody vouches for, and says what to set', async () => {
      expect(await aether(['runs'], { as: admin })).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/certificate is not trusted.*AETHER_CA_FILE/s),
      });
    });

    test("a sign-in gets a Secure cookie and HSTS, and is audited with the client's true address", async () => {
      const headers = { host: HOST, origin: `https://${HOST}`, 'x-forwarded-for': '203.0.113.9' };
      expect((await signIn(admin, { ca, headers, localAddress: '127.0.0.5' })).headers).toMatchObject({
        'set-cookie': [expect.stringContaining('Secure')],
        'strict-transport-security': 'max-age=31536000',
      });
      expect(await addressOfLastSignIn(admin)).toBe('127.0.0.5');
      expect((await admin.api.invites.create({})).link).toContain(`${front.url}/join#`);
    });

    test("the app's own page gets a live socket, and one served in the clear does not", async () => {
      const socketFrom = (origin: string) =>
        new WebSocket(`${front.url}/api/v1/socket/resources/${admin.homeFolderId}`, {
          ca,
          headers: { cookie: admin.cookie, origin },
        });
      expect((await once(socketFrom(front.url.replace('https', 'http')), 'close'))[0]).toBe(4403);
      const socket = socketFrom(front.url);
      onTestFinished(() => socket.close());
      const heard = once(socket, 'message');
      await once(socket, 'open');
      await admin.api.folders.create({ name: 'Live' });
      expect(await heard).toBeDefined();
    });

    test('git pushes and clones a large pack', async () => {
      const clone = await Clone.withFiles({ 'large.bin': randomBytes(6e6) });
      const added = await aether(['workspace', 'add', 'shop', clone.dir], { env });
      expect(added).toMatchObject({ code: 0 });
      const url = gitUrl(admin, await admin.api.workspaces.get({ id: added.stdout.trim() }));
      const copy = await Clone.from(url, '--config', `http.${front.url}.sslCAInfo=${authority.file}`);
      expect(
        readFileSync(join(copy.dir, 'large.bin')).equals(readFileSync(join(clone.dir, 'large.bin'))),
      ).toBe(true);
    });

    test('a large file goes up and comes back whole', async () => {
      const body = randomBytes(40e6);
      await admin.api.files.upload({ path: 'large.bin' }, { body });
      const back = await (await admin.api.files.download({ path: 'large.bin' })).arrayBuffer();
      expect(body.equals(Buffer.from(back))).toBe(true);
    });

    test('an upload is not gathered first: one past the limit is refused at its first bytes', async () => {
      const headers = { authorization: `Bearer ${admin.token}`, 'content-length': 2 ** 30 };
      const request = open(`${front.url}/api/v1/files/content?path=huge`, { ca, method: 'PUT', headers });
      onTestFinished(() => void request.destroy());
      request.write('the first bytes');
      expect(await json((await once(request, 'response'))[0])).toMatchObject({
        error: { code: 'too_large' },
      });
    });

    test('a command streams from a sandbox as it prints, and a port is forwarded', async () => {
      function begin(...words: string[]) {
        const child = spawn(process.execPath, [join(DIST_DIR, 'aether.js'), ...words], { env });
        onTestFinished(() => void child.kill());
        return once(child.stdout, 'data').then(String);
      }
      expect(await begin('terminal', 'exec', '--', 'bash', '-c', echoServer(4000))).toBe('listening\n');
      const { port } = new URL(await begin('forward', 'env', '4000', '--local', '0'));
      const bytes = randomBytes(2e6);
      const echo = await buffer(connect(Number(port), '127.0.0.1').end(bytes));
      expect(echo.equals(Buffer.concat([bytes, Buffer.from('got 2000000')]))).toBe(true);
    });
  });
}

describeWith(['nginx', 'openssl'], 'the documented nginx', () => {
  test('passes on the start of an answer that has not ended', async () => {
    const authority = createAuthority();
    const held = await listen(
      createServer((_, response) => response.setHeader('content-length', 99).write('start')),
    );
    const nginx = await startNginx(`http://127.0.0.1:${held.port}`, authority.issue('server'));
    onTestFinished(() => nginx.stop().then(held.stop).then(authority.remove));
    const request = open(nginx.url, { ca: readFileSync(authority.file) }).end();
    const [response] = await once(request, 'response');
    expect(String(await once(response, 'data'))).toBe('start');
    request.destroy();
  });
});
