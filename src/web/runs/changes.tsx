import { FileDiff } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Diff } from '../../common/runs/diff.ts';
import { Callout, EmptyState } from '../ui/index.ts';
import styles from './changes.module.css';
import { anchorOf, FileChanges, StatusIcon } from './file-changes.tsx';
import { countFiles, LineCounts } from './run-state.tsx';

export function Changes({ diff, live }: { diff: Diff; live: boolean }): ReactElement {
  const { files, stats } = diff;
  if (files.length === 0) {
    return live ? (
      <EmptyState
        icon={FileDiff}
        title="No changes yet"
        description="Files show here as the agent edits them."
      />
    ) : (
      <EmptyState icon={FileDiff} title="No changes" description="The run left every file as it was." />
    );
  }
  return (
    <div className={styles.changes}>
      <nav className={styles.index} aria-label="Changed files">
        <h2>{countFiles(stats.files)} changed</h2>
        {files.map((file) => (
          <button
            key={file.path}
            type="button"
            title={file.path}
            onClick={() => document.getElementById(anchorOf(file))?.scrollIntoView()}
          >
            <StatusIcon status={file.status} />
            <FileName path={file.path} />
            <LineCounts {...file} />
          </button>
        ))}
      </nav>
      <div className={styles.files}>
        {files.map((file) => (
          <FileChanges key={file.path} file={file} />
        ))}
        {diff.truncated && (
          <Callout title={`These are the first ${countFiles(files.length)}.`}>
            To see the rest, pull the branch once it is published.
          </Callout>
        )}
      </div>
    </div>
  );
}

function FileName({ path }: { path: string }): ReactElement {
  const cut = path.lastIndexOf('/');
  return (
    <span className={styles.name}>
      {path.slice(cut + 1)} {cut > 0 && <small>{path.slice(0, cut)}</small>}
    </span>
  );
}
