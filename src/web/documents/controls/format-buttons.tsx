import type { Editor } from '@tiptap/core';
import { isInTable } from '@tiptap/pm/tables';
import { useEditorState } from '@tiptap/react';
import { Bold, Code, Italic, Link, Strikethrough } from 'lucide-react';
import type { ReactElement } from 'react';
import { IconButton } from '../../ui/index.ts';
import { BLOCK_KINDS, type Choice, TEXT } from './block-choices.ts';
import styles from './controls.module.css';

const MARKS = [
  { name: 'bold', label: 'Bold', icon: Bold, shortcut: 'Mod+B' },
  { name: 'italic', label: 'Italic', icon: Italic, shortcut: 'Mod+I' },
  { name: 'strike', label: 'Strikethrough', icon: Strikethrough, shortcut: 'Mod+Shift+X' },
  { name: 'code', label: 'Code', icon: Code, shortcut: 'Mod+E' },
];

export function FormatButtons({ editor, onLink }: { editor: Editor; onLink(): void }): ReactElement {
  const { marks, kinds, inTable } = useEditorState({
    editor,
    selector: () => ({
      marks: [...MARKS.map(({ name }) => name), 'link'].filter((name) => editor.isActive(name)),
      kinds: BLOCK_KINDS.filter((kind) => kind.isActive?.(editor)).map((kind) => kind.label),
      inTable: isInTable(editor.state),
    }),
  });
  const toggle = (kind: Choice): unknown =>
    (kinds.includes(kind.label) && kind.label.startsWith('Heading') ? TEXT : kind).run(editor);
  return (
    <>
      {MARKS.map(({ name, ...button }) => (
        <IconButton
          key={name}
          {...button}
          aria-pressed={marks.includes(name)}
          onClick={() => editor.chain().focus().toggleMark(name).run()}
        />
      ))}
      <IconButton
        icon={Link}
        label="Link"
        shortcut="Mod+K"
        aria-pressed={marks.includes('link')}
        onClick={onLink}
      />
      {!inTable && <span className={styles.divider} />}
      {!inTable &&
        BLOCK_KINDS.filter((kind) => kind.isActive).map((kind) => (
          <IconButton
            key={kind.label}
            icon={kind.icon}
            label={kind.label}
            aria-pressed={kinds.includes(kind.label)}
            onClick={() => toggle(kind)}
          />
        ))}
    </>
  );
}
