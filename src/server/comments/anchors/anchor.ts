import { createHash } from 'node:crypto';
import type { CharacterRange } from '../../../common/operations/comments.ts';
import { rangeOf, type Snapshot, type Span } from './snapshot.ts';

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

/** A run of text at one moment. Its digest is worked out once, however many anchors are in it. */
export class Wording {
  readonly text: string;
  #digest: string | undefined;

  constructor(text: string) {
    this.text = text;
  }

  get digest(): string {
    this.#digest ??= createHash('sha256').update(this.text).digest('base64url').slice(0, 20);
    return this.#digest;
  }

  sighting({ from, to }: Span): Sighting {
    const { text, digest } = this;
    return {
      text: text.slice(from, to),
      prefix: (EDGE + text.slice(Math.max(0, from - CONTEXT_LENGTH), from)).slice(-CONTEXT_LENGTH),
      suffix: (text.slice(to, to + CONTEXT_LENGTH) + EDGE).slice(0, CONTEXT_LENGTH),
      digest,
      offset: from,
    };
  }
}

export function anchorAt(
  { snapshot, after }: { snapshot: Snapshot; after: Wording },
  span: Span,
  quote?: string,
): Anchor {
  const seen = after.sighting(span);
  return { at: { key: snapshot.key, ...rangeOf(snapshot, span) }, quote: quote ?? seen.text, seen };
}
