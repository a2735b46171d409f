// A branch of a workspace, on which each change is one commit. Nothing is locked, since whoever sees it can clone it.
import { buffer } from 'node:stream/consumers';
import { AetherError, hasCode } from '../../common/errors.ts';
import { MAX_FILE_BYTES } from '../../common/files/limits.ts';
import { foldersAbove, inListOrder, parentOf, pathIn } from '../../common/files/paths.ts';
import { missing, notEmpty, outdated, taken, tooLarge, wrongKind } from '../../common/files/refusals.ts';
import type { Changed, FileDetails, FileEntry } from '../../common/operations/files.ts';
import type { TreeEntry } from '../../common/operations/workspaces.ts';
import type { Caller } from '../platform/index.ts';
import {
  editBranch,
  entryAt,
  type Repositories,
  type Repository,
  readTree,
  streamBlob,
  type Tree,
  writeBlobs,
} from '../repositories/index.ts';
import type { IncomingFile, OutgoingFile, Place, Written } from './place.ts';

/** Git keeps no empty folder. */
const KEEPER = '.gitkeep';
const MAX_TARGET_BYTES = 4096;

interface Opening {
  workspaceId: string;
  branch: string;
  tip: string;
  author: Pick<Caller, 'name' | 'email'>;
  message: string | undefined;
  signal: AbortSignal;
}

type StoredFile = Omit<IncomingFile, 'bytes'> & { blob: string };

export class BranchPlace implements Place {
  readonly #repositories: Repositories;
  readonly #repository: Repository;
  readonly #opening: Opening;

  constructor(repositories: Repositories, opening: Opening) {
    this.#repositories = repositories;
    this.#repository = repositories.of(opening.workspaceId);
    this.#opening = opening;
  }

  async list(path: string, { skip, limit }: { skip: number; limit: number }): ReturnType<Place['list']> {
    const entries = await readTree(this.#repository, this.#opening.tip, path).catch(
      async (error: unknown) => {
        throw hasCode(error, 'not_found') ? wrongKind(path, (await this.#entry(path)).kind, 'folder') : error;
      },
    );
    const shown = entries.sort(inListOrder).slice(skip, skip + limit);
    return { entries: shown.map(fileEntryOf), more: entries.length > skip + limit };
  }

  async stat(path: string): Promise<FileDetails> {
    const entry = await this.#entry(path);
    const size = entry.size ?? 0;
    const isLink = entry.kind === 'link' && size <= MAX_TARGET_BYTES;
    return {
      ...fileEntryOf(entry),
      revision: entry.kind === 'file' && size <= MAX_FILE_BYTES ? entry.id : null,
      target: isLink
        ? String(await buffer(streamBlob(this.#repository, entry.id, this.#opening.signal)))
        : null,
    };
  }

  async read(path: string): Promise<OutgoingFile> {
    const { kind, id, size } = await this.#entry(path);
    if (kind !== 'file' || size === null) throw wrongKind(path, kind, 'file');
    if (size > MAX_FILE_BYTES) throw tooLarge(path);
    return { size, revision: id, body: streamBlob(this.#repository, id, this.#opening.signal) };
  }

  async write(incoming: AsyncIterable<IncomingFile> | IncomingFile[]): Promise<Written> {
    const files = await this.#store(incoming);
    let results: Written['results'] = [];
    const changed = await this.#commit((tree) => {
      results = files.map((file) => writeInto(tree, file));
      const made = results.filter(({ outcome }) => outcome === 'created' || outcome === 'replaced');
      const verb = made.every(({ outcome }) => outcome === 'created') ? 'Add' : 'Update';
      return `${verb} ${made.length === 1 ? made[0]?.path : `${made.length} files`}`;
    });
    return { ...changed, results };
  }

  async createFolder(path: string): Promise<Changed> {
    const [empty = ''] = await writeBlobs(this.#repository, [[]]);
    return this.#commit((tree) => {
      requireFoldersAbove(tree, path);
      if (tree.kindAt(path)) throw taken(path);
      tree.write(pathIn(path, KEEPER), empty, false);
      return `Add ${path}`;
    });
  }

  move(path: string, to: string, overwrite: boolean): Promise<Changed> {
    return this.#commit((tree) => {
      const [moved, present] = [tree.kindAt(path), tree.kindAt(to)];
      if (!moved) throw missing(path);
      requireFoldersAbove(tree, to);
      if (present && !(overwrite && present === 'file' && moved === 'file')) throw taken(to);
      tree.move(path, to);
      return `${parentOf(path) === parentOf(to) ? 'Rename' : 'Move'} ${path} to ${to}`;
    });
  }

  remove(path: string, recursive: boolean): Promise<Changed> {
    return this.#commit((tree) => {
      const kind = tree.kindAt(path);
      if (!kind) throw missing(path);
      const hasKeeper = tree.kindAt(pathIn(path, KEEPER)) !== undefined;
      const { length: removed } = tree.remove(path);
      if (kind === 'folder' && !recursive && removed > Number(hasKeeper)) throw notEmpty(path);
      return `Delete ${path}`;
    });
  }

  async #entry(path: string): Promise<TreeEntry> {
    const entry = await entryAt(this.#repository, this.#opening.tip, path);
    if (!entry) throw missing(path);
    return entry;
  }

  async #store(incoming: AsyncIterable<IncomingFile> | IncomingFile[]): Promise<StoredFile[]> {
    const files: Omit<IncomingFile, 'bytes'>[] = [];
    async function* contents(): AsyncGenerator<Buffer[]> {
      for await (const { bytes, ...file } of incoming) {
        files.push(file);
        const chunks: Buffer[] = [];
        for await (const chunk of bytes) chunks.push(chunk);
        yield chunks;
      }
    }
    const blobs = await writeBlobs(this.#repository, contents());
    return files.map((file, index) => ({ ...file, blob: blobs[index] as string }));
  }

  /** `edit` gives the message to use if the member gave none. */
  async #commit(edit: (tree: Tree) => string): Promise<Changed> {
    const made = await editBranch(this.#repositories, this.#opening, (tree) => {
      const usual = edit(tree);
      return this.#opening.message ?? usual;
    });
    return { commit: made && { id: made.commit, branch: made.branch, proposed: made.proposed } };
  }
}

function fileEntryOf({ path, kind, size, executable }: TreeEntry): FileEntry {
  return { path, kind, size: kind === 'file' ? size : null, executable, modifiedAt: null, locked: false };
}

function requireFoldersAbove(tree: Tree, path: string): void {
  for (const folder of foldersAbove(path)) {
    const kind = tree.kindAt(folder) ?? 'folder';
    if (kind !== 'folder') throw wrongKind(folder, kind, 'folder');
  }
}

function writeInto(tree: Tree, { path, replaces, mode = 0, blob }: StoredFile): Written['results'][number] {
  const [kind = 'file', present] = [tree.kindAt(path), tree.blobAt(path)];
  try {
    requireFoldersAbove(tree, path);
    if (kind !== 'file') throw wrongKind(path, kind, 'file');
    if (present === blob) return { path, outcome: 'unchanged', revision: blob };
    if (present && replaces === 'nothing') return { path, outcome: 'kept', revision: blob };
    if (typeof replaces === 'object' && present !== replaces.revision)
      throw outdated(path, present ? 'changed' : 'been removed');
  } catch (error) {
    if (!(error instanceof AetherError)) throw error;
    return { path, outcome: 'refused', error: { ...error.toJSON(), code: 'conflict' } };
  }
  tree.write(path, blob, (mode & 0o100) !== 0);
  return { path, outcome: present ? 'replaced' : 'created', revision: blob };
}
