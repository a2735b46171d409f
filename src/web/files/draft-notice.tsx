// Why a draft cannot be saved as it is, and the way forward.
import type { ReactElement } from 'react';
import { nameOf } from '../../common/files/paths.ts';
import { Button, Callout, download, explain, openDialog, toastError } from '../ui/index.ts';
import type { Draft, Version } from './drafts.ts';
import styles from './files.module.css';
import type { OpenFile } from './open-file.ts';
import { textOf } from './saving.tsx';

const KEPT = 'Your edits are kept in this browser.';

interface DraftNoticeProps {
  path: string;
  draft: Draft;
  file: OpenFile | undefined;
  /** From reading the file, or from the last save. */
  error: Error | null;
  onDraft(draft: Draft): void;
}

export function DraftNotice({ path, draft, file, error, onDraft }: DraftNoticeProps): ReactElement | null {
  const notice = (
    title: string,
    action: ReactElement,
    tone: 'warning' | 'danger' = 'warning',
  ): ReactElement => (
    <Callout tone={tone} title={title} action={action} className={styles.notice}>
      {KEPT}
    </Callout>
  );
  const keepCopy = (
    <Button size="sm" onClick={() => download(new Blob([textOf(draft)]), nameOf(path))}>
      Download my version
    </Button>
  );

  async function review(current: Version): Promise<void> {
    const { MergeDialog } = await import('./merge-dialog.tsx');
    openDialog((close) => (
      <MergeDialog path={path} draft={draft} current={current} onMerge={onDraft} onClose={close} />
    ));
  }

  const { entry, version } = file ?? {};
  if (version && version.revision !== draft.base.revision) {
    const action = (
      <Button size="sm" onClick={() => review(version).catch(toastError)}>
        Review…
      </Button>
    );
    return notice('This file has changed since you opened it.', action);
  }
  if (file && !entry && !version && draft.base.revision !== null) {
    const asNew = { ...draft, base: { ...draft.base, revision: null } };
    return notice(
      'This file has been moved or deleted.',
      <Button size="sm" onClick={() => onDraft(asNew)}>
        Keep as a new file
      </Button>,
    );
  }
  if (entry && !version) return notice('What is here now cannot be edited as text.', keepCopy);
  return error && notice(explain(error).message, keepCopy, 'danger');
}
