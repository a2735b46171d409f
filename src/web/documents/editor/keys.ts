import { type Editor, isMacOS, type KeyboardShortcutCommand } from '@tiptap/core';
import { exitCode } from '@tiptap/pm/commands';
import { splitListItem } from '@tiptap/pm/schema-list';
import { type Command, Plugin, Selection } from '@tiptap/pm/state';
import { goToNextCell, isInTable } from '@tiptap/pm/tables';
import { redo, undo } from 'y-prosemirror';
import { nameOf } from '../../../common/documents/schema.ts';
import { goToEdge, itemAround, run, toggleList, toggleTask, writeAtEnd } from './blocks.ts';
import { moveBy } from './moving.ts';
import { nextCell, nextRow } from './table-commands.ts';

const INDENT = '  ';

export function shortcuts(editor: Editor): Record<string, KeyboardShortcutCommand> {
  const headings = [1, 2, 3, 4].map((level) => [
    `Mod-Alt-${level}`,
    () => editor.commands.toggleNode('heading', 'paragraph', { level }),
  ]);
  // The browser's own undo would also take back what others wrote, so these keys never reach it.
  const always = (command: typeof undo) => (): boolean => command(editor.state) || true;
  const inList = (): boolean => itemAround(editor.state.selection) !== undefined;
  return {
    ...Object.fromEntries(headings),
    'Mod-z': always(undo),
    'Mod-y': always(redo),
    'Mod-Shift-z': always(redo),
    'Mod-b': () => editor.commands.toggleMark('bold'),
    'Mod-i': () => editor.commands.toggleMark('italic'),
    'Mod-e': () => editor.commands.toggleMark('code'),
    'Mod-Shift-x': () => editor.commands.toggleMark('strike'),
    'Mod-Alt-0': () => editor.commands.setNode('paragraph'),
    'Mod-Alt-c': () => editor.commands.toggleNode('codeBlock', 'paragraph'),
    'Mod-Shift-7': () => toggleList(editor, 'orderedList'),
    'Mod-Shift-8': () => toggleList(editor, 'bulletList'),
    'Mod-Shift-9': () => toggleList(editor, 'tasks'),
    'Mod-Enter': () => run(editor, exitCode) || toggleTask(editor),
    Enter: () =>
      run(editor, nextRow) || run(editor, leaveTabs) || run(editor, newlineInSource) || nextItem(editor),
    'Shift-Enter': () => run(editor, newlineInSource) || run(editor, hardBreak),
    Tab: () =>
      nextCell(editor) || run(editor, indentCode(1)) || editor.commands.sinkListItem('listItem') || inList(),
    'Shift-Tab': () =>
      run(editor, goToNextCell(-1)) ||
      run(editor, indentCode(-1)) ||
      editor.commands.liftListItem('listItem'),
    [isMacOS() ? 'Mod-ArrowUp' : 'Mod-Home']: () => goToEdge(editor, 'start'),
    [isMacOS() ? 'Mod-ArrowDown' : 'Mod-End']: () => goToEdge(editor, 'end'),
    'Mod-Shift-ArrowUp': () => moveBy(editor.view, -1),
    'Mod-Shift-ArrowDown': () => moveBy(editor.view, 1),
    Backspace: () => unformat(editor),
    ArrowDown: () => isStuckAtEnd(editor) && writeAtEnd(editor),
    // Tab is taken in lists, tables and code, so this is the keyboard's way out.
    Escape: () => editor.commands.blur(),
  };
}

/** The browser's Edit menu and a phone's gestures do what the keys do. */
export function menuUndo(): Plugin {
  return new Plugin({
    props: {
      handleDOMEvents: {
        beforeinput({ state }, event) {
          if (!event.inputType.startsWith('history')) return false;
          event.preventDefault();
          (event.inputType === 'historyUndo' ? undo : redo)(state);
          return true;
        },
      },
    },
  });
}

const hardBreak: Command = ({ tr, schema }, dispatch) => {
  dispatch?.(tr.replaceSelectionWith(schema.node('hardBreak'), false).scrollIntoView());
  return true;
};

/** Keeps the line's indentation. A third Enter at the end leaves the block. */
const newlineInSource: Command = ({ tr, schema, selection: { $from, $to } }, dispatch) => {
  if (!$from.parent.type.spec.code || !$from.sameParent($to)) return false;
  const before = $from.parent.textContent.slice(0, $from.parentOffset);
  const blankLines = $from.pos === $from.end() && /\n *\n *$/.exec(before)?.[0];
  if (blankLines) {
    tr.insert($from.after(), schema.node('paragraph'));
    tr.setSelection(Selection.near(tr.doc.resolve($from.after()))).delete(
      $from.pos - blankLines.length,
      $from.pos,
    );
  } else {
    tr.insertText(`\n${/^[ \t]*/.exec(before.slice(before.lastIndexOf('\n') + 1))?.[0]}`);
  }
  dispatch?.(tr.scrollIntoView());
  return true;
};

/** Enter in an empty line at the end of a tab goes on below the tabs. */
const leaveTabs: Command = ({ tr, schema, selection: { $from } }, dispatch) => {
  const tab = $from.depth > 2 ? $from.node(-1) : undefined;
  const isEmptyEnd =
    $from.parent.content.size === 0 && $from.index(-1) > 0 && tab?.lastChild === $from.parent;
  if (!isEmptyEnd || nameOf(tab) !== 'tab') return false;
  tr.insert($from.after(-2), schema.node('paragraph'));
  tr.setSelection(Selection.near(tr.doc.resolve($from.after(-2)))).delete($from.before(), $from.after());
  dispatch?.(tr.scrollIntoView());
  return true;
};

function indentCode(direction: 1 | -1): Command {
  return ({ tr, selection: { $from, $to, empty } }, dispatch) => {
    if (!$from.parent.type.spec.code || !$from.sameParent($to)) return false;
    const code = $from.parent.textContent;
    const first = code.slice(0, $from.parentOffset).lastIndexOf('\n') + 1;
    const lines = [...code.slice(first, $to.parentOffset).matchAll(/^/gm)].map(({ index }) => first + index);
    for (const offset of empty && direction > 0 ? [$from.parentOffset] : lines.reverse()) {
      const position = $from.start() + offset;
      if (direction > 0) tr.insertText(INDENT, position);
      else tr.delete(position, position + (/^(\t| {1,2})/.exec(code.slice(offset))?.[0].length ?? 0));
    }
    dispatch?.(tr);
    return true;
  };
}

/** A new task starts unticked, and Enter in an empty item steps out one level. */
function nextItem(editor: Editor): boolean {
  const { $from, empty } = editor.state.selection;
  const item = $from.depth > 2 ? $from.node(-1) : undefined;
  if (!item || nameOf(item) !== 'listItem') return false;
  if (empty && $from.parent.content.size === 0 && item.childCount === 1) {
    return editor.commands.liftListItem('listItem');
  }
  const checked = item.attrs.checked === null ? null : false;
  const startsItem = $from.parentOffset === 0 && $from.index(-1) === 0;
  if (!empty || !startsItem) return run(editor, splitListItem(item.type, { checked }));
  const above = item.type.create({ checked }, editor.schema.node('paragraph'));
  editor.view.dispatch(editor.state.tr.insert($from.before(-1), above).scrollIntoView());
  return true;
}

/** Backspace at the start of a block takes off its formatting before it joins it to the one above. */
function unformat(editor: Editor): boolean {
  const { $from, empty } = editor.state.selection;
  if (!empty || $from.parentOffset > 0 || $from.depth === 0 || isInTable(editor.state)) return false;
  if (editor.can().undoInputRule()) return false;
  const block = $from.parent;
  if (nameOf(block) === 'heading' || (block.type.spec.code && block.content.size === 0)) {
    return editor.commands.setNode('paragraph');
  }
  if ($from.index(-1) === 0 && nameOf($from.node(-1)) === 'listItem')
    return editor.commands.liftListItem('listItem');
  return joinToListAbove(editor);
}

/** The usual join would make the paragraph an item again, and Backspace would never get past it. */
function joinToListAbove(editor: Editor): boolean {
  const { $from } = editor.state.selection;
  const above = $from.node(-1).maybeChild($from.index(-1) - 1);
  return Boolean(above?.type.isInGroup('list')) && editor.commands.joinTextblockBackward();
}

function isStuckAtEnd({ state: { doc, selection }, view }: Editor): boolean {
  const { $from, empty } = selection;
  const isLastCode = $from.parent.type.spec.code && $from.parent === doc.lastChild;
  return empty && Boolean(isLastCode) && view.endOfTextblock('down');
}
