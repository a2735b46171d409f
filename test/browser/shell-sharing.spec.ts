import type { Page } from '@playwright/test';
import { addMember, share } from '../support/people.ts';
import { expect, requires, test } from './fixtures.ts';
import { inspect, pick, rowOf } from './shell-screens.ts';

function accessOf(page: Page, name: string) {
  return page
    .getByRole('list', { name: 'Who ends up with access' })
    .getByRole('listitem')
    .filter({ hasText: name });
}

async function addEntry(page: Page, name: string, level: string) {
  await pick(page, 'Add a person or group', name);
  await page.getByLabel('Access level').selectOption({ label: level });
  await page.getByRole('button', { name: 'Add', exact: true }).click();
}

async function changeEntry(page: Page, name: string, level: string) {
  await page.getByRole('button', { name: `Access for ${name}` }).click();
  await page.getByRole('menu').getByText(level, { exact: true }).click();
}

test('a request for access reaches the owner, who grants it from the Inbox', async ({ admin, member }) => {
  const { id } = await admin.api.folders.create({ name: 'Board papers' });
  await member.page.goto('/folders/000000000000000000000000');
  await expect(member.page.getByRole('button', { name: 'Request access' })).toBeVisible();
  const whenMissing = await member.page.locator('body').innerText();
  await member.page.goto(`/folders/${id}`);
  await member.page.getByLabel('Note to the owner').fill('For the review on Friday');
  expect(await member.page.locator('body').innerText()).toBe(whenMissing);
  await inspect(member.page, 'request-access');
  await member.page.getByRole('button', { name: 'Request access' }).click();
  await expect(member.page.getByText('Request sent')).toBeVisible();

  await admin.page.goto('/library');
  await admin.page.getByRole('link', { name: 'Inbox 1 unread' }).click();
  await expect(admin.page.getByText('For the review on Friday')).toBeVisible();
  await inspect(admin.page, 'inbox');
  await admin.page
    .getByRole('listitem')
    .filter({ hasText: 'Second Member asks for access to Board papers' })
    .click();
  await expect(accessOf(admin.page, 'First Admin')).toContainText('Owner');
  await inspect(admin.page, 'share-request');
  await admin.page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(accessOf(admin.page, 'Second Member')).toContainText('Can view');

  await expect(member.page).toHaveTitle('Board papers · Aether');
  await expect(member.page.getByRole('button', { name: /^(Share|New)$/ })).toHaveCount(0);
  await changeEntry(admin.page, 'Second Member', 'Can edit');
  await expect(member.page.getByRole('button', { name: 'New', exact: true })).toBeVisible();
  await changeEntry(admin.page, 'Second Member', 'Remove');
  await expect(member.page.getByRole('button', { name: 'Request access' })).toBeVisible();

  await admin.page.getByRole('button', { name: 'Done' }).click();
  await expect(admin.page.getByRole('link', { name: 'Inbox', exact: true })).toBeVisible();
});

test('a new entry that would narrow access names who, and can keep it', async ({ admin, member }) => {
  const { page, api } = admin;
  await addMember(admin, 'Third Member');
  const analysts = await api.groups.create({ name: 'Analysts' });
  await api.groups.addMember({ id: analysts.id, memberId: member.id });
  const outer = await api.folders.create({ name: 'Finance' });
  const inner = await api.folders.create({ name: 'Forecasts', folderId: outer.id });
  await share(admin, outer.id, analysts, ['view', 'edit', 'run']);

  await page.goto(`/folders/${inner.id}`);
  await page.getByRole('button', { name: 'Share' }).click();
  await expect(accessOf(page, 'Second Member')).toContainText('Through Analysts, on “Finance”');
  await page.getByRole('combobox', { name: 'Add a person or group' }).click();
  await inspect(page, 'share-picker');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('option')).toHaveCount(0);
  await addEntry(page, 'Everyone', 'Can view');
  const question = page.getByRole('dialog', { name: 'Second Member would lose some access' });
  await expect(question).toContainText('From “Can edit” to “Can view”');
  await inspect(page, 'share-narrowing');
  await question.getByRole('button', { name: 'Cancel' }).click();
  expect((await api.sharing.get({ id: inner.id })).entries).toEqual([]);

  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(question.getByRole('button', { name: 'Keep their access' })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(accessOf(page, 'Third Member')).toHaveText(/Through Everyone.*Can view/);
  await expect(accessOf(page, 'Second Member')).toHaveText(/Added by name.*Can edit/);
  await inspect(page, 'share');
  await page.getByRole('button', { name: 'Access for Everyone' }).click();
  await inspect(page, 'share-levels');
  await page.keyboard.press('Escape');

  await addEntry(page, 'Third Member', 'No access');
  await expect(accessOf(page, 'Third Member')).toBeHidden();
  await expect(question).toBeHidden();
});

test('narrowing can be meant, and narrowing oneself asks first', async ({ admin, member }) => {
  const third = await addMember(admin, 'Third Member');
  const outer = await admin.api.folders.create({ name: 'Finance' });
  const inner = await admin.api.folders.create({ name: 'Forecasts', folderId: outer.id });
  await share(admin, outer.id, third, ['view', 'edit', 'run']);
  await share(admin, inner.id, member, ['view', 'edit', 'run', 'share', 'delete']);

  const { page } = member;
  await page.goto('/library?view=shared');
  await rowOf(page, 'Forecasts').getByRole('link').click();
  await page.getByRole('button', { name: 'Share' }).click();
  await addEntry(page, 'Third Member', 'Can view');
  await page.getByRole('button', { name: 'Narrow it' }).click();
  await expect(accessOf(page, 'Third Member')).toContainText('Can view');

  await changeEntry(page, 'Second Member', 'Can view');
  await page.getByRole('button', { name: 'Change anyway' }).click();
  await expect(page.getByText('You can no longer change who has access')).toBeVisible();
});

test('a finished run arrives in the Inbox, and sharing it warns what steering opens', async ({
  admin,
  member,
}) => {
  requires('bubblewrap');
  const { page, api } = admin;
  const { workspaceId } = await api.samples.create({});
  const agent = await api.agents.create({ name: 'Idle', headless: ['true', '{task}'] });
  const run = await api.runs.create({ workspaceId, agentId: agent.id, task: 'Change nothing' });
  await page.goto('/inbox');
  await page.getByRole('link', { name: 'The run Change nothing finished' }).click({ timeout: 60_000 });
  await expect(page.getByRole('link', { name: 'Inbox', exact: true })).toBeVisible();

  await page.getByRole('button', { name: 'Share' }).click();
  await expect(page.getByRole('dialog')).toContainText('can read your home');
  await addEntry(page, 'Second Member', 'Can steer');
  await expect(accessOf(page, 'Second Member')).toContainText('Can steer');
  await inspect(page, 'share-run');
  expect((await member.api.resources.get({ id: run.id })).actions).toEqual(['view', 'steer']);
});
