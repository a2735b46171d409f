// The files of a folder on this machine, to be uploaded.
import { isUtf8 } from 'node:buffer';
import { accessSync, constants, lstatSync, readdirSync, readFileSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes } from '../common/bytes.ts';
import { AetherError } from '../common/errors.ts';
import { type BatchHeader, headerLine } from '../common/files/batch.ts';
import { MAX_FILE_BYTES } from '../common/files/limits.ts';
import { pathIn } from '../common/files/paths.ts';

/** Small files are sent together, since each piece of a request costs as much as a file does. */
const PIECE_BYTES = 256 * 1024;

export interface LocalFolder {
  files: BatchHeader[];
  /** A folder stands for all that it holds, and ends with a slash. */
  leftOut: { path: string; reason: string }[];
}

/** `excluded` gives the reason to leave a path out, and is asked before anything of it is read. */
export function surveyFolder(dir: string, excluded: (path: string) => string | null): LocalFolder {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory())
    throw new AetherError('unreadable_file', `There is no folder at ${dir}.`);
  const found: LocalFolder = { files: [], leftOut: [] };
  const visit = (folder: string): void => {
    for (const name of readdirSync(join(dir, folder), 'buffer').sort(Buffer.compare)) {
      const path = pathIn(folder, name.toString());
      const stats = isUtf8(name) ? lstatSync(join(dir, path), { throwIfNoEntry: false }) : undefined;
      const reason = excluded(path) ?? faultOf(join(dir, path), stats);
      if (reason !== null) found.leftOut.push({ path: stats?.isDirectory() ? `${path}/` : path, reason });
      else if (stats?.isFile()) found.files.push({ path, size: stats.size, mode: stats.mode & 0o777 });
      else visit(path);
    }
  };
  visit('');
  return found;
}

function faultOf(location: string, stats: Stats | undefined): string | null {
  if (!stats) return 'unreadable name';
  if (stats.isSymbolicLink()) return 'link';
  if (!stats.isFile() && !stats.isDirectory()) return 'socket, pipe or device';
  if (stats.size > MAX_FILE_BYTES) return `larger than ${formatBytes(MAX_FILE_BYTES)}`;
  try {
    accessSync(location, constants.R_OK);
    return null;
  } catch {
    return 'no permission to read';
  }
}

/** The body of an upload that puts these files of `dir` into a place's `folder`. */
export async function* batchOf(dir: string, files: BatchHeader[], folder: string): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = [];
  let size = 0;
  for (const { path, mode } of files) {
    const bytes = readFileSync(join(dir, path));
    pieces.push(Buffer.from(headerLine({ path: pathIn(folder, path), size: bytes.length, mode })), bytes);
    size += bytes.length + path.length;
    if (size < PIECE_BYTES) continue;
    yield Buffer.concat(pieces);
    [pieces, size] = [[], 0];
  }
  if (pieces.length > 0) yield Buffer.concat(pieces);
}
