import type { Editor, EditorEvents } from '@tiptap/core';
import type { EditorState } from '@tiptap/pm/state';
import { isInTable } from '@tiptap/pm/tables';
import { type ReactElement, type ReactNode, useEffect, useId, useState } from 'react';
import { cx } from '../../ui/index.ts';
import { type OpenDocument, SLASH_CHOICES } from '../additions.ts';
import { hasOwnEdit } from '../editor/changes.ts';
import { BLOCK_KINDS, type Choice, NEW_BLOCKS, NEW_INLINES, uploadChoice } from './block-choices.ts';
import styles from './controls.module.css';
import { beside, Floating } from './floating.tsx';
import { TABLE_CHOICES } from './table-choices.ts';
import { useKeys } from './use-keys.ts';

function choicesFor(opened: OpenDocument): Choice[] {
  const inlines = [uploadChoice(opened.resource.id), ...NEW_INLINES];
  if (isInTable(opened.editor.state)) return [...new Set(Object.values(TABLE_CHOICES).flat(2)), ...inlines];
  return [...BLOCK_KINDS, ...NEW_BLOCKS, ...inlines, ...SLASH_CHOICES.map((make) => make(opened))];
}

/** The words between a slash that starts a word and the caret. */
function queryAt({ selection: { $from, empty } }: EditorState): string | null {
  const isCode = $from.parent.type.spec.code || $from.marks().some((mark) => mark.type.spec.code);
  if (!empty || !$from.parent.isTextblock || isCode) return null;
  const before = $from.parent.textBetween(Math.max(0, $from.parentOffset - 40), $from.parentOffset, '', ' ');
  return /(?:^|\s)\/((?:\w[\w ]{0,24})?)$/.exec(before)?.[1] ?? null;
}

function matching(choices: Choice[], query: string): Choice[] {
  const asked = query.toLowerCase().split(' ');
  return choices.filter(({ label, keywords = '' }) => {
    const words = `${label} ${keywords}`.toLowerCase().split(' ');
    return asked.every((part) => words.some((word) => word.startsWith(part)));
  });
}

/** Opens when a slash is typed, not when the caret merely comes to one. */
export function SlashMenu(opened: OpenDocument): ReactNode {
  const { editor } = opened;
  const [query, setQuery] = useState<string | null>(null);
  useEffect(() => {
    const follow = ({ transaction }: EditorEvents['transaction']): void => {
      const now = editor.isFocused ? queryAt(editor.state) : null;
      const grew = transaction.doc.content.size > transaction.before.content.size;
      const opens = now === '' && grew && hasOwnEdit([transaction]);
      setQuery((before) => (opens || before !== null ? now : null));
    };
    editor.on('transaction', follow);
    return () => void editor.off('transaction', follow);
  }, [editor]);

  if (query === null) return null;
  const choices = matching(choicesFor(opened), query);
  const props = { editor, query, choices, onClose: () => setQuery(null) };
  return choices.length > 0 && <Choices key={query} {...props} />;
}

interface ChoicesProps {
  editor: Editor;
  query: string;
  choices: Choice[];
  onClose(): void;
}

function Choices({ editor, query, choices, onClose }: ChoicesProps): ReactElement {
  const id = useId();
  const [active, setActive] = useState(0);
  const slash = (): number => Math.max(0, editor.state.selection.from - query.length - 1);
  const choose = (choice: Choice | undefined): void => {
    editor.commands.deleteRange({ from: slash(), to: editor.state.selection.from });
    choice?.run(editor);
  };

  useKeys(editor, ({ key }) => {
    if (key === 'ArrowDown') setActive((active + 1) % choices.length);
    else if (key === 'ArrowUp') setActive((active || choices.length) - 1);
    else if (key === 'Enter' || key === 'Tab') choose(choices[active]);
    else if (key === 'Escape') onClose();
    else return false;
    return true;
  });
  useEffect(() => {
    const { dom } = editor.view;
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' });
    dom.setAttribute('aria-activedescendant', `${id}-${active}`);
    return () => dom.removeAttribute('aria-activedescendant');
  }, [editor, id, active]);

  const placement = beside(() => editor.view.coordsAtPos(slash()), 'below');
  return (
    <Floating
      editor={editor}
      placement={placement}
      className={cx(styles.surface, styles.choices)}
      role="listbox"
      aria-label="Insert"
    >
      {choices.map((choice, index) => (
        <button
          key={choice.label}
          id={`${id}-${index}`}
          type="button"
          role="option"
          aria-selected={index === active}
          onPointerMove={() => setActive(index)}
          onClick={() => choose(choice)}
        >
          <choice.icon />
          <span>{choice.label}</span>
          <code aria-hidden>{choice.markdown}</code>
        </button>
      ))}
    </Floating>
  );
}
