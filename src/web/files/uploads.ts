// Files and folders from the member's own machine.
import { headerLine, inBatches } from '../../common/files/batch.ts';
import { MAX_FILE_BYTES } from '../../common/files/limits.ts';
import { nameOf, pathIn } from '../../common/files/paths.ts';
import { tooLarge } from '../../common/files/refusals.ts';
import type { Changed, WrittenFile } from '../../common/operations/files.ts';
import { api } from '../api/index.ts';
import { askToConfirm, pickFiles, toast } from '../ui/index.ts';
import { commitNotice } from './actions.tsx';
import { afterChange, type Place, refresh } from './place.ts';

const MAX_NAMED = 5;

interface Upload {
  /** In the place. */
  path: string;
  size: number;
  file: File;
}

interface Sent extends Changed {
  items: WrittenFile[];
}

export async function pickAndUpload(place: Place, folder: string): Promise<void> {
  const files = await pickFiles({ multiple: true });
  await upload(
    place,
    folder,
    files.map((file) => ({ path: pathIn(folder, file.name), size: file.size, file })),
  );
}

export async function pickReplacement(place: Place, path: string): Promise<void> {
  const [file] = await pickFiles();
  if (!file) return;
  const sent = await send(place, [{ path, size: file.size, file }], { commit: null, overwrite: true });
  report(sent.items);
  await afterChange(place, sent);
}

/** Must be called during the drop, after which the browser empties `dropped`. */
export async function uploadDropped(place: Place, folder: string, dropped: DataTransfer): Promise<void> {
  const found = [...dropped.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry) return filesOf(entry, folder);
    return file ? [{ path: pathIn(folder, file.name), size: file.size, file }] : [];
  });
  await upload(place, folder, (await Promise.all(found)).flat());
}

async function filesOf(entry: FileSystemEntry, folder: string): Promise<Upload[]> {
  const path = pathIn(folder, entry.name);
  if (entry.name === '.git') return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path, size: file.size, file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Upload[][] = [];
  // The browser gives a folder's entries a hundred at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map((inner) => filesOf(inner, path)))));
  }
}

async function upload(place: Place, folder: string, uploads: Upload[]): Promise<void> {
  if (uploads.length === 0) return;
  const description = commitNotice(place);
  const title = `Upload ${describe(uploads)} to ${folder || place.label}?`;
  if (description && !(await askToConfirm({ title, description, confirmLabel: 'Upload', danger: false })))
    return;

  let sent = await send(place, uploads, { commit: null, overwrite: false });
  const kept = new Set(sent.items.filter(({ outcome }) => outcome === 'kept').map(({ path }) => path));
  const differing = uploads.filter(({ path }) => kept.has(path));
  if (differing.length > 0 && (await askToReplace(differing))) {
    const replaced = await send(place, differing, { commit: sent.commit, overwrite: true });
    sent = { ...replaced, items: [...sent.items, ...replaced.items] };
  }
  report(sent.items);
  place.reveal(folder);
  await afterChange(place, sent);
}

function askToReplace(differing: Upload[]): Promise<boolean> {
  const named = differing.slice(0, MAX_NAMED).map(({ path }) => path);
  const rest = differing.length > MAX_NAMED ? ` and ${differing.length - MAX_NAMED} more` : '';
  return askToConfirm({
    title: `Replace ${describe(differing)}?`,
    description: `Something different is already at ${named.join(', ')}${rest}.`,
    confirmLabel: 'Replace',
  });
}

/** What follows a `commit` that was only proposed goes to its branch. */
async function send(place: Place, uploads: Upload[], given: Changed & { overwrite: boolean }): Promise<Sent> {
  const large = uploads.find(({ size }) => size > MAX_FILE_BYTES);
  if (large) throw tooLarge(large.path);
  const stopping = new AbortController();
  const cancel = (): void => stopping.abort(new Error('The upload was cancelled.'));
  const dismiss = toast(`Uploading ${describe(uploads)}`, {
    tone: 'progress',
    action: { label: 'Cancel', run: cancel },
  });
  const sent: Sent = { items: [], commit: given.commit };
  try {
    for (const batch of inBatches(uploads, '')) {
      const body = new Blob(batch.flatMap((one) => [headerLine(one), one.file]));
      const input = {
        ...place.where,
        branch: sent.commit?.branch ?? place.where.branch,
        overwrite: given.overwrite,
      };
      const { items, commit } = await api.files.uploadMany(input, { body, signal: stopping.signal });
      sent.items.push(...items);
      sent.commit ??= commit;
    }
    return sent;
  } catch (error) {
    void refresh(place.where);
    throw error;
  } finally {
    dismiss();
  }
}

function report(items: WrittenFile[]): void {
  const refused = items.filter(({ outcome }) => outcome === 'refused');
  const arrived = items.filter(({ outcome }) => outcome !== 'refused' && outcome !== 'kept');
  if (arrived.length > 0) toast(`Uploaded ${describe(arrived)}`);
  if (refused.length > 0)
    toast(`Could not upload ${describe(refused)}`, { tone: 'danger', description: refused[0]?.reason });
}

function describe(files: { path: string }[]): string {
  return files.length === 1 ? nameOf(files[0]?.path ?? '') : `${files.length} files`;
}
