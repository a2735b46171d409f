import type { Page } from '@playwright/test';
import { share } from '../support/people.ts';
import { expect, type Visitor } from './fixtures.ts';

export const editorOf = (page: Page) => page.getByRole('textbox', { name: 'Document', exact: true });

export const statusOf = (page: Page) => page.getByLabel('Save status');

export async function openDocument({ page }: Visitor, id: string) {
  await page.goto(`/documents/${id}`);
  await expect(editorOf(page)).toBeVisible();
}

/** Creates a document and opens it for its owner, and for each of the others as an editor. */
export async function start(markdown: string, owner: Visitor, ...others: Visitor[]) {
  const { id } = await owner.api.documents.create({ name: 'Plan', markdown });
  for (const other of others) await share(owner, id, other, ['view', 'edit']);
  for (const person of [owner, ...others]) await openDocument(person, id);
  return id;
}

export function expectMarkdown({ api }: Visitor, id: string) {
  return expect.poll(async () => (await api.documents.get({ id })).markdown);
}

/** The editor learns of a new selection from an event that comes a moment later. */
export function settle(page: Page) {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 30))));
}

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settle(page);
  }
}

/** Types text in which `\n` is Enter and `\t` is Tab. */
export async function write(page: Page, text: string) {
  for (const part of text.split(/(\t)/))
    await (part === '\t' ? press(page, 'Tab') : page.keyboard.type(part));
}

/** Puts the caret at the end of the line that holds some text. */
export async function clickAfter(page: Page, text: string) {
  await editorOf(page).getByText(text).click();
  await settle(page);
  await press(page, 'End');
}

export function paste(page: Page, data: Record<string, string>) {
  return editorOf(page).evaluate((editor, entries) => {
    const clipboardData = new DataTransfer();
    for (const [type, value] of entries) clipboardData.setData(type, value);
    editor.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, Object.entries(data));
}
