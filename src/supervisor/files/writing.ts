// A file arrives beside its place and is then renamed into it. So nobody sees half of one, and a file that
// has another name, through a hard link, is never changed.
import { createHash, randomUUID } from 'node:crypto';
import {
  type BigIntStats,
  closeSync,
  fchmodSync,
  linkSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { hasCode } from '../../common/errors.ts';
import { MAX_FILE_BYTES, PARTIAL_PREFIX } from '../../common/files/limits.ts';
import { outdated, wrongKind } from '../../common/files/refusals.ts';
import type { FileWrite, WriteResult } from '../../common/supervisor/files.ts';
import type { Frame } from '../../common/supervisor/frames.ts';
import type { Refusal } from '../../common/supervisor/refusal.ts';
import { atPath, type Folder, flush, kindOf, refusalOf } from './folder.ts';
import { revisionOf, withFile } from './reading.ts';

/** Files that have arrived wait for the disk together, which is what makes thousands of them quick. */
const MAX_SETTLING = 32;

interface Arrived {
  fd: number;
  partial: Buffer;
  revision: string;
}

/** A file that is refused does not stop the others. If the frames end early, the last file is not written. */
export async function writeFiles(root: string, frames: AsyncIterator<Frame>): Promise<WriteResult[]> {
  const results: Promise<WriteResult>[] = [];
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
    results.push(writeFile(root, write, nextChunk).finally(arrived));
    await arrival;
    while (!hasEnded) await nextChunk();
    await results.at(-MAX_SETTLING);
  }
  return Promise.all(results);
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
      const partial = folder.at(PARTIAL_PREFIX + randomUUID());
      const fd = openSync(partial, 'wx', 0o600);
      try {
        const hash = createHash('sha256');
        for (let chunk = await nextChunk(); chunk; chunk = await nextChunk()) {
          hash.update(chunk);
          writeFileSync(fd, chunk);
        }
        return await settle(folder, name, write, { fd, partial, revision: hash.digest('hex') });
      } finally {
        closeSync(fd);
        rmSync(partial, { force: true });
      }
    });
  } catch (error) {
    const isGone = isSave && hasCode(error, 'not_found');
    const { code, message, remedy } = isGone ? outdated(path, 'been removed') : refusalOf(error, path);
    return { outcome: 'refused', error: { code: code as Refusal['code'], message, remedy } };
  }
}

async function settle(folder: Folder, name: string, write: FileWrite, file: Arrived): Promise<WriteResult> {
  const { path, replaces } = write;
  const { fd, partial, revision } = file;
  const before = folder.stat(name);
  if (before && !before.isFile()) throw wrongKind(path, kindOf(before), 'file');
  const present = before && before.size <= MAX_FILE_BYTES ? await withFile(folder, name, revisionOf) : null;
  if (present === revision) return { outcome: 'unchanged', revision };
  if (before && replaces === 'nothing') return { outcome: 'kept', revision };
  if (typeof replaces === 'object' && present !== replaces.revision)
    throw outdated(path, before ? 'changed' : 'been removed');

  fchmodSync(fd, (before ? Number(before.mode) : write.mode) & 0o777);
  await flush(fd);
  if (replaces === 'nothing') {
    // Unlike a rename, this fails if the name has been taken meanwhile.
    linkSync(partial, folder.at(name));
    rmSync(partial);
  } else {
    if (replaces !== 'anything' && !isUntouched(before, folder.stat(name))) throw outdated(path, 'changed');
    renameSync(partial, folder.at(name));
  }
  await folder.flush();
  return { outcome: before ? 'replaced' : 'created', revision };
}

function isUntouched(before: BigIntStats | undefined, now: BigIntStats | undefined): boolean {
  return (['ino', 'size', 'mtimeNs', 'ctimeNs'] as const).every((field) => before?.[field] === now?.[field]);
}
