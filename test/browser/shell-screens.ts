import type { Page } from '@playwright/test';
import { expect, expectAccessible, photograph } from './fixtures.ts';

/** Photographs a screen, and checks that it is accessible in both themes and fits a phone. */
export async function inspect(page: Page, name: string) {
  await photograph(page, name);
  const desktop = page.viewportSize() as { width: number; height: number };
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 412, height: 839 });
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expectAccessible(page);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(412);
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(desktop);
}

export function rowOf(page: Page, name: string) {
  return page.getByRole('row').filter({ hasText: name });
}

export async function chooseFromRow(page: Page, name: string, item: string) {
  await page.getByRole('button', { name: `Actions for ${name}` }).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** Types into a picker, and takes the option that has this text. */
export async function pick(page: Page, picker: string, text: string) {
  await page.getByRole('combobox', { name: picker }).fill(text);
  await expect(page.getByRole('option', { name: text, selected: true })).toBeVisible();
  await page.keyboard.press('Enter');
}
