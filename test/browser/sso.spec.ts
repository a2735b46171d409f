import type { Page } from '@playwright/test';
import { CLIENT, startOidc } from '../support/oidc.ts';
import { addOutsider, firstAdmin, joinBy } from '../support/people.ts';
import { spawnServer } from '../support/servers.ts';
import { startTailscaled } from '../support/tailscaled.ts';
import { expect, photograph, test } from './fixtures.ts';

/** Fills in the New provider dialog, for a provider that has the redirect URI which it shows. */
async function addProvider(page: Page, name: string) {
  await page.getByRole('button', { name: 'New provider' }).click();
  const oidc = await startOidc([await page.getByRole('figure', { name: 'redirect URI' }).innerText()]);
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Issuer').fill(oidc.issuer);
  await page.getByLabel('Client ID').fill(CLIENT.clientId);
  await page.getByLabel('Client secret').fill(CLIENT.clientSecret);
  await page.getByLabel('More scopes').fill('groups');
  await photograph(page, 'sso-provider');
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
  await admin.page.getByRole('button', { name: 'Save' }).click();
  await expect(admin.page.getByText('Members and @example.com · syncs groups')).toBeVisible();
  await photograph(admin.page, 'sso-settings');

  oidc.people.set('colleague', {
    name: 'New Colleague',
    email: 'colleague@example.com',
    email_verified: true,
    groups: ['Analysts'],
  });
  const signIn = page.getByRole('button', { name: 'Continue with Company login' });
  await page.goto('/');
  await expect(signIn).toBeVisible();
  await photograph(page, 'sso-sign-in');
  await signIn.click();
  await answerAs(page, 'colleague', 'Deny');
  await expect(page.getByRole('alert')).toContainText('Company login did not allow the sign-in');
  await photograph(page, 'sso-refused');

  // With a second org on the server, it takes the org's own link.
  await addOutsider(admin);
  await page.goto(await admin.page.getByRole('figure', { name: 'sign-in link' }).innerText());
  await expect(signIn).toBeVisible();
  await page.goto('/settings/groups');
  await signIn.click();
  await answerAs(page, 'colleague');
  await expect(page.getByRole('table')).toContainText('Analysts');
  await expect(page).toHaveURL('/settings/groups');

  await admin.page.getByRole('switch', { name: 'Sign in with Company login' }).click();
  await admin.page.getByRole('button', { name: 'Turn off' }).click();
  await expect(page.getByRole('heading', { name: /^Sign in/ })).toBeVisible();

  // Someone outside the domain comes by an invite, and needs no password.
  await admin.api.sso.admit({ provider: 'Company login', enabled: true });
  const email = 'contractor@other.test';
  oidc.people.set('contractor', { email, email_verified: true });
  await page.context().clearCookies();
  await page.goto((await admin.api.invites.create({ role: 'member', email })).link);
  await expect(signIn).toBeVisible();
  await photograph(page, 'sso-invite');
  await signIn.click();
  await answerAs(page, 'contractor');
  await expect(page.getByRole('link', { name: 'Settings' })).toBeVisible();
  await oidc.stop();
});

test('a shared provider is turned on, linked from a profile, and lets a newcomer ask to join', async ({
  admin,
  page,
}) => {
  await admin.page.goto('/settings/shared-sso');
  const oidc = await addProvider(admin.page, 'Directory');
  await expect(admin.page.getByText('No org has it on')).toBeVisible();
  await photograph(admin.page, 'sso-shared');
  oidc.people.set('admin', { email: admin.email, email_verified: true });
  oidc.people.set('guest', { name: 'New Guest', email: 'guest@other.test', email_verified: true });
  await admin.page.getByRole('link', { name: 'Single sign-on' }).click();
  await admin.page.getByRole('switch', { name: 'Sign in with Directory' }).click();
  await expect(admin.page.getByRole('switch')).toBeChecked();
  await admin.api.sso.admit({ provider: 'Directory', approval: true });

  await admin.page.getByRole('link', { name: 'Profile' }).click();
  await admin.page.getByRole('button', { name: 'Link Directory' }).click();
  await answerAs(admin.page, 'admin');
  await expect(admin.page.getByRole('list', { name: 'Linked identities' })).toContainText(admin.email);
  await admin.page.getByRole('button', { name: 'Unlink Directory' }).click();
  await admin.page.getByRole('button', { name: 'Unlink', exact: true }).click();
  await expect(admin.page.getByRole('button', { name: 'Link Directory', exact: true })).toBeVisible();

  await page.goto('/');
  await page.getByRole('button', { name: 'Continue with Directory' }).click();
  await answerAs(page, 'guest');
  await expect(page.getByRole('heading', { name: 'Waiting for approval' })).toBeVisible();
  await admin.page.getByRole('link', { name: 'Members' }).click();
  await expect(admin.page.getByRole('list', { name: 'Newcomers' })).toBeVisible();
  await photograph(admin.page, 'sso-newcomers');
  await admin.page.getByRole('button', { name: 'Approve New Guest' }).click();
  await expect(admin.page.getByRole('table', { name: 'Members' })).toContainText('guest@other.test');
  await page.getByRole('button', { name: 'Check again' }).click();
  await expect(page.getByRole('link', { name: 'Settings' })).toBeVisible();
  await oidc.stop();
});

test.describe('with a base domain and Tailscale', () => {
  const hosted = test.extend<{ tailscaled: Awaited<ReturnType<typeof startTailscaled>> }>({
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    tailscaled: async ({}, use) => {
      const tailscaled = await startTailscaled();
      await use(tailscaled);
      await tailscaled.stop();
    },
    server: async ({ tailscaled }, use) => {
      const server = await spawnServer({ env: { ...tailscaled.env, AETHER_BASE_DOMAIN: 'localhost' } });
      await use(server);
      await server.stop();
    },
  });

  hosted(
    "people sign in at their org's host, through one redirect URI",
    async ({ server, tailscaled, page }) => {
      const admin = await firstAdmin(server);
      const { hash } = new URL((await admin.api.invites.create({ role: 'member' })).link);
      const member = await joinBy(`${server.url}/join${hash}`, { name: 'Second Member' });
      const shared = admin.api['shared-sso'];
      const oidc = await startOidc([(await shared.list({})).redirectUri]);
      oidc.people.set('member', { email: member.email, email_verified: true });
      tailscaled.setDevice('127.0.0.1', { ID: 1, LoginName: 'device@example.com' });
      for (const provider of [
        { name: 'Directory', ...oidc.settings },
        { name: 'Tailscale', kind: 'tailscale' },
      ])
        await admin.api.sso.admit({ provider: (await shared.create(provider)).id, enabled: true });

      const home = `http://example.localhost:${new URL(server.url).port}/settings`;
      await page.goto(home);
      await page.getByRole('button', { name: 'Continue with Directory' }).click();
      await answerAs(page, 'member');
      await expect(page.getByRole('heading', { name: 'This address has an account' })).toBeVisible();
      await photograph(page, 'sso-unproven');
      await page.getByRole('button', { name: 'Take over the account' }).click();
      await page.getByRole('button', { name: 'Link Tailscale' }).click();
      await expect(page.getByRole('list', { name: 'Linked identities' })).toContainText('device@example.com');
      await page.getByRole('button', { name: 'Sign out' }).click();
      await expect(page.getByRole('heading', { name: /^Sign in/ })).toBeVisible();
      await page.getByRole('button', { name: 'Continue with Tailscale' }).click();
      await page.getByRole('link', { name: 'Settings' }).click();
      await expect(page.getByRole('main')).toContainText(member.email);
      await expect(page).toHaveURL(home);
      await oidc.stop();
    },
  );
});
