// One commit that adds, moves and removes any number of files, with no checkout.
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { AetherError } from '../../common/errors.ts';
import { foldersAbove, isWithin } from '../../common/files/paths.ts';
import { newId } from '../../common/ids.ts';
import type { TreeEntry } from '../../common/operations/workspaces.ts';
import { type Advanced, advanceBranch, untilAdvanced } from './branch-writes.ts';
import { type NewCommit, writeCommit } from './commits.ts';
import { type Bytes, git, gitBytes } from './git.ts';
import { NO_COMMIT } from './packet-lines.ts';
import type { Repositories } from './repositories.ts';
import type { Repository } from './repository.ts';

const LEAF = /(\d+) \w+ (\w+)\t([^\0]+)\0/g;
const KINDS: Record<string, TreeEntry['kind']> = { '120000': 'link', '160000': 'submodule' };

interface Leaf {
  mode: string;
  id: string;
}

/** A path's bytes as Latin-1, so that names which are not UTF-8 come through a move unharmed. */
function keyOf(path: string): string {
  return Buffer.from(path).toString('latin1');
}

/** The files of a commit, and changes to them. It checks nothing: ask `kindAt` first. */
export class Tree {
  readonly #leaves = new Map<string, Leaf>();
  readonly #folders = new Set<string>();
  /** As `git update-index --index-info` takes them. */
  readonly changes: string[] = [];

  constructor(listing: Buffer) {
    for (const [, mode = '', id = '', key = ''] of listing.toString('latin1').matchAll(LEAF))
      this.#hold(key, { mode, id });
  }

  get size(): number {
    return this.#leaves.size;
  }

  kindAt(path: string): TreeEntry['kind'] | undefined {
    const leaf = this.#leaves.get(keyOf(path));
    if (leaf) return KINDS[leaf.mode] ?? 'file';
    return this.#folders.has(keyOf(path)) ? 'folder' : undefined;
  }

  blobAt(path: string): string | undefined {
    return this.#leaves.get(keyOf(path))?.id;
  }

  /** A file that is there already keeps its mode. */
  write(path: string, blob: string, executable: boolean): void {
    const mode = this.#leaves.get(keyOf(path))?.mode ?? (executable ? '100755' : '100644');
    this.#set(keyOf(path), { mode, id: blob });
  }

  move(path: string, to: string): void {
    const { length } = keyOf(path);
    for (const [key, leaf] of this.remove(path)) this.#set(keyOf(to) + key.slice(length), leaf);
  }

  remove(path: string): [string, Leaf][] {
    const top = keyOf(path);
    const removed = [...this.#leaves].filter(([key]) => isWithin(key, top));
    for (const [key] of removed) {
      this.#leaves.delete(key);
      this.changes.push(`0 ${NO_COMMIT}\t${key}\0`);
    }
    return removed;
  }

  #set(key: string, leaf: Leaf): void {
    this.#hold(key, leaf);
    this.changes.push(`${leaf.mode} ${leaf.id}\t${key}\0`);
  }

  #hold(key: string, leaf: Leaf): void {
    this.#leaves.set(key, leaf);
    for (const folder of foldersAbove(key)) this.#folders.add(folder);
  }
}

/**
 * Commits what `edit` does to the tip's files, or gives null if it does nothing. It is called again if
 * someone else moves the branch first, and gives the commit's message. Checks no permission.
 */
export function editBranch(
  repositories: Repositories,
  { workspaceId, branch, author }: { workspaceId: string; branch: string; author: NewCommit['author'] },
  edit: (tree: Tree) => string,
): Promise<Advanced | null> {
  const repository = repositories.of(workspaceId);
  return untilAdvanced(repositories, { workspaceId, branch }, async (tip) => {
    const files = new Tree(await gitBytes(repository.dir, ['ls-tree', '-r', '-z', tip]));
    const message = edit(files);
    if (files.changes.length === 0) return null;
    const tree = await writeTree(repository, tip, files);
    const to = await writeCommit(repository, { tree, parents: [tip], message, author });
    return advanceBranch(repositories, workspaceId, { branch, from: tip, to });
  });
}

async function writeTree({ dir }: Repository, base: string, files: Tree): Promise<string> {
  const env = { GIT_INDEX_FILE: join(dir, `index.${newId()}`) };
  const input = Buffer.from(files.changes.join(''), 'latin1');
  try {
    await git(dir, ['read-tree', base], { env });
    await git(dir, ['-c', 'core.protectHFS=true', 'update-index', '-z', '--index-info'], { env, input });
    const [tree, paths] = await Promise.all([
      git(dir, ['write-tree'], { env }),
      git(dir, ['ls-files', '-z'], { env }),
    ]);
    // Git skips a name that some system would take for `.git`, and still succeeds.
    if (paths.split('\0').length - 1 === files.size) return tree.trim();
    throw new AetherError('invalid_input', 'Git cannot keep a file of that name.', {
      remedy: 'Choose another name.',
    });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

/** Stores any number of blobs through one process, and gives their ids in order. */
export async function writeBlobs(
  repository: Repository,
  contents: AsyncIterable<Buffer[]> | Buffer[][],
): Promise<string[]> {
  let failure: unknown;
  async function* commands(): Bytes {
    try {
      for await (const chunks of contents) {
        yield Buffer.from(`blob\nmark :1\ndata ${chunks.reduce((size, { length }) => size + length, 0)}\n`);
        yield* chunks;
        yield Buffer.from('\nget-mark :1\n');
      }
    } catch (error) {
      // If its input were cut, git would leave a crash report in the repository.
      failure = error;
    }
  }
  const ids = await git(repository.dir, ['fast-import', '--quiet', '--depth=0'], { input: commands() });
  if (failure) throw failure;
  return ids.split('\n').slice(0, -1);
}
