import { FolderInput, Link2, Pencil, Trash2, Users } from 'lucide-react';
import type { ReactElement } from 'react';
import { actionsOfType, LIBRARY_TYPES } from '../../common/access/actions.ts';
import type { Person } from '../../common/operations/fields.ts';
import type { Resource } from '../../common/operations/resources.ts';
import { copyLink, ShareDialog } from '../access/index.ts';
import { api, queryClient } from '../api/index.ts';
import { MenuItem, MenuSeparator, NameDialog, openDialog, toast, toastError } from '../ui/index.ts';
import type { ResourceRef } from './feature.ts';
import { MoveDialog } from './move-dialog.tsx';
import { hrefOf } from './resource-types.tsx';

/** Any feature's list may show a resource, so all is refetched except answers that never go stale. */
function refreshLists(): Promise<void> {
  return queryClient.invalidateQueries({ predicate: (query) => query.isStale() });
}

export function mayRename({ type, actions, isHome }: Resource): boolean {
  const needed = actionsOfType(type).includes('edit') ? 'edit' : 'manage';
  return actions.includes(needed) && !isHome;
}

function linkTo(resource: ResourceRef): string {
  return location.origin + hrefOf(resource);
}

/** Opens the share dialog, with `person` filled in if given. */
export function shareResource(resource: Resource, person?: Person): void {
  openDialog((close) => (
    <ShareDialog resource={resource} link={linkTo(resource)} person={person} onClose={close} />
  ));
}

function renameResource({ id, type, name }: Resource): void {
  const save = (next: string): Promise<void> => api.resources.rename({ id, name: next }).then(refreshLists);
  openDialog((close) => (
    <NameDialog title={`Rename ${type}`} submitLabel="Rename" initial={name} save={save} onClose={close} />
  ));
}

function moveResource(resource: Resource): void {
  openDialog((close) => <MoveDialog resource={resource} onClose={close} />);
}

export async function restoreResource({ id, name }: Resource): Promise<void> {
  try {
    await api.resources.restore({ id });
    toast(`Restored “${name}”`);
    await refreshLists();
  } catch (error) {
    toastError(error);
  }
}

async function trashResource(resource: Resource, onTrashed?: () => unknown): Promise<void> {
  try {
    await api.resources.trash({ id: resource.id });
    toast(`Moved “${resource.name}” to the trash`, {
      action: { label: 'Undo', run: () => restoreResource(resource) },
    });
    await onTrashed?.();
    await refreshLists();
  } catch (error) {
    toastError(error);
  }
}

interface ResourceMenuItemsProps {
  resource: Resource;
  onTrashed?(): unknown;
}

/** Share, copy link, rename, move and trash, as far as the member may. Goes inside a `Menu`. */
export function ResourceMenuItems({ resource, onTrashed }: ResourceMenuItemsProps): ReactElement {
  const mayShare = resource.actions.includes('share');
  const mayMove = mayShare && !resource.isHome && LIBRARY_TYPES.includes(resource.type);
  const mayTrash = resource.actions.includes('delete') && !resource.isHome;
  return (
    <>
      {mayShare && (
        <MenuItem icon={Users} onSelect={() => shareResource(resource)}>
          Share…
        </MenuItem>
      )}
      <MenuItem icon={Link2} onSelect={() => copyLink(linkTo(resource))}>
        Copy link
      </MenuItem>
      {mayRename(resource) && (
        <MenuItem icon={Pencil} onSelect={() => renameResource(resource)}>
          Rename…
        </MenuItem>
      )}
      {mayMove && (
        <MenuItem icon={FolderInput} onSelect={() => moveResource(resource)}>
          Move to…
        </MenuItem>
      )}
      <MenuSeparator />
      {mayTrash && (
        <MenuItem icon={Trash2} danger onSelect={() => trashResource(resource, onTrashed)}>
          Move to trash
        </MenuItem>
      )}
    </>
  );
}
