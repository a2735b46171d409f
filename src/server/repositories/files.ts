// The files of a commit, read and written with no checkout.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError, hasCode } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { TreeEntry } from '../../common/operations/workspaces.ts';
import { isFilePath } from '../../common/repositories/refs.ts';
import { git, gitBytes, startGit } from './git.ts';
import type { Repository } from './repository.ts';

const MAX_FILE_BYTES = 32 * 1024 * 1024;

const ENTRY = /(\d+) \w+ (\w+) +(\d+|-)\t([^\0]+)\0/g;
const KINDS: Record<string, TreeEntry['kind']> = {
  '040000': 'folder',
  '120000': 'link',
  '160000': 'submodule',
};

/** What is at a path, or null if nothing is. */
export async function entryAt(
  repository: Repository,
  commit: string,
  path: string,
): Promise<TreeEntry | null> {
  const [entry = null] = await listEntries(repository, commit, [checkedPath(path)]);
  return entry;
}

/** The entries of a folder, folders first. The empty path is the top. Throws `not_found`. */
export async function readTree(repository: Repository, commit: string, path = ''): Promise<TreeEntry[]> {
  const entries = await listEntries(repository, commit, path === '' ? [] : [`${checkedPath(path)}/`]);
  if (path !== '' && entries.length === 0) throw missing('folder', path);
  return entries.sort((a, b) => Number(b.kind === 'folder') - Number(a.kind === 'folder'));
}

/** A file's bytes, and the id of its blob. A link is not followed. Throws `not_found` or `too_large`. */
export async function readFile(
  repository: Repository,
  commit: string,
  path: string,
): Promise<{ blob: string; bytes: Buffer }> {
  const entry = await entryAt(repository, commit, path);
  if (entry?.kind !== 'file') throw missing('file', path);
  if ((entry.size ?? 0) > MAX_FILE_BYTES) {
    throw new AetherError('too_large', `${path} is larger than ${formatBytes(MAX_FILE_BYTES)}.`, {
      remedy: 'Clone the workspace to read it.',
    });
  }
  return { blob: entry.id, bytes: await gitBytes(repository.dir, ['cat-file', 'blob', entry.id]) };
}

export function streamBlob(repository: Repository, blob: string, signal: AbortSignal): Readable {
  const { output, finished } = startGit(repository.dir, ['cat-file', 'blob', blob], { signal });
  finished.catch((error: Error) => output.destroy(error));
  return output;
}

export async function writeBlob(repository: Repository, content: string | Uint8Array): Promise<string> {
  return (await git(repository.dir, ['hash-object', '-w', '--stdin'], { input: content })).trim();
}

/** The tree of a commit, with one file added or replaced. */
export async function treeWith(
  repository: Repository,
  commit: string,
  file: Pick<TreeEntry, 'path' | 'id' | 'executable'>,
): Promise<string> {
  const env = { GIT_INDEX_FILE: join(repository.dir, `index.${newId()}`) };
  const entry = [file.executable ? '100755' : '100644', file.id, checkedPath(file.path)];
  try {
    await git(repository.dir, ['read-tree', commit], { env });
    await git(repository.dir, ['update-index', '--add', '--cacheinfo', entry.join(',')], { env }).catch(
      (cause: unknown) => {
        if (!hasCode(cause, 'git_failed')) throw cause;
        const remedy = 'Choose a path that leads only through folders.';
        throw new AetherError('invalid_input', `Git cannot keep a file at ${file.path}.`, { remedy, cause });
      },
    );
    return (await git(repository.dir, ['write-tree'], { env })).trim();
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

async function listEntries(repository: Repository, commit: string, paths: string[]): Promise<TreeEntry[]> {
  const args = ['--literal-pathspecs', 'ls-tree', '-z', '--long', '--end-of-options', commit, ...paths];
  const listing = await git(repository.dir, args);
  return [...listing.matchAll(ENTRY)].map(([, mode = '', id = '', size, path = '']) => ({
    path,
    kind: KINDS[mode] ?? 'file',
    id,
    size: size === '-' ? null : Number(size),
    executable: mode === '100755',
  }));
}

export function checkedPath(path: string): string {
  if (isFilePath(path)) return path;
  throw new AetherError('invalid_input', `"${path}" is not a path inside a repository.`, {
    remedy: 'Write it from the top of the repository, as in docs/plan.md.',
  });
}

function missing(what: string, path: string): AetherError {
  return new AetherError('not_found', `There is no ${what} at ${path}.`, {
    remedy: 'Check the path and the branch.',
  });
}
