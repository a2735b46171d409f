import { diffWordsWithSpace } from 'diff';

/** Past this, texts count as unrelated: comparing costs its square, and marks everywhere would say nothing. */
const MAX_CHANGED_WORDS = 120;

export interface Words {
  text: string;
  isChanged: boolean;
}

/** One side of a replacement, in the parts that the other side has too and those that it lacks. */
export function changedWords(before: string, after: string, side: 'added' | 'removed'): Words[] {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  const isRelated = parts.some(({ added, removed, value }) => !added && !removed && value.trim());
  if (!isRelated) return [{ text: side === 'added' ? after : before, isChanged: false }];
  return parts
    .filter((part) => part[side] || !(part.added || part.removed))
    .map((part) => ({ text: part.value, isChanged: part[side] }));
}
