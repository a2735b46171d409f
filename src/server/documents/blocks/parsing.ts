import type { Node } from '@tiptap/pm/model';
import type * as Y from 'yjs';
import { labelsOf } from '../../../common/documents/markdown/labels.ts';
import { parseMarkdown } from '../../../common/documents/markdown/parse.ts';
import type { Labels } from '../../../common/documents/markdown/tokenizer.ts';
import type { Steps } from '../../../common/documents/steps.ts';
import { AetherError } from '../../../common/errors.ts';
import type { BlockOperation } from '../../../common/operations/blocks.ts';
import { checkSource } from '../source-text.ts';
import { elementsOf, idOf, labelsIn } from './reading.ts';

/** With the blocks of its Markdown, if it has any. */
export type ParsedOperation = BlockOperation & { nodes: Node[] };

/** What Markdown needs to know of the document that it goes into. */
export interface Surroundings {
  labels: Labels;
  /** The block that front matter would precede or replace. */
  firstId: string;
}

export function surroundingsOf(doc: Y.Doc): Surroundings {
  return { labels: labelsIn(doc), firstId: idOf(elementsOf(doc)[0] as Y.XmlElement) };
}

export function* parseText(markdown: string, labels?: Labels): Steps<Node[]> {
  checkSource(markdown);
  if (/\p{Cs}/u.test(markdown))
    throw new AetherError(
      'invalid_input',
      'The Markdown holds half of a character, as when an emoji is cut.',
    );
  return (yield* parseMarkdown(markdown, labels)).map((block) => block.node);
}

/** Links and footnotes may use the document's definitions, and those that any of the operations bring. */
export function* parseOperations(
  operations: BlockOperation[],
  around: Surroundings,
): Steps<ParsedOperation[]> {
  const sources = operations.map((operation) => sourceOf(operation, around.firstId));
  checkSource(sources.map((source) => source?.trim()).join(''));
  const defining: Node[][] = [];
  for (const source of sources) if (source?.includes(']:')) defining.push(yield* parseText(source));
  const labels = labelsOf(defining.flat());
  for (const [label, definition] of Object.entries(around.labels.references))
    labels.references[label] ??= definition;
  for (const label of around.labels.footnotes) labels.footnotes.add(label);

  const parsed: ParsedOperation[] = [];
  for (const [index, operation] of operations.entries()) {
    const source = sources[index];
    const nodes = source === undefined ? [] : yield* parseText(source, labels);
    if (source !== undefined && nodes.length === 0) {
      throw new AetherError('invalid_input', `Operation ${index + 1} has no Markdown.`, {
        remedy: 'To remove a block, use delete.',
      });
    }
    parsed.push({ ...operation, nodes });
  }
  return parsed;
}

/** Anywhere but at the top, text between two rules is not front matter. A first line that is blank says so. */
function sourceOf(operation: BlockOperation, firstId: string): string | undefined {
  if (operation.op === 'move' || operation.op === 'delete') return undefined;
  const isAtTop = (operation.op === 'insert' ? operation.before : operation.id) === firstId;
  return isAtTop || !operation.markdown.startsWith('---') ? operation.markdown : `\n${operation.markdown}`;
}
