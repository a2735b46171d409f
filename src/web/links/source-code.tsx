import type { ReactElement, ReactNode } from 'react';
import colours from '../documents/code.module.css';
import { tokensOf } from '../documents/editor/highlighter.ts';
import { cx } from '../ui/index.ts';
import styles from './public.module.css';

const MOST_COLOURED_LENGTH = 20_000;

/** A cell's code, in the colours of a document's. */
export function SourceCode({ source, language }: { source: string; language: string }): ReactElement {
  const parts: ReactNode[] = [];
  let end = 0;
  for (const { from, to, kind } of source.length > MOST_COLOURED_LENGTH ? [] : tokensOf(source, language)) {
    parts.push(
      source.slice(end, from),
      <span key={from} data-token={kind}>
        {source.slice(from, to)}
      </span>,
    );
    end = to;
  }
  return <pre className={cx(styles.source, colours.code)}>{[...parts, source.slice(end)]}</pre>;
}
