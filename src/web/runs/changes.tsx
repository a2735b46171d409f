import { FileDiff, MessageSquareText } from 'lucide-react';
import { memo, type ReactElement, useDeferredValue, useMemo, useState } from 'react';
import type { Run } from '../../common/operations/runs.ts';
import type { Diff, DiffFile } from '../../common/runs/diff.ts';
import { isLive } from '../../common/runs/states.ts';
import { countOf } from '../../common/words.ts';
import { api } from '../api/index.ts';
import { Button, Callout, EmptyState, matchesWords, openDialog, SearchInput, useStore } from '../ui/index.ts';
import styles from './changes.module.css';
import { anchorOf, type DiffSource, FileChanges, StatusIcon } from './file-changes.tsx';
import { UpdateFromBase, useMergeability } from './merge-panel.tsx';
import { maySteer } from './permissions.ts';
import { ReviewDialog } from './review-dialog.tsx';
import { hasText, type ReviewDrafts, useReviewDrafts } from './review-drafts.ts';
import { LineCounts } from './run-state.tsx';

/** With more files than this, the list can be filtered, and the rest are drawn after the first screen. */
const FEW_FILES = 12;

interface Props {
  run: Run;
  diff: Diff;
}

export function Changes({ run, diff }: Props): ReactElement {
  const drafts = useReviewDrafts(run.id);
  const source = useMemo(() => ({ operation: api.runs.diff, input: { id: run.id } }), [run.id]);
  return (
    <div className={styles.view}>
      {diff.files.length === 0 ? (
        <NoChanges run={run} />
      ) : (
        <ChangedFiles source={source} diff={diff} drafts={maySteer(run) ? drafts : undefined} />
      )}
      {maySteer(run) && <ReviewBar run={run} diff={diff} drafts={drafts} />}
    </div>
  );
}

function NoChanges({ run }: { run: Run }): ReactElement {
  return isLive(run.state) ? (
    <EmptyState
      icon={FileDiff}
      title="No changes yet"
      description="Files show here as the agent edits them."
    />
  ) : (
    <EmptyState icon={FileDiff} title="No changes" description="The run left every file as it was." />
  );
}

interface FilesProps {
  source: DiffSource;
  diff: Diff;
  drafts?: ReviewDrafts;
}

export function ChangedFiles({ source, diff, drafts }: FilesProps): ReactElement {
  const [filter, setFilter] = useState('');
  const words = useDeferredValue(filter);
  const limit = useDeferredValue(Number.POSITIVE_INFINITY, 2 * FEW_FILES);
  const files = diff.files.filter((file) => matchesWords(file.path, words)).slice(0, limit);
  return (
    <div className={styles.changes}>
      <nav className={styles.index} aria-label="Changed files">
        <h2>{countOf(diff.stats.files, 'file')} changed</h2>
        {(diff.files.length > FEW_FILES || filter !== '') && (
          <div className={styles.filter}>
            <SearchInput
              label="Filter files"
              value={filter}
              onChange={(event) => setFilter(event.target.value)}
            />
          </div>
        )}
        {files.map((file) => (
          <FileLink key={file.path} file={file} />
        ))}
      </nav>
      <div className={styles.files}>
        {files.length === 0 && <Callout>No changed file has that in its path.</Callout>}
        {files.map((file) => (
          <FileChanges key={file.path} source={source} file={file} drafts={drafts} />
        ))}
        {diff.truncated && (
          <Callout title={`These are the first ${countOf(diff.files.length, 'file')}.`}>
            To see the rest, pull the branch once it is published.
          </Callout>
        )}
      </div>
    </div>
  );
}

const FileLink = memo(function FileLink({ file }: { file: DiffFile }): ReactElement {
  const { path } = file;
  const cut = path.lastIndexOf('/');
  return (
    <button
      type="button"
      title={path}
      onClick={() => document.getElementById(anchorOf(file))?.scrollIntoView()}
    >
      <StatusIcon status={file.status} />
      <span className={styles.name}>
        {path.slice(cut + 1)} {cut > 0 && <small>{path.slice(0, cut)}</small>}
      </span>
      <LineCounts {...file} />
    </button>
  );
});

function ReviewBar({ run, diff, drafts }: Props & { drafts: ReviewDrafts }): ReactElement {
  const count = useStore(drafts.review).drafts.filter(hasText).length;
  const { data: merge } = useMergeability(run);
  // A conflict offers the update itself.
  const isBehind =
    !run.role && merge !== undefined && merge.behind > 0 && ['unpublished', 'clean'].includes(merge.state);
  const review = (): void => {
    drafts.edit(null);
    openDialog((close) => <ReviewDialog run={run} diff={diff} drafts={drafts} onClose={close} />);
  };
  if (count > 0) {
    return (
      <div className={styles.bar}>
        <p>{countOf(count, 'comment')}, not sent yet</p>
        <Button variant="primary" icon={MessageSquareText} onClick={review}>
          Send review…
        </Button>
      </div>
    );
  }
  const hints = [
    diff.files.length > 0 && "Choose a line's number to comment on it.",
    isBehind && `${merge.branch} is ${countOf(merge.behind, 'commit')} ahead.`,
  ].filter(Boolean);
  return (
    <div className={styles.bar}>
      {hints.length > 0 && <p>{hints.join(' ')}</p>}
      {isBehind && <UpdateFromBase run={run} />}
    </div>
  );
}
