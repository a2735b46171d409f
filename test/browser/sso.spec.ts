import type { Page } from '@playwright/test';
import { CLIENT, startOidc } from '../support/oidc.ts';
import { addOutsider } from '../support/people.ts';
import { expect, expectAccessible, photograph, test } from './fixtures.ts';

async function inspect(page: Page, name: string) {
  await photograph(page, `sso-${name}`);
  await expectAccessible(page);
}

/** Fills in the New provider dialog, for a provider that has the redirect URI which it shows. */
async function addProvider(page: Page, name: string) {
  await page.getByRole('button', { name: 'New provider' }).click();
  const oidc = await startOidc([await page.getByRole('figure', { name: 'redirect URI' }).innerText()]);
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Issuer').fill(oidc.issuer);
  await page.getByLabel('Client ID').fill(CLIENT.clientId);
  await page.getByLabel('Client secret').fill(CLIENT.clientSecret);
  await page.getByLabel('More scopes').fill('groups');
  await inspect(page, 'provider');
  await page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  return oidc;
}

async function answerAs(page: Page, subject: string, button = 'Allow') {
  await page.getByLabel('Subject').fill(subject);
  await page.getByRole('button', { name: button }).click();
}

test("an admin adds the org's provider, and a colleague signs in to the page that they were sent", async ({
  admin,
  page,
}) => {
  await admin.page.goto('/settings/sso');
  const oidc = await addProvider(admin.page, 'Company login');
  await admin.page.getByRole('button', { name: 'More for Company login' }).click();
  await admin.page.getByRole('menuitem', { name: 'Who gets in' }).click();
  await admin.page.getByLabel('Auto-join domains').fill('example.com');
  await admin.page.getByLabel('Sync groups').check();
  await inspect(admin.page, 'admission');
  await admin.page.getByRole('button', { name: 'Save' }).click();
  await expect(admin.page.getByText('Members and @example.com · syncs groups')).toBeVisible();
  await inspect(admin.page, 'settings');

  oidc.people.set('colleague', {
    name: 'New Colleague',
    email: 'colleague@example.com',
    email_verified: true,
    groups: ['Analysts'],
  });
  const signIn = page.getByRole('button', { name: 'Continue with Company login' });
  await page.goto('/');
  await expect(signIn).toBeVisible();
  await inspect(page, 'sign-in');
  await signIn.click();
  await answerAs(page, 'colleague', 'Deny');
  await expect(page.getByRole('alert')).toContainText('Company login did not allow the sign-in');
  await inspect(page, 'refused');

  // With a second org on the server, it takes the org's own link.
  await addOutsider(admin);
  await page.goto(await admin.page.getByRole('figure', { name: 'sign-in link' }).innerText());
  await expect(signIn).toBeVisible();
  await page.goto('/settings/groups');
  await signIn.click();
  await answerAs(page, 'colleague');
  await expect(page.getByRole('table')).toContainText('Analysts');
  await expect(page).toHaveURL('/settings/groups');
  await oidc.stop();
});

test('a shared provider is turned on, linked from a profile, and lets a newcomer ask to join', async ({
  admin,
  page,
}) => {
  await admin.page.goto('/settings/shared-sso');
  const oidc = await addProvider(admin.page, 'Directory');
  oidc.people.set('admin', { email: admin.email, email_verified: true });
  oidc.people.set('guest', { name: 'New Guest', email: 'guest@other.test', email_verified: true });
  await inspect(admin.page, 'shared');
  await admin.page.getByRole('link', { name: 'Single sign-on' }).click();
  await admin.page.getByRole('switch', { name: 'Sign in with Directory' }).click();
  await expect(admin.page.getByRole('switch')).toBeChecked();
  await admin.api.sso.admit({ provider: 'Directory', approval: true });

  await admin.page.getByRole('link', { name: 'Profile' }).click();
  await admin.page.getByRole('button', { name: 'Link Directory' }).click();
  await answerAs(admin.page, 'admin');
  await expect(admin.page.getByRole('list', { name: 'Linked identities' })).toContainText(admin.email);
  await inspect(admin.page, 'profile');
  await admin.page.getByRole('button', { name: 'Unlink Directory' }).click();
  await admin.page.getByRole('button', { name: 'Unlink', exact: true }).click();
  await expect(admin.page.getByRole('button', { name: 'Link Directory', exact: true })).toBeVisible();

  await page.goto('/');
  await page.getByRole('button', { name: 'Continue with Directory' }).click();
  await answerAs(page, 'guest');
  await expect(page.getByRole('heading', { name: 'Waiting for approval' })).toBeVisible();
  await inspect(page, 'waiting');
  await admin.page.getByRole('link', { name: 'Members' }).click();
  await expect(admin.page.getByRole('list', { name: 'Newcomers' })).toBeVisible();
  await inspect(admin.page, 'newcomers');
  await admin.page.getByRole('button', { name: 'Approve New Guest' }).click();
  await expect(admin.page.getByRole('table', { name: 'Members' })).toContainText('guest@other.test');
  await page.getByRole('button', { name: 'Check again' }).click();
  await expect(page.getByRole('link', { name: 'Settings' })).toBeVisible();
  await oidc.stop();
});
