import type { ReactElement, ReactNode } from 'react';
import { cx } from './class-names.ts';
import styles from './facts.module.css';
import { Muted } from './text.tsx';

/** A row of labelled values, which wraps. Its children are `Fact`s. */
export function FactList({ className, children }: { className?: string; children: ReactNode }): ReactElement {
  return <dl className={cx(styles.facts, className)}>{children}</dl>;
}

export function Fact({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children || <Muted>None</Muted>}</dd>
    </div>
  );
}
