import type { Page } from '@playwright/test';
import { expect, photograph, requires, test } from './fixtures.ts';

const terminalOf = (page: Page) => page.getByRole('region', { name: 'Terminal' });
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

async function enter(page: Page, line: string) {
  await expect(page.getByRole('status', { name: 'Terminal status' })).toHaveText('You have control');
  await terminalOf(page).click();
  await page.keyboard.type(`${line}\n`);
}

async function inspect(page: Page, name: string) {
  await photograph(page, name);
}

test('a member works in their environment, saves it, and stops it', async ({ admin: { page } }) => {
  requires('bubblewrap');
  await page.goto('/environment');
  await enter(page, 'echo $((6 * 7))nd | tee note');
  await expect(terminalOf(page)).toContainText('42nd');
  await inspect(page, 'environment-terminal');

  await button(page, 'Save environment').click();
  await expect(page.getByText('They start from the system that you saved')).toBeVisible();
  await button(page, 'More').click();
  await page.getByRole('menuitem', { name: 'Stop' }).click();
  await page
    .getByRole('alertdialog')
    .or(page.getByRole('dialog'))
    .getByRole('button', { name: 'Stop' })
    .click();
  await button(page, 'Open terminal').click();
  await enter(page, 'cat note');
  await expect(terminalOf(page)).toContainText('42nd');

  await page.goto('/settings/disk');
  await expect(page.getByRole('table', { name: 'By member' })).toContainText(/First Admin.*In use/);
  await inspect(page, 'settings-disk');
});
