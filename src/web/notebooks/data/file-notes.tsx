import { X } from 'lucide-react';
import { type ContextType, createContext, type ReactElement, use } from 'react';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import type { Table } from '../../../common/operations/tables.ts';
import { NoteLines, openTableDialog } from '../../queries/index.ts';
import { Button, Callout, createStore, IconButton, useStore } from '../../ui/index.ts';
import { useSession } from '../session.ts';
import styles from './data.module.css';

const STORAGE_KEY = 'aether.notesRead';
const REMEMBERED = 200;
/** The readings of files whose notes have been dismissed in this browser. */
const dismissed = createStore(localStorage.getItem(STORAGE_KEY)?.split(' ') ?? []);

function dismiss(resultId: string): void {
  dismissed.set([...dismissed.get(), resultId].slice(-REMEMBERED));
  localStorage.setItem(STORAGE_KEY, dismissed.get().join(' '));
}

/** The files that have notes, each with the first cell that reads it. */
export const NotedFiles = createContext<{ table: Table; cellId: string | undefined }[]>([]);

export function notedFiles(tables: Table[], outputs: CellOutput[]): ContextType<typeof NotedFiles> {
  const readerOf = ({ resultId }: Table): CellOutput | undefined =>
    outputs.find(({ result }) => result?.inputs.some((input) => input.resultId === resultId));
  return tables
    .filter(({ notes }) => notes.length > 0)
    .map((table) => ({ table, cellId: readerOf(table)?.cellId }));
}

/** What the importer had to say about the files that a cell is the first to read. */
export function FileNotes({ cellId }: { cellId: string }): ReactElement[] {
  const read = useStore(dismissed);
  const session = useSession();
  const noted = use(NotedFiles).filter(
    (file) => file.cellId === cellId && !read.includes(file.table.resultId),
  );
  return noted.map(({ table }) => (
    <Callout
      key={table.id}
      tone="warning"
      className={styles.notes}
      title={`About ${table.fileName}`}
      action={<IconButton size="sm" icon={X} label="Dismiss" onClick={() => dismiss(table.resultId)} />}
    >
      <NoteLines notes={table.notes} />
      {session.mayEdit && (
        <Button size="sm" className={styles.settings} onClick={() => openTableDialog(table)}>
          File settings
        </Button>
      )}
    </Callout>
  ));
}
