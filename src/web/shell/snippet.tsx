import { createElement, Fragment, type ReactElement } from 'react';
import styles from './snippet.module.css';

/** Matches each word of a search, as its one group. */
export function searchPattern(search: string): RegExp {
  const words = search.trim().split(/\s+/);
  const escaped = words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(`(${escaped.join('|')})`, 'giu');
}

/** What makes a document open at the words that were found in its text. */
export function passageSearch(
  hit: { type: string; snippet?: string | null },
  search: string,
): { find?: string } {
  return hit.type === 'document' && hit.snippet && search.trim() ? { find: search.trim() } : {};
}

/** Text that a search found, with the searched words marked. */
export function Snippet({ text, search }: { text: string; search: string }): ReactElement {
  const parts = text
    .split(searchPattern(search))
    .map((part, index) => (index % 2 ? createElement('mark', { className: styles.found }, part) : part));
  return createElement(Fragment, null, ...parts);
}
