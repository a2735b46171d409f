import { Check, Pencil } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { Markdown } from '../../markdown/index.ts';
import { cx, IconButton, Muted } from '../../ui/index.ts';
import type { Cursor } from '../cell-commands.ts';
import { CellEditor } from '../editor/cell-editor.tsx';
import { useSession } from '../session.ts';
import styles from './cell.module.css';
import { CellMenu } from './cell-menu.tsx';
import { AttachedImage, pasteImages } from './images.tsx';

export function MarkdownCell({ cell, cursor }: { cell: Cell; cursor: Cursor | null }): ReactElement {
  const session = useSession();
  const { mayEdit, commands } = session;
  const isEditing = mayEdit && cursor?.mode === 'edit';
  const edit = (): void => commands.focus(cell.id, mayEdit ? 'edit' : 'command');
  return (
    <div
      className={cx(styles.card, styles.text, !isEditing && styles.plain)}
      data-text-cell={cell.id}
      onPasteCapture={(event) => pasteImages(session, cell.id, event)}
    >
      {isEditing && <CellEditor cell={cell} cursor={cursor} />}
      {(!isEditing || cell.source !== '') && (
        <div className={styles.rendered} onDoubleClickCapture={edit}>
          <Markdown Attachment={AttachedImage} source={cell.source} />
          {cell.source.trim() === '' && mayEdit && <Muted>Double-click to write text.</Muted>}
        </div>
      )}
      {mayEdit && (
        <div className={cx(styles.corner, styles.onHover)}>
          {isEditing ? (
            <IconButton
              size="sm"
              icon={Check}
              label="Done"
              shortcut="Esc"
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => commands.focus(cell.id, 'command')}
            />
          ) : (
            <IconButton size="sm" icon={Pencil} label="Edit text" shortcut="Enter" onClick={edit} />
          )}
          <CellMenu cell={cell} />
        </div>
      )}
    </div>
  );
}
