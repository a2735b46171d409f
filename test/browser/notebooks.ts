import type { Locator, Page } from '@playwright/test';
import type { Visitor } from './fixtures.ts';

/** Cells count from 1, as on the page. */
export function cellOf(page: Page, number: number) {
  return page.getByRole('region', { name: `Cell ${number}`, exact: true });
}

/** The values in a row of a grid. Rows count from 1. */
export function gridRow(within: Page | Locator, number: number) {
  return within.locator(`[role=row][aria-rowindex="${number + 1}"]`).getByRole('gridcell');
}

export function dropFile(target: Locator, name: string, text: string) {
  return dropFiles(target, { [name]: text });
}

export async function dropFiles(target: Locator, textsByName: Record<string, string>) {
  const dataTransfer = await target.page().evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of files) transfer.items.add(new File([text], name));
    return transfer;
  }, Object.entries(textsByName));
  await target.dispatchEvent('drop', { dataTransfer });
}

export async function openNotebook({ api, page }: Visitor, cells) {
  const { id } = await api.notebooks.create({ name: 'Sales', cells });
  await page.goto(`/notebooks/${id}`);
  return id;
}

export async function sourcesOf({ api }: Visitor, id: string) {
  return (await api.notebooks.get({ id })).cells.map((cell) => cell.source);
}
