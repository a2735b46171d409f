import { removeScratchDirs } from '../repositories/clones.ts';
import { type GitHubStandIn, startGitHub } from '../support/github/stand-in.ts';
import { spawnServer } from '../support/servers.ts';
import { test as base, expect, photograph, requires } from './fixtures.ts';

const test = base.extend<{ github: GitHubStandIn }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  github: async ({}, use) => {
    const github = await startGitHub();
    await use(github);
    await github.stop();
    removeScratchDirs();
  },
  server: async ({ github }, use) => {
    const server = await spawnServer({ env: github.env });
    await use(server);
    await server.stop();
  },
});

requires('git', 'gh', 'openssl', 'ssh', 'bubblewrap');

test('from connecting GitHub to a merged pull request', async ({ admin, server, github }) => {
  const { page, api } = admin;
  const account = github.addAccount('first-admin', [admin.email]);
  const { repository } = await github.addRepository('first-admin/shop', {
    'src/prices.js': '1\n',
    'README.md': '# Shop\n',
  });
  repository.description = 'Prices and checkout';
  github.listRepository('team/handbook', {
    readers: [account.login],
    private: false,
    description: 'How we work',
  });
  github.equip(server, admin);

  await page.goto('/settings/github');
  await page.getByRole('button', { name: 'Connect GitHub' }).click();
  const code = await page.getByRole('region', { name: 'Login code' }).locator('code').innerText();
  await photograph(page, 'github-code');
  github.approve(code, account);
  await expect(page.getByText(/^SHA256:/)).toBeVisible();
  await photograph(page, 'github-settings');

  await page.goto('/workspaces');
  await page.getByRole('button', { name: 'Add workspace' }).first().click();
  await page.getByRole('dialog').getByText('From GitHub').click();
  await page.getByRole('radio', { name: /first-admin\/shop/ }).check();
  await photograph(page, 'github-picker');
  await page.getByRole('searchbox', { name: 'Search your repositories' }).fill('checkout');
  await expect(page.getByRole('radiogroup', { name: 'Repository' }).getByRole('radio')).toHaveCount(1);
  await page.getByRole('button', { name: 'Review repository' }).click();
  await expect(page.getByRole('list', { name: 'Files at the top' })).toContainText('README.md');
  await photograph(page, 'github-review');
  await page.getByRole('button', { name: 'Use repository' }).click();
  await expect(page.getByRole('region', { name: 'Mirror status' })).toBeVisible();

  const [workspace] = (await api.workspaces.list({})).items;
  const agent = await api.agents.create({
    name: 'Script',
    headless: ['sh', '-c', 'echo 2 > src/prices.js', '{task}'],
  });
  const run = await api.runs.create({
    workspaceId: workspace.id,
    agentId: agent.id,
    task: 'Cap discounts at 30%',
  });
  await page.goto(`/runs/${run.id}`);
  const panel = page.getByRole('region', { name: 'Pull request' });
  await panel.getByRole('button', { name: 'Open pull request…' }).click();
  await expect(page.getByLabel('Title')).toHaveValue('Cap discounts at 30%');
  await photograph(page, 'github-publish');
  await page.getByRole('dialog').getByRole('button', { name: 'Open pull request' }).click();
  await expect(panel.getByRole('link', { name: 'Cap discounts at 30% #1' })).toBeVisible();

  const sha = repository.tip(run.branch);
  repository.checkRuns.push(
    {
      sha,
      name: 'Unit tests',
      conclusion: 'failure',
      title: '2 of 140 failed',
      url: 'https://ci.example.com/1',
    },
    { sha, name: 'Lint', conclusion: 'success' },
  );
  await panel.getByRole('button', { name: 'Ask GitHub now' }).click();
  await expect(panel).toContainText('Checks: 1 failed, 1 passed');
  await photograph(page, 'github-checks');

  repository.merge(1, 'squash');
  await api.github.refresh({ id: run.id });
  await expect(page.getByText('Merged', { exact: true })).toHaveCount(2);

  const tasks = [{ id: 'cap', title: 'Cap discounts', goal: 'Cap them' }];
  const other = await api.agents.create({
    name: 'Other',
    headless: ['sh', '-c', 'echo 3 > src/prices.js', '{task}'],
  });
  const { id } = await api.missions.create({
    workspaceId: workspace.id,
    agentId: other.id,
    verify: 'true',
    tasks,
  });
  await api.missions.approve({ id });
  await expect.poll(async () => (await api.missions.get({ id })).state).toBe('verified');
  await api.missions.deliver({ id });
  await page.goto(`/missions/${id}`);
  await panel.getByRole('button', { name: 'Open pull request…' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Open pull request' }).click();
  await expect(panel).toContainText('#2');
  await photograph(page, 'github-mission');
});
