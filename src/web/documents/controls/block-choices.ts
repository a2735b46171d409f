import type { Editor } from '@tiptap/core';
import {
  Heading1,
  Heading2,
  Heading3,
  Image,
  List,
  ListChecks,
  ListOrdered,
  type LucideIcon,
  Minus,
  Pilcrow,
  SquareCode,
  Superscript,
  Table,
  TextQuote,
} from 'lucide-react';
import {
  insertBlock,
  insertFootnote,
  insertTable,
  type ListKind,
  listKindAt,
  toggleList,
} from '../editor/blocks.ts';
import { askForImage } from './address-dialogs.tsx';

export interface Choice {
  label: string;
  icon: LucideIcon;
  /** Other words that find it in the slash menu. */
  keywords?: string;
  /** What to type for the same effect. */
  markdown?: string;
  danger?: boolean;
  isActive?(editor: Editor): boolean;
  run(editor: Editor): unknown;
}

function heading(level: number, icon: LucideIcon): Choice {
  return {
    label: `Heading ${level}`,
    icon,
    keywords: `h${level} title`,
    markdown: '#'.repeat(level),
    isActive: (editor) => editor.isActive('heading', { level }),
    run: (editor) => editor.chain().focus().setNode('heading', { level }).run(),
  };
}

function list(kind: ListKind, choice: Omit<Choice, 'run'>): Choice {
  return {
    ...choice,
    isActive: (editor) => listKindAt(editor) === kind,
    run: (editor) => toggleList(editor, kind),
  };
}

export const TEXT: Choice = {
  label: 'Text',
  icon: Pilcrow,
  keywords: 'paragraph plain',
  run: (editor) => editor.chain().focus().clearNodes().run(),
};

/** What a block of text can be turned into. */
export const BLOCK_KINDS: Choice[] = [
  heading(1, Heading1),
  heading(2, Heading2),
  heading(3, Heading3),
  list('bulletList', { label: 'Bulleted list', icon: List, keywords: 'ul unordered', markdown: '-' }),
  list('orderedList', { label: 'Numbered list', icon: ListOrdered, keywords: 'ol ordered', markdown: '1.' }),
  list('tasks', {
    label: 'Task list',
    icon: ListChecks,
    keywords: 'todo checkbox checklist',
    markdown: '[]',
  }),
  {
    label: 'Quote',
    icon: TextQuote,
    keywords: 'blockquote',
    markdown: '>',
    isActive: (editor) => editor.isActive('blockquote'),
    run: (editor) => editor.chain().focus().toggleWrap('blockquote').run(),
  },
  {
    label: 'Code block',
    icon: SquareCode,
    markdown: '```',
    run: (editor) => editor.chain().focus().setNode('codeBlock').run(),
  },
];

export const NEW_BLOCKS: Choice[] = [
  { label: 'Table', icon: Table, run: insertTable },
  {
    label: 'Divider',
    icon: Minus,
    keywords: 'rule line hr',
    markdown: '---',
    run: (editor) =>
      editor.commands.command(({ tr }) => insertBlock(tr, editor.schema.node('horizontalRule'))),
  },
];

export const NEW_INLINES: Choice[] = [
  { label: 'Image', icon: Image, keywords: 'picture', run: askForImage },
  { label: 'Footnote', icon: Superscript, run: insertFootnote },
];
