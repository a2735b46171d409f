import { type ReactNode, useEffect, useState } from 'react';
import type * as Y from 'yjs';
import { Button, Callout, CopyButton } from '../ui/index.ts';
import { watchOverwritten } from './editor/carrying/overwritten.ts';
import styles from './sheet.module.css';

/** Holds what someone else had typed in a block that was changed here, until the person lets it go. */
export function OverwrittenNotice({ doc }: { doc: Y.Doc }): ReactNode {
  const [text, setText] = useState('');
  useEffect(() => watchOverwritten(doc, (more) => setText((kept) => `${kept}\n${more}`.trim())), [doc]);
  if (!text) return null;
  const actions = (
    <div className={styles.noticeActions}>
      <CopyButton value={text} label="their text" />
      <Button size="sm" onClick={() => setText('')}>
        Discard
      </Button>
    </div>
  );
  return (
    <Callout
      tone="warning"
      title="Someone had typed in a block that you replaced"
      className={styles.notice}
      action={actions}
    >
      This is no longer in the document: <q>{text}</q>
    </Callout>
  );
}
