import { EDGE, Wording } from './anchor.ts';
import { changedSpans, overlap, type Snapshot, type Span, textAt, withPassing } from './snapshot.ts';

export interface EditedText {
  snapshot: Snapshot;
  before: Wording;
  after: Wording;
  removed: Span[];
  added: Span[];
}

/** A place in a text as it is after the edit. */
export interface Hit extends Span {
  within: EditedText;
}

/** The texts that one edit touched, to be searched for what it wrote. */
export class EditedTexts {
  readonly #snapshots: Snapshot[];
  readonly #byKey: Map<string, EditedText>;
  readonly #written: { within: EditedText; start: number }[] = [];
  /** The written texts end to end, so that one search covers them all. */
  readonly #after: string;
  readonly #before: string;
  #byDigest: Map<string, EditedText[]> | undefined;
  #withPassing: EditedTexts | undefined;

  constructor(snapshots: Snapshot[]) {
    const texts = snapshots.map((snapshot) => ({
      snapshot,
      before: new Wording(textAt(snapshot, 'before')),
      after: new Wording(textAt(snapshot, 'after')),
      removed: changedSpans(snapshot, 'before'),
      added: changedSpans(snapshot, 'after'),
    }));
    this.#snapshots = snapshots;
    this.#byKey = new Map(texts.map((text) => [text.snapshot.key, text]));
    let start = 1;
    for (const within of texts.filter(({ added }) => added.length > 0)) {
      this.#written.push({ within, start });
      start += within.after.text.length + 1;
    }
    this.#after = EDGE + this.#written.map(({ within }) => within.after.text + EDGE).join('');
    this.#before = EDGE + texts.map(({ before }) => before.text + EDGE).join('');
  }

  /** The same edit, as if what it wrote and deleted again had been there before it. */
  get withPassing(): EditedTexts {
    this.#withPassing ??= new EditedTexts(this.#snapshots.map(withPassing));
    return this.#withPassing;
  }

  get(key: string): EditedText | undefined {
    return this.#byKey.get(key);
  }

  /** Whether one of the texts held this before the edit. */
  held(text: string): boolean {
    return this.#before.includes(text);
  }

  /** Whether one of the texts that the edit wrote in holds this now. */
  wrote(text: string): boolean {
    return this.#after.includes(text);
  }

  /** The texts that the edit made read, as a whole, as the digest says. */
  withDigest(digest: string): EditedText[] {
    if (!this.#byDigest) {
      this.#byDigest = new Map();
      for (const text of this.#byKey.values()) {
        if (text.before.text === text.after.text) continue;
        if (!this.#byDigest.has(text.after.digest)) this.#byDigest.set(text.after.digest, []);
        this.#byDigest.get(text.after.digest)?.push(text);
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
      while ((this.#written[index + 1]?.start ?? Infinity) <= at + prefix.length) index++;
      const written = this.#written[index];
      if (!written) break;
      const from = at + prefix.length - written.start;
      const hit = { within: written.within, from, to: from + text.length };
      if (hit.within.added.some((span) => overlap(span, hit))) hits.push(hit);
      if (hits.length === 2) break;
    }
    return hits;
  }
}
