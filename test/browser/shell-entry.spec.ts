import { joinBy, PASSWORD } from '../support/people.ts';
import { expect, photograph, test } from './fixtures.ts';
import { inspect } from './shell-screens.ts';

test('the printed link creates the first admin, once', async ({ page, server }) => {
  await page.goto('/');
  await expect(page.getByText('one-time link')).toBeVisible();
  await inspect(page, 'setup-needed');

  await page.goto(server.setupLink as string);
  await page.getByLabel('Org name').fill('Example');
  await page.getByLabel('Your name').fill('First Admin');
  await page.getByLabel('Email').fill('admin@example.com');
  await page.getByLabel('Password').fill(PASSWORD);
  await inspect(page, 'join-first');
  await page.getByRole('button', { name: 'Create org' }).click();
  await expect(page.getByRole('button', { name: 'Add a sample' })).toBeVisible();
  await expect(page).toHaveURL('/library');
  await inspect(page, 'library-first-run');

  await page.goto(server.setupLink as string);
  await expect(page.getByRole('heading', { name: 'This link cannot be used' })).toBeVisible();
  await inspect(page, 'join-spent');
});

test('signing in leads to the address that was asked for, and signing out leaves it', async ({
  page,
  admin,
}) => {
  const folder = await admin.api.folders.create({ name: 'Reports' });
  await page.goto(`/folders/${folder.id}`);
  await page.getByLabel('Email').fill(admin.email);
  await page.getByLabel('Password').fill('not the password');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText(/password/i);
  await inspect(page, 'sign-in');

  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await expect(page).toHaveTitle('Reports · Aether');

  await page.getByRole('button', { name: 'Account: First Admin' }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expect(page.getByRole('heading', { name: 'Sign in to Aether' })).toBeVisible();
});

test('someone in two orgs chooses one on signing in', async ({ page, admin }) => {
  await joinBy((await admin.api.orgs.create({ name: 'Elsewhere' })).link, {
    name: admin.name,
    email: admin.email,
  });
  await page.goto('/library');
  await page.getByLabel('Email').fill(admin.email);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Elsewhere' })).toBeVisible();
  await inspect(page, 'sign-in-orgs');
  await page.getByRole('button', { name: 'Example' }).click();
  await expect(page.getByRole('navigation', { name: 'Main' })).toContainText('Example');
});

test('a member who is removed is signed out of their open page', async ({ admin, member }) => {
  await member.page.goto('/library');
  await expect(member.page.getByRole('heading', { name: 'Library' })).toBeVisible();
  await admin.api.members.remove({ id: member.id });
  await expect(member.page.getByRole('heading', { name: 'Sign in to Aether' })).toBeVisible({
    timeout: 30_000,
  });
});

test('the app can be installed, with icons of the sizes that it states and a bar in its theme', {
  tag: '@whole-browser',
}, async ({ page }) => {
  await page.goto('/');
  const devTools = await page.context().newCDPSession(page);
  const { errors, data } = await devTools.send('Page.getAppManifest');
  expect(errors).toEqual([]);
  const { installabilityErrors } = await devTools.send('Page.getInstallabilityErrors');
  // A test's browser is a private one.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);

  const { icons, display } = JSON.parse(data);
  expect([display, icons.some(({ purpose }) => purpose === 'maskable')]).toEqual(['standalone', true]);
  for (const { src, sizes } of icons) {
    const png = await (await page.request.get(src)).body();
    expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
  }
  const bar = page.locator('meta[name=theme-color]');
  await expect(bar).toHaveAttribute('content', 'rgb(255, 255, 255)');
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(bar).toHaveAttribute('content', 'rgb(20, 21, 24)');
});

test('the API reference needs no sign-in, and shows each operation with a curl example', async ({
  page,
  admin,
}) => {
  const origins = new Set();
  page.on('request', (request) => origins.add(new URL(request.url()).origin));
  await page.goto('/docs#folders.create');
  const operation = page.getByRole('article', { name: 'folders.create' });
  await expect(operation).toBeInViewport();
  await expect(operation).toContainText('Your home folder unless given');
  await expect(operation.getByRole('figure')).toHaveText(
    `curl -X POST '${admin.url}/api/v1/folders' \\
      -H "Authorization: Bearer $AETHER_TOKEN" \\
      -H 'Content-Type: application/json' \\
      -d '{"name":"NAME"}'`,
  );

  await page.goto('/docs');
  await expect(page.getByText('Error codes')).toBeVisible();
  await photograph(page, 'docs');
  await page.getByRole('link', { name: 'tokens', exact: true }).click();
  await expect(page.getByRole('article', { name: 'tokens.create' })).toBeVisible();
  await page.getByRole('link', { name: 'groups.delete' }).click();
  await expect(page.getByRole('article', { name: 'groups.delete' })).toBeInViewport();
  await page.getByLabel('Search operations').fill('sharing preview');
  await expect(page.getByRole('article')).toHaveCount(1);
  await page.getByText('Fields of changes').click();
  await expect(page.getByText('null removes the entry')).toBeVisible();
  await inspect(page, 'docs-search');
  expect([...origins]).toEqual([admin.url]);
});
