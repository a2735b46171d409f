import { createWorkspace } from '../runs/launching.ts';
import { expect, photograph, test } from './fixtures.ts';

test("a workspace's sandbox is given limits and an allowlist", async ({ admin }) => {
  const { page } = admin;
  const { id } = await createWorkspace(admin);
  await page.goto(`/workspaces/${id}`);
  await page.getByRole('main').getByText('Settings', { exact: true }).click();
  const save = page.getByRole('button', { name: 'Save sandbox' });
  await page.getByLabel('Memory in MiB').fill('2048');
  await page.getByLabel('Network').selectOption('Only the hosts below');
  await page.getByLabel('Allowed hosts').fill('https://github.com');
  await save.click();
  await expect(page.getByText(/no scheme, port or path/)).toBeVisible();

  await page.getByLabel('Allowed hosts').fill('github.com\n*.npmjs.org\n');
  await save.click();
  await expect(page.getByText('Sandbox saved')).toBeVisible();
  expect(await admin.api.sandboxes.get({ id })).toMatchObject({
    memoryMb: 2048,
    network: 'allowlist',
    allowlist: ['github.com', '*.npmjs.org'],
  });
  await photograph(page, 'workspace-sandbox');
});
