// A shared text letter by letter, just after a transaction and before Yjs forgets what that deleted.
import * as Y from 'yjs';

export interface Letter {
  value: string;
  id: Y.ID;
  /** Whether the transaction deleted it. */
  isGone: boolean;
}

/** What the text held before the transaction. */
export function lettersBefore(text: Y.XmlText, { deleteSet, beforeState }: Y.Transaction): Letter[] {
  const letters: Letter[] = [];
  for (let item = text._start; item; item = item.right) {
    const { content, deleted, id } = item;
    const wasThere = id.clock < (beforeState.get(id.client) ?? 0) && (!deleted || Y.isDeleted(deleteSet, id));
    if (!wasThere || !(content instanceof Y.ContentString)) continue;
    for (const [offset, value] of content.str.split('').entries()) {
      letters.push({ value, id: Y.createID(id.client, id.clock + offset), isGone: deleted });
    }
  }
  return letters;
}

export function spell(letters: Letter[]): string {
  return letters.map(({ value }) => value).join('');
}

export function wordsOf(text: Y.XmlText): string {
  return (text.toDelta() as { insert: string }[]).map(({ insert }) => insert).join('');
}

/** Each stretch that one client typed in one go, as the index of its first letter and the one past its last. */
export function runsOf(letters: Letter[], client: number): [number, number][] {
  const runs: [number, number][] = [];
  for (const [index, { id, isGone }] of letters.entries()) {
    if (id.client !== client) continue;
    const [last, previous] = [runs.at(-1), letters[index - 1]];
    if (last?.[1] === index && previous && previous.id.clock < id.clock && previous.isGone === isGone)
      last[1]++;
    else runs.push([index, index + 1]);
  }
  return runs;
}

/** Whether one text comes after another in their document. */
export function comesAfter(one: Y.XmlText, other: Y.XmlText): boolean {
  const pathOf = (text: Y.XmlText): number[] => {
    const path: number[] = [];
    for (let item = text._item; item; item = (item.parent as Y.XmlElement)._item) {
      let index = 0;
      for (let left = item.left; left; left = left.left) index++;
      path.unshift(index);
    }
    return path;
  };
  const [path, otherPath] = [pathOf(one), pathOf(other)];
  const level = path.findIndex((index, depth) => index !== otherPath[depth]);
  return (path[level] ?? 0) > (otherPath[level] ?? 0);
}
