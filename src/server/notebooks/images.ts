// The images of a notebook's text cells, on their way out to a file or a copy, and in from one.
import { attachmentsNamedIn } from '../../common/attachments.ts';
import type { Cell, CellContent } from '../../common/notebooks/cell.ts';
import { type Attachments, embedImages, extractImages, type StagedImage } from '../attachments/index.ts';

export async function withImagesEmbedded(
  attachments: Attachments,
  id: string,
  cells: Cell[],
): Promise<Cell[]> {
  const texts = cells.map(({ kind, source }) => (kind === 'markdown' ? source : ''));
  const sources = await embedImages(attachments, id, texts);
  return cells.map((cell, index) => ({ ...cell, source: sources[index] || cell.source }));
}

export function withImagesExtracted(
  cells: Partial<CellContent>[],
  images: Map<string, Buffer>,
): Partial<CellContent>[] {
  return cells.map((cell) =>
    cell.kind === 'markdown' && cell.source ? { ...cell, source: extractImages(cell.source, images) } : cell,
  );
}

/** Only those that the cells show: the rest belong to the original's history. */
export async function stageImageCopies(
  attachments: Attachments,
  id: string,
  cells: Cell[],
): Promise<StagedImage[]> {
  const staged: StagedImage[] = [];
  for (const name of attachmentsNamedIn(cells.map(({ source }) => source))) {
    const bytes = await attachments.read(id, name);
    if (bytes) staged.push(await attachments.stage(bytes));
  }
  return staged;
}
