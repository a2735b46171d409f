// From the editor's positions to the shared texts that anchors point into.
import type { Node } from '@tiptap/pm/model';
import type { EditorState } from '@tiptap/pm/state';
import * as Y from 'yjs';
import { stringOf } from '../../../common/comments/places.ts';
import { childrenOf, contentOf } from '../../../common/documents/shared-tree.ts';
import type { NewThread } from '../../comments/index.ts';

export interface PlacedText {
  text: Y.XmlText;
  /** The paragraph or the like that it is in. */
  block: Node;
  /** The editor's position of its first character. */
  start: number;
}

export interface Stretch {
  from: number;
  to: number;
}

/** The texts of the blocks between two positions. The two trees have the same shape. */
export function textsBetween(doc: Y.Doc, root: Node, { from, to }: Stretch): PlacedText[] {
  const found: PlacedText[] = [];
  function visit(node: Node, shared: Y.XmlFragment, contentStart: number): void {
    let start = contentStart;
    for (const [index, child] of childrenOf(shared).entries()) {
      if (start > to) return;
      if (child instanceof Y.XmlText) {
        found.push({ text: child, block: node, start });
        start += child.length;
        continue;
      }
      const inner = node.inlineContent ? node.nodeAt(start - contentStart) : node.maybeChild(index);
      if (inner && start + inner.nodeSize > from) visit(inner, child, start + 1);
      start += inner?.nodeSize ?? 1;
    }
  }
  visit(root, contentOf(doc), 0);
  return found;
}

/** The selected text, or with only a caret its paragraph. Undefined if that has no words. */
export function selectedPassage(doc: Y.Doc, { doc: root, selection }: EditorState): NewThread | undefined {
  const { $from, empty } = selection;
  if (empty && !$from.parent.isTextblock) return undefined;
  const stretch = empty ? { from: $from.start(), to: $from.end() } : selection;
  const parts = textsBetween(doc, root, stretch).flatMap(({ text, start }) => {
    const [from, to] = [Math.max(0, stretch.from - start), Math.min(text.length, stretch.to - start)];
    if (from >= to) return [];
    const [first, last] = [from, to - 1].map((index) => {
      const { client, clock } = Y.createRelativePositionFromTypeIndex(text, index).item as Y.ID;
      return { client, clock };
    });
    return first && last ? { range: { first, last }, quote: stringOf(text).slice(from, to) } : [];
  });
  const quote = parts
    .map((part) => part.quote)
    .join('\n')
    .replace(/\p{Cs}/gu, '');
  return quote.trim() ? { quote, ranges: parts.map(({ range }) => range), cellId: null } : undefined;
}
