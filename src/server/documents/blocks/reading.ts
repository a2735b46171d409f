// A document's top-level blocks, read one at a time, so that the cost follows what is asked for.
import { createHash } from 'node:crypto';
import type { Node } from '@tiptap/pm/model';
import * as Y from 'yjs';
import { digestOf } from '../../../common/documents/digest.ts';
import { labelsOf } from '../../../common/documents/markdown/labels.ts';
import type { Labels } from '../../../common/documents/markdown/tokenizer.ts';
import { writeBlock } from '../../../common/documents/markdown/write-blocks.ts';
import { schema } from '../../../common/documents/schema.ts';
import { childrenOf, contentOf, readNodes } from '../../../common/documents/shared-tree.ts';
import { finish } from '../../../common/documents/steps.ts';
import type { Block } from '../../../common/operations/blocks.ts';
import { perBlock } from '../per-block.ts';

export function elementsOf(doc: Y.Doc): Y.XmlElement[] {
  return childrenOf(contentOf(doc)) as Y.XmlElement[];
}

export function idOf(block: Y.XmlElement): string {
  return block.getAttribute('id') as string;
}

export function nodeOf(block: Y.XmlElement): Node {
  return readNodes(block)[0] as Node;
}

export const blockDigest = perBlock((block) => digestOf(nodeOf(block)));

export function markdownOf(node: Node, labels: Labels): string {
  return finish(writeBlock(node, { labels, canonical: false }, { startsFile: true, isLast: true })).text;
}

/** The given blocks, or all, as the API shows them. */
export function listBlocks(doc: Y.Doc, elements = elementsOf(doc)): Block[] {
  const labels = labelsIn(doc);
  return elements.map((element) => ({
    id: idOf(element),
    type: element.nodeName,
    digest: blockDigest(element),
    markdown: markdownOf(nodeOf(element), labels),
  }));
}

const definitionsOf = perBlock(definitionsIn);

function definitionsIn(element: Y.XmlElement): Node[] {
  const { nodeName } = element;
  if (nodeName === 'definition' || nodeName === 'footnoteDefinition') return [nodeOf(element)];
  return (childrenOf(element) as Y.XmlElement[]).filter(mayDefine).flatMap(definitionsIn);
}

function mayDefine({ nodeName }: Y.XmlElement): boolean {
  return nodeName !== 'table' && !schema.nodes[nodeName]?.isTextblock;
}

/** The links and footnotes that the document defines. */
export function labelsIn(doc: Y.Doc): Labels {
  return labelsOf(elementsOf(doc).filter(mayDefine).flatMap(definitionsOf));
}

/** Stands for all the edits that a document has had, and is the same on every server. */
export function revisionOf(doc: Y.Doc): string {
  return createHash('sha256')
    .update(Y.encodeSnapshot(Y.snapshot(doc)))
    .digest('hex')
    .slice(0, 20);
}
