import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type NpmPackage, packagesOf } from '../../src/common/agents/profiles.ts';
import { REGISTRY_HOST, startRegistry } from '../agents/npm-registry.ts';
import { createWorkspace } from '../runs/launching.ts';
import { share } from '../support/people.ts';
import { spawnServer } from '../support/servers.ts';
import { expect, expectAccessible, photograph, requires, test } from './fixtures.ts';

const CODEX = `case "$1" in
  --version) echo 1.0.0 ;;
  login) mkdir -p ~/.codex; echo '{"OPENAI_API_KEY":"the-key"}' > ~/.codex/auth.json; echo Signed in ;;
  *) grep -q the-key "\${CODEX_HOME:-$HOME/.codex}/auth.json" && echo guide > ONBOARDING.md ;;
esac`;

test.use({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = await spawnServer({ env: { AETHER_ALLOWED_HOSTS: REGISTRY_HOST } });
    await use(server);
    await server.stop();
  },
});

test('a member goes from a repository to a first run, and lends their login', async ({
  server,
  admin,
  member,
}) => {
  requires('bubblewrap');
  test.slow();
  const { page } = admin;
  const registry = await startRegistry();
  registry.publish(packagesOf('codex')[0] as NpmPackage, '1.0.0', CODEX);
  try {
    await page.goto('/runs');
    await page.getByRole('link', { name: 'Get started' }).click();
    await expect(page.getByRole('link', { name: 'Set up Codex' })).toBeVisible();
    await photograph(page, 'start');

    const { id } = await createWorkspace(admin);
    await share(admin, id, member, ['view', 'launch']);
    writeFileSync(join(server.dataDir, 'homes', admin.id, '.npmrc'), registry.npmrc);
    await page.goto(`/workspaces/${id}`);
    await page.getByRole('link', { name: 'Continue' }).click();
    await expect(page.getByRole('heading', { name: 'Add a repository (done)' })).toBeVisible();

    await page.getByRole('link', { name: 'Set up Codex' }).click();
    await page.getByRole('button', { name: 'Install Codex' }).click();
    await expect(page.getByRole('log')).toContainText('Installed @openai/codex 1.0.0', { timeout: 60_000 });
    await page.getByRole('button', { name: 'Sign in' }).click();
    await expect(page.locator('.xterm')).toBeVisible();
    await photograph(page, 'agent-setup');
    await page.locator('.xterm').click();
    await page.keyboard.press('Enter');
    await expect(page.getByText('Login found', { exact: true })).toBeVisible({ timeout: 30_000 });
    await expectAccessible(page);
  } finally {
    registry.stop();
  }

  await page.getByRole('link', { name: 'Continue' }).click();
  await page.getByRole('button', { name: 'Launch a run' }).click();
  await expect(page.getByLabel('Agent', { exact: true }).last().locator('option')).toHaveText([
    'codex',
    'shell',
  ]);
  await page.getByRole('button', { name: 'Launch', exact: true }).click();
  await expect(page.getByText('Branch published')).toBeVisible();

  await page.goto('/missions');
  await page.getByRole('button', { name: 'New mission' }).first().click();
  const offered = page.getByRole('dialog').getByLabel('Agent').locator('option');
  await expect(offered).toHaveText(['Choose later', 'codex']);
  await page.getByRole('button', { name: 'Offer all agents' }).click();
  await expect(offered).toContainText(['claude', 'codex']);

  await page.goto('/agents');
  await page.getByRole('button', { name: 'Lend a login…' }).click();
  await expect(page.getByRole('dialog').getByLabel('Agent')).toHaveValue('codex');
  await page.getByRole('dialog').getByLabel('To').selectOption(member.id);
  await photograph(page, 'agent-lend');
  await page.getByRole('button', { name: 'Lend', exact: true }).click();
  await expect(page.getByText('Codex, to Second Member')).toBeVisible();
  await photograph(page, 'agents-set-up');

  await member.page.goto('/runs');
  await member.page.getByRole('button', { name: 'Launch a run' }).first().click();
  await member.page.getByLabel('Task').fill('Write a guide');
  await expect(member.page.getByLabel('Login')).toHaveValue(admin.id);
  await photograph(member.page, 'launch-lent');
  await member.page.getByRole('button', { name: 'Launch', exact: true }).click();
  await expect(member.page.getByText("This run uses First Admin's Codex login")).toBeVisible();

  await page.getByRole('button', { name: 'Revoke…' }).click();
  await page.getByRole('button', { name: 'Revoke', exact: true }).click();
  await expect(page.getByText('Codex, to Second Member')).toBeHidden();
});
