import { createServer } from 'node:http';
import { StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import { appFor, newClient, OAUTH_ON, use as useTool } from '../mcp/clients.ts';
import { listen } from '../support/listening.ts';
import { PASSWORD } from '../support/people.ts';
import { spawnServer } from '../support/servers.ts';
import { test as base, expect, photograph } from './fixtures.ts';

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = await spawnServer({ env: OAUTH_ON });
    await use(server);
    await server.stop();
  },
});

/** What a desktop app gives the SDK: somewhere to keep things, and a way to open the browser. */
function providerFor(redirectUrl: string, open: (url: string) => Promise<unknown>) {
  const kept = new Map();
  const keep = (key: string) => (value) => void kept.set(key, value);
  return {
    redirectUrl,
    clientMetadata: { client_name: 'Report Writer', redirect_uris: [redirectUrl] },
    state: () => '1e5 &%41é',
    clientInformation: () => kept.get('client'),
    saveClientInformation: keep('client'),
    tokens: () => kept.get('tokens'),
    saveTokens: keep('tokens'),
    codeVerifier: () => kept.get('verifier'),
    saveCodeVerifier: keep('verifier'),
    discoveryState: () => kept.get('discovery'),
    saveDiscoveryState: keep('discovery'),
    redirectToAuthorization: async (url: URL) => void (await open(url.href)),
  };
}

test('the official client is let in on the consent page, edits a notebook, and is disconnected', async ({
  admin,
}) => {
  const { page } = admin;
  const app = await listen(createServer((_, response) => response.end('Back in the app')));
  const authProvider = providerFor(`http://127.0.0.1:${app.port}/callback`, (url) => page.goto(url));
  const transport = () => new StreamableHTTPClientTransport(new URL('/mcp', admin.url), { authProvider });
  await page.context().clearCookies();
  const first = transport();
  await expect(newClient().connect(first)).rejects.toThrow(UnauthorizedError);

  await page.getByLabel('Email').fill(admin.email);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await expect(page.getByRole('heading', { name: 'Connect Report Writer?' })).toBeVisible();
  await expect(page.getByText(`127.0.0.1:${app.port}`)).toBeVisible();
  expect((await page.reload())?.headers()['content-security-policy']).toContain("frame-ancestors 'none'");
  await page.getByLabel('Read your work').uncheck();
  await photograph(page, 'mcp-consent');
  await page.getByRole('button', { name: 'Allow' }).click();
  await expect(page.getByText('Back in the app')).toBeVisible();
  await app.stop();

  const { searchParams } = new URL(page.url());
  expect(searchParams.get('state')).toBe(authProvider.state());
  await first.finishAuth(searchParams);
  const client = newClient();
  await client.connect(transport());
  const { id } = await admin.api.notebooks.create({ name: 'Sales' });
  await page.goto(`/notebooks/${id}`);
  await useTool(client, 'create_cell', { notebook_id: id, source: 'select 1000 + 337 as answer' });
  await expect(page.getByText(/^1,?337$/)).toBeVisible();
  await expect(useTool(client, 'list_notebooks')).rejects.toThrow('mcp:read');

  await page.goto('/settings/mcp');
  await expect(page.getByText(`claude mcp add --transport http aether ${admin.url}/mcp`)).toBeVisible();
  await expect(page.getByRole('row', { name: /Report Writer/ })).toContainText('Query, Write');
  await page.getByRole('radio', { name: 'Cursor' }).click();
  await photograph(page, 'mcp-settings');
  await page.getByRole('row', { name: /Report Writer/ }).hover();
  await page.getByRole('button', { name: 'Disconnect Report Writer' }).click();
  await page.getByRole('button', { name: 'Disconnect', exact: true }).click();
  await expect(page.getByText('No apps yet')).toBeVisible();

  const request = (await appFor(admin)).request({ redirect_uri: 'http://127.0.0.1/elsewhere' });
  await page.goto(`/oauth/authorize?${request}`);
  await expect(page.getByText('not one that this app registered')).toBeVisible();
});
