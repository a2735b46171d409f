import { ChevronRight, SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import { memo, type ReactElement, type ReactNode, useState } from 'react';
import type { Callable } from '../../common/operations/client.ts';
import type { Diff, DiffFile } from '../../common/runs/diff.ts';
import { useApi } from '../api/index.ts';
import { type Annotations, HunkLines, Placeholder, useApproached, WhenNear } from '../diffs/index.ts';
import { Button, CopyButton, Loaded } from '../ui/index.ts';
import styles from './file-changes.module.css';
import { Commentable } from './line-comments.tsx';
import type { ReviewDrafts } from './review-drafts.ts';
import { LineCounts } from './run-state.tsx';

/** A longer diff, such as a lock file's, starts folded. */
const LONG_DIFF_LINES = 1000;
const HUNKS_AT_ONCE = 3;

const STATUS_ICONS = {
  added: SquarePlus,
  modified: SquareDot,
  deleted: SquareMinus,
  renamed: SquareArrowRight,
};
const MODE_NAMES: Record<string, string> = {
  '100644': 'a plain file',
  '100755': 'an executable file',
  '120000': 'a symbolic link',
  '160000': 'a submodule',
};

export function anchorOf(file: DiffFile): string {
  return `file-${encodeURIComponent(file.path)}`;
}

export function StatusIcon({ status }: Pick<DiffFile, 'status'>): ReactElement {
  const Icon = STATUS_ICONS[status];
  return <Icon size={14} className={styles.status} data-status={status} role="img" aria-label={status} />;
}

/** Where a file that was too large for the whole diff is fetched from. Keep it the same between renders. */
export interface DiffSource {
  operation: Callable<{ id: string; paths?: string[] }, Diff>;
  input: { id: string };
}

interface Props {
  source: DiffSource;
  file: DiffFile;
  /** Undefined for someone who may not comment. */
  drafts: ReviewDrafts | undefined;
}

/** Refetches keep an unchanged file's object, so only the files that the agent has edited are drawn again. */
export const FileChanges = memo(function FileChanges({ source, file, drafts }: Props): ReactElement {
  const lines = file.hunks.reduce((sum, hunk) => sum + hunk.lines.length + 1, 0);
  const [open, setOpen] = useState(lines <= LONG_DIFF_LINES);
  const [approached, watch] = useApproached();
  const [isAsked, setAsked] = useState(false);
  const body = (): ReactElement => {
    if (file.omitted !== 'too_large') return <Contents file={file} drafts={drafts} />;
    if (isAsked) return <FetchedAlone source={source} file={file} drafts={drafts} />;
    return (
      <p className={styles.remark}>
        This is past what loads at once.{' '}
        <Button size="sm" onClick={() => setAsked(true)}>
          Load this file
        </Button>
      </p>
    );
  };
  return (
    <section ref={watch} id={anchorOf(file)} className={styles.file} aria-label={file.path}>
      <div className={styles.header}>
        <button type="button" className={styles.toggle} aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight size={14} />
          <code>{file.oldPath ? `${file.oldPath} → ${file.path}` : file.path}</code>
          <LineCounts {...file} />
        </button>
        {approached && <CopyButton label="path" value={file.path} />}
      </div>
      {open && (approached ? body() : <Placeholder lines={lines || 2} />)}
    </section>
  );
});

function FetchedAlone({ source, file, drafts }: Props): ReactElement {
  const paths = file.oldPath ? [file.oldPath, file.path] : [file.path];
  const diff = useApi(source.operation, { ...source.input, paths });
  return (
    <Loaded query={diff}>
      {({ files }) => (
        <Contents file={files.find(({ path }) => path === file.path) ?? file} drafts={drafts} />
      )}
    </Loaded>
  );
}

function Contents({ file, drafts }: Omit<Props, 'source'>): ReactElement {
  const note = noteOf(file);
  return (
    <>
      {note && <p className={styles.remark}>{note}</p>}
      <Hunks file={file} drafts={drafts} />
    </>
  );
}

/** Hunks are keyed by position, so that an edit above one does not close a comment that is being typed in it. */
function Hunks({ file, drafts }: Omit<Props, 'source'>): ReactNode {
  const draw = (annotations?: Annotations): ReactNode =>
    [...file.hunks.entries()].map(([position, hunk]) => {
      const lines = (): ReactElement => (
        <HunkLines key={position} hunk={hunk} path={file.path} annotations={annotations} />
      );
      if (position < HUNKS_AT_ONCE) return lines();
      return (
        <WhenNear key={position} lines={hunk.lines.length + 1}>
          {lines}
        </WhenNear>
      );
    });
  if (!drafts) return draw();
  return (
    <Commentable file={file} drafts={drafts}>
      {draw}
    </Commentable>
  );
}

function noteOf({ omitted, oldMode, newMode, hunks, status }: DiffFile): string | undefined {
  if (omitted === 'binary') return `A binary file was ${status}.`;
  if (omitted === 'too_large') return 'This change is too large to show. Pull the branch to see it.';
  if (oldMode && newMode && oldMode !== newMode) {
    return `Was ${MODE_NAMES[oldMode]}, and is now ${MODE_NAMES[newMode]}.`;
  }
  if (hunks.length > 0) return undefined;
  return status === 'renamed' ? 'Renamed, with no other change.' : `An empty file was ${status}.`;
}
