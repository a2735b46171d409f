import * as Y from 'yjs';
import { perBlock } from './per-block.ts';

/** The words of a document without their formats, with a line for each run of text. */
export function plainText(root: Y.XmlFragment): string {
  return (root.toArray() as Y.XmlElement[]).map(blockText).join('\n');
}

export const blockText = perBlock(textOf);

function textOf(node: Y.XmlElement | Y.XmlText): string {
  if (node instanceof Y.XmlText)
    return (node.toDelta() as { insert: string }[]).map((run) => run.insert).join('');
  return (node.toArray() as (Y.XmlElement | Y.XmlText)[]).map(textOf).join('\n');
}
