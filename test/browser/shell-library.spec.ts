import { expect, test } from './fixtures.ts';
import { chooseFromRow, inspect, rowOf } from './shell-screens.ts';

test('folders are made, renamed and moved', async ({ admin: { page, api } }) => {
  await api.folders.create({ name: 'Archive' });
  await page.goto('/library?view=mine');
  await page.getByRole('button', { name: 'New', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Folder' }).click();
  await expect(page.getByLabel('Name')).toBeFocused();
  await page.keyboard.type('Drafts\n');
  await expect(page).toHaveTitle('Drafts · Aether');
  await inspect(page, 'folder-empty');

  await page.getByRole('button', { name: 'Drafts' }).click();
  await page.keyboard.type('Discarded');
  await page.keyboard.press('Escape');
  await expect(page.getByRole('button', { name: 'Drafts' })).toBeFocused();
  await page.keyboard.press('Enter');
  await page.keyboard.type('<b>Q3</b> & more\n');
  await expect(page).toHaveTitle('<b>Q3</b> & more · Aether');

  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Move to…' }).click();
  await page.getByRole('button', { name: 'My folder' }).click();
  await expect(page.getByRole('button', { name: 'Move here' })).toBeDisabled();
  await expect(page.getByRole('button', { name: 'Archive' })).toBeVisible();
  await inspect(page, 'move');
  await page.getByRole('button', { name: 'Archive' }).click();
  await page.getByRole('button', { name: 'Move here' }).click();
  const crumbs = page.getByRole('navigation', { name: 'Breadcrumb' }).getByRole('link');
  await expect(crumbs).toHaveText(['Library', 'My folder', 'Archive']);
  await expect(page.getByRole('button', { name: 'More actions' })).toBeFocused();

  await crumbs.last().click();
  await chooseFromRow(page, '<b>Q3</b> & more', 'Rename');
  await page.keyboard.type('Third quarter\n');
  await expect(rowOf(page, 'Third quarter')).toBeVisible();
  await inspect(page, 'folder');
});

test('trashing can be undone, and deleting for good asks first', async ({ admin: { page, api } }) => {
  await api.folders.create({ name: 'Reports' });
  await api.folders.create({ name: 'Scratch' });
  await page.goto('/library?view=mine');
  await chooseFromRow(page, 'Reports', 'Move to trash');
  await expect(rowOf(page, 'Reports')).toBeHidden();
  await page.getByRole('button', { name: 'Undo' }).click();
  await rowOf(page, 'Reports').getByRole('link').click();

  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Move to trash' }).click();
  await expect(page).toHaveTitle('My folder · Aether');
  await chooseFromRow(page, 'Scratch', 'Move to trash');
  await expect(page.getByText('This folder is empty')).toBeVisible();

  await page.getByRole('link', { name: 'Library' }).first().click();
  await page.getByRole('link', { name: 'Trash' }).click();
  await expect(rowOf(page, 'Scratch')).toBeVisible();
  await inspect(page, 'trash');
  await chooseFromRow(page, 'Reports', 'Restore');
  await chooseFromRow(page, 'Scratch', 'Delete for good');
  await inspect(page, 'confirm');
  await page.getByRole('button', { name: 'Delete for good' }).click();
  await expect(page.getByText('The trash is empty')).toBeVisible();
  expect((await api.resources.list({ view: 'recent' })).items.map(({ name }) => name)).toEqual(['Reports']);
});

test('the address of something in the trash offers to restore it', async ({ admin: { page, api } }) => {
  const { id } = await api.folders.create({ name: 'Reports' });
  await api.resources.trash({ id });
  await page.goto(`/folders/${id}`);
  await page.getByRole('button', { name: 'Restore' }).click();
  await expect(page).toHaveTitle('Reports · Aether');
});

test('a long list is paged, and a search survives going back', async ({ admin: { page, api } }) => {
  for (let year = 1901; year <= 2005; year++) await api.folders.create({ name: `Year ${year}` });
  await page.goto('/library?view=mine');
  await expect(rowOf(page, 'Year')).toHaveCount(100);
  await page.getByRole('button', { name: 'Show more' }).click();
  await expect(rowOf(page, 'Year')).toHaveCount(105);

  await page.getByLabel('Search the Library').fill('2004');
  await expect(rowOf(page, 'Year')).toHaveCount(1);
  await rowOf(page, 'Year 2004').getByRole('link').click();
  await expect(page).toHaveTitle('Year 2004 · Aether');
  await page.goBack();
  await expect(page.getByLabel('Search the Library')).toHaveValue('2004');
  await expect(rowOf(page, 'Year')).toHaveCount(1);
});

test('an open folder follows changes made elsewhere, across a restart', async ({
  admin: { page, api },
  server,
}) => {
  const { id } = await api.folders.create({ name: 'Reports' });
  await page.goto(`/folders/${id}`);
  await expect(page.getByText('This folder is empty')).toBeVisible();
  await api.folders.create({ name: 'Added elsewhere', folderId: id });
  await expect(rowOf(page, 'Added elsewhere')).toBeVisible();

  await server.kill();
  await server.start();
  await api.resources.rename({ id, name: 'Renamed elsewhere' });
  await expect(page).toHaveTitle('Renamed elsewhere · Aether');
});

test('the palette finds resources and runs commands, by keyboard alone', async ({ admin: { page, api } }) => {
  await api.folders.create({ name: 'Churn analysis' });
  await api.folders.create({ name: 'Pricing' });
  await page.goto('/inbox');
  await expect(page.getByText('Nothing needs you')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+k');
  await expect(page.getByRole('option', { name: 'Pricing', selected: true })).toBeVisible();
  await inspect(page, 'palette');
  await page.keyboard.type('churn');
  await expect(page.getByRole('option')).toHaveText([/Churn analysis/]);
  await page.keyboard.press('Enter');
  await expect(page).toHaveTitle('Churn analysis · Aether');

  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('dark\n');
  await page.reload();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});

test('on a phone the sidebar is a drawer, and a wrong address says so', async ({ admin: { page } }) => {
  await page.goto('/no/such/page');
  await expect(page.getByText('There is no page at this address')).toBeVisible();
  await inspect(page, 'not-found');

  await page.setViewportSize({ width: 412, height: 839 });
  await expect(page.getByRole('link', { name: 'Settings' })).toBeHidden();
  await page.getByRole('button', { name: 'Open navigation' }).click();
  await inspect(page, 'drawer');
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByRole('heading', { name: 'Profile' })).toBeVisible();
});

test('a list that cannot load says why, and loads on retry', async ({ admin: { page }, server }) => {
  await page.goto('/library');
  await expect(page.getByRole('button', { name: 'Add a sample' })).toBeVisible();
  await server.kill();
  await page.getByRole('link', { name: 'Trash' }).click();
  await expect(page.getByRole('alert')).toContainText('The server did not answer');
  await inspect(page, 'error');
  await server.start();
  await page.getByRole('button', { name: 'Try again' }).click();
  await expect(page.getByText('The trash is empty')).toBeVisible();
});

test('a page whose code does not arrive leaves the rest of the app working', async ({ page, admin }) => {
  const [name, value] = admin.cookie.split('=') as [string, string];
  await page.context().addCookies([{ name, value, url: admin.url }]);
  await page.route('**/inbox-page-*.js', (route) => route.abort());
  await page.goto('/inbox');
  await expect(page.getByRole('button', { name: 'Reload' })).toBeVisible();
  await page.getByRole('link', { name: 'Settings' }).click();
  await expect(page.getByRole('heading', { name: 'Profile' })).toBeVisible();
});
