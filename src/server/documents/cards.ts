// The text as the records beside it need it: a place for a record's card, and the blocks that a record points at.
import type * as Y from 'yjs';
import { type Blocks, blocksOf } from '../../common/decisions/links.ts';
import type { Call, Tx } from '../platform/index.ts';
import type { Rooms } from '../rooms/index.ts';
import type { Parts } from './parts.ts';
import { blockText } from './plain-text.ts';

interface Card {
  component: 'Question' | 'Evidence';
  id: string;
  /** Writes the record, in the transaction that stores the card. */
  record(tx: Tx, doc: Y.Doc): Promise<void>;
}

export interface TopBlocks extends Blocks {
  textOf(id: string): string;
}

export async function insertCard(
  parts: Parts,
  call: Call<{ id: string; after?: string | undefined; before?: string | undefined }>,
  card: Card,
): Promise<void> {
  const { id, after, before } = call.input;
  const markdown = `<${card.component} id="${card.id}" />`;
  const { editBlocks } = await import('./blocks/editing.ts');
  await editBlocks(parts, call, id, [{ op: 'insert', markdown, after, before }], card.record);
}

export async function withTopBlocks<Result>(
  rooms: Rooms,
  id: string,
  look: (blocks: TopBlocks) => Result,
): Promise<Result> {
  const { blockDigest, elementsOf, idOf } = await import('./blocks/reading.ts');
  return rooms.read(id, (doc) => {
    const byId = new Map(elementsOf(doc).map((element) => [idOf(element), element]));
    const textOf = (blockId: string): string => blockText(byId.get(blockId) as Y.XmlElement);
    return look({ ...blocksOf(byId, blockDigest), textOf });
  });
}
