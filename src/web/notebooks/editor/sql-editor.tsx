import { closeBrackets, closeBracketsKeymap, closeCompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import { EditorView, highlightSpecialChars, keymap, placeholder } from '@codemirror/view';
import { type ReactElement, useEffectEvent, useLayoutEffect, useRef } from 'react';
import type { ParameterDefinition } from '../../../common/parameters/definition.ts';
import type { Dialect } from '../../../common/sql/lexer.ts';
import { cx } from '../../ui/index.ts';
import styles from '../cells/cell.module.css';
import { type Relation, sqlCompletion } from './completion.ts';
import { relationsOfConnector } from './connector-relations.ts';
import { sqlIn, sqlLanguage } from './dialect.ts';
import { editorTheme } from './theme.ts';

interface SqlEditorProps {
  /** What it starts with. For another text, give it a new key. */
  initial: string;
  connectorId: string | null;
  dialect: Dialect;
  /** What it can read without a connector. */
  tables: Relation[];
  parameters: ParameterDefinition[];
  className?: string | undefined;
  onChange(sql: string): void;
  onRun(): void;
}

/** A cell's editor for SQL that is in no notebook, and that one person edits. */
export function SqlEditor(props: SqlEditorProps): ReactElement {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useEffectEvent(() => props);

  useLayoutEffect(() => {
    function run(): boolean {
      latest().onRun();
      return true;
    }
    const relations = async (): Promise<Relation[]> => {
      const { connectorId, tables } = latest();
      return connectorId ? relationsOfConnector(connectorId) : tables;
    };
    const editor = new EditorView({
      parent: parent.current as HTMLElement,
      doc: latest().initial,
      extensions: [
        editorTheme,
        history(),
        highlightSpecialChars(),
        closeBrackets(),
        bracketMatching(),
        sqlLanguage.of([]),
        sqlCompletion(relations, () => latest().parameters),
        placeholder('Write SQL, then press Shift+Enter to run it'),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': 'SQL' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) latest().onChange(state.doc.toString());
        }),
        keymap.of([
          { key: 'Mod-Enter', run },
          { key: 'Shift-Enter', run },
          ...closeBracketsKeymap,
          ...historyKeymap,
          ...defaultKeymap,
        ]),
      ],
    });
    view.current = editor;
    // A dialog around it would hear of Escape first, and close along with the suggestions.
    function onKey(event: KeyboardEvent): void {
      if (event.key === 'Escape' && editor.hasFocus && closeCompletion(editor)) event.stopPropagation();
    }
    addEventListener('keydown', onKey, true);
    return () => {
      removeEventListener('keydown', onKey, true);
      editor.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    view.current?.dispatch({ effects: sqlLanguage.reconfigure(sqlIn(props.dialect)) });
  }, [props.dialect]);

  return <div ref={parent} className={cx(styles.source, props.className)} />;
}
