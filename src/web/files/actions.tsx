// Creating, moving and deleting, each with what it asks first.
import { Text } from '@codemirror/state';
import { hasCode } from '../../common/errors.ts';
import { isWithin, nameOf, parentOf, pathIn } from '../../common/files/paths.ts';
import { taken } from '../../common/files/refusals.ts';
import type { FileEntry } from '../../common/operations/files.ts';
import { api } from '../api/index.ts';
import { askToConfirm, openDialog, toast, toastError } from '../ui/index.ts';
import { PathDialog } from './path-dialog.tsx';
import { afterChange, type Place } from './place.ts';

export type Subject = Pick<FileEntry, 'path' | 'kind' | 'locked'>;

export function commitNotice({ where }: Place): string | undefined {
  return where.branch && `This makes a commit on ${where.branch}.`;
}

export function newFile(place: Place, folder: string): void {
  const { where, drafts } = place;
  async function create(path: string): Promise<void> {
    const existing = await api.files.get({ ...where, path }).catch((error: unknown) => {
      if (!hasCode(error, 'not_found')) throw error;
    });
    if (existing) throw taken(path);
    if (!where.branch)
      return afterChange(place, await api.files.upload({ ...where, path }, { body: '' }), path);
    // Its first commit should hold its text.
    drafts.set(path, drafts.get(path) ?? { base: { revision: null, text: '' }, doc: Text.empty });
    place.show(path);
  }
  openDialog((close) => (
    <PathDialog
      title="New file"
      submitLabel="Create"
      initial={pathIn(folder, '')}
      save={create}
      onClose={close}
    />
  ));
}

export function newFolder(place: Place, folder: string): void {
  async function create(path: string): Promise<void> {
    await afterChange(place, await api.files.createFolder({ ...place.where, path }));
    place.reveal(path);
  }
  openDialog((close) => (
    <PathDialog
      title="New folder"
      description={commitNotice(place)}
      submitLabel="Create"
      initial={pathIn(folder, '')}
      save={create}
      onClose={close}
    />
  ));
}

export function rename(place: Place, { path }: Subject): void {
  openDialog((close) => (
    <PathDialog
      title={`Rename or move ${nameOf(path)}`}
      description={commitNotice(place)}
      submitLabel="Move"
      initial={path}
      save={(to) => move(place, path, to)}
      onClose={close}
    />
  ));
}

/** For a row that was dropped on a folder. */
export async function moveInto(place: Place, path: string, folder: string): Promise<void> {
  const to = pathIn(folder, nameOf(path));
  const what = `${nameOf(path)} to ${folder || place.label}`;
  const description = commitNotice(place);
  if (description) {
    const isWanted = await askToConfirm({
      title: `Move ${what}?`,
      description,
      confirmLabel: 'Move',
      danger: false,
    });
    return isWanted ? move(place, path, to) : undefined;
  }
  await move(place, path, to);
  const moved = { ...place, file: shownAfterMove(place, path, to) };
  toast(`Moved ${what}`, {
    action: { label: 'Undo', run: () => void move(moved, to, path).catch(toastError) },
  });
}

function shownAfterMove({ file }: Place, path: string, to: string): string | undefined {
  return file !== undefined && isWithin(file, path) ? to + file.slice(path.length) : file;
}

async function move(place: Place, path: string, to: string): Promise<void> {
  const changed = await api.files.move({ ...place.where, path, to });
  if (!changed.commit?.proposed) place.drafts.move(path, to);
  place.reveal(parentOf(to));
  await afterChange(place, changed, shownAfterMove(place, path, to));
}

export async function remove(place: Place, { path, kind }: Subject): Promise<void> {
  const unsaved = place.drafts.within(path);
  const description = [
    kind === 'folder' && 'All that it holds is deleted with it.',
    unsaved.length > 0 && 'Your unsaved edits are discarded.',
    commitNotice(place) ?? 'This cannot be undone.',
  ]
    .filter(Boolean)
    .join(' ');
  if (!(await askToConfirm({ title: `Delete ${nameOf(path)}?`, description, confirmLabel: 'Delete' })))
    return;
  const changed = await api.files.delete({ ...place.where, path, recursive: kind === 'folder' });
  for (const draft of unsaved) place.drafts.set(draft, undefined);
  await afterChange(
    place,
    changed,
    place.file !== undefined && isWithin(place.file, path) ? null : undefined,
  );
}
