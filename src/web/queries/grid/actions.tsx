import { Button, copyText, Dialog, openDialog, toast, toastError } from '../../ui/index.ts';
import { countOf } from '../counts.ts';
import styles from './grid.module.css';
import type { RowSource } from './row-source.ts';
import { type GridSelection, type Place, spansOf } from './selection.ts';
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

/** Shows the whole of a value that the grid has room for only one line of. */
export function inspectValue(source: RowSource, place: Place): void {
  const column = source.columns[place.column];
  const value = source.rowAt(place.row)?.[place.column];
  if (!column || value === undefined) return;
  const copy = (): Promise<void> => copyRange(source, { anchor: place, head: place });
  openDialog((close) => (
    <Dialog
      title={column.name}
      description={`${column.type} · row ${(place.row + 1).toLocaleString('en')}`}
      onClose={close}
      footer={<Button onClick={copy}>Copy</Button>}
    >
      <pre className={styles.value}>
        {value === null ? <span className={styles.null}>NULL</span> : String(value)}
      </pre>
    </Dialog>
  ));
}
