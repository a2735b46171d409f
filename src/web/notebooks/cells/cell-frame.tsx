import { GripVertical } from 'lucide-react';
import { type FocusEvent, type KeyboardEvent, memo, type ReactElement, useLayoutEffect, useRef } from 'react';
import type { Cursor } from '../cell-commands.ts';
import { CellThreadButtons } from '../comments/cell-threads.tsx';
import { handleKey } from '../keys.ts';
import { useSession } from '../session.ts';
import styles from './cell.module.css';
import { startDragging } from './dragging.ts';
import { MarkdownCell } from './markdown-cell.tsx';
import { DistantSqlCell, SqlCell, type SqlCellProps } from './sql-cell.tsx';
import { useNear } from './use-near.ts';

interface CellFrameProps extends SqlCellProps {
  number: number;
}

/** What every cell has: the focus in command mode, Jupyter's keys, and a handle to drag it by. */
export const CellFrame = memo(function CellFrame({ number, ...props }: CellFrameProps): ReactElement {
  const { cell, cursor } = props;
  const session = useSession();
  const { commands } = session;
  const frame = useRef<HTMLElement>(null);
  const isNear = useNear(frame, number === 1 || cursor !== null);

  useLayoutEffect(() => {
    if (!cursor?.takesFocus) return;
    if (cursor.mode === 'command') frame.current?.focus({ preventScroll: true });
    frame.current?.scrollIntoView({ block: 'nearest' });
  }, [cursor]);

  function followFocus({ target }: FocusEvent): void {
    const mode: Cursor['mode'] = target.closest('[data-editor]') ? 'edit' : 'command';
    const current = commands.cursor.get();
    if (current?.cellId !== cell.id || current.mode !== mode)
      commands.cursor.set({ cellId: cell.id, mode, takesFocus: false });
  }

  function leaveOnEscape(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !event.defaultPrevented) commands.focus(cell.id, 'command');
  }

  return (
    <section
      ref={frame}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: in command mode the cell itself takes the keys.
      tabIndex={0}
      aria-label={`Cell ${number}`}
      data-kind={cell.kind}
      className={styles.frame}
      onFocus={followFocus}
      onKeyDownCapture={(event) => handleKey(event, session, cell)}
      onKeyDown={leaveOnEscape}
    >
      {session.mayEdit && isNear && (
        <div
          draggable
          aria-hidden
          title="Drag to move"
          className={styles.handle}
          onDragStart={(event) => startDragging(event, cell.id)}
        >
          <GripVertical size={14} />
        </div>
      )}
      {cell.kind === 'markdown' && <MarkdownCell cell={cell} cursor={cursor} />}
      {cell.kind !== 'markdown' && (isNear ? <SqlCell {...props} /> : <DistantSqlCell {...props} />)}
      <CellThreadButtons cellId={cell.id} isNear={isNear} />
    </section>
  );
});
