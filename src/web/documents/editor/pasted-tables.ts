/** Merging could otherwise ask for a million empty cells. */
const MAX_SPAN = 100;

/**
 * Makes the tables of pasted HTML ones that Markdown can hold. A merged cell's text stays in its first place and
 * the places that it covered are empty, so every other cell stays in its column. Lists and tables in a cell become lines.
 */
export function withPlainTables(html: string): string {
  if (!/<table/i.test(html) || html.includes('data-aether=')) return html;
  const page = new DOMParser().parseFromString(html, 'text/html');
  for (const block of page.querySelectorAll(
    ':is(td, th) :is(ul, ol, li, blockquote, pre, hr, h1, h2, h3, h4, h5, h6, table, thead, tbody, tfoot, tr, td, th)',
  )) {
    // In a `section`, unlike a `p` or a cell, blocks still nest when the HTML is read again.
    const lines = page.createElement('section');
    lines.append(...block.childNodes);
    block.replaceWith(lines);
  }
  for (const table of page.querySelectorAll('table')) {
    if (table.caption) table.before(...table.caption.childNodes);
    table.deleteCaption();
    unmerge(table);
  }
  return page.documentElement.outerHTML;
}

function unmerge(table: HTMLTableElement): void {
  /** For each column, the first row that no cell from above covers. */
  const freeFrom: number[] = [];
  for (const [index, row] of [...table.rows].entries()) {
    const placed: HTMLElement[] = [];
    const addEmpty = (): number => placed.push(table.ownerDocument.createElement('td'));
    const skipCovered = (): void => {
      while ((freeFrom[placed.length] ?? 0) > index) addEmpty();
    };
    for (const cell of [...row.cells]) {
      skipCovered();
      for (let part = 0; part < Math.min(cell.colSpan, MAX_SPAN); part++) {
        freeFrom[placed.length] = index + (cell.rowSpan || Infinity);
        if (part === 0) placed.push(cell);
        else addEmpty();
      }
      cell.removeAttribute('colspan');
      cell.removeAttribute('rowspan');
    }
    while (placed.length < freeFrom.length) addEmpty();
    row.replaceChildren(...placed);
  }
}
