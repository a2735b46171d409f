import type { Editor } from '@tiptap/core';
import {
  Diff,
  Heading1,
  Heading2,
  Heading3,
  Image,
  ImageUp,
  Info,
  List,
  ListChecks,
  ListOrdered,
  type LucideIcon,
  Minus,
  PanelTop,
  Pilcrow,
  Radical,
  Sigma,
  SquareCode,
  Superscript,
  Table,
  TextQuote,
  Workflow,
} from 'lucide-react';
import {
  insertBlock,
  insertFootnote,
  insertFormula,
  insertSource,
  insertTable,
  insertTabs,
  type ListKind,
  listKindAt,
  toggleList,
} from '../editor/blocks.ts';
import { chooseImages } from '../editor/images.ts';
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
    label: 'Callout',
    icon: Info,
    keywords: 'note tip important warning caution alert',
    markdown: '[!note]',
    run: (editor) => editor.chain().focus().toggleWrap('callout').run(),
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
  { label: 'Tabs', icon: PanelTop, run: insertTabs },
  {
    label: 'Math block',
    icon: Sigma,
    keywords: 'equation formula latex tex',
    markdown: '$$',
    run: (editor) => editor.commands.command(({ tr }) => insertBlock(tr, editor.schema.node('mathBlock'))),
  },
  {
    label: 'Diagram',
    icon: Workflow,
    keywords: 'mermaid flowchart',
    run: (editor) => insertSource(editor, 'mermaid', 'flowchart LR\n  Ask --> Decide --> Build'),
  },
  {
    label: 'Diff',
    icon: Diff,
    keywords: 'patch',
    run: (editor) => insertSource(editor, 'diff', '-before\n+after'),
  },
  {
    label: 'Divider',
    icon: Minus,
    keywords: 'rule line hr',
    markdown: '---',
    run: (editor) =>
      editor.commands.command(({ tr }) => insertBlock(tr, editor.schema.node('horizontalRule'))),
  },
];

export function uploadChoice(documentId: string): Choice {
  return {
    label: 'Upload image',
    icon: ImageUp,
    keywords: 'picture photo',
    run: ({ view }) => chooseImages(view, documentId),
  };
}

export const NEW_INLINES: Choice[] = [
  { label: 'Image by address', icon: Image, keywords: 'picture link', run: askForImage },
  {
    label: 'Inline math',
    icon: Radical,
    keywords: 'equation formula latex tex',
    markdown: '$x$',
    run: insertFormula,
  },
  { label: 'Footnote', icon: Superscript, run: insertFootnote },
];
