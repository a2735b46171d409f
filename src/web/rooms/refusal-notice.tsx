import type { ReactElement } from 'react';
import type { Refusal } from '../../common/rooms/outbox.ts';
import { Button, Callout, CopyButton, Textarea } from '../ui/index.ts';
import styles from './room.module.css';

/** Says why edits were not stored, and holds their text until the person lets it go. */
export function RefusalNotice({ refusal, onDismiss }: { refusal: Refusal; onDismiss(): void }): ReactElement {
  const { error, text } = refusal;
  const actions = (
    <div className={styles.noticeActions}>
      {text && <CopyButton value={text} label="your text" />}
      <Button size="sm" onClick={onDismiss}>
        {text ? 'Discard' : 'Dismiss'}
      </Button>
    </div>
  );
  return (
    <Callout tone="danger" title="Your last edits were not saved" className={styles.notice} action={actions}>
      {error.message} {error.remedy}
      {text && (
        <Textarea
          className={styles.keptText}
          aria-label="The text that you had typed"
          readOnly
          rows={4}
          value={text}
        />
      )}
    </Callout>
  );
}
