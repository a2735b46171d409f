import { mkdirSync, renameSync } from 'node:fs';
import { readdir, rmdir, unlink } from 'node:fs/promises';
import { missing, notEmpty, taken } from '../../common/files/refusals.ts';
import type { FileRequests } from '../../common/supervisor/files.ts';
import { atPath, errnoOf, type Folder } from './folder.ts';

export function createFolder(root: string, { path }: FileRequests['createFolder']): Promise<null> {
  return atPath(root, { path, create: true }, async (folder, name) => {
    mkdirSync(folder.at(name));
    await folder.flush();
    return null;
  });
}

export function moveFile(root: string, { path, to, overwrite }: FileRequests['moveFile']): Promise<null> {
  return atPath(root, { path }, (source, name) => {
    const moved = source.stat(name);
    if (!moved) throw missing(path);
    return atPath(root, { path: to, create: true }, async (destination, newName) => {
      const present = destination.stat(newName);
      if (present && !(overwrite && present.isFile() && moved.isFile())) throw taken(to);
      renameSync(source.at(name), destination.at(newName));
      await Promise.all([source.flush(), destination.flush()]);
      return null;
    });
  });
}

export function removeFile(root: string, { path, recursive }: FileRequests['removeFile']): Promise<null> {
  return atPath(root, { path }, async (folder, name) => {
    if (!folder.stat(name)) throw missing(path);
    await remove(folder, Buffer.from(name), recursive).catch((error: unknown) => {
      throw errnoOf(error) === 'ENOTEMPTY' && !recursive ? notEmpty(path) : error;
    });
    await folder.flush();
    return null;
  });
}

/** Node's own recursive removal goes by paths, and would follow a link that took a folder's place. */
async function remove(folder: Folder, name: Buffer, recursive: boolean): Promise<void> {
  const stats = folder.stat(name);
  if (!stats) return;
  if (!stats.isDirectory()) return unlink(folder.at(name));
  if (recursive) {
    const inner = folder.enter(name);
    try {
      for (const child of await readdir(inner.at(), 'buffer')) await remove(inner, child, true);
    } finally {
      inner.close();
    }
  }
  await rmdir(folder.at(name));
}
