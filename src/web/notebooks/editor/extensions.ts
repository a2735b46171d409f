import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { Compartment, EditorState, type Extension, StateEffect, StateField } from '@codemirror/state';
import {
  type Command,
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  placeholder,
  ViewPlugin,
} from '@codemirror/view';
import { yCollab, ySyncAnnotation, yUndoManagerKeymap } from 'y-codemirror.next';
import type * as Y from 'yjs';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { MAX_SOURCE_LENGTH } from '../../../common/notebooks/limits.ts';
import { toast } from '../../ui/index.ts';
import type { NotebookSession } from '../session.ts';
import { sqlCompletion } from './completion.ts';
import { sqlLanguage } from './dialect.ts';
import { relationsFor } from './relations.ts';
import { editorTheme } from './theme.ts';
import { undoManagerOf } from './undo.ts';

const KINDS: Record<Cell['kind'], { label: string; prompt: string }> = {
  sql: { label: 'SQL', prompt: 'Write SQL, then press Shift+Enter to run it' },
  markdown: { label: 'Markdown', prompt: 'Write text in Markdown' },
  javascript: {
    label: 'JavaScript',
    prompt: 'Return rows, such as: return tables.sales.filter((row) => row.region === params.region)',
  },
};

export function extensionsFor(
  session: NotebookSession,
  cell: Pick<Cell, 'id' | 'kind'>,
  text: Y.Text,
): Extension {
  return [
    yCollab(text, session.awareness, { undoManager: session.mayEdit && undoManagerOf(text) }),
    editorTheme,
    faultMark,
    highlightSpecialChars(),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({
      'aria-label': KINDS[cell.kind].label,
      spellcheck: String(cell.kind === 'markdown'),
    }),
    EditorState.readOnly.of(!session.mayEdit),
    cell.kind === 'sql' ? sqlLanguage.of([]) : [],
    cell.kind === 'javascript' ? lazyJavascript(session, cell.id) : [],
    session.mayEdit ? editing(session, cell) : [],
    keymap.of([
      { key: 'ArrowUp', run: leaveAtEdge(session, cell.id, -1) },
      { key: 'ArrowDown', run: leaveAtEdge(session, cell.id, 1) },
      ...defaultKeymap.filter(({ key }) => key !== 'Escape'),
    ]),
  ];
}

function editing(session: NotebookSession, { id, kind }: Pick<Cell, 'id' | 'kind'>): Extension {
  return [
    kind === 'sql' ? sqlCompletion(() => relationsFor(session, id), session.parameters.shown.get) : [],
    kind === 'markdown' ? [] : [closeBrackets(), bracketMatching(), reportSelection(session, id)],
    placeholder(KINDS[kind].prompt),
    lengthLimit,
    keymap.of([...closeBracketsKeymap, ...yUndoManagerKeymap, indentWithTab]),
  ];
}

/** Most notebooks have no script, so the language arrives only once one is shown. */
function lazyJavascript(session: NotebookSession, cellId: string): Extension {
  const language = new Compartment();
  const loader = ViewPlugin.define((view) => {
    void import('./javascript.ts').then(({ javascriptFor }) =>
      view.dispatch({ effects: language.reconfigure(javascriptFor(session, cellId)) }),
    );
    return {};
  });
  return [language.of([]), loader];
}

function reportSelection({ commands: { selection } }: NotebookSession, cellId: string): Extension {
  return EditorView.updateListener.of(({ state, view }) => {
    const { from, to } = state.selection.main;
    if (view.hasFocus && from < to) selection.set({ cellId, from, to });
    else if (selection.get()?.cellId === cellId) selection.set(null);
  });
}

function leaveAtEdge({ commands }: NotebookSession, cellId: string, step: -1 | 1): Command {
  return (view) => {
    const { main } = view.state.selection;
    const next = commands.neighbour(cellId, step);
    const lineEnd = view.moveToLineBoundary(main, step > 0).head;
    if (!next || !main.empty || lineEnd !== (step > 0 ? view.state.doc.length : 0)) return false;
    commands.focus(next.id, next.kind === 'markdown' || next.hideSource ? 'command' : 'edit');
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
      /^(?:[\p{L}\p{N}_.]+|"[^"]*"|'[^']*'|\{\{[^{}]*\}\})/u.exec(newDoc.sliceString(from, from + 200)) ?? [];
    return Decoration.set(Decoration.mark({ class: 'cm-fault' }).range(from, from + word.length));
  },
  provide: (field) => EditorView.decorations.from(field),
});
