import type { ReactElement } from 'react';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import styles from './cell.module.css';

/** The values that a result was made with, which need not be those in the inputs, and what a script logged. */
export function RunNotes({ output: { result, error } }: { output: CellOutput }): ReactElement {
  const values = Object.entries(result?.params ?? {});
  const log = error?.details?.log ?? result?.log;
  return (
    <>
      {values.length > 0 && (
        <dl className={styles.values}>
          {values.map(([name, { value }]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{[value].flat().join(', ') || '(empty)'}</dd>
            </div>
          ))}
        </dl>
      )}
      {typeof log === 'string' && log !== '' && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
        <pre role="log" aria-label="Console" tabIndex={0} className={styles.log}>
          {log}
        </pre>
      )}
    </>
  );
}
