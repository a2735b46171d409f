// Keeps a person's typing, and their caret, with a block that someone else rewrites.
import type { Awareness } from 'y-protocols/awareness';
import * as Y from 'yjs';
import { addedItems } from '../../../../common/documents/shared-tree.ts';
import { markCarried } from '../../../../common/rooms/outbox.ts';
import { type Letter, lettersBefore, spell } from './letters.ts';
import {
  type Carried,
  type Copies,
  copiesOf,
  droppedTyping,
  type Place,
  placeBetween,
  strandedTyping,
} from './rewrites.ts';

export interface Typist {
  /** The origin of the transaction that carries the typing over. */
  origin: unknown;
  caret(): Place | undefined;
  moveCaret(place: Place): void;
}

/**
 * Only the typist does this, so nothing is put back twice. Only other people's editors are followed: the server
 * has seen all that it acknowledged, so what a restore or an agent leaves out is meant to go. Returns what stops it.
 */
export function carryTyping(awareness: Awareness, typist: Typist): () => void {
  const { doc } = awareness;
  const typedIn = new Set<Y.XmlText>();
  const peers = new Set<number>();
  let caret: Place | undefined;
  let pending: (() => void) | undefined;

  const notePeers = (): void => {
    for (const client of awareness.getStates().keys()) peers.add(client);
  };
  const noteCaret = ({ local }: Y.Transaction): void => {
    if (!local) caret = typist.caret();
  };
  const look = (transaction: Y.Transaction): void => {
    if (transaction.local) {
      for (const type of transaction.changed.keys()) if (type instanceof Y.XmlText) typedIn.add(type);
    } else if (transaction.deleteSet.clients.size > 0) {
      pending = plan(transaction, { typedIn, peers, caret }, typist) ?? pending;
    }
  };
  const carry = (): void => {
    const planned = pending;
    pending = undefined;
    planned?.();
  };
  notePeers();
  awareness.on('change', notePeers);
  doc.on('beforeTransaction', noteCaret);
  doc.on('afterTransaction', look);
  doc.on('afterAllTransactions', carry);
  return () => {
    awareness.off('change', notePeers);
    doc.off('beforeTransaction', noteCaret);
    doc.off('afterTransaction', look);
    doc.off('afterAllTransactions', carry);
  };
}

interface Known {
  typedIn: Set<Y.XmlText>;
  peers: Set<number>;
  caret: Place | undefined;
}

/** Must be called while the transaction's deletions can still be read. What it returns is run once it is over. */
function plan(
  transaction: Y.Transaction,
  { typedIn, peers, caret }: Known,
  typist: Typist,
): (() => void) | undefined {
  const { doc } = transaction;
  const watched = [...new Set([...typedIn, ...(caret ? [caret.text] : [])])];
  const hit = watched.filter(
    (text) => text._item?.deleted || (transaction.changed as Map<unknown, unknown>).has(text),
  );
  if (hit.length === 0) return undefined;
  const written = [...addedItems(doc, transaction)].filter(
    ({ content }) => content instanceof Y.ContentString,
  );
  const byPeers = written.filter(({ id }) => peers.has(id.client));
  const others = (items: Y.Item[], text: Y.XmlText): Copies =>
    copiesOf(new Set(items.map(({ parent }) => parent as Y.XmlText).filter((parent) => parent !== text)));

  const carried: Carried[] = [];
  let findCaret: (() => Place | undefined) | undefined;
  for (const text of hit) {
    const isDeleted = text._item?.deleted;
    if (isDeleted) typedIn.delete(text);
    if (written.every(({ parent }) => parent === text)) continue;
    const letters = lettersBefore(text, transaction);
    const copies = others(byPeers, text);
    const own = isDeleted
      ? droppedTyping(letters, doc.clientID, copies)
      : strandedTyping(text, letters, doc.clientID, copies);
    carried.push(...own);
    if (text !== caret?.text) continue;
    const left = new Set(own.flatMap(({ run }) => run));
    const hasLeft = (letter: Letter | undefined): boolean => !!letter && (letter.isGone || left.has(letter));
    const [before, after] = [letters.slice(0, caret.index), letters.slice(caret.index)];
    if (hasLeft(before.at(-1) ?? after[0]))
      findCaret = () =>
        placeBetween(others(written, text), spell(before.filter(hasLeft)), spell(after.filter(hasLeft)));
  }
  return () => {
    if (carried.length > 0) doc.transact(() => put(doc, carried), typist.origin);
    const place = findCaret?.();
    if (place) typist.moveCaret(place);
  };
}

function put(doc: Y.Doc, carried: Carried[]): void {
  // From the end, so that each index still holds.
  for (const { text, index, missing } of carried.toReversed().sort((a, b) => b.index - a.index)) {
    if (missing) text.insert(index, missing);
  }
  for (const { run } of carried) {
    markCarried(
      doc,
      run.map(({ id }) => id.clock),
    );
    const [first] = run;
    const place = first && !first.isGone && new Y.RelativePosition(null, null, first.id);
    const behind = place && Y.createAbsolutePositionFromRelativePosition(place, doc);
    if (behind && behind.type instanceof Y.XmlText) behind.type.delete(behind.index, run.length);
  }
}
