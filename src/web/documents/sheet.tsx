import type { Editor } from '@tiptap/core';
import {
  createElement,
  type ReactElement,
  Suspense,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { cx } from '../ui/index.ts';
import { NOTICES, type OpenDocument, OVERLAYS } from './additions.ts';
import code from './code.module.css';
import containers from './containers.module.css';
import { BlockHandle } from './controls/block-handle.tsx';
import { SelectionToolbar } from './controls/selection-toolbar.tsx';
import { SlashMenu } from './controls/slash-menu.tsx';
import { TableGrips } from './controls/table-grips.tsx';
import { UndoMenu } from './controls/undo-menu.tsx';
import { goToEdge, writeAtEnd } from './editor/blocks.ts';
import { createEditor, type EditorSetup } from './editor/create-editor.ts';
import { Records } from './editor/records.tsx';
import figures from './figures/figures.module.css';
import { FoundWords } from './found-words.ts';
import { Outline } from './outline.tsx';
import { OverwrittenNotice } from './overwritten-notice.tsx';
import { Panels } from './panels.tsx';
import prose from './prose.module.css';
import styles from './sheet.module.css';
import { hasOwnTitle, Title } from './title.tsx';

/** The text of a document, with its title, outline and controls. Mount it afresh for another setup. */
export function Sheet({ resource, room }: EditorSetup): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const [made, setMade] = useState<{ editor: Editor; showsTitle: boolean }>();
  const editable = room.canEdit;
  const create = useEffectEvent(() => createEditor(frame.current as HTMLElement, { resource, room }));
  useLayoutEffect(() => {
    const editor = create();
    setMade({ editor, showsTitle: !hasOwnTitle(editor) });
    if (editor.isEditable && editor.state.doc.content.size === 2) editor.view.focus();
    return () => editor.destroy();
  }, []);

  const editor = made?.editor.isDestroyed ? undefined : made?.editor;
  const opened = editor && { resource, room, editor };
  return (
    <>
      {opened && createElement(Suspense, null, ...NOTICES.map((notice) => createElement(notice, opened)))}
      <div className={styles.page}>
        <div className={styles.scroller} data-scroller>
          <div className={styles.layout}>
            <article className={styles.sheet}>
              {editor && made?.showsTitle && (
                <Title resource={resource} editable={editable} onLeave={() => goToEdge(editor, 'start')} />
              )}
              <div
                ref={frame}
                className={cx(prose.prose, code.code, figures.figures, containers.containers)}
              />
              <div
                className={styles.end}
                aria-hidden
                onClick={() => editable && editor && writeAtEnd(editor)}
              />
              {opened && <Controls {...opened} />}
            </article>
            {editor && <Outline editor={editor} />}
          </div>
        </div>
        {opened && <Panels {...opened} />}
      </div>
    </>
  );
}

function Controls(opened: OpenDocument): ReactElement {
  const { editor, room } = opened;
  return (
    <>
      <FoundWords editor={editor} />
      <Records {...opened} />
      {createElement(Suspense, null, ...OVERLAYS.map((overlay) => createElement(overlay, opened)))}
      <SelectionToolbar {...opened} />
      {room.canEdit && (
        <>
          <BlockHandle editor={editor} />
          <OverwrittenNotice doc={room.doc} />
          <TableGrips editor={editor} />
          <SlashMenu {...opened} />
          <UndoMenu editor={editor} />
        </>
      )}
    </>
  );
}
