// A member's unsent comments on one run. Each keystroke is stored in the browser, and shared between its tabs.
import { useEffect, useMemo } from 'react';
import { useMe } from '../api/index.ts';
import { createStore, type Store } from '../ui/store.ts';
import type { Anchor } from './review-anchors.ts';

export interface Draft extends Anchor {
  id: string;
  path: string;
  text: string;
}

interface Review {
  summary: string;
  drafts: Draft[];
}

const NO_REVIEW: Review = { summary: '', drafts: [] };

export class ReviewDrafts {
  readonly review: Store<Review>;
  /** The draft whose editor is open. */
  readonly editing = createStore<string | null>(null);
  readonly #key: string;

  constructor(key: string) {
    this.#key = key;
    this.review = createStore(this.#stored());
  }

  /** Takes what another tab has stored. */
  reload(): void {
    this.review.set(this.#stored());
  }

  /** Adds a draft, or replaces the one with its id. */
  put(draft: Draft): void {
    const { drafts } = this.review.get();
    const isKnown = drafts.some(({ id }) => id === draft.id);
    this.change({
      drafts: isKnown ? drafts.map((old) => (old.id === draft.id ? draft : old)) : [...drafts, draft],
    });
  }

  remove(ids: string[]): void {
    this.change({ drafts: this.review.get().drafts.filter(({ id }) => !ids.includes(id)) });
  }

  /** Opens one draft's editor, or none. Other drafts that have no text go. */
  edit(id: string | null): void {
    this.editing.set(id);
    this.change({ drafts: this.review.get().drafts.filter((draft) => draft.id === id || hasText(draft)) });
  }

  change(fields: Partial<Review>): void {
    const review = { ...this.review.get(), ...fields };
    this.review.set(review);
    const drafts = review.drafts.filter(hasText);
    if (drafts.length > 0 || review.summary)
      localStorage.setItem(this.#key, JSON.stringify({ ...review, drafts }));
    else localStorage.removeItem(this.#key);
  }

  #stored(): Review {
    return JSON.parse(localStorage.getItem(this.#key) ?? 'null') ?? NO_REVIEW;
  }
}

export function hasText(draft: Draft): boolean {
  return draft.text.trim() !== '';
}

export function useReviewDrafts(runId: string): ReviewDrafts {
  const key = `aether-review:${useMe().id}:${runId}`;
  const drafts = useMemo(() => new ReviewDrafts(key), [key]);
  useEffect(() => {
    const follow = (event: StorageEvent): unknown => event.key === key && drafts.reload();
    window.addEventListener('storage', follow);
    return () => window.removeEventListener('storage', follow);
  }, [key, drafts]);
  return drafts;
}
