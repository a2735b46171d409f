import { createHash } from 'node:crypto';
import type { CharacterRange } from '../../../common/operations/comments.ts';
import { type Moment, rangeOf, type Snapshot, type Span, textAt } from './snapshot.ts';

/** The part of a thread's passage that is in one run of text. It is stored as JSON. */
export interface Anchor {
  /** The text that it is in, and where. Null while it is lost. */
  at: ({ key: string } & CharacterRange) | null;
  /** As it read when the thread began. */
  quote: string;
  /** As it read when it was last placed or lost, with what was around it. */
  seen: Sighting;
}

export interface Sighting {
  text: string;
  prefix: string;
  suffix: string;
  /** Of the whole run of text, in which it began at `offset`. */
  digest: string;
  offset: number;
}

/** Stands for the start or end of a run of text, in a prefix or suffix. */
export const EDGE = '\0';
const CONTEXT_LENGTH = 32;

export function digestOfText(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 20);
}

export function sightingOf(snapshot: Snapshot, { from, to }: Span, moment: Moment): Sighting {
  const whole = textAt(snapshot, moment);
  return {
    text: whole.slice(from, to),
    prefix: (EDGE + whole.slice(0, from)).slice(-CONTEXT_LENGTH),
    suffix: (whole.slice(to) + EDGE).slice(0, CONTEXT_LENGTH),
    digest: digestOfText(whole),
    offset: from,
  };
}

export function anchorAt(snapshot: Snapshot, span: Span, quote?: string): Anchor {
  const seen = sightingOf(snapshot, span, 'after');
  return { at: { key: snapshot.key, ...rangeOf(snapshot, span) }, quote: quote ?? seen.text, seen };
}
