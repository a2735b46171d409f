import { afterAll, beforeAll, expect, test } from 'vitest';
import { pushedWorkspace, removeScratchDirs } from '../repositories/clones.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { expectInert } from './inert.ts';
import { send } from './requests.ts';

let server: InProcessServer;
let admin: Person;
beforeAll(async () => {
  server = await startTestServer({ env: { AETHER_MCP_OAUTH_ENABLED: 'true' } });
  admin = await firstAdmin(server);
});
afterAll(() => server.stop().then(removeScratchDirs));

test('every kind of answer carries the strict policy', async () => {
  const upgrade = { connection: 'upgrade', upgrade: 'websocket' };
  const kinds = [
    [200, '/'],
    [200, '/public'],
    [200, '/embed'],
    [200, '/healthz'],
    [200, '/swagger.json'],
    [200, '/service-worker.js'],
    [404, '/assets/gone.js'],
    [401, '/api/v1/resources'],
    [404, '/api/v1/nothing'],
    [401, '/git/any/info/refs?service=git-upload-pack'],
    [401, '/mcp', { method: 'POST' }],
    [302, '/oauth/authorize'],
    [403, '/api/v1/folders', { method: 'POST', headers: { origin: 'http://elsewhere.test' } }],
    [400, '/', { headers: { host: 'not a host' } }],
    [404, '/api/v1/socket/nothing', { headers: upgrade }],
    [400, '/api/v1/socket/resources/any', { headers: upgrade }],
  ] as const;
  for (const [expected, path, options] of kinds) {
    const { status, headers } = await send(server.url + path, options);
    const policy = String(headers['content-security-policy']).split('; ');
    expect([path, status, headers['x-content-type-options']]).toEqual([path, expected, 'nosniff']);
    expect(policy, path).toEqual([
      "default-src 'self'",
      "style-src 'self' 'unsafe-inline'",
      "img-src 'self' data: blob:",
      "object-src 'none'",
      "base-uri 'none'",
      "form-action 'self'",
      ...(path === '/embed' ? [] : ["frame-ancestors 'none'"]),
    ]);
  }
});

test('HTML, SVG and scripts come back as bytes to save, and are no attachments', async () => {
  const files = {
    'page.html': '<!doctype html><script>document.title = "ran"</script>',
    'drawing.svg': '<svg xmlns="http://www.w3.org/2000/svg"><script>document.title = "ran"</script></svg>',
    'script.js': 'document.title = "ran"',
  };
  const { id } = await pushedWorkspace(admin, 'Site', files);
  const notebook = await admin.api.notebooks.create({ name: 'Figures' });
  for (const [path, body] of Object.entries(files)) {
    for (const answer of [
      await admin.api.workspaces.file({ id, path }),
      await admin.api.files.download({ workspaceId: id, path }),
    ]) {
      expectInert(answer, path);
      expect(await answer.text()).toBe(body);
    }
    await expect(admin.api.attachments.upload({ id: notebook.id }, { body })).rejects.toMatchObject({
      code: 'unsupported_media_type',
    });
  }
});
