import type { Cell } from '../../../common/notebooks/cell.ts';

/** Each cell that has something to show is a slide, except that a text cell shares one with the code cell below it. */
export function slidesOf(cells: Cell[], hasOutput: (cell: Cell) => boolean): Cell[][] {
  const slides: Cell[][] = [];
  for (const cell of cells) {
    const isText = cell.kind === 'markdown';
    const showsSource = cell.source.trim() !== '' && (isText || !cell.hideSource);
    if (!showsSource && (isText || cell.hideOutput || !hasOutput(cell))) continue;
    const last = slides.at(-1);
    if (!isText && last?.at(-1)?.kind === 'markdown') last.push(cell);
    else slides.push([cell]);
  }
  return slides;
}
