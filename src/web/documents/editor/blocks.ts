// Commands that make and change blocks.
import { type Editor, findParentNode } from '@tiptap/core';
import type { Node } from '@tiptap/pm/model';
import { type Command, Selection, TextSelection, type Transaction } from '@tiptap/pm/state';
import { nameOf } from '../../../common/documents/schema.ts';

export function run(editor: Editor, command: Command): boolean {
  return command(editor.state, editor.view.dispatch, editor.view);
}

export const itemAround = findParentNode((node) => nameOf(node) === 'listItem');

export type ListKind = 'bulletList' | 'orderedList' | 'tasks';

export function listKindAt(editor: Editor): ListKind | undefined {
  const item = itemAround(editor.state.selection);
  if (!item) return undefined;
  return item.node.attrs.checked === null
    ? (nameOf(editor.state.doc.resolve(item.pos).parent) as ListKind)
    : 'tasks';
}

/** Makes the selection a list of this kind, or no list if it is one already. A task is an item with a box. */
export function toggleList(editor: Editor, kind: ListKind): boolean {
  const current = listKindAt(editor);
  if (current === kind) return editor.chain().focus().liftListItem('listItem').run();
  const type = kind === 'tasks' ? 'bulletList' : kind;
  const item = itemAround(editor.state.selection);
  const list = item && editor.state.doc.resolve(item.pos).parent;
  const chain = editor.chain().focus();
  if (!list || (kind !== 'tasks' && nameOf(list) !== type)) chain.toggleList(type, 'listItem');
  return chain.command(({ tr }) => setBoxes(tr, kind === 'tasks')).run();
}

function setBoxes(tr: Transaction, hasBox: boolean): boolean {
  tr.doc.nodesBetween(tr.selection.from, tr.selection.to, (node, position, parent, index) => {
    const startsItem = node.isTextblock && index === 0 && parent && nameOf(parent) === 'listItem';
    if (startsItem)
      tr.setNodeAttribute(position - 1, 'checked', hasBox ? (parent.attrs.checked ?? false) : null);
  });
  return true;
}

export function toggleTask(editor: Editor): boolean {
  const item = itemAround(editor.state.selection);
  if (!item || item.node.attrs.checked === null) return false;
  editor.view.dispatch(editor.state.tr.setNodeAttribute(item.pos, 'checked', !item.node.attrs.checked));
  return true;
}

/** Puts a block in place of the caret's empty paragraph, or after its block, and leaves a place to go on writing. */
export function insertBlock(tr: Transaction, block: Node): boolean {
  const { $from } = tr.selection;
  if ($from.depth === 0) return false;
  const start = $from.parent.content.size === 0 ? $from.before() : $from.after();
  const isLast = $from.indexAfter(-1) === $from.node(-1).childCount;
  const after = isLast || block.isLeaf ? [block.type.schema.node('paragraph')] : [];
  tr.replaceWith(start, $from.after(), [block, ...after]);
  tr.setSelection(Selection.findFrom(tr.doc.resolve(start), 1, true) ?? tr.selection).scrollIntoView();
  return true;
}

export function insertTable(editor: Editor): boolean {
  const { schema } = editor;
  const three = (make: () => Node): Node[] => Array.from({ length: 3 }, make);
  const cell = (): Node => schema.node('tableCell', null, schema.node('paragraph'));
  const table = schema.node(
    'table',
    null,
    three(() => schema.node('tableRow', null, three(cell))),
  );
  return editor.commands.command(({ tr }) => insertBlock(tr, table));
}

export function insertTabs(editor: Editor): boolean {
  const { schema } = editor;
  const tabs = [1, 2].map((number) =>
    schema.node('tab', { label: `Tab ${number}` }, schema.node('paragraph')),
  );
  return editor.commands.command(({ tr }) => insertBlock(tr, schema.node('tabs', null, tabs)));
}

/** A block of source that starts with an example, with the caret at its end. */
export function insertSource(editor: Editor, info: string, example: string): boolean {
  const block = editor.schema.node('codeBlock', { info }, editor.schema.text(example));
  return editor.commands.command(({ tr }) => {
    const isInserted = insertBlock(tr, block);
    tr.setSelection(TextSelection.create(tr.doc, tr.selection.$from.end()));
    return isInserted;
  });
}

/** Makes a formula of the selected text, or of an `x` that is selected to be typed over. */
export function insertFormula({ state: { tr, doc, selection, schema }, view }: Editor): boolean {
  const { from, to } = selection;
  const tex = doc.textBetween(from, to, ' ').trim() || 'x';
  tr.replaceSelectionWith(schema.text(`$${tex}$`, [schema.mark('math')]), false);
  view.dispatch(tr.setSelection(TextSelection.create(tr.doc, from + 1, from + 1 + tex.length)));
  return true;
}

/** Refers to a new footnote at the caret, and goes to its text at the end of the document. */
export function insertFootnote(editor: Editor): boolean {
  const { schema, doc, tr } = editor.state;
  const taken = new Set<string>();
  doc.descendants((node) => {
    if (nameOf(node).startsWith('footnote')) taken.add(node.attrs.label);
  });
  let number = 1;
  while (taken.has(String(number))) number++;
  const attrs = { label: String(number) };
  tr.replaceSelectionWith(schema.node('footnoteReference', attrs), false);
  tr.insert(tr.doc.content.size, schema.node('footnoteDefinition', attrs, schema.node('paragraph')));
  editor.view.dispatch(tr.setSelection(Selection.atEnd(tr.doc)).scrollIntoView());
  return true;
}

/** Goes to the first or last text. The browser's own keys give up at a rule or a definition. */
export function goToEdge({ state: { doc, tr }, view }: Editor, edge: 'start' | 'end'): boolean {
  const [position, direction] = edge === 'start' ? [0, 1] : [doc.content.size, -1];
  const caret = Selection.findFrom(doc.resolve(position), direction, true);
  if (caret) view.dispatch(tr.setSelection(caret).scrollIntoView());
  view.focus();
  return true;
}

/** Puts the caret in an empty paragraph at the very end, which may follow a table or code. */
export function writeAtEnd(editor: Editor): boolean {
  const { doc, schema, tr } = editor.state;
  if (doc.lastChild && nameOf(doc.lastChild) !== 'paragraph')
    tr.insert(doc.content.size, schema.node('paragraph'));
  editor.view.dispatch(tr.setSelection(Selection.atEnd(tr.doc)).scrollIntoView());
  editor.view.focus();
  return true;
}
