import { Copy, Download, FilePlus, FolderPlus, Pencil, Trash2, Upload } from 'lucide-react';
import type { ReactElement } from 'react';
import { api } from '../api/index.ts';
import { copyText, download, MenuItem, MenuSeparator, toastError } from '../ui/index.ts';
import { newFile, newFolder, remove, rename, type Subject } from './actions.tsx';
import type { Place } from './place.ts';
import { pickAndUpload, pickReplacement } from './uploads.ts';

interface EntryMenuProps {
  place: Place;
  entry: Subject;
  /** Called first, to put the focus where a dialog should give it back. */
  onChoice?(): void;
}

export function EntryMenuItems({ place, entry, onChoice }: EntryMenuProps): ReactElement {
  const { path, kind, locked } = entry;
  const choose = (act: () => unknown) => (): void => {
    onChoice?.();
    Promise.resolve(act()).catch(toastError);
  };
  return (
    <>
      {place.canWrite && kind === 'folder' && (
        <>
          <MenuItem icon={FilePlus} onSelect={choose(() => newFile(place, path))}>
            New file…
          </MenuItem>
          <MenuItem icon={FolderPlus} onSelect={choose(() => newFolder(place, path))}>
            New folder…
          </MenuItem>
          <MenuItem icon={Upload} onSelect={choose(() => pickAndUpload(place, path))}>
            Upload files…
          </MenuItem>
          <MenuSeparator />
        </>
      )}
      {kind === 'file' && !locked && (
        <MenuItem
          icon={Download}
          onSelect={choose(() => download(api.files.download.url({ ...place.where, path })))}
        >
          Download
        </MenuItem>
      )}
      <MenuItem icon={Copy} onSelect={choose(() => copyText(path))}>
        Copy path
      </MenuItem>
      {place.canWrite && kind === 'file' && (
        <MenuItem icon={Upload} onSelect={choose(() => pickReplacement(place, path))}>
          Replace…
        </MenuItem>
      )}
      {place.canWrite && !locked && (
        <MenuItem icon={Pencil} shortcut="F2" onSelect={choose(() => rename(place, entry))}>
          Rename or move…
        </MenuItem>
      )}
      <MenuSeparator />
      {place.canWrite && (
        <MenuItem icon={Trash2} danger onSelect={choose(() => remove(place, entry))}>
          Delete…
        </MenuItem>
      )}
    </>
  );
}
