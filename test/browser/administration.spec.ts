import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { mailedLink, secretOf } from '../support/accounts.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin, joinBy, PASSWORD } from '../support/people.ts';
import { scratchDir, waitForOutput } from '../support/processes.ts';
import { startSmtp } from '../support/receivers.ts';
import { DIST_DIR, spawnServer } from '../support/servers.ts';
import { expect, photograph, test } from './fixtures.ts';
import { chooseFromRow, inspect, rowOf } from './shell-screens.ts';

test('the platform admin makes an org, opens registration, and switches org', async ({
  admin,
  page: guest,
}) => {
  const { page } = admin;
  await page.goto('/settings/all-orgs');
  await page.getByRole('button', { name: 'New org' }).click();
  await page.getByLabel('Name').fill('Research');
  await page.keyboard.press('Enter');
  const link = await page.getByRole('figure', { name: 'invite link' }).innerText();
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(rowOf(page, 'Research')).toBeVisible();
  await inspect(page, 'all-orgs');
  await joinBy(link, { name: 'First Admin', email: admin.email });

  await page.getByRole('link', { name: 'Server' }).click();
  await page.getByLabel('Message', { exact: true }).fill('The server restarts at six.');
  await page.getByRole('button', { name: 'Save message' }).click();
  await page.getByText('Let anyone register').click();
  await expect(page.getByRole('main').getByRole('status')).toContainText('restarts at six');
  await inspect(page, 'server-settings');

  await guest.goto('/');
  await guest.getByRole('link', { name: 'Create one' }).click();
  await guest.getByLabel('Your name').fill('A Founder');
  await guest.getByLabel('Org name').fill('Start-up');
  await guest.getByLabel('Email').fill('founder@example.com');
  await guest.getByLabel('Password').fill(PASSWORD);
  await photograph(guest, 'register');
  await guest.getByRole('button', { name: 'Create account' }).click();
  await expect(guest.getByRole('navigation', { name: 'Main' })).toContainText('Start-up');

  await page.getByRole('link', { name: 'All users' }).click();
  await chooseFromRow(page, 'A Founder', 'Make platform admin');
  await page.getByRole('button', { name: 'Make platform admin' }).click();
  await expect(rowOf(page, 'A Founder')).toContainText('Platform admin');
  await inspect(page, 'all-users');

  await page.getByRole('button', { name: 'Switch org: Example' }).click();
  await page.getByRole('menuitemradio', { name: 'Research' }).click();
  await expect(page.getByRole('button', { name: 'Switch org: Research' })).toBeVisible();
});

test('a locked-out admin recovers, logs a terminal in, and removes a member', async ({
  server,
  admin,
  member,
  page,
}) => {
  await member.api.notebooks.create({ name: 'Revenue' });
  await page.goto('/');
  await page.getByRole('link', { name: 'Forgot your password?' }).click();
  await expect(page.getByText('aether recover')).toBeVisible();
  const { stdout } = await aether([
    'recover',
    admin.email,
    '--data',
    server.dataDir,
    '--port',
    new URL(server.url).port,
  ]);
  await page.goto(stdout.trim().replace('localhost', '127.0.0.1'));
  await page.getByLabel('New password').fill('a password to remember');
  await inspect(page, 'reset-password');
  await page.getByRole('button', { name: 'Set password' }).click();
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('link', { name: 'Security' }).click();
  await expect(rowOf(page, 'This one')).toContainText('Chrome');
  await inspect(page, 'security');

  const env = { AETHER_CONFIG_DIR: scratchDir('login') };
  const login = spawn(process.execPath, [join(DIST_DIR, 'aether.js'), 'login', server.url], {
    env,
    timeout: 120_000,
  });
  const exited = once(login, 'exit');
  const said = await waitForOutput(login, /Waiting/);
  await page.goto(said().match(/http\S+/)[0]);
  await expect(page.getByText(said().match(/code (\S+)\./)[1])).toBeVisible();
  await inspect(page, 'cli-login');
  await page.getByRole('button', { name: 'Allow' }).click();
  expect((await exited)[0]).toBe(0);

  await page.goto('/settings/members');
  await chooseFromRow(page, 'Second Member', 'Remove from org');
  await page.getByLabel('Transfer to').selectOption(admin.id);
  await inspect(page, 'remove-member');
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  expect((await aether(['resources', 'list', '--types', 'notebook'], { env })).stdout).toContain('Revenue');
});

test("at an org's subdomain a password is reset by mail, and the switcher leads to another", async ({
  page,
}) => {
  const smtp = await startSmtp();
  const server = await spawnServer({ env: { ...smtp.env, AETHER_BASE_DOMAIN: 'aether.localhost' } });
  try {
    const { api, email } = await firstAdmin(server);
    const invite = await api.orgs.create({ name: 'Research' });
    await joinBy(`${server.url}/join#${secretOf(invite)}`, { name: 'First Admin', email });
    await page.goto(new URL(invite.link).origin);
    await expect(page.getByRole('heading', { name: 'Sign in to Research' })).toBeVisible();
    await inspect(page, 'sign-in-at-org');
    await page.getByRole('link', { name: 'Forgot your password?' }).click();
    await expect(page.getByRole('heading', { name: 'Reset your password' })).toBeVisible();
    await page.getByLabel('Email').fill(email);
    await photograph(page, 'forgot-password');
    const { link } = await mailedLink(smtp, email, () =>
      page.getByRole('button', { name: 'Send link' }).click(),
    );
    await page.goto(link);
    await page.getByLabel('New password').fill(PASSWORD);
    await page.getByRole('button', { name: 'Set password' }).click();

    await page.getByRole('button', { name: 'Switch org: Research' }).click();
    await page.getByRole('menuitemradio', { name: 'Example' }).click();
    await expect(page.getByRole('heading', { name: 'Switch to Example' })).toBeVisible();
    await photograph(page, 'enter');
    await page.getByRole('button', { name: 'Continue' }).click();
    await page.getByRole('button', { name: 'Switch org: Example' }).click();
    await page.getByRole('menuitemradio', { name: 'Research' }).click();
    await expect(page).toHaveURL(/research\.aether\.localhost:\d+\/library/);
    await page.goto(new URL('/prove-address', page.url()).href);
    await expect(page.getByText('Your address is confirmed')).toBeVisible();
    await photograph(page, 'prove-address');
  } finally {
    await server.stop().then(smtp.stop);
  }
});
