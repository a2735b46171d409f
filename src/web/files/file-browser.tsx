import { useNavigate, useSearch } from '@tanstack/react-router';
import { FilePlus, Files, FolderPlus, Search, Upload } from 'lucide-react';
import { lazy, type ReactElement, type ReactNode, Suspense, useCallback, useEffect, useState } from 'react';
import { foldersAbove, parentOf } from '../../common/files/paths.ts';
import type { FilePlace } from '../../common/operations/files.ts';
import { useMe, useWatch } from '../api/index.ts';
import { cx, EmptyState, IconButton, openDialog, SkeletonRows, toastError, useStore } from '../ui/index.ts';
import { newFile, newFolder } from './actions.tsx';
import { BranchSearch } from './branch-search.tsx';
import { draftsOf } from './drafts.ts';
import { useDropping } from './dropping.ts';
import styles from './files.module.css';
import { type Place, refresh } from './place.ts';
import treeStyles from './tree.module.css';
import { Tree } from './tree.tsx';
import { pickAndUpload } from './uploads.ts';

const FilePane = lazy(async () => ({ default: (await import('./file-pane.tsx')).FilePane }));

interface FileBrowserProps extends Pick<Place, 'label' | 'canWrite' | 'isRunning'> {
  /** With a workspace, it must name the branch. */
  where: FilePlace;
  /** Goes above the tree, in place of the label. */
  heading?: ReactNode;
  /** Takes the place of the tree, where no files are left but drafts may be. */
  absent?: ReactNode;
  className?: string;
}

/** The address holds the `file` that is shown, and maybe a `line` of it or the `path` of a folder to open. */
export function FileBrowser(props: FileBrowserProps): ReactElement {
  const { where, label, canWrite, isRunning, heading, absent, className } = props;
  const navigate = useNavigate();
  const search: { file?: unknown; path?: unknown; line?: unknown } = useSearch({ strict: false });
  const file = search.file === undefined ? undefined : String(search.file);
  const line = typeof search.line === 'number' ? search.line : undefined;
  const { open, reveal, toggle } = useOpenFolders(
    file === undefined ? String(search.path ?? '') : parentOf(file),
  );
  const drafts = draftsOf(useMe().id, where);
  const unsaved = useStore(drafts.paths);
  useWatch(where.workspaceId ?? where.runId, () => refresh(where));

  const page = location.pathname;
  const show: Place['show'] = (next, branch = where.branch) => {
    // An upload or an undo may end after the member has gone elsewhere.
    if (location.pathname !== page) return;
    void navigate({
      to: '.',
      search: (now: object) => ({ ...now, branch, path: undefined, line: undefined, file: next }),
    });
  };
  const place: Place = { where, label, canWrite, isRunning, drafts, file, line, show, reveal };
  const { over, handlers } = useDropping(place);
  const folder = parentOf(file ?? '');

  return (
    <div
      className={cx(styles.browser, className)}
      data-shows={file === undefined ? 'tree' : 'file'}
      {...handlers}
    >
      <div className={styles.side} data-target={over === '' || undefined}>
        <div className={styles.bar}>
          <div className={styles.title}>{heading ?? <strong>{label}</strong>}</div>
          {where.workspaceId && <SearchButton workspaceId={where.workspaceId} branch={where.branch} />}
          {canWrite && (
            <>
              <IconButton size="sm" icon={FilePlus} label="New file" onClick={() => newFile(place, folder)} />
              <IconButton
                size="sm"
                icon={FolderPlus}
                label="New folder"
                onClick={() => newFolder(place, folder)}
              />
              <IconButton
                size="sm"
                icon={Upload}
                label="Upload files"
                onClick={() => pickAndUpload(place, '').catch(toastError)}
              />
            </>
          )}
        </div>
        <div className={styles.scroller}>
          {absent ? (
            <p className={treeStyles.message}>{absent}</p>
          ) : (
            <Tree place={place} open={open} unsaved={unsaved ?? []} target={over} onToggle={toggle} />
          )}
        </div>
        {unsaved && unsaved.length > 0 && <Unsaved paths={unsaved} onPick={show} />}
      </div>
      <div className={styles.main} data-folder={folder}>
        {file === undefined ? (
          !absent && (
            <EmptyState
              icon={Files}
              title="Choose a file"
              description={canWrite && 'Or drop files and folders here to upload them.'}
            />
          )
        ) : (
          <Suspense fallback={<SkeletonRows />}>
            {unsaved && <FilePane key={`${where.branch}:${file}`} place={place} path={file} />}
          </Suspense>
        )}
      </div>
    </div>
  );
}

function SearchButton(props: { workspaceId: string; branch: string | undefined }): ReactElement {
  const open = (): void => openDialog((close) => <BranchSearch {...props} onClose={close} />);
  return <IconButton size="sm" icon={Search} label="Find a file or text" onClick={open} />;
}

interface OpenFolders {
  open: ReadonlySet<string>;
  reveal(folder: string): void;
  toggle(folder: string): void;
}

function useOpenFolders(wanted: string): OpenFolders {
  const [open, setOpen] = useState<ReadonlySet<string>>(new Set());
  const reveal = useCallback(
    (folder: string) => setOpen((now) => new Set([...now, ...foldersAbove(folder), folder])),
    [],
  );
  useEffect(() => reveal(wanted), [reveal, wanted]);
  const toggle = (folder: string): void => {
    const next = new Set(open);
    if (!next.delete(folder)) next.add(folder);
    setOpen(next);
  };
  return { open, reveal, toggle };
}

/** A draft stays within reach when its folder is closed, its file is gone or its run has ended. */
function Unsaved({ paths, onPick }: { paths: string[]; onPick(path: string): void }): ReactElement {
  return (
    <nav className={styles.unsaved} aria-label="Unsaved files">
      <h2>Unsaved</h2>
      {paths.map((path) => (
        <button key={path} type="button" className={treeStyles.row} onClick={() => onPick(path)}>
          <span className={treeStyles.dot} />
          <span className={treeStyles.name}>{path}</span>
        </button>
      ))}
    </nav>
  );
}
