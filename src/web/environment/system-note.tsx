import type { ReactElement } from 'react';
import type { Environment } from '../../common/operations/environments.ts';
import { RelativeTime } from '../ui/index.ts';
import styles from './environment.module.css';

/** What of this terminal's work the member's runs will have. */
export function SystemNote({
  environment: { readOnly, savedAt },
}: {
  environment: Environment;
}): ReactElement {
  if (readOnly) return <p className={styles.note}>{`${readOnly.message} ${readOnly.remedy}`}</p>;
  return (
    <p className={styles.note}>
      Your runs share this home.{' '}
      {savedAt ? (
        <>
          They start from the system that you saved <RelativeTime at={savedAt} />.
        </>
      ) : (
        <>
          To give them system packages too, use <code>sudo apt-get install</code> and save the environment.
        </>
      )}
    </p>
  );
}
