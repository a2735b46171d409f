import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--syntax-keyword)' },
  { tag: [tags.string, tags.monospace], color: 'var(--syntax-string)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--syntax-number)' },
  { tag: [tags.standard(tags.name), tags.link, tags.url], color: 'var(--syntax-function)' },
  { tag: tags.special(tags.string), color: 'var(--text)' },
  { tag: tags.typeName, color: 'var(--syntax-type)' },
  { tag: [tags.operator, tags.processingInstruction], color: 'var(--syntax-operator)' },
  { tag: tags.comment, color: 'var(--syntax-comment)', fontStyle: 'italic' },
  { tag: [tags.heading, tags.strong], fontWeight: '650' },
  { tag: tags.emphasis, fontStyle: 'italic' },
]);

export const highlighting: Extension = syntaxHighlighting(colours);

/** The font and padding are those of `.source` in the style sheet, which also shows text that has no editor yet. */
const look = EditorView.theme({
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { overflow: 'visible', fontFamily: 'inherit', lineHeight: 'inherit' },
  '.cm-content': { padding: 'var(--source-padding)', caretColor: 'var(--text)' },
  '.cm-line': { padding: '0' },
  '.cm-placeholder': { color: 'var(--text-faint)' },
  '&.cm-focused .cm-matchingBracket': { backgroundColor: 'var(--bg-active)' },
  '&.cm-focused .cm-nonmatchingBracket': { backgroundColor: 'transparent' },
  '.cm-fault': {
    backgroundColor: 'var(--danger-soft)',
    textDecoration: 'underline wavy var(--danger)',
    textUnderlineOffset: '3px',
  },
  '.cm-tooltip': {
    padding: '4px',
    border: '1px solid var(--border)',
    borderRadius: 'var(--radius-md)',
    backgroundColor: 'var(--bg-raised)',
    boxShadow: 'var(--shadow-md)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul': { fontFamily: 'inherit', maxHeight: '15em' },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li': {
    display: 'flex',
    gap: 'var(--space-4)',
    padding: '4px 8px',
    borderRadius: 'var(--radius-sm)',
  },
  '.cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected], .cm-tooltip-autocomplete li:hover': {
    backgroundColor: 'var(--accent-soft)',
    color: 'var(--text)',
  },
  '.cm-completionLabel': { flex: '1' },
  '.cm-completionMatchedText': { color: 'var(--accent-text)', fontWeight: '600', textDecoration: 'none' },
  '.cm-completionDetail': { color: 'var(--text-faint)', font: 'var(--text-xs) / 1.4 var(--font-sans)' },
  '.cm-ySelectionCaretDot': { display: 'none' },
  '.cm-yLineSelection': { margin: '0' },
  '.cm-ySelectionInfo': {
    top: '-11px',
    padding: '0 4px',
    borderRadius: '3px 3px 3px 0',
    color: 'var(--on-accent)',
    font: '500 10px / 13px var(--font-sans)',
    // It covers the line above, so it shows only when the cursor has just come, or is pointed at.
    animation: 'peer-name 4s',
    pointerEvents: 'none',
    zIndex: '3',
  },
  '@keyframes peer-name': { '0%, 90%': { opacity: '1' } },
});

export const editorTheme: Extension = [look, highlighting];
