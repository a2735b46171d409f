// A run of text as plain data, with what one edit did to each of its characters.
import * as Y from 'yjs';
import type { Character } from '../../../common/comments/places.ts';
import type { CharacterRange } from '../../../common/operations/comments.ts';

/**
 * `gone` was deleted before the edit, and a range may still end on it. `passing` was written and deleted within
 * it, which happens when several of a person's edits arrive as one.
 */
type Fate = 'kept' | 'added' | 'removed' | 'passing' | 'gone';

interface Piece extends Character {
  length: number;
  text: string;
  fate: Fate;
}

export interface Snapshot {
  /** The Yjs id of the text itself. */
  key: string;
  pieces: Piece[];
}

export interface Edit {
  snapshots: Snapshot[];
  /** Whether it wrote more than typing does, and so may have brought a passage back. */
  mayRestore: boolean;
}

export type Moment = 'before' | 'after';

export interface Span {
  from: number;
  to: number;
}

/** What is typed or composed at once is shorter than this. */
const PASTED_LENGTH = 4;

/** Without a transaction, the text as it stands. */
export function snapshotOf(text: Y.XmlText, transaction?: Y.Transaction): Snapshot {
  const pieces: Piece[] = [];
  for (let item = text._start; item; item = item.right) {
    const { content, id, length } = item;
    const isText = content instanceof Y.ContentString;
    if (!isText && !item.deleted) continue;
    const fate = isText ? fateOf(item, transaction) : 'gone';
    pieces.push({ client: id.client, clock: id.clock, length, text: isText ? content.str : '', fate });
  }
  const { client, clock } = (text._item as Y.Item).id;
  return { key: `${client}:${clock}`, pieces };
}

function isNew({ id }: Y.Item, transaction: Y.Transaction): boolean {
  return id.clock >= (transaction.beforeState.get(id.client) ?? 0);
}

function fateOf(item: Y.Item, transaction: Y.Transaction | undefined): Fate {
  if (!transaction) return item.deleted ? 'gone' : 'kept';
  if (isNew(item, transaction)) return item.deleted ? 'passing' : 'added';
  if (!item.deleted) return 'kept';
  return Y.isDeleted(transaction.deleteSet, item.id) ? 'removed' : 'gone';
}

/**
 * The texts in which an edit may have moved, removed or brought back a passage: none, if it is plain typing.
 * Call it before Yjs collects the transaction's garbage, while what was deleted can still be read.
 */
export function snapshotsOfEdit(transaction: Y.Transaction): Edit {
  const touched = new Set<Y.XmlText>();
  let mayRestore = false;
  Y.iterateDeletedStructs(transaction, transaction.deleteSet, (struct) => {
    if (isWriting(struct)) touched.add(struct.parent);
  });
  const removes = touched.size > 0;
  for (const [client, clock] of transaction.afterState) {
    const known = transaction.beforeState.get(client) ?? 0;
    if (known === clock) continue;
    const structs = transaction.doc.store.clients.get(client) ?? [];
    for (const struct of structs.slice(Y.findIndexSS(structs, known))) {
      if (!isWriting(struct)) continue;
      touched.add(struct.parent);
      mayRestore ||= !isTyped(struct, transaction);
    }
  }
  const matters = removes || mayRestore;
  return { snapshots: matters ? [...touched].map((text) => snapshotOf(text, transaction)) : [], mayRestore };
}

function isWriting(struct: Y.Item | Y.GC): struct is Y.Item & { parent: Y.XmlText } {
  return (
    struct instanceof Y.Item &&
    struct.content instanceof Y.ContentString &&
    struct.parent instanceof Y.XmlText
  );
}

/** Typing goes after deleted characters, whereas undo puts its copy just before the ones that it brings back. */
function isTyped(item: Y.Item & { parent: Y.XmlText }, transaction: Y.Transaction): boolean {
  if (item.length >= PASTED_LENGTH || item.right?.deleted) return false;
  return item.parent.length === 1 || !isNew(item.parent._item as Y.Item, transaction);
}

/** As if what was written and deleted within the edit had been there before it. */
export function withPassing({ key, pieces }: Snapshot): Snapshot {
  return {
    key,
    pieces: pieces.map((piece) => (piece.fate === 'passing' ? { ...piece, fate: 'removed' } : piece)),
  };
}

function shows({ fate }: Piece, moment: Moment): boolean {
  return fate === 'kept' || fate === (moment === 'before' ? 'removed' : 'added');
}

export function textAt({ pieces }: Snapshot, moment: Moment): string {
  return pieces.map((piece) => (shows(piece, moment) ? piece.text : '')).join('');
}

/** Where a range is in the text. It is empty if none of its characters are there. */
export function spanAt({ pieces }: Snapshot, { first, last }: CharacterRange, moment: Moment): Span {
  const span = { from: 0, to: 0 };
  let offset = 0;
  for (const piece of pieces) {
    const isShown = shows(piece, moment);
    if (holds(piece, first)) span.from = offset + (isShown ? first.clock - piece.clock : 0);
    if (holds(piece, last)) span.to = offset + (isShown ? last.clock - piece.clock + 1 : 0);
    if (isShown) offset += piece.length;
  }
  return span;
}

function holds(piece: Piece, { client, clock }: Character): boolean {
  return piece.client === client && piece.clock <= clock && clock < piece.clock + piece.length;
}

/** The characters at the ends of a span of the text after the edit, which must not be empty. */
export function rangeOf({ pieces }: Snapshot, { from, to }: Span): CharacterRange {
  const characterAt = (index: number): Character => {
    let rest = index;
    for (const piece of pieces) {
      if (!shows(piece, 'after')) continue;
      if (rest < piece.length) return { client: piece.client, clock: piece.clock + rest };
      rest -= piece.length;
    }
    throw new RangeError(`The text has no character ${index}.`);
  };
  return { first: characterAt(from), last: characterAt(to - 1) };
}

/** The unbroken stretches that the edit removed from the text before it, or added to the text after it. */
export function changedSpans({ pieces }: Snapshot, moment: Moment): Span[] {
  const spans: Span[] = [];
  let offset = 0;
  for (const piece of pieces) {
    if (!shows(piece, moment)) continue;
    const last = spans.at(-1);
    if (piece.fate !== 'kept' && last?.to === offset) last.to += piece.length;
    else if (piece.fate !== 'kept') spans.push({ from: offset, to: offset + piece.length });
    offset += piece.length;
  }
  return spans;
}

export function overlap(a: Span, b: Span): boolean {
  return a.from < b.to && b.from < a.to;
}
