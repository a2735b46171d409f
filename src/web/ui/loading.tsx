import type { CSSProperties, ReactElement } from 'react';
import { cx } from './class-names.ts';
import styles from './loading.module.css';

/** Give a `label` when nothing beside the spinner says what is happening. A patient one shows only in a long wait. */
export function Spinner({ label, isPatient }: { label?: string; isPatient?: boolean }): ReactElement {
  const className = cx(styles.spinner, isPatient && styles.patient);
  if (label) return <span className={className} role="status" aria-label={label} />;
  return <span className={className} aria-hidden />;
}

export function Skeleton({ width, height }: Pick<CSSProperties, 'width' | 'height'>): ReactElement {
  return <span className={styles.skeleton} style={{ width, height }} aria-hidden />;
}

const ROW_WIDTHS = ['42%', '58%', '35%', '50%', '28%'];

/** Stands in for a list or a page. It fades in late, so a quick answer shows no flash. */
export function SkeletonRows(): ReactElement {
  return (
    <div className={styles.rows} role="status" aria-label="Loading">
      {ROW_WIDTHS.map((width) => (
        <Skeleton key={width} width={width} />
      ))}
    </div>
  );
}
