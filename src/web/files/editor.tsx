import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import {
  bracketMatching,
  HighlightStyle,
  indentUnit,
  LanguageDescription,
  syntaxHighlighting,
} from '@codemirror/language';
import { languages } from '@codemirror/language-data';
import { highlightSelectionMatches, search, searchKeymap } from '@codemirror/search';
import { Compartment, EditorState, type Extension, type Text, Transaction } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { type ReactElement, useEffectEvent, useLayoutEffect, useRef } from 'react';
import { nameOf } from '../../common/files/paths.ts';
import { highlighting } from '../notebooks/editor/theme.ts';
import { toastError } from '../ui/index.ts';
import styles from './editor.module.css';

const MAX_HIGHLIGHTED_LENGTH = 4 * 1024 ** 2;
const INDENT_SAMPLE_LENGTH = 20_000;

/** What SQL and Markdown lack. In a file of settings, most of the text is keys. */
const NAMES = HighlightStyle.define([
  {
    tag: [tags.function(tags.variableName), tags.definition(tags.propertyName), tags.tagName],
    color: 'var(--syntax-function)',
  },
  { tag: [tags.className, tags.attributeName], color: 'var(--syntax-type)' },
  { tag: [tags.atom, tags.regexp], color: 'var(--syntax-number)' },
]);

const SEARCH_WORDS = {
  next: 'Next',
  previous: 'Previous',
  all: 'Select all',
  'match case': 'Match case',
  regexp: 'Regex',
  'by word': 'Whole words',
  replace: 'Replace',
  'replace all': 'Replace all',
  close: 'Close',
};

const language = new Compartment();
const writing = new Compartment();

interface EditorProps {
  path: string;
  doc: Text;
  /** A line to select and bring into view. */
  line: number | undefined;
  readOnly: boolean;
  onChange(doc: Text): void;
  /** Hears which line the cursor is on. */
  onCursor(line: number): void;
  onLineNumber?: ((line: number) => void) | undefined;
}

export function Editor(props: EditorProps): ReactElement {
  const { path, doc, line, readOnly } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useEffectEvent(() => props);

  useLayoutEffect(() => {
    const { doc: first } = latest();
    const made = new EditorView({
      parent: host.current ?? undefined,
      doc: first,
      extensions: extensionsOf(() => latest()),
    });
    view.current = made;
    if (first.length === 0 && !latest().readOnly) made.focus();
    if (first.length <= MAX_HIGHLIGHTED_LENGTH) {
      LanguageDescription.matchFilename(languages, nameOf(path))
        ?.load()
        .then((support) => made.dispatch({ effects: language.reconfigure(support) }), toastError);
    }
    return () => made.destroy();
  }, [path]);

  useLayoutEffect(() => {
    view.current?.dispatch({ effects: writing.reconfigure(EditorState.readOnly.of(readOnly)) });
  }, [readOnly]);

  useLayoutEffect(() => {
    if (view.current && !doc.eq(view.current.state.doc)) replace(view.current, doc);
  }, [doc]);

  useLayoutEffect(() => {
    if (view.current && line !== undefined) selectLine(view.current, line);
  }, [line]);

  return <div ref={host} className={styles.editor} data-asks={props.onLineNumber && ''} />;
}

function extensionsOf(latest: () => EditorProps): Extension {
  const { path, doc } = latest();
  return [
    lineNumbers({
      domEventHandlers: {
        click(view, { from }) {
          latest().onLineNumber?.(view.state.doc.lineAt(from).number);
          return false;
        },
      },
    }),
    highlightActiveLineGutter(),
    highlightSpecialChars(),
    highlightSelectionMatches(),
    drawSelection(),
    history(),
    bracketMatching(),
    search({ top: true }),
    EditorState.phrases.of(SEARCH_WORDS),
    highlighting,
    syntaxHighlighting(NAMES),
    language.of([]),
    writing.of([]),
    indentUnit.of(doc.sliceString(0, INDENT_SAMPLE_LENGTH).match(/^(\t| {4}| {2})(?=[^\s*])/m)?.[0] ?? '  '),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, indentWithTab]),
    EditorState.allowMultipleSelections.of(true),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ 'aria-label': path, tabindex: '0' }),
    EditorView.updateListener.of(({ state, docChanged, transactions }) => {
      const isTyped = !transactions.some((transaction) => transaction.annotation(Transaction.remote));
      if (docChanged && isTyped) latest().onChange(state.doc);
      latest().onCursor(state.doc.lineAt(state.selection.main.head).number);
    }),
  ];
}

function selectLine(view: EditorView, line: number): void {
  const { doc } = view.state;
  const { from, to } = doc.line(Math.min(Math.max(Math.trunc(line), 1), doc.lines));
  view.dispatch({
    selection: { anchor: from, head: to },
    effects: EditorView.scrollIntoView(from, { y: 'center' }),
  });
}

/** Changes only the lines that differ, so that the cursor and the scroll stay. */
function replace(view: EditorView, doc: Text): void {
  const old = view.state.doc;
  const most = Math.min(old.lines, doc.lines) - 1;
  let [before, after] = [0, 0];
  while (before < most && old.line(before + 1).text === doc.line(before + 1).text) before++;
  while (before + after < most && old.line(old.lines - after).text === doc.line(doc.lines - after).text)
    after++;
  const { from } = old.line(before + 1);
  view.dispatch({
    changes: {
      from,
      to: old.line(old.lines - after).to,
      insert: doc.slice(from, doc.line(doc.lines - after).to),
    },
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}
