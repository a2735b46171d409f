import { X } from 'lucide-react';
import { type ReactElement, use } from 'react';
import type { Result } from '../../../common/operations/queries.ts';
import { NoteLines, openTableDialog } from '../../queries/index.ts';
import { Button, Callout, createStore, IconButton, useStore } from '../../ui/index.ts';
import { useSession } from '../session.ts';
import styles from './data.module.css';
import { Tables } from './tables.ts';

const STORAGE_KEY = 'aether.notesRead';
const REMEMBERED = 200;
/** The readings of files whose notes have been dismissed in this browser. */
const dismissed = createStore(localStorage.getItem(STORAGE_KEY)?.split(' ') ?? []);

function dismiss(resultId: string): void {
  dismissed.set([...dismissed.get(), resultId].slice(-REMEMBERED));
  localStorage.setItem(STORAGE_KEY, dismissed.get().join(' '));
}

/** What the importer had to say about the files that a result was made from. */
export function FileNotes({ result }: { result: Result }): ReactElement[] {
  const read = useStore(dismissed);
  const session = useSession();
  const noted = use(Tables).filter(
    ({ notes, resultId }) =>
      notes.length > 0 &&
      !read.includes(resultId) &&
      result.inputs.some((input) => input.resultId === resultId),
  );
  return noted.map((table) => (
    <Callout
      key={table.id}
      tone="warning"
      className={styles.notes}
      title={`About ${table.fileName}`}
      action={
        <div className={styles.buttons}>
          {session.mayEdit && (
            <Button size="sm" onClick={() => openTableDialog(table)}>
              File settings
            </Button>
          )}
          <IconButton size="sm" icon={X} label="Dismiss" onClick={() => dismiss(table.resultId)} />
        </div>
      }
    >
      <NoteLines notes={table.notes} />
    </Callout>
  ));
}
