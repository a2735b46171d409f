import { type Editor, posToDOMRect } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { NodeSelection } from '@tiptap/pm/state';
import { useEditorState } from '@tiptap/react';
import { createElement, type ReactNode, Suspense, useEffect, useState } from 'react';
import { nameOf } from '../../../common/documents/schema.ts';
import { cx } from '../../ui/index.ts';
import { type OpenDocument, TOOLBAR_BUTTONS } from '../additions.ts';
import { linkAt, setLink } from '../editor/links.ts';
import { askForDefinition, askForImage } from './address-dialogs.tsx';
import styles from './controls.module.css';
import { beside, Floating } from './floating.tsx';
import { FormatButtons } from './format-buttons.tsx';
import { LinkCard, LinkForm } from './link-controls.tsx';
import { useKeys } from './use-keys.ts';

/** `words` are selected text that cannot be formatted. */
type Subject =
  { kind: 'text' | 'words' } | { kind: 'link'; href: string } | { kind: 'node'; href: string; node: Node };

/** A page that cannot be edited never has the focus. */
function readersSubject({ state: { selection } }: Editor): Subject | null {
  return selection.empty || selection instanceof NodeSelection ? null : { kind: 'words' };
}

function writersSubject({ state, isFocused }: Editor): Subject | null {
  if (!isFocused) return null;
  const { selection } = state;
  if (selection instanceof NodeSelection) {
    const href = selection.node.attrs.src ?? selection.node.attrs.href;
    return href === undefined ? null : { kind: 'node', href, node: selection.node };
  }
  if (!selection.empty) return selection.$from.parent.type.spec.code ? { kind: 'words' } : { kind: 'text' };
  const link = linkAt(state);
  return link && link.from < selection.from && selection.from < link.to
    ? { kind: 'link', href: link.href }
    : null;
}

function isSame(a: Subject | null, b: Subject | null): boolean {
  return Object.entries({ ...a, ...b }).every(
    ([key]) => Reflect.get(a ?? {}, key) === Reflect.get(b ?? {}, key),
  );
}

/** Whether the pointer is still dragging out a selection, which a toolbar would get in the way of. */
function useIsSelecting(editor: Editor): boolean {
  const [selecting, setSelecting] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    editor.view.dom.addEventListener('mousedown', () => setSelecting(true), { signal: listening.signal });
    for (const end of ['mouseup', 'dragend', 'keydown']) {
      addEventListener(end, () => setSelecting(false), { signal: listening.signal });
    }
    return () => listening.abort();
  }, [editor]);
  return selecting;
}

/** Formatting for selected text, and the address of the link, image or definition at the caret. */
export function SelectionToolbar(opened: OpenDocument): ReactNode {
  const { editor, room } = opened;
  const [linking, setLinking] = useState(false);
  const selecting = useIsSelecting(editor);
  const subject = useEditorState({
    editor,
    selector: () => (room.canEdit ? writersSubject(editor) : readersSubject(editor)),
    equalityFn: isSame,
  });
  const edit = (): void => {
    if (subject?.kind !== 'node') setLinking(true);
    else (nameOf(subject.node) === 'image' ? askForImage : askForDefinition)(editor, subject.node);
  };
  // With nothing selected, the same keys open the command palette.
  useKeys(editor, (event) => {
    const asksForLink =
      subject !== null && subject.kind !== 'words' && event.key === 'k' && (event.metaKey || event.ctrlKey);
    if (asksForLink) edit();
    return asksForLink;
  });

  if (!linking && (!subject || selecting)) return null;
  // A phone puts its own menu above the selection.
  const isAbove =
    !editor.state.selection.empty && subject?.kind !== 'node' && !matchMedia('(pointer: coarse)').matches;
  const box = (): DOMRect =>
    posToDOMRect(editor.view, editor.state.selection.from, editor.state.selection.to);
  const unlink = subject?.kind === 'link' ? () => setLink(editor, '') : undefined;
  return (
    <Floating
      editor={editor}
      placement={beside(box, isAbove ? 'above' : 'below')}
      className={cx(styles.surface, styles.toolbar)}
      role="toolbar"
      aria-label="Formatting"
    >
      {linking && <LinkForm editor={editor} onClose={() => setLinking(false)} />}
      {!linking && subject?.kind === 'text' && <FormatButtons editor={editor} onLink={edit} />}
      {!linking &&
        subject &&
        !('href' in subject) &&
        createElement(Suspense, null, ...TOOLBAR_BUTTONS.map((button) => createElement(button, opened)))}
      {!linking && subject && 'href' in subject && (
        <LinkCard editor={editor} href={subject.href} onEdit={edit} onRemove={unlink} />
      )}
    </Floating>
  );
}
