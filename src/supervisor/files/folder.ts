// Reaching a path without following a link. A folder is held by its descriptor, and each name is looked up
// in that, so nothing that is swapped in meanwhile can lead elsewhere. Node has no `openat`, but a path
// through `/proc/self/fd` means the same. Calls on names are synchronous: they are brief, and no other
// request can then come between a check and what rests on it.
import { type BigIntStats, closeSync, constants, fsync, lstatSync, mkdirSync, openSync } from 'node:fs';
import { promisify } from 'node:util';
import { AetherError, hasCode, messageOf } from '../../common/errors.ts';
import { nameOf, parentOf, pathIn } from '../../common/files/paths.ts';
import { missing, taken, wrongKind } from '../../common/files/refusals.ts';
import type { FileKind } from '../../common/operations/files.ts';

const AS_FOLDER = constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW;

/** Bytes, for a name that may not be UTF-8. */
type Name = string | Buffer;

export const flush = promisify(fsync);

export class Folder {
  readonly path: string;
  readonly #fd: number;

  private constructor(location: Name, path: string) {
    this.#fd = openSync(location, AS_FOLDER);
    this.path = path;
  }

  /** The caller closes it. With `create`, folders that are missing on the way are made. */
  static open(root: string, path: string, { create = false } = {}): Folder {
    let folder = new Folder(root, '');
    for (const name of path === '' ? [] : path.split('/')) {
      const above = folder;
      try {
        folder = create ? above.#enterOrMake(name) : above.enter(name);
      } finally {
        above.close();
      }
    }
    return folder;
  }

  /** What to give the system for a name in this folder, or for the folder itself. */
  at(name: Name = ''): Buffer {
    return Buffer.concat([Buffer.from(`/proc/self/fd/${this.#fd}/`), Buffer.from(name)]);
  }

  stat(name: Name): BigIntStats | undefined {
    return lstatSync(this.at(name), { bigint: true, throwIfNoEntry: false });
  }

  enter(name: Name): Folder {
    const path = pathIn(this.path, name.toString());
    try {
      return new Folder(this.at(name), path);
    } catch (error) {
      const stats = this.stat(name);
      throw stats && !stats.isDirectory() ? wrongKind(path, kindOf(stats), 'folder') : refusalOf(error, path);
    }
  }

  /** Makes the changes to its names outlast a power cut. */
  flush(): Promise<void> {
    return flush(this.#fd);
  }

  close(): void {
    closeSync(this.#fd);
  }

  #enterOrMake(name: string): Folder {
    try {
      return this.enter(name);
    } catch (error) {
      if (!hasCode(error, 'not_found')) throw error;
    }
    try {
      mkdirSync(this.at(name));
    } catch (error) {
      if (errnoOf(error) !== 'EEXIST') throw error;
    }
    return this.enter(name);
  }
}

/** Runs `work` with the folder that holds a path, and the path's last name. */
export async function atPath<Result>(
  root: string,
  { path, create }: { path: string; create?: boolean },
  work: (folder: Folder, name: string) => Promise<Result>,
): Promise<Result> {
  let folder: Folder | undefined;
  try {
    folder = Folder.open(root, parentOf(path), { create });
    return await work(folder, nameOf(path));
  } catch (error) {
    throw refusalOf(error, path);
  } finally {
    folder?.close();
  }
}

export function kindOf(stats: Pick<BigIntStats, 'isFile' | 'isDirectory' | 'isSymbolicLink'>): FileKind {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : 'special';
}

export function errnoOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

/** What a failed system call means to the member. */
export function refusalOf(error: unknown, path: string): AetherError {
  if (error instanceof AetherError) return error;
  switch (errnoOf(error)) {
    case 'ENOENT':
      return missing(path);
    case 'EEXIST':
      return taken(path);
    case 'ELOOP':
      return wrongKind(path, 'link', 'file');
    case 'ENXIO':
      return wrongKind(path, 'special', 'file');
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return new AetherError('forbidden', `The permissions of ${path}, or of a folder, do not allow this.`, {
        remedy: 'Change them with chmod in a terminal.',
      });
    case 'ENOSPC':
    case 'EDQUOT':
      return new AetherError('unavailable', `The disk has no room for ${path}.`, {
        remedy: 'Delete something, or ask an admin for more space.',
      });
    default:
      return new AetherError('conflict', `${path}: ${messageOf(error).replace(/^E\w+: |, .*/gs, '')}.`);
  }
}
