// A workspace's sandbox settings through the product, with real git and npm and the test's own servers.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { createTar } from 'nanotar';
import { expect, onTestFinished, test } from 'vitest';
import { createWorkspace, ended, launchScript, logsOf } from '../runs/launching.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { commitFiles, git, temporaryDir } from './rig.ts';

const PACKAGE = { name: 'greeting', version: '1.0.0' };

/** Serves a git repository and an npm package, over HTTP and over TLS. */
async function startOrigins() {
  const dir = temporaryDir();
  commitFiles(dir, { 'hello.txt': 'from git\n' });
  git(dir, 'update-server-info');
  // Given a bare address through a proxy, npm checks the certificate for localhost.
  const certify =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=origin -addext subjectAltName=IP:127.0.0.1,DNS:localhost';
  execFileSync('openssl', certify.split(' '), { cwd: dir, stdio: 'pipe' });
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => readFileSync(join(dir, name), 'utf8'));
  const files = { 'package.json': JSON.stringify(PACKAGE), 'index.js': 'console.log("from npm")' };
  const tarball = gzipSync(
    createTar(Object.entries(files).map(([name, data]) => ({ name: `package/${name}`, data }))),
  );

  async function serve(request, response) {
    const url = new URL(
      request.url,
      `${request.socket.encrypted ? 'https' : 'http'}://${request.headers.host}`,
    );
    const versions = { '1.0.0': { ...PACKAGE, dist: { tarball: `${url.origin}/greeting.tgz` } } };
    const fixed = {
      '/greeting': JSON.stringify({ name: 'greeting', 'dist-tags': { latest: '1.0.0' }, versions }),
      '/greeting.tgz': tarball,
    };
    const body = fixed[url.pathname] ?? (await readFile(join(dir, url.pathname)).catch(() => null));
    response.writeHead(body ? 200 : 404).end(body);
  }
  const servers = [createServer(serve), createTlsServer({ key, cert }, serve)];
  for (const server of servers) {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
  }
  const [http, https] = servers.map(
    (server, index) => `http${index ? 's' : ''}://127.0.0.1:${server.address().port}`,
  );
  return { http, https, cert };
}

async function setUp(options = {}, files?: Record<string, string>) {
  const server = await startTestServer({ env: { AETHER_ALLOWED_HOSTS: '127.0.0.1' }, ...options });
  onTestFinished(() => server.stop());
  const admin = await firstAdmin(server);
  const { id, name } = await createWorkspace(admin, files);
  async function outputWith(settings: object, script: string) {
    await admin.api.sandboxes.update({ id, ...settings });
    // The origins are on loopback, which a sandbox otherwise takes to be its own.
    const run = await launchScript(admin, id, `export no_proxy= NO_PROXY=; ${script}`);
    await ended(admin, run);
    return logsOf(admin, run);
  }
  return { server, admin, id, name, outputWith };
}

describeWith(['bubblewrap', 'openssl'], "a workspace's network", () => {
  test('git and npm work through the proxy, over HTTP and TLS', async () => {
    const { http, https, cert } = await startOrigins();
    const { outputWith } = await setUp({}, { 'cert.pem': cert });
    const script = `export GIT_SSL_CAINFO=$PWD/cert.pem npm_config_cafile=$PWD/cert.pem
      for origin in ${http} ${https}; do
        cd $(mktemp -d); git clone -q $origin/.git copy; cat copy/hello.txt
        npm install --silent --fetch-retries=0 --no-audit --no-update-notifier --cache cache --registry $origin greeting
        node node_modules/greeting
      done`;
    expect(await outputWith({}, script)).toBe('from git\nfrom npm\n'.repeat(2));
  });

  test("is an allowlist, nothing, or the host's own, as its settings say", async () => {
    const { http } = await startOrigins();
    const { outputWith } = await setUp();
    const script = `git ls-remote ${http}/.git main; echo "proxy: $HTTP_PROXY."`;
    const reached = expect.stringContaining('refs/heads/main');
    expect(await outputWith({ network: 'allowlist', allowlist: ['127.0.0.1'] }, script)).toEqual(reached);
    expect(await outputWith({ allowlist: ['example.com'] }, script)).toContain(
      "127.0.0.1 is not on this workspace's allowlist",
    );
    expect(await outputWith({ network: 'off' }, script)).toMatch(/^fatal: unable to access.*\nproxy: \.\n$/s);
    expect(await outputWith({ network: 'runtime' }, script)).toMatch(/refs\/heads\/main\nproxy: \.\n$/);
  });

  test('reaches a private host once the platform admin allows it', async () => {
    const { http } = await startOrigins();
    const { admin, outputWith } = await setUp({ env: {} });
    const script = `git ls-remote ${http}/.git main`;
    expect(await outputWith({}, script)).toContain('403');
    await admin.api.platform.configure({ allowedHosts: ['127.0.0.1'] });
    expect(await outputWith({}, script)).toContain('refs/heads/main');
  });

  test('a run that is killed for memory says so, and keeps its work', async () => {
    const { admin, id } = await setUp();
    await admin.api.sandboxes.update({ id, memoryMb: 256 });
    const greedy = "node -e 'kept = Buffer.alloc(400e6, 1); setTimeout(() => {}, 6e5)'";
    expect(await ended(admin, await launchScript(admin, id, `touch work.txt; ${greedy}`))).toMatchObject({
      problem: { message: expect.stringContaining('ran out of memory') },
      stats: { files: 1 },
    });
  });
});

describeOnEachStore('sandbox settings', (store) => {
  test('are changed one by one, from the command line too, and bad ones are refused', async () => {
    const { admin, id, name } = await setUp({ store });
    const update = (changes: object) => admin.api.sandboxes.update({ id, ...changes });
    await update({ memoryMb: 512 });
    const flags = ['--network', 'allowlist', '--allowlist', 'GitHub.com,*.npmjs.org,github.com'];
    expect((await aether(['sandboxes', 'update', name, ...flags], { as: admin })).code).toBe(0);
    for (const bad of [{ allowlist: ['https://github.com'] }, { memoryMb: 1 }, { image: '../containers' }])
      await expect(update(bad)).rejects.toMatchObject({ code: 'invalid_input' });
    await expect(update({ image: 'node:24' })).rejects.toThrow(/bubblewrap, which has no images/);
    expect(await admin.api.sandboxes.get({ id })).toEqual({
      runtime: 'bubblewrap',
      image: null,
      memoryMb: 512,
      processes: 4096,
      network: 'allowlist',
      allowlist: ['github.com', '*.npmjs.org'],
    });
  });

  test("only the platform admin names the runtime's network, or a private registry", async () => {
    const { admin } = await setUp({ store, env: { AETHER_RUNTIME: 'docker' } });
    const member = await addMember(admin);
    const { id } = await createWorkspace(member);
    const update = (changes: object) => member.api.sandboxes.update({ id, ...changes });
    await expect(update({ network: 'runtime' })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(update({ image: 'localhost:5000/tools' })).rejects.toMatchObject({
      code: 'address_refused',
    });
    expect(await update({ image: 'team/tools:1' })).toMatchObject({
      image: 'team/tools:1',
      network: 'proxy',
    });
  });
});
