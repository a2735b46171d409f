// Where ranges of characters are in a document's Yjs tree.
import * as Y from 'yjs';
import { CONTENT } from '../documents/format.ts';
import { cellIds } from '../notebooks/model.ts';
import type { CharacterRange, Thread } from '../operations/comments.ts';

export type Character = CharacterRange['first'];

export interface Point {
  text: Y.XmlText;
  index: number;
}

/** Every run of text under a node, in order. A paragraph has one, unless a line break or an image divides it. */
export function textsIn(node: Y.XmlFragment | Y.XmlText): Y.XmlText[] {
  if (node instanceof Y.XmlText) return [node];
  return (node.toArray() as (Y.XmlElement | Y.XmlText)[]).flatMap(textsIn);
}

export function stringOf(text: Y.XmlText): string {
  return (text.toDelta() as { insert: string }[]).map((run) => run.insert).join('');
}

/** The relative position just before a character, or just after it. */
export function positionAt({ client, clock }: Character, side: 'before' | 'after'): Y.RelativePosition {
  return new Y.RelativePosition(null, null, Y.createID(client, clock), side === 'before' ? 0 : -1);
}

/** Undefined if the character is unknown, is not in a text, or its text has been deleted. */
export function pointAt(doc: Y.Doc, character: Character, side: 'before' | 'after'): Point | undefined {
  // Following an undo would find a place that only the browser which undid knows of.
  const found = Y.createAbsolutePositionFromRelativePosition(positionAt(character, side), doc, false);
  if (!(found?.type instanceof Y.XmlText) || found.type._item?.deleted) return undefined;
  return { text: found.type, index: found.index };
}

/** Threads by where their passages or cells are, and then the orphaned ones, oldest first. */
export function inReadingOrder<Each extends Pick<Thread, 'id' | 'cellId' | 'ranges'>>(
  doc: Y.Doc,
  threads: Each[],
): Each[] {
  if (threads.length < 2) return threads;
  const parts: unknown[] = threads[0]?.cellId ? cellIds(doc) : textsIn(doc.getXmlFragment(CONTENT));
  const ranks = new Map(parts.map((part, rank) => [part, rank]));
  const placed = threads.map((thread) => {
    const point = thread.ranges[0] && pointAt(doc, thread.ranges[0].first, 'before');
    return {
      thread,
      rank: ranks.get(thread.cellId ?? point?.text) ?? parts.length,
      index: point?.index ?? 0,
    };
  });
  placed.sort((a, b) => a.rank - b.rank || a.index - b.index || (a.thread.id < b.thread.id ? -1 : 1));
  return placed.map(({ thread }) => thread);
}
