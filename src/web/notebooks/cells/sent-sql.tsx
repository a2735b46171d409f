import type { Result } from '../../../common/operations/results.ts';
import { Button, copyText, Dialog, openDialog } from '../../ui/index.ts';
import styles from './cell.module.css';

export function showSentSql({ sql }: Result): void {
  const text = sql.trim();
  openDialog((close) => (
    <Dialog
      title="The SQL that was sent"
      description="It gave the result that the cell shows."
      size="lg"
      footer={
        <>
          <Button onClick={() => copyText(text)}>Copy</Button>
          <Button variant="primary" onClick={close}>
            Done
          </Button>
        </>
      }
      onClose={close}
    >
      <pre className={styles.sent}>{text}</pre>
    </Dialog>
  ));
}
