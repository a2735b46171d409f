import { digestOfText, EDGE } from './anchor.ts';
import { changedSpans, overlap, type Snapshot, type Span, textAt } from './snapshot.ts';

export interface EditedText {
  snapshot: Snapshot;
  before: string;
  after: string;
  added: Span[];
}

export interface Hit extends Span {
  snapshot: Snapshot;
}

/** The texts that one edit touched, to be searched for what it wrote. */
export class EditedTexts {
  readonly #byKey: Map<string, EditedText>;
  readonly #written: (EditedText & { start: number })[] = [];
  /** The written texts end to end, so that one search covers them all. */
  readonly #after: string;
  readonly #before: string;
  #byDigest: Map<string, EditedText[]> | undefined;

  constructor(snapshots: Snapshot[]) {
    const texts = snapshots.map((snapshot) => ({
      snapshot,
      before: textAt(snapshot, 'before'),
      after: textAt(snapshot, 'after'),
      added: changedSpans(snapshot, 'after'),
    }));
    this.#byKey = new Map(texts.map((text) => [text.snapshot.key, text]));
    let start = 1;
    for (const text of texts.filter(({ added }) => added.length > 0)) {
      this.#written.push({ ...text, start });
      start += text.after.length + 1;
    }
    this.#after = EDGE + this.#written.map(({ after }) => after + EDGE).join('');
    this.#before = EDGE + texts.map(({ before }) => before + EDGE).join('');
  }

  get(key: string): EditedText | undefined {
    return this.#byKey.get(key);
  }

  /** Whether one of the texts held this before the edit. */
  held(text: string): boolean {
    return this.#before.includes(text);
  }

  /** The texts that the edit made read, as a whole, as the digest says. */
  withDigest(digest: string): EditedText[] {
    if (!this.#byDigest) {
      this.#byDigest = new Map();
      for (const text of this.#byKey.values()) {
        const key = digestOfText(text.after);
        if (!this.#byDigest.has(key)) this.#byDigest.set(key, []);
        this.#byDigest.get(key)?.push(text);
      }
    }
    return this.#byDigest.get(digest) ?? [];
  }

  /** Where the edit wrote `text`, or some of it, between a prefix and a suffix. Two hits say enough. */
  find(prefix: string, text: string, suffix: string): Hit[] {
    const needle = prefix + text + suffix;
    const hits: Hit[] = [];
    let index = 0;
    for (let at = this.#after.indexOf(needle); at >= 0; at = this.#after.indexOf(needle, at + 1)) {
      const start = at + prefix.length;
      while ((this.#written[index + 1]?.start ?? Infinity) <= start) index++;
      const written = this.#written[index];
      if (!written) break;
      const from = start - written.start;
      const hit = { snapshot: written.snapshot, from, to: from + text.length };
      if (hit.to <= written.after.length && written.added.some((span) => overlap(span, hit))) hits.push(hit);
      if (hits.length === 2) break;
    }
    return hits;
  }
}
