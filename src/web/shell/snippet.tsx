import { createElement, Fragment, type ReactElement } from 'react';
import styles from './snippet.module.css';

/** Text that a search found, with the searched words marked. */
export function Snippet({ text, search }: { text: string; search: string }): ReactElement {
  const words = search.trim().split(/\s+/);
  const escaped = words.map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  const parts = text
    .split(new RegExp(`(${escaped.join('|')})`, 'iu'))
    .map((part, index) => (index % 2 ? createElement('mark', { className: styles.found }, part) : part));
  return createElement(Fragment, null, ...parts);
}
