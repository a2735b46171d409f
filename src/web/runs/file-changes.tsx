import { ChevronRight, SquareArrowRight, SquareDot, SquareMinus, SquarePlus } from 'lucide-react';
import { memo, type ReactElement, type RefCallback, useCallback, useState } from 'react';
import type { DiffFile, DiffHunk } from '../../common/runs/diff.ts';
import { CopyButton, cx } from '../ui/index.ts';
import { type DiffRow, rowsOf } from './diff-rows.ts';
import styles from './file-changes.module.css';
import { LineCounts } from './run-state.tsx';

/** A longer diff, such as a lock file's, starts folded. */
const LONG_DIFF_LINES = 1000;
const LINE_HEIGHT = 20;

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

/** Whether an element has come near the screen, and the ref that watches it. */
function useApproached(): [boolean, RefCallback<HTMLElement>] {
  const [approached, setApproached] = useState(false);
  const watch = useCallback((element: HTMLElement) => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) setApproached(true);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [approached, watch];
}

/** Refetches keep an unchanged file's object, so only the files that the agent has edited are drawn again. */
export const FileChanges = memo(function FileChanges({ file }: { file: DiffFile }): ReactElement {
  const lines = file.hunks.reduce((sum, hunk) => sum + hunk.lines.length + 1, 0);
  const [open, setOpen] = useState(lines <= LONG_DIFF_LINES);
  const [approached, watch] = useApproached();
  const note = noteOf(file);
  const hunks = approached ? (
    file.hunks.map((hunk) => <Hunk key={`${hunk.oldStart},${hunk.newStart}`} hunk={hunk} path={file.path} />)
  ) : (
    <div style={{ height: lines * LINE_HEIGHT }} />
  );
  return (
    <section ref={watch} id={anchorOf(file)} className={styles.file} aria-label={file.path}>
      <div className={styles.header}>
        <button type="button" className={styles.toggle} aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight size={14} />
          <code>{file.oldPath ? `${file.oldPath} → ${file.path}` : file.path}</code>
          <LineCounts {...file} />
        </button>
        <CopyButton label="path" value={file.path} />
      </div>
      {open && note && <p className={styles.remark}>{note}</p>}
      {open && hunks}
    </section>
  );
});

function noteOf({ omitted, oldMode, newMode, hunks, status }: DiffFile): string | undefined {
  if (omitted === 'binary') return `A binary file was ${status}.`;
  if (omitted === 'too_large') return 'This change is too large to show. Pull the branch to see it.';
  if (oldMode && newMode && oldMode !== newMode) {
    return `Was ${MODE_NAMES[oldMode]}, and is now ${MODE_NAMES[newMode]}.`;
  }
  if (hunks.length > 0) return undefined;
  return status === 'renamed' ? 'Renamed, with no other change.' : `An empty file was ${status}.`;
}

function Hunk({ hunk, path }: { hunk: DiffHunk; path: string }): ReactElement {
  const start = hunk.newLines > 0 ? hunk.newStart : hunk.oldStart;
  return (
    <div className={styles.hunk}>
      {start > 1 && <div className={styles.heading}>{hunk.heading}</div>}
      {[...rowsOf(hunk, path).entries()].map(([position, row]) => (
        <Row key={position} row={row} />
      ))}
    </div>
  );
}

const ROW_ELEMENTS = { added: 'ins', removed: 'del', context: 'span', note: 'span' } as const;

/** Numbers and signs are drawn by CSS, so that selecting and copying takes the code alone. */
function Row({ row }: { row: DiffRow }): ReactElement {
  const Text = ROW_ELEMENTS[row.kind];
  return (
    <div className={styles.row} data-kind={row.kind}>
      <span className={styles.number} data-number={row.oldNumber} />
      <span className={styles.number} data-number={row.newNumber} />
      <Text className={styles.code}>
        {[...row.spans.entries()].map(([position, { text, token, changed }]) => (
          <span
            key={position}
            data-token={changed ? undefined : token}
            className={cx(changed && styles.changed)}
          >
            {text}
          </span>
        ))}
      </Text>
    </div>
  );
}
