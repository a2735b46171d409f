// While it is typed, a comment shows names where its body has ids.
import { HIDDEN_NAME, partsOf, type Reference, type Sigil, tokenOf } from '../../common/comments/body.ts';
import type { Writing } from '../../common/operations/comments.ts';

export interface Draft {
  text: string;
  /** From a name in the text, with its sigil, to its token. */
  picks: Record<string, string>;
}

export const NO_DRAFT: Draft = { text: '', picks: {} };

/** A name that is being typed after `@` or `#`. */
export interface Trigger {
  sigil: Sigil;
  search: string;
  from: number;
}

const TRIGGER = /(?:^|[\s(])([@#])((?:[^\s@#]+(?: [^\s@#]*)?)?)$/;
const LONGEST_SEARCH = 60;

export function triggerAt({ text, picks }: Draft, caret: number): Trigger | undefined {
  const [, sigil, search] = TRIGGER.exec(text.slice(Math.max(0, caret - LONGEST_SEARCH), caret)) ?? [];
  if (sigil === undefined || search === undefined) return undefined;
  const isPicked = Object.keys(picks).some((label) => (sigil + search).startsWith(label));
  return isPicked ? undefined : { sigil: sigil as Sigil, search, from: caret - search.length - 1 };
}

/** Two things of one name get labels that differ. */
export function labelled(
  picks: Draft['picks'],
  reference: Reference,
  name: string,
): [string, Draft['picks']] {
  const token = tokenOf(reference);
  let label = reference.sigil + name;
  for (let count = 2; (picks[label] ?? token) !== token; count++)
    label = `${reference.sigil}${name} (${count})`;
  return [label, { ...picks, [label]: token }];
}

export function bodyOf({ text, picks }: Draft): string {
  const labels = Object.keys(picks).sort((a, b) => b.length - a.length);
  if (labels.length === 0) return text.trim();
  const anyLabel = labels.map((label) => label.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
  const pattern = new RegExp(`(?:${anyLabel})(?![\\p{Script=Latin}\\p{N}])`, 'gu');
  return text.replace(pattern, (label) => picks[label] ?? label).trim();
}

export function draftOf({ body, mentions, links }: Pick<Writing, 'body' | 'mentions' | 'links'>): Draft {
  const draft = { ...NO_DRAFT };
  for (const part of partsOf(body)) {
    if (typeof part === 'string') {
      draft.text += part;
      continue;
    }
    const name = [...mentions, ...links].find(({ id }) => id === part.id)?.name ?? HIDDEN_NAME;
    const [label, picks] = labelled(draft.picks, part, name);
    draft.text += label;
    draft.picks = picks;
  }
  return draft;
}
