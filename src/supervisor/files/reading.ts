import { createHash } from 'node:crypto';
import { type BigIntStats, closeSync, constants, fstatSync, openSync, read, readlinkSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { promisify } from 'node:util';
import { AetherError } from '../../common/errors.ts';
import { MAX_FILE_BYTES, PARTIAL_PREFIX } from '../../common/files/limits.ts';
import { inListOrder, pathIn } from '../../common/files/paths.ts';
import { missing, tooLarge, wrongKind } from '../../common/files/refusals.ts';
import type { FileDetails, FileEntry } from '../../common/operations/files.ts';
import type { FileRequests } from '../../common/supervisor/files.ts';
import type { Answers } from '../../common/supervisor/protocol.ts';
import type { Send } from '../git/git.ts';
import { ignoredAmong } from '../git/ignored.ts';
import { secretFinder } from '../secrets.ts';
import { atPath, Folder, kindOf } from './folder.ts';

/** Small enough that a terminal's output never waits long behind one. */
const CHUNK_BYTES = 256 * 1024;

/** A pipe that is swapped in must not make the opening wait. */
const AS_FILE = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK | constants.O_NOCTTY;

const LATEST_TIME = Date.UTC(9999, 0);

const readAt = promisify(read);

interface OpenFile {
  fd: number;
  stats: BigIntStats;
}

export async function listFiles(
  root: string,
  request: FileRequests['listFiles'],
): Promise<Answers['listFiles']> {
  const { path, skip, limit } = request;
  const folder = Folder.open(root, path);
  try {
    const all = (await readdir(folder.at(), { withFileTypes: true, encoding: 'latin1' }))
      .map((entry) => ({ name: Buffer.from(entry.name, 'latin1'), kind: kindOf(entry) }))
      .map((entry) => ({ ...entry, path: entry.name.toString() }))
      .filter(({ path: name }) => !name.startsWith(PARTIAL_PREFIX))
      .filter(({ path: name }) => request.root === 'home' || name !== '.git');
    const ignored = request.forViewer
      ? await ignoredAmong(all.map((entry) => pathIn(path, entry.path)))
      : null;
    const found = all.filter((entry) => !ignored?.has(pathIn(path, entry.path))).sort(inListOrder);
    const entries = found.slice(skip, skip + limit).flatMap((entry) => {
      const stats = folder.stat(entry.name);
      return stats ? entryOf(pathIn(path, entry.path), stats) : [];
    });
    return { entries, more: found.length > skip + limit };
  } finally {
    folder.close();
  }
}

export function statFile(root: string, request: FileRequests['statFile']): Promise<FileDetails> {
  return atPath(root, request, async (folder, name) => {
    await refuseIgnored(request);
    const stats = folder.stat(name);
    if (!stats) throw missing(request.path);
    const entry = entryOf(request.path, stats);
    const isReadable = entry.kind === 'file' && !entry.locked && stats.size <= MAX_FILE_BYTES;
    const revision =
      isReadable && request.withRevision
        ? await withFile(folder, name, async (file) =>
            isLocked(file.stats) ? null : revisionOf(file, guardOf(request)),
          )
        : null;
    return {
      ...entry,
      revision,
      target: entry.kind === 'link' ? readlinkSync(folder.at(name), 'utf8') : null,
    };
  });
}

/** Reads it twice, since the revision goes first. What is appended meanwhile is left out. */
export function sendFile(root: string, request: FileRequests['readFile'], send: Send): Promise<null> {
  const { path } = request;
  return atPath(root, request, (folder, name) =>
    withFile(folder, name, async (file) => {
      await refuseIgnored(request);
      const size = Number(file.stats.size);
      if (size > MAX_FILE_BYTES) throw tooLarge(path);
      if (isLocked(file.stats)) throw hardLinked(path);
      const inspect = guardOf(request);
      const revision = await revisionOf(file, inspect);
      await send(Buffer.from(JSON.stringify({ size, revision })));

      // The end is held back, so that a file which was rewritten meanwhile never arrives whole.
      let held: Buffer = Buffer.alloc(0);
      const sent = await revisionOf(file, async (chunk) => {
        await send(held);
        inspect(chunk);
        held = chunk;
      });
      if (sent !== revision) throw changedWhileRead(path);
      await send(held);
      return null;
    }),
  );
}

/** Opens an ordinary file, and nothing else. */
export async function withFile<Result>(
  folder: Folder,
  name: string,
  work: (file: OpenFile) => Promise<Result>,
): Promise<Result> {
  const fd = openSync(folder.at(name), AS_FILE);
  try {
    const stats = fstatSync(fd, { bigint: true });
    if (!stats.isFile()) throw wrongKind(pathIn(folder.path, name), kindOf(stats), 'file');
    return await work({ fd, stats });
  } finally {
    closeSync(fd);
  }
}

/** The digest of as many bytes as the file had when it was opened. */
export async function revisionOf(
  { fd, stats }: OpenFile,
  onChunk?: (chunk: Buffer) => void | Promise<void>,
): Promise<string> {
  const hash = createHash('sha256');
  for (let position = 0; position < stats.size; ) {
    const buffer = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, Number(stats.size) - position));
    const { bytesRead } = await readAt(fd, buffer, 0, buffer.length, position);
    if (bytesRead === 0) break;
    const chunk = buffer.subarray(0, bytesRead);
    hash.update(chunk);
    await onChunk?.(chunk);
    position += bytesRead;
  }
  return hash.digest('hex');
}

/** Ignoring a file is how people keep it from those who see their work. */
async function refuseIgnored({ path, forViewer }: FileRequests['readFile']): Promise<void> {
  if (forViewer && (await ignoredAmong([path])).has(path)) throw notForViewers(`Git ignores ${path}.`);
}

/** Gives a function that takes the file's chunks, and throws at a secret that must not be read. */
function guardOf({ path, forViewer }: FileRequests['readFile']): (chunk: Buffer) => void {
  const finds = forViewer ? secretFinder() : undefined;
  return (chunk) => {
    if (finds?.(chunk)) throw notForViewers(`${path} holds one of the workspace's secrets.`);
  };
}

function entryOf(path: string, stats: BigIntStats): FileEntry {
  const isFile = stats.isFile();
  return {
    path,
    kind: kindOf(stats),
    size: isFile ? Number(stats.size) : null,
    executable: isFile && (stats.mode & 0o100n) !== 0n,
    modifiedAt: new Date(Math.min(Math.max(Number(stats.mtimeMs), 0), LATEST_TIME)).toISOString(),
    locked: isLocked(stats),
  };
}

/** A hard link's other name may be a credential file's. */
function isLocked(stats: BigIntStats): boolean {
  return stats.isFile() && stats.nlink > 1;
}

function hardLinked(path: string): AetherError {
  return new AetherError('forbidden', `${path} is a hard link, and so may be a credential file.`, {
    remedy: 'Read it in a terminal.',
  });
}

function notForViewers(why: string): AetherError {
  return new AetherError('forbidden', why, { remedy: 'Only those who may steer the run can read it.' });
}

function changedWhileRead(path: string): AetherError {
  return new AetherError('conflict', `${path} changed while it was being read.`, { remedy: 'Try again.' });
}
