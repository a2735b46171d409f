import { ChevronLeft, ChevronRight, Folder } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { api, useAction, useApi, useMe, usePagedApi } from '../api/index.ts';
import { FormDialog, IconButton, Item, Loaded, LoadMore, toast } from '../ui/index.ts';
import styles from './move-dialog.module.css';
import { nameOf } from './resource-types.tsx';

/** Browses folders. The trail is empty at the top, which lists one's own folder and those shared with one. */
export function MoveDialog({ resource, onClose }: { resource: Resource; onClose(): void }): ReactElement {
  const me = useMe();
  const [trail, setTrail] = useState<Resource[]>([]);
  const folder = trail.at(-1);
  const place = folder ? nameOf(folder, me.id) : 'Library';
  const move = useAction(api.resources.move, {
    inlineError: true,
    onSuccess: () => {
      toast(`Moved “${resource.name}” to “${place}”`);
      onClose();
    },
  });
  return (
    <FormDialog
      title={`Move “${resource.name}”`}
      description="It will follow the sharing of the folder that you move it to."
      submitLabel="Move here"
      disabled={!folder?.actions.includes('edit') || folder.id === resource.parentId}
      onSubmit={() => folder && move.mutate({ id: resource.id, folderId: folder.id })}
      pending={move.isPending}
      error={move.error}
      onClose={onClose}
    >
      <div className={styles.browser}>
        <div className={styles.place}>
          <IconButton
            size="sm"
            icon={ChevronLeft}
            label="Up one folder"
            disabled={!folder}
            onClick={() => setTrail(trail.slice(0, -1))}
          />
          <strong aria-live="polite">{place}</strong>
        </div>
        <Folders parent={folder} except={resource.id} onOpen={(next) => setTrail([...trail, next])} />
      </div>
    </FormDialog>
  );
}

interface FoldersProps {
  parent: Resource | undefined;
  except: string;
  onOpen(folder: Resource): void;
}

function Folders({ parent, except, onOpen }: FoldersProps): ReactElement {
  const me = useMe();
  const home = useApi(api.resources.get, { id: me.homeFolderId }).data;
  const folders = usePagedApi(api.resources.list, {
    types: ['folder'],
    ...(parent ? { parentId: parent.id } : { view: 'shared' }),
  });
  const first = home && !parent ? [home] : [];
  return (
    <div className={styles.folders}>
      <Loaded query={folders}>
        {(items) => {
          const shown = [...first, ...items].filter(({ id }) => id !== except);
          if (shown.length === 0) return <p>No folders inside</p>;
          return shown.map((folder) => (
            <button key={folder.id} type="button" className={styles.folder} onClick={() => onOpen(folder)}>
              <Item
                leading={<Folder />}
                title={nameOf(folder, me.id)}
                trailing={<ChevronRight size={14} />}
              />
            </button>
          ));
        }}
      </Loaded>
      <LoadMore query={folders} />
    </div>
  );
}
