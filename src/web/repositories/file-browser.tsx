// The folders and files of a branch.
import { Link } from '@tanstack/react-router';
import { File, FileSymlink, Folder, FolderGit2 } from 'lucide-react';
import { Fragment, lazy, type ReactElement, Suspense } from 'react';
import { formatBytes } from '../../common/bytes.ts';
import type { TreeEntry, Workspace } from '../../common/operations/workspaces.ts';
import { api, usePagedApi } from '../api/index.ts';
import { type Column, Item, Loaded, LoadMore, SkeletonRows, Table } from '../ui/index.ts';
import { BranchPicker } from './history.tsx';
import styles from './workspace.module.css';

const FileView = lazy(async () => ({ default: (await import('./file-view.tsx')).FileView }));

const ICONS = { file: File, folder: Folder, link: FileSymlink, submodule: FolderGit2 };

interface Place {
  branch: string;
  /** The folder that is listed, unless a file is shown. */
  path: string;
  file: string | undefined;
}

interface Props {
  workspace: Workspace;
  place: Place;
}

export function FileBrowser({
  workspace,
  place,
  onPick,
}: Props & { onPick(branch: string): void }): ReactElement {
  const { branch, path, file } = place;
  const parts = (file ?? path).split('/').filter(Boolean);
  const trail = ['', ...parts.map((_, index) => parts.slice(0, index + 1).join('/'))];
  const nameOf = (step: string): string => step.split('/').at(-1) || workspace.name;
  return (
    <>
      <div className={styles.location}>
        <BranchPicker workspace={workspace} branch={branch} onPick={onPick} />
        <nav aria-label="Path">
          {trail.slice(0, -1).map((step) => (
            <Fragment key={step}>
              <Link to="." search={{ view: 'files', branch, path: step }}>
                {nameOf(step)}
              </Link>
              {' / '}
            </Fragment>
          ))}
          <strong>{nameOf(trail.at(-1) ?? '')}</strong>
        </nav>
      </div>
      {file === undefined ? (
        <Entries workspace={workspace} place={place} />
      ) : (
        <Suspense fallback={<SkeletonRows />}>
          <FileView id={workspace.id} branch={branch} path={file} />
        </Suspense>
      )}
    </>
  );
}

function Entries({ workspace: { id }, place: { branch, path } }: Props): ReactElement {
  const entries = usePagedApi(api.workspaces.files, { id, branch, path, limit: 200 }, { watch: id });
  const nameCell = ({ kind, path: entry }: TreeEntry): ReactElement => {
    const [Icon, name] = [ICONS[kind], entry.split('/').at(-1)];
    const link = (
      <Link to="." search={{ view: 'files', branch, [kind === 'folder' ? 'path' : 'file']: entry }}>
        {name}
      </Link>
    );
    return <Item leading={<Icon />} title={kind === 'folder' || kind === 'file' ? link : name} />;
  };
  const columns: Column<TreeEntry>[] = [
    { header: 'Name', cell: nameCell },
    {
      header: 'Size',
      width: 100,
      cell: ({ kind, size }) => (kind === 'file' ? formatBytes(size ?? 0) : kind),
    },
  ];
  return (
    <>
      <Loaded query={entries}>
        {(items) => (
          <Table
            label="Files"
            rows={items.map((entry) => ({ ...entry, id: entry.path }))}
            columns={columns}
          />
        )}
      </Loaded>
      <LoadMore query={entries} />
    </>
  );
}
