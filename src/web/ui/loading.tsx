import type { CSSProperties, ReactElement } from 'react';
import styles from './loading.module.css';

/** Give a `label` when nothing beside the spinner says what is happening. */
export function Spinner({ label }: { label?: string }): ReactElement {
  if (label) return <span className={styles.spinner} role="status" aria-label={label} />;
  return <span className={styles.spinner} aria-hidden />;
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
