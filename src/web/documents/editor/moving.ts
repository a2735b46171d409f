// Moving whole blocks, by the handle or by keys.
import type { Node, ResolvedPos } from '@tiptap/pm/model';
import { NodeSelection, Selection, TextSelection } from '@tiptap/pm/state';
import type { EditorView } from '@tiptap/pm/view';
import { ySyncPluginKey } from 'y-prosemirror';
import type * as Y from 'yjs';
import { nameOf } from '../../../common/documents/schema.ts';

/** The place just before what moves with a position: its list item, or else its block of the document or tab. */
export function movableAt($at: ResolvedPos): ResolvedPos | undefined {
  for (let depth = $at.depth; depth >= 0; depth--) {
    const parent = $at.node(depth);
    if (depth > 0 && nameOf(parent) !== 'tab' && !parent.type.isInGroup('list')) continue;
    const $before = depth === $at.depth ? $at : $at.doc.resolve($at.before(depth + 1));
    return $before.nodeAfter && nameOf($before.nodeAfter) !== 'frontMatter' ? $before : undefined;
  }
  return undefined;
}

/** Nothing goes above front matter. */
export function firstPlaceIn({ firstChild }: Node): number {
  return firstChild && nameOf(firstChild) === 'frontMatter' ? 1 : 0;
}

/**
 * Puts the block after `$from` before the sibling that is now at `index`. Done as one change, y-prosemirror would
 * rewrite every block in between to look like its neighbour, and scatter what others have in them.
 */
export function moveBlock(view: EditorView, $from: ResolvedPos, index: number): void {
  const { parent, nodeAfter: block, pos: from } = $from;
  const staysPut = index === $from.index() || index === $from.index() + 1;
  if (!block || staysPut || index < firstPlaceIn(parent) || index > parent.childCount) return;
  const to = $from.posAtIndex(index) - (index > $from.index() ? block.nodeSize : 0);
  const { selection } = view.state;
  const doc: Y.Doc = ySyncPluginKey.getState(view.state).doc;
  doc.transact(() => {
    view.dispatch(view.state.tr.delete(from, from + block.nodeSize));
    view.dispatch(view.state.tr.insert(to, block));
  }, ySyncPluginKey);

  const { tr } = view.state;
  const holdsCaret =
    selection instanceof TextSelection && from < selection.from && selection.to < from + block.nodeSize;
  if (holdsCaret)
    tr.setSelection(TextSelection.create(tr.doc, selection.anchor + to - from, selection.head + to - from));
  else tr.setSelection(block.isAtom ? NodeSelection.create(tr.doc, to) : Selection.near(tr.doc.resolve(to)));
  view.dispatch(tr.scrollIntoView());
  view.focus();
}

export function moveBy(
  view: EditorView,
  step: -1 | 1,
  $block = movableAt(view.state.selection.$from),
): boolean {
  if ($block) moveBlock(view, $block, $block.index() + (step > 0 ? 2 : -1));
  return true;
}
