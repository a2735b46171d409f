import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, indentWithTab } from '@codemirror/commands';
import { PostgreSQL } from '@codemirror/lang-sql';
import { bracketMatching } from '@codemirror/language';
import { EditorState, type Extension, StateEffect, StateField } from '@codemirror/state';
import {
  type Command,
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  placeholder,
} from '@codemirror/view';
import { yCollab, ySyncAnnotation, yUndoManagerKeymap } from 'y-codemirror.next';
import * as Y from 'yjs';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { MAX_SOURCE_LENGTH } from '../../../common/notebooks/limits.ts';
import { toast } from '../../ui/index.ts';
import type { NotebookSession } from '../session.ts';
import { sqlCompletion } from './completion.ts';
import { relationsFor } from './relations.ts';
import { editorTheme } from './theme.ts';

/** These outlive editors, so that undo still works after a text cell has been shown and opened again. */
const undoManagers = new WeakMap<Y.Text, Y.UndoManager>();

export function extensionsFor(
  session: NotebookSession,
  cell: Pick<Cell, 'id' | 'kind'>,
  text: Y.Text,
): Extension {
  // The editor adds itself as the only origin, so undo never takes back what someone else typed.
  const undoManager = undoManagers.get(text) ?? new Y.UndoManager(text, { trackedOrigins: new Set() });
  undoManagers.set(text, undoManager);
  const isSql = cell.kind === 'sql';
  return [
    yCollab(text, session.awareness, { undoManager: session.mayEdit && undoManager }),
    editorTheme,
    faultMark,
    highlightSpecialChars(),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': isSql ? 'SQL' : 'Markdown', spellcheck: String(!isSql) }),
    EditorState.readOnly.of(!session.mayEdit),
    isSql ? PostgreSQL : [],
    session.mayEdit ? editing(session, cell) : [],
    keymap.of([
      { key: 'ArrowUp', run: leaveAtEdge(session, cell.id, -1) },
      { key: 'ArrowDown', run: leaveAtEdge(session, cell.id, 1) },
      ...defaultKeymap.filter(({ key }) => key !== 'Escape'),
    ]),
  ];
}

function editing(session: NotebookSession, { id, kind }: Pick<Cell, 'id' | 'kind'>): Extension {
  const sql = [sqlCompletion(() => relationsFor(session, id)), closeBrackets(), bracketMatching()];
  return [
    kind === 'sql' ? sql : [],
    placeholder(kind === 'sql' ? 'Write SQL, then press Shift+Enter to run it' : 'Write text in Markdown'),
    lengthLimit,
    keymap.of([...closeBracketsKeymap, ...yUndoManagerKeymap, indentWithTab]),
  ];
}

function leaveAtEdge({ commands }: NotebookSession, cellId: string, step: -1 | 1): Command {
  return (view) => {
    const { main } = view.state.selection;
    const next = commands.neighbour(cellId, step);
    const lineEnd = view.moveToLineBoundary(main, step > 0).head;
    if (!next || !main.empty || lineEnd !== (step > 0 ? view.state.doc.length : 0)) return false;
    commands.focus(next.id, next.kind === 'sql' ? 'edit' : 'command');
    return true;
  };
}

const lengthLimit = EditorState.changeFilter.of((transaction) => {
  const { length } = transaction.newDoc;
  const fits = length <= Math.max(MAX_SOURCE_LENGTH, transaction.startState.doc.length);
  if (fits || transaction.annotation(ySyncAnnotation)) return true;
  toast('That is too much text for one cell', {
    tone: 'danger',
    description: 'To query data, drop it as a CSV, JSON, Parquet or xlsx file.',
  });
  return false;
});

/** Underlines the word at an offset, where the database found fault, until the text changes. */
export const markFault = StateEffect.define<number | undefined>();

const faultMark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const effect = effects.find((candidate) => candidate.is(markFault));
    if (!effect) return docChanged ? Decoration.none : marks;
    if (effect.value === undefined || newDoc.length === 0) return Decoration.none;
    const from = Math.min(effect.value, newDoc.length - 1);
    const [word = ' '] =
      /^(?:[\p{L}\p{N}_.]+|"[^"]*"|'[^']*')/u.exec(newDoc.sliceString(from, from + 200)) ?? [];
    return Decoration.set(Decoration.mark({ class: 'cm-fault' }).range(from, from + word.length));
  },
  provide: (field) => EditorView.decorations.from(field),
});
