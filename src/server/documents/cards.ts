// The text as the records beside it need it: a place for a record's card, and the blocks that a record points at.
import type { Node } from '@tiptap/pm/model';
import type * as Y from 'yjs';
import { type Blocks, blocksOf } from '../../common/decisions/links.ts';
import type { Question } from '../../common/operations/decisions.ts';
import type { Call, Tx } from '../platform/index.ts';
import type { Rooms } from '../rooms/index.ts';
import type { Parts } from './parts.ts';
import { blockText } from './plain-text.ts';

const CARD_NODES = ['question', 'evidence'];

interface Card {
  component: 'Question' | 'Evidence';
  id: string;
  /** Writes the record, in the transaction that stores the card. */
  record(tx: Tx, doc: Y.Doc): Promise<void>;
}

export interface TopBlocks extends Blocks {
  ids: string[];
  textOf(id: string): string;
  markdownOf(id: string): string;
  /** The ids of the questions and evidence whose cards are in a block. */
  recordsIn(id: string): string[];
}

export async function insertCard(
  parts: Parts,
  call: Call<{ id: string; after?: string | undefined; before?: string | undefined }>,
  card: Card,
): Promise<void> {
  const { id, after, before } = call.input;
  const markdown = `<${card.component} id="${card.id}" />`;
  const { editBlocks } = await import('./blocks/editing.ts');
  await editBlocks(parts, call, id, [{ op: 'insert', markdown, after, before }], { alongside: card.record });
}

export async function withTopBlocks<Result>(
  rooms: Rooms,
  id: string,
  look: (blocks: TopBlocks) => Result,
): Promise<Result> {
  const read = await topBlocksOf();
  return rooms.read(id, (doc) => look(read(doc)));
}

/** What it gives must be used up before the document changes. */
export async function topBlocksOf(): Promise<(doc: Y.Doc) => TopBlocks> {
  const { blockDigest, elementsOf, idOf, listBlocks } = await import('./blocks/reading.ts');
  const isCard = (node: unknown): boolean => CARD_NODES.includes((node as Y.XmlElement).nodeName);
  return (doc) => {
    const byId = new Map(elementsOf(doc).map((element) => [idOf(element), element]));
    const elementOf = (id: string): Y.XmlElement => byId.get(id) as Y.XmlElement;
    return {
      ...blocksOf(byId, blockDigest),
      ids: [...byId.keys()],
      textOf: (id) => blockText(elementOf(id)),
      markdownOf: (id) => listBlocks(doc, [elementOf(id)])[0]?.markdown ?? '',
      recordsIn: (id) =>
        [elementOf(id), ...elementOf(id).createTreeWalker(isCard)]
          .filter(isCard)
          .map((card) => (card as Y.XmlElement).getAttribute('ref') as string),
    };
  };
}

export async function blocksWithUnsignedQuestions(
  rooms: Rooms,
  id: string,
  questions: Question[],
): Promise<Node[]> {
  const { readBlocks } = await import('./content.ts');
  const { withUnsignedQuestions } = await import('./records-as-text.ts');
  return withUnsignedQuestions(await rooms.read(id, readBlocks), questions);
}
