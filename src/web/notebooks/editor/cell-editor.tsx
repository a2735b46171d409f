import { closeCompletion } from '@codemirror/autocomplete';
import { EditorView } from '@codemirror/view';
import { type ReactElement, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react';
import type * as Y from 'yjs';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { cellsOf, sourceOf } from '../../../common/notebooks/model.ts';
import type { Cursor } from '../cell-commands.ts';
import styles from '../cells/cell.module.css';
import { dialectOf, useSession } from '../session.ts';
import { sqlIn, sqlLanguage } from './dialect.ts';
import { extensionsFor, markFault } from './extensions.ts';

interface CellEditorProps {
  cell: Cell;
  cursor: Cursor | null;
  /** The offset at which the database found fault. */
  fault?: number | undefined;
  isBusy?: boolean;
}

export function CellEditor({ cell, cursor, fault, isBusy }: CellEditorProps): ReactElement {
  const { id, kind } = cell;
  const session = useSession();
  const { doc, awareness, mayEdit } = session;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const fields = cellsOf(doc).get(id);
  const text = fields && sourceOf(fields);

  const extensionsOf = useEffectEvent((shared: Y.Text) => extensionsFor(session, { id, kind }, shared));

  // biome-ignore lint/correctness/useExhaustiveDependencies: these, and no other part of the session, need a new editor.
  useLayoutEffect(() => {
    if (!text || !parent.current) return;
    const editor = new EditorView({
      parent: parent.current,
      doc: text.toString(),
      selection: { anchor: text.length },
      extensions: extensionsOf(text),
    });
    view.current = editor;
    return () => editor.destroy();
  }, [text, kind, awareness, mayEdit]);

  // After every render, since either the editor or the cell's connector may be new.
  useLayoutEffect(() => {
    const language = sqlIn(dialectOf(session, cell));
    if (kind === 'sql' && view.current && sqlLanguage.get(view.current.state) !== language)
      view.current.dispatch({ effects: sqlLanguage.reconfigure(language) });
  });

  useLayoutEffect(() => {
    if (cursor?.takesFocus && cursor.mode === 'edit') view.current?.focus();
  }, [cursor]);

  useEffect(() => view.current?.dispatch({ effects: markFault.of(fault) }), [fault]);

  useEffect(() => {
    if (isBusy && view.current) closeCompletion(view.current);
  }, [isBusy]);

  // Someone who has only switched windows is still in the cell.
  const hideCaret = (): void => void (document.hasFocus() && awareness.setLocalStateField('cursor', null));
  return <div ref={parent} className={styles.source} data-editor onBlurCapture={hideCaret} />;
}
