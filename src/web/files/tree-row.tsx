import { ChevronRight, Ellipsis, File, FileQuestion, FileSymlink, FolderGit2, Lock } from 'lucide-react';
import {
  type CSSProperties,
  type KeyboardEvent,
  type MouseEvent,
  type ReactElement,
  useEffect,
  useRef,
  useState,
} from 'react';
import { foldersAbove, nameOf, parentOf } from '../../common/files/paths.ts';
import type { FileEntry } from '../../common/operations/files.ts';
import { Menu, toastError } from '../ui/index.ts';
import { remove, rename } from './actions.tsx';
import { EntryMenuItems } from './entry-menu.tsx';
import type { Place } from './place.ts';
import styles from './tree.module.css';
import { rowAfterKey } from './tree-keys.ts';

const ICONS = {
  file: File,
  folder: ChevronRight,
  link: FileSymlink,
  submodule: FolderGit2,
  special: FileQuestion,
};

interface RowProps {
  place: Place;
  entry: FileEntry;
  isOpen: boolean;
  isUnsaved: boolean;
  /** Whether what is being dragged would land in this folder. */
  isTarget: boolean;
  onToggle(): void;
}

export function indentOf(path: string): CSSProperties {
  return { '--depth': foldersAbove(path).length } as CSSProperties;
}

export function TreeRow({ place, entry, isOpen, isUnsaved, isTarget, onToggle }: RowProps): ReactElement {
  const { path, kind, locked } = entry;
  const row = useRef<HTMLDivElement>(null);
  const [hasMenu, setHasMenu] = useState(false);
  const isFolder = kind === 'folder';
  const isShown = place.file === path;
  const Icon = locked ? Lock : ICONS[kind];
  const activate = (): void => (isFolder ? onToggle() : place.show(path));
  useEffect(() => {
    if (isShown) row.current?.scrollIntoView({ block: 'nearest' });
  }, [isShown]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.target !== event.currentTarget) return;
    const { key } = event;
    if (key === 'Enter' || key === ' ' || (isFolder && key === (isOpen ? 'ArrowLeft' : 'ArrowRight')))
      activate();
    else if (key === 'F2' && place.canWrite && !locked) rename(place, entry);
    else if ((key === 'Delete' || (key === 'Backspace' && event.metaKey)) && place.canWrite)
      remove(place, entry).catch(toastError);
    else {
      const next = rowAfterKey(event);
      if (!next) return;
      next.focus();
    }
    event.preventDefault();
  }

  function openMenu(event: MouseEvent): void {
    event.preventDefault();
    event.stopPropagation();
    setHasMenu(true);
  }

  function closeMenu(): void {
    row.current?.focus();
    setHasMenu(false);
  }

  // A menu for each of a thousand rows would be slow, so only an open one exists.
  const more = (
    <button
      type="button"
      tabIndex={-1}
      className={styles.more}
      aria-label={`Actions on ${nameOf(path)}`}
      onClick={hasMenu ? undefined : openMenu}
    >
      <Ellipsis size={14} />
    </button>
  );
  return (
    <div
      ref={row}
      role="treeitem"
      tabIndex={-1}
      className={styles.row}
      style={indentOf(path)}
      aria-label={[nameOf(path), locked && 'locked', isUnsaved && 'unsaved'].filter(Boolean).join(', ')}
      aria-level={foldersAbove(path).length + 1}
      aria-expanded={isFolder ? isOpen : undefined}
      aria-selected={isShown}
      data-path={path}
      data-folder={isFolder ? path : parentOf(path)}
      data-target={isTarget || undefined}
      draggable={place.canWrite && !locked}
      onClick={({ target }) =>
        row.current?.contains(target as Node) && !(target as Element).closest('button') && activate()
      }
      onContextMenu={openMenu}
      onKeyDown={onKeyDown}
    >
      <Icon size={14} />
      <span className={styles.name} title={nameOf(path)}>
        {nameOf(path)}
      </span>
      {isUnsaved && <span className={styles.dot} />}
      {hasMenu ? (
        <Menu open onOpenChange={closeMenu} trigger={more} align="start">
          <EntryMenuItems place={place} entry={entry} onChoice={closeMenu} />
        </Menu>
      ) : (
        more
      )}
    </div>
  );
}
