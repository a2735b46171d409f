// A file arrives beside its place and is then renamed into it. So nobody sees half of one, and a file that
// has another name, through a hard link, is never changed.
import { type BigIntStats, linkSync, renameSync } from 'node:fs';
import { hasCode } from '../../common/errors.ts';
import { MAX_FILE_BYTES } from '../../common/files/limits.ts';
import { foldersAbove, pathIn } from '../../common/files/paths.ts';
import { outdated, wrongKind } from '../../common/files/refusals.ts';
import type { FileWrite, WriteResult } from '../../common/supervisor/files.ts';
import type { Frame } from '../../common/supervisor/frames.ts';
import type { Refusal } from '../../common/supervisor/refusal.ts';
import { atPath, type Folder, kindOf, refusalOf } from './folder.ts';
import { PartialFile } from './partial.ts';
import { revisionOf, withFile } from './reading.ts';

/** Files that have arrived wait for the disk together, which is what makes thousands of them quick. */
const MAX_SETTLING = 32;

/** A file that is refused does not stop the others. If the frames end early, the last file is not written. */
export async function writeFiles(root: string, frames: AsyncIterator<Frame>): Promise<WriteResult[]> {
  const results: Promise<WriteResult>[] = [];
  const paths: string[] = [];
  const nextFrame = async (): Promise<Frame> => {
    const { value, done } = await frames.next();
    if (done) throw new Error('The upload was cut short.');
    return value;
  };

  let frame = await nextFrame();
  while (frame.kind === 'json' && frame.value !== null) {
    const write = frame.value as FileWrite;
    let arrived = (): void => {};
    const arrival = new Promise<void>((resolve) => {
      arrived = resolve;
    });
    let hasEnded = false;
    const nextChunk = async (): Promise<Buffer | null> => {
      frame = await nextFrame();
      if (frame.kind === 'bytes') return frame.bytes;
      hasEnded = true;
      arrived();
      return null;
    };
    paths.push(write.path);
    results.push(writeFile(root, write, nextChunk).finally(arrived));
    await arrival;
    while (!hasEnded) await nextChunk();
    await results.at(-MAX_SETTLING);
  }
  const settled = await Promise.all(results);
  await flushFolders(
    root,
    paths.filter((_, index) => /created|replaced/.test(settled[index]?.outcome ?? '')),
  );
  return settled;
}

/** Each folder on the way to these files once, since any of them may be new. */
async function flushFolders(root: string, paths: string[]): Promise<void> {
  const folders = new Set(paths.flatMap((path) => ['', ...foldersAbove(path)]));
  for (const path of folders) {
    await atPath(root, { path: pathIn(path, '') }, (folder) => folder.flush()).catch((error: unknown) => {
      // A program may have moved it since.
      if (!hasCode(error, 'not_found', 'conflict')) throw error;
    });
  }
}

async function writeFile(
  root: string,
  write: FileWrite,
  nextChunk: () => Promise<Buffer | null>,
): Promise<WriteResult> {
  const { path, replaces } = write;
  const isSave = typeof replaces === 'object';
  try {
    return await atPath(root, { path, create: !isSave }, async (folder, name) => {
      const partial = new PartialFile(folder);
      try {
        for (let chunk = await nextChunk(); chunk; chunk = await nextChunk()) partial.add(chunk);
        return await settle(folder, name, write, partial);
      } finally {
        partial.close();
      }
    });
  } catch (error) {
    const isGone = isSave && hasCode(error, 'not_found');
    const { code, message, remedy } = isGone ? outdated(path, 'been removed') : refusalOf(error, path);
    return { outcome: 'refused', error: { code: code as Refusal['code'], message, remedy } };
  }
}

async function settle(
  folder: Folder,
  name: string,
  write: FileWrite,
  partial: PartialFile,
): Promise<WriteResult> {
  const { path, replaces } = write;
  const revision = partial.revision();
  const before = folder.stat(name);
  if (before && !before.isFile()) throw wrongKind(path, kindOf(before), 'file');
  const present = before && before.size <= MAX_FILE_BYTES ? await withFile(folder, name, revisionOf) : null;
  if (present === revision) return { outcome: 'unchanged', revision };
  if (before && replaces === 'nothing') return { outcome: 'kept', revision };
  if (typeof replaces === 'object' && present !== replaces.revision)
    throw outdated(path, before ? 'changed' : 'been removed');

  await partial.store(before ? Number(before.mode) : write.mode);
  if (replaces === 'nothing') {
    // Unlike a rename, this fails if the name has been taken meanwhile.
    linkSync(partial.location, folder.at(name));
  } else {
    if (replaces !== 'anything' && !isUntouched(before, folder.stat(name))) throw outdated(path, 'changed');
    renameSync(partial.location, folder.at(name));
  }
  return { outcome: before ? 'replaced' : 'created', revision };
}

function isUntouched(before: BigIntStats | undefined, now: BigIntStats | undefined): boolean {
  return (['ino', 'size', 'mtimeNs', 'ctimeNs'] as const).every((field) => before?.[field] === now?.[field]);
}
