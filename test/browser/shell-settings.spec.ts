import { addMember, clientOf, PASSWORD, share } from '../support/people.ts';
import { startReceiver } from '../support/receivers.ts';
import { expect, test } from './fixtures.ts';
import { chooseFromRow, inspect, pick, rowOf } from './shell-screens.ts';

test('an admin invites someone, promotes them and removes them', async ({ admin, page: guest }) => {
  const { page } = admin;
  await page.goto('/settings/members');
  await page.getByRole('button', { name: 'Invite' }).click();
  await page.getByLabel('Email').fill('guest@example.com');
  await inspect(page, 'invite');
  await page.getByRole('button', { name: 'Create link' }).click();
  const link = await page.getByRole('figure', { name: 'invite link' }).innerText();
  await inspect(page, 'invite-link');
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(rowOf(page, 'guest@example.com')).toBeVisible();
  await inspect(page, 'settings-members');

  await guest.goto(link);
  await expect(guest.getByLabel('Email')).toHaveValue('guest@example.com');
  await guest.getByLabel('Your name').fill('Invited Guest');
  await guest.getByLabel('Password').fill(PASSWORD);
  await guest.getByRole('button', { name: 'Join' }).click();
  await guest.getByRole('link', { name: 'Settings' }).click();
  const topics = guest.getByRole('navigation', { name: 'Settings' });
  await expect(topics).toContainText('Members');
  await expect(topics).not.toContainText(/Models|Audit/);
  await inspect(guest, 'settings-profile');

  await page.reload();
  await page.getByLabel('Role of Invited Guest').selectOption('Admin');
  await expect
    .poll(async () => (await admin.api.members.list({})).items.map(({ role }) => role))
    .toEqual(['admin', 'admin']);
  await chooseFromRow(page, 'Invited Guest', 'Remove from org');
  await page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(rowOf(page, 'Invited Guest')).toBeHidden();

  await page.goto('/settings/audit');
  await page.getByLabel('Member').selectOption('Invited Guest');
  const entries = page.getByRole('list', { name: 'Audit' }).getByRole('listitem');
  await expect(entries.filter({ hasNotText: 'Invited Guest' })).toHaveCount(0);
  await expect(entries.first()).toContainText('Invited Guest');
});

test('a group is made, filled and deleted', async ({ admin: { page, api }, member }) => {
  await page.goto('/settings/groups');
  await page.getByRole('button', { name: 'New group' }).click();
  await page.keyboard.type('Analysts\n');
  await pick(page, 'Add a member', 'Second Member');
  await expect(page.getByRole('list', { name: 'Group members' })).toContainText(member.email);
  await page.getByLabel('yet to join').fill('Later@example.com');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('list', { name: 'Group members' })).toContainText('later@example.com');
  await inspect(page, 'group');
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(rowOf(page, 'Analysts')).toContainText('1 member, and 1 yet to join');
  await inspect(page, 'settings-groups');

  await chooseFromRow(page, 'Analysts', 'Delete');
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect
    .poll(async () => (await api.groups.list({})).items.map(({ name }) => name))
    .toEqual(['Everyone']);
});

test('a token works until it is revoked', async ({ member: { page, url, id } }) => {
  await page.goto('/settings/tokens');
  await page.getByRole('button', { name: 'New token' }).click();
  await page.keyboard.type('Nightly export\n');
  const script = clientOf(url, await page.getByRole('figure', { name: 'token' }).innerText());
  expect((await script.auth.me({})).id).toBe(id);
  await page.getByRole('button', { name: 'Done' }).click();
  await inspect(page, 'settings-tokens');

  await page.getByRole('button', { name: 'Revoke Nightly export' }).click();
  await page.getByRole('button', { name: 'Revoke', exact: true }).click();
  await expect(page.getByText('Nightly export')).toHaveCount(0);
  await expect(script.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
});

test('admin mode shows a banner, opens what is not shared, and is audited', async ({
  admin: { page },
  member,
}) => {
  const { id } = await member.api.folders.create({ name: 'Private notes' });
  await page.goto('/settings/org');
  await page.getByLabel('Org name').fill('Example Labs');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('navigation', { name: 'Main' })).toContainText('Example Labs');
  await page.getByRole('switch', { name: 'Admin mode' }).click();
  await expect(page.getByText('Admin mode is on')).toBeVisible();
  await inspect(page, 'settings-org');

  await page.goto(`/folders/${id}`);
  await page.getByRole('button', { name: 'Private notes' }).click();
  await page.keyboard.type('Reviewed notes\n');
  await expect(page).toHaveTitle('Reviewed notes · Aether');
  await page.getByRole('button', { name: 'Turn off' }).click();
  await expect(page.getByRole('button', { name: 'Request access' })).toBeVisible();

  await page.goto('/settings/audit');
  const entries = page.getByRole('list', { name: 'Audit' }).getByRole('listitem');
  const renaming = entries.filter({ hasText: 'Resources: rename' });
  await expect(renaming).toHaveText(/Admin mode.*First Admin.*from: Private notes/);
  await inspect(page, 'settings-audit');
  await page.getByLabel('Member').selectOption('Second Member');
  await expect(renaming).toBeHidden();
  await expect(entries.filter({ hasText: 'Folders: create' })).toBeVisible();
  await page.getByLabel('Member').selectOption('Everyone');
  await page.getByLabel('Show').selectOption('Refusals');
  await expect(page).toHaveURL(/show=refusals/);
  await page.reload();
  await expect(entries.first()).toContainText('Refused');
  await page.getByRole('button', { name: 'Export' }).click();
  const saving = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'CSV' }).click();
  expect((await saving).suggestedFilename()).toBe('audit.csv');
});

test('a member adds a webhook, tests it, and has their Inbox forwarded to it', async ({ admin }) => {
  const { page } = admin;
  const receiver = await startReceiver();
  await page.goto('/settings/notifications');
  await page.getByRole('button', { name: 'New webhook' }).click();
  await page.getByLabel('Name').fill('#sales');
  await page.getByLabel('Address').fill(receiver.url);
  await page.getByRole('button', { name: 'Add' }).click();
  await page.getByRole('button', { name: 'Done' }).click();
  await rowOf(page, '#sales').hover();
  await page.getByRole('button', { name: 'Send a test to #sales' }).click();
  await expect(page.getByText('#sales took the test')).toBeVisible();
  await page.getByLabel('Post to').selectOption('#sales');
  await expect.poll(async () => (await admin.api.deliveries.settings({})).webhook).not.toBeNull();

  const member = await addMember(admin);
  await share(member, (await member.api.notebooks.create({ name: 'Revenue' })).id, admin, ['view']);
  await expect.poll(() => receiver.posts.length).toBe(2);
  await page.reload();
  await expect(rowOf(page, 'shared the notebook Revenue')).toContainText('Sent');
  await inspect(page, 'settings-notifications');
  await receiver.stop();
});
