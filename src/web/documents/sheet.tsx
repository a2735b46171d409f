import type { Editor } from '@tiptap/core';
import { type ReactElement, useLayoutEffect, useRef, useState } from 'react';
import { nameOf } from '../../common/documents/schema.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { cx } from '../ui/index.ts';
import code from './code.module.css';
import { SelectionToolbar } from './controls/selection-toolbar.tsx';
import { SlashMenu } from './controls/slash-menu.tsx';
import { TableGrips } from './controls/table-grips.tsx';
import { goToEdge, writeAtEnd } from './editor/blocks.ts';
import { createEditor, type EditorSetup } from './editor/create-editor.ts';
import { Outline } from './outline.tsx';
import prose from './prose.module.css';
import styles from './sheet.module.css';
import { Title } from './title.tsx';

/** A file that opens with a title of its own needs no second one above it. */
function hasOwnTitle({ state }: Editor): boolean {
  const first = state.doc.children.find((block) => nameOf(block) !== 'frontMatter');
  return first?.attrs.level === 1;
}

/** The text of a document, with its title, outline and controls. Mount it afresh for another setup. */
export function Sheet({
  resource,
  doc,
  awareness,
  editable,
}: EditorSetup & { resource: Resource }): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const [opened, setOpened] = useState<{ editor: Editor; showsTitle: boolean }>();
  useLayoutEffect(() => {
    const editor = createEditor(frame.current as HTMLElement, { doc, awareness, editable });
    setOpened({ editor, showsTitle: !hasOwnTitle(editor) });
    if (editable && editor.state.doc.content.size === 2) editor.view.focus();
    return () => editor.destroy();
  }, [doc, awareness, editable]);

  const editor = opened?.editor.isDestroyed ? undefined : opened?.editor;
  return (
    <div className={styles.scroller} data-scroller>
      <div className={styles.layout}>
        <article className={styles.sheet}>
          {editor && opened?.showsTitle && (
            <Title resource={resource} editable={editable} onLeave={() => goToEdge(editor, 'start')} />
          )}
          <div ref={frame} className={cx(prose.prose, code.code)} />
          <div className={styles.end} aria-hidden onClick={() => editable && editor && writeAtEnd(editor)} />
          {editor && editable && (
            <>
              <TableGrips editor={editor} />
              <SelectionToolbar editor={editor} />
              <SlashMenu editor={editor} />
            </>
          )}
        </article>
        {editor && <Outline editor={editor} />}
      </div>
    </div>
  );
}
