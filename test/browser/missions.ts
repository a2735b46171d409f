// What a person does on a mission's page.
import type { Page } from '@playwright/test';
import { editorOf, press } from './documents.ts';
import { expect } from './fixtures.ts';
import { pick } from './shell-screens.ts';

/** Sandboxes start, and git works, in between. */
const WORK = { timeout: 60_000 };

export const dialogOf = (page: Page, name: string) => page.getByRole('dialog', { name });

export const needsOf = (page: Page) => page.getByRole('region', { name: 'What it needs' });

export function taskRowOf(page: Page, title: string) {
  const rows = page.getByRole('list', { name: 'Tasks', exact: true }).getByRole('listitem');
  return rows.filter({ has: page.getByText(title, { exact: true }) });
}

export function expectState(page: Page, state: string) {
  return expect(page.getByRole('status', { name: 'State' })).toHaveText(state, WORK);
}

/** Fills in the open dialog of a new task, and saves it. `after`, `passages` and `decisions` are words to pick by. */
export async function fillTask(
  page: Page,
  { title, goal, acceptance = [], paths = [], after = [], passages = [], decisions = [] },
) {
  const dialog = dialogOf(page, 'New task');
  await dialog.getByLabel('Title').fill(title);
  await dialog.getByLabel('Goal').fill(goal);
  await dialog.getByLabel('Acceptance criteria').fill(acceptance.join('\n'));
  await dialog.getByLabel('Expected paths').fill(paths.join('\n'));
  for (const words of after) await pick(page, 'Add a dependency', words);
  for (const words of passages) await pick(page, 'Link a passage', words);
  for (const words of decisions) await pick(page, 'Link a decision', words);
  await dialog.getByRole('button', { name: 'Add task' }).click();
  await expect(dialog).toBeHidden();
}

export async function addTask(page: Page, task) {
  await page.getByRole('button', { name: 'Add task' }).click();
  await fillTask(page, task);
}

/** In a document, from the paragraph that has these words. */
export async function makeTaskOf(page: Page, words: string, task) {
  await editorOf(page).getByText(words).click();
  await press(page, 'Home', 'Shift+End');
  await page.getByRole('button', { name: 'Make a task' }).click();
  await fillTask(page, task);
}

/** The workspace and agent go by name. */
export async function setUp(page: Page, { workspace = '', agent, verify }) {
  await page.getByRole('button', { name: 'Settings' }).click();
  const dialog = dialogOf(page, 'Mission settings');
  if (workspace) await dialog.getByLabel('Workspace').selectOption({ label: workspace });
  await dialog.getByLabel('Agent').selectOption({ label: agent });
  await dialog.getByLabel('Verify command').fill(verify);
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toBeHidden();
}

export async function approve(page: Page) {
  await page.getByRole('button', { name: 'Approve…' }).click();
  await page.getByRole('button', { name: 'Approve and start' }).click();
  await expect(page.getByRole('dialog')).toBeHidden(WORK);
}

/** After a failed verification. */
export async function sendBack(page: Page, title: string, note: string) {
  await needsOf(page).getByRole('button', { name: 'Send a task back…' }).click();
  const dialog = dialogOf(page, 'Send a task back');
  await dialog.getByLabel('Task').selectOption({ label: title });
  await dialog.getByLabel('Note').fill(note);
  await dialog.getByRole('button', { name: 'Send back' }).click();
  await expect(dialog).toBeHidden();
}

export async function deliver(page: Page) {
  await expectState(page, 'Verified');
  await needsOf(page).getByRole('button', { name: 'Deliver' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Deliver' }).click();
  await expectState(page, 'Delivered');
}
