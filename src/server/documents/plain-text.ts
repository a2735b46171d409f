import * as Y from 'yjs';

/** The words of a document without their formats, with a line for each run of text. */
export function plainText(node: Y.XmlFragment | Y.XmlText): string {
  if (node instanceof Y.XmlText)
    return (node.toDelta() as { insert: string }[]).map((run) => run.insert).join('');
  return (node.toArray() as (Y.XmlElement | Y.XmlText)[]).map(plainText).join('\n');
}
