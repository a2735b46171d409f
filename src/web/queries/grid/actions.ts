import { countOf } from '../../../common/words.ts';
import { copyText, toast, toastError } from '../../ui/index.ts';
import type { RowSource } from './row-source.ts';
import { type GridSelection, spansOf } from './selection.ts';
import { clipboardText } from './values.ts';

const MOST_COPIED_ROWS = 100_000;

/** Copies the selection, fetching rows that were never drawn. Whole columns come with their names. */
export async function copyRange(source: RowSource, selection: GridSelection): Promise<void> {
  const { rows, columns } = spansOf(selection);
  const count = rows.end - rows.start;
  if (count > MOST_COPIED_ROWS) {
    toast(`At most ${countOf(MOST_COPIED_ROWS, 'row')} can be copied`, {
      tone: 'danger',
      description: 'Export the result to get them all.',
    });
    return;
  }
  try {
    const values = (await source.read(rows)).map((row) => row.slice(columns.start, columns.end));
    const withNames = count > 1 && count === source.rowCount;
    await copyText(clipboardText(source.columns.slice(columns.start, columns.end), values, withNames));
    toast(count > 1 ? `Copied ${countOf(count, 'row')}` : 'Copied');
  } catch (error) {
    toastError(error);
  }
}
