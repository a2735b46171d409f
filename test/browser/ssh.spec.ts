import { createWorkspace, launchScript } from '../runs/launching.ts';
import { createClient } from '../ssh/clients.ts';
import { expect, test } from './fixtures.ts';
import { inspect } from './shell-screens.ts';

test('a key that is added in Settings opens a run, until it is removed', async ({ member }) => {
  const { page } = member;
  const client = await createClient(member);
  const workspace = await createWorkspace(member);
  const run = await launchScript(member, workspace.id, 'sleep 600');
  await page.goto(`/runs/${run.id}`);
  await page.getByRole('button', { name: 'Open in editor' }).click();
  await expect(page.getByRole('link', { name: 'VS Code' })).toHaveAttribute(
    'href',
    `vscode://vscode-remote/ssh-remote+${run.id}@aether/workspace`,
  );
  const [, host = ''] = (await page.getByRole('figure', { name: 'ssh command' }).innerText()).split(' ');
  await inspect(page, 'ssh-open-in-editor');

  await page.getByRole('link', { name: 'your key' }).click();
  await page.getByRole('button', { name: 'Add key' }).click();
  await page.getByLabel('Public key').fill('-----BEGIN OPENSSH PRIVATE KEY-----');
  await expect(page.getByRole('button', { name: 'Add', exact: true })).toBeDisabled();
  await inspect(page, 'ssh-add-key');
  await page.getByLabel('Public key').fill(client.key.text);
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(page.getByRole('button', { name: 'Remove work laptop' })).toBeAttached();
  expect((await client.run('ssh', [host, 'cat /workspace/readme.txt'])).stdout).toBe('one\n');
  await inspect(page, 'ssh-settings');

  await page.goto(`/workspaces/${workspace.id}`);
  await page.getByRole('button', { name: 'Clone' }).click();
  const clone = await page.getByRole('figure', { name: 'command to clone over SSH' }).innerText();
  expect((await client.run('git', clone.split(' ').slice(1))).code).toBe(0);
  await inspect(page, 'ssh-clone');

  await page.goto('/environment');
  await page.getByRole('button', { name: 'Open in editor' }).click();
  await expect(page.getByRole('link', { name: 'Zed' })).toHaveAttribute(
    'href',
    'zed://ssh/env@aether/home/agent',
  );

  await page.goto('/settings/ssh');
  await page.getByRole('button', { name: 'Remove work laptop' }).click();
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.getByText('No keys yet')).toBeVisible();
  expect((await client.run('ssh', [host, 'true'])).stderr).toContain('Permission denied');
  client.remove();
  await member.api.runs.kill({ id: run.id });
});
