// What other features add to a document's page. Each adds a line to a list, and loads what is large lazily.
import type { Editor } from '@tiptap/core';
import type { Plugin } from '@tiptap/pm/state';
import { History, type LucideIcon } from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { DECISIONS_PANEL, QuestionBlock, questionChoice, relatedProse } from '../decisions/additions.tsx';
import { EvidenceBlock, evidenceChoice } from '../evidence/additions.tsx';
import {
  MakeTaskButton,
  MISSION_PANEL,
  PlanLock,
  TasksInText,
  taskMarks,
} from '../missions/document/additions.tsx';
import { PlannerCursor, plannerCursor } from '../planner/cursor.tsx';
import type { OpenRoom } from '../rooms/index.ts';
import { CHAT_PANEL, COMMENTS_PANEL } from './comments/additions.ts';
import { CommentButton, Commenting } from './comments/commenting.tsx';
import type { Choice } from './controls/block-choices.ts';
import { markDecorations } from './marks/decorations.ts';
import { Marks } from './marks/marks.tsx';
import { WORKSPACE_PANEL } from './workspace/addition.ts';

export interface OpenDocument {
  resource: Resource;
  room: OpenRoom;
  editor: Editor;
}

export interface Panel {
  /** As in `?panel=`. */
  name: string;
  label: string;
  icon: LucideIcon;
  /** Whether this member has the panel. Everyone has, unless given. */
  isOffered?(resource: Resource): boolean;
  /** A hook, for the number on its button. */
  useCount?(resource: Resource): number | undefined;
  /** Draws its own `SidePanel`. */
  Component: ComponentType<OpenDocument>;
}

export const PANELS: Panel[] = [
  COMMENTS_PANEL,
  CHAT_PANEL,
  DECISIONS_PANEL,
  MISSION_PANEL,
  WORKSPACE_PANEL,
  {
    name: 'history',
    label: 'History',
    icon: History,
    isOffered: ({ actions }) => actions.includes('edit'),
    Component: lazy(async () => ({ default: (await import('./document-history.tsx')).DocumentHistory })),
  },
];

/** For readers too. They are made once, with the editor. */
export const PLUGINS: ((opened: Omit<OpenDocument, 'editor'>) => Plugin | Plugin[])[] = [
  relatedProse,
  markDecorations,
  plannerCursor,
  taskMarks,
];

/** Mounted beside the text for as long as it is open, to keep a plugin fed or to float something over it. */
export const OVERLAYS: ComponentType<OpenDocument>[] = [Marks, TasksInText, PlannerCursor, Commenting];

/** Bars between the header and the text. */
export const NOTICES: ComponentType<OpenDocument>[] = [PlanLock];

/** At the end of the toolbar over selected text. Readers get these alone; each draws nothing if it is not allowed. */
export const TOOLBAR_BUTTONS: ComponentType<OpenDocument>[] = [MakeTaskButton, CommentButton];

/** At the end of the slash menu. */
export const SLASH_CHOICES: ((opened: OpenDocument) => Choice)[] = [questionChoice, evidenceChoice];

export interface RecordProps extends OpenDocument {
  /** The node's `ref`. */
  id: string;
  /** Where the node is now, or undefined once it is gone. */
  getPos(): number | undefined;
}

/** What is drawn inside a `question` or `evidence` block. The editor leaves its events alone. */
export const RECORD_VIEWS: Partial<Record<'question' | 'evidence', ComponentType<RecordProps>>> = {
  question: QuestionBlock,
  evidence: EvidenceBlock,
};
