// Markdown cannot end a paragraph in a space, but someone who is typing has just done so between any two words.
import { Fragment, type Node } from '@tiptap/pm/model';

/** `nodes`, where each paragraph that ends as one of `old` did has that one's last space back. */
export function keepingTrailingSpace(old: Node, nodes: Node[]): Node[] {
  const spaces = new Map<string, Node>();
  Fragment.from(old).descendants((block) => {
    const last = isProse(block) ? block.lastChild : null;
    if (last?.text?.endsWith(' ')) spaces.set(lastWordOf(block), last.cut(last.text.trimEnd().length));
    return !block.isTextblock;
  });
  if (spaces.size === 0) return nodes;
  const isSameParagraph = old.isTextblock && nodes.length === 1;
  function restored(node: Node): Node {
    if (!node.isTextblock) return node.isLeaf ? node : node.copy(Fragment.from(node.children.map(restored)));
    const space = spaces.get(lastWordOf(isSameParagraph ? old : node));
    return space && isProse(node) && !node.textContent.endsWith(' ')
      ? node.copy(node.content.append(Fragment.from(space)))
      : node;
  }
  return nodes.map(restored);
}

function isProse({ isTextblock, type }: Node): boolean {
  return isTextblock && !type.spec.code;
}

function lastWordOf({ textContent }: Node): string {
  const text = textContent.trimEnd();
  return text.slice(text.lastIndexOf(' ') + 1);
}
