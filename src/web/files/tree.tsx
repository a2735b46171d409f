import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { type FocusEvent, Fragment, type ReactElement, useState } from 'react';
import { pathIn } from '../../common/files/paths.ts';
import type { FileEntry } from '../../common/operations/files.ts';
import { api, usePagedApi } from '../api/index.ts';
import { ErrorCallout, explain, SkeletonRows } from '../ui/index.ts';
import { type Place, pollingOf } from './place.ts';
import styles from './tree.module.css';
import { indentOf, TreeRow } from './tree-row.tsx';

interface TreeProps {
  place: Place;
  /** The folders that are open. */
  open: ReadonlySet<string>;
  unsaved: string[];
  /** The folder that would take what is being dragged. */
  target: string | undefined;
  onToggle(folder: string): void;
}

function useListing(place: Place, path: string): UseInfiniteQueryResult<FileEntry[]> {
  const options = { refetchInterval: pollingOf(place), staleTime: 1000 };
  return usePagedApi(api.files.list, { ...place.where, path }, options);
}

export function Tree(props: TreeProps): ReactElement {
  const top = useListing(props.place, '');
  const [hasFocus, setHasFocus] = useState(false);
  if (top.error)
    return (
      <div className={styles.message}>
        <ErrorCallout error={top.error} />
      </div>
    );
  if (!top.data)
    return (
      <div className={styles.message}>
        <SkeletonRows />
      </div>
    );
  if (top.data.length === 0) return <p className={styles.message}>Nothing is here yet.</p>;

  /** The tree is one stop of the Tab key, and hands the focus to a row. */
  function onFocus({ target, currentTarget: tree }: FocusEvent<HTMLElement>): void {
    setHasFocus(true);
    if (target !== tree || !tree.matches(':focus-visible')) return;
    (
      tree.querySelector<HTMLElement>('[aria-selected=true]') ??
      tree.querySelector<HTMLElement>('[data-path]')
    )?.focus();
  }
  return (
    <div
      role="tree"
      aria-label="Files"
      tabIndex={hasFocus ? -1 : 0}
      className={styles.tree}
      onFocus={onFocus}
      onBlur={() => setHasFocus(false)}
    >
      <Rows {...props} folder="" />
    </div>
  );
}

function Rows({ folder, ...tree }: TreeProps & { folder: string }): ReactElement {
  const { place, open, unsaved, target, onToggle } = tree;
  const { data, error, hasNextPage, fetchNextPage } = useListing(place, folder);
  const note = {
    role: 'treeitem',
    className: styles.note,
    style: indentOf(pathIn(folder, '')),
    'data-folder': folder,
  };
  if (error || !data?.length)
    return <div {...note}>{error ? explain(error).message : data ? 'Empty' : 'Loading…'}</div>;
  return (
    <>
      {data.map((entry) => (
        <Fragment key={entry.path}>
          <TreeRow
            place={place}
            entry={entry}
            isOpen={open.has(entry.path)}
            isUnsaved={unsaved.includes(entry.path)}
            isTarget={target === entry.path}
            onToggle={() => onToggle(entry.path)}
          />
          {entry.kind === 'folder' && open.has(entry.path) && <Rows {...tree} folder={entry.path} />}
        </Fragment>
      ))}
      {hasNextPage && (
        <button type="button" {...note} onClick={() => fetchNextPage()}>
          Show more
        </button>
      )}
    </>
  );
}
