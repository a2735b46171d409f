// What each SFTP request does. Paths stay bytes, since a name need not be UTF-8.
import { constants } from 'node:fs';
import * as fs from 'node:fs/promises';
import { posix } from 'node:path';
import type { WireReader, WireValue } from '../../common/ssh/wire.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import { applyAttributes, attributesOf, type Changeable, listingOf, readAttributes } from './attributes.ts';
import { type Handles, MAX_HANDLES } from './handles.ts';
import { ANSWER, type Answer, MAX_DATA_BYTES, MAX_PACKET_BYTES, STATUS, status } from './packets.ts';

/** Anything but an answer stands for plain success. */
export type Serve = (request: WireReader, handles: Handles) => Promise<unknown>;

const NAMES_AT_ONCE = 100;
const END = status(STATUS.end, 'End of file');
const { O_RDONLY, O_WRONLY, O_RDWR, O_APPEND, O_CREAT, O_TRUNC, O_EXCL, O_NONBLOCK, O_NOCTTY } = constants;

/** By the numbers that draft-ietf-secsh-filexfer-02 gives them. */
const TYPES = {
  ...{ open: 3, close: 4, read: 5, write: 6, lstat: 7, fstat: 8, setstat: 9, fsetstat: 10, opendir: 11 },
  ...{
    readdir: 12,
    remove: 13,
    mkdir: 14,
    rmdir: 15,
    realpath: 16,
    stat: 17,
    rename: 18,
    readlink: 19,
    symlink: 20,
  },
};

export const REQUESTS: Record<number, Serve> = {
  [TYPES.open]: (request, handles) =>
    handles.add(() => fs.open(path(request), flagsOf(request.uint32()), readAttributes(request).mode)),
  [TYPES.close]: (request, handles) => handles.close(request.text()),
  [TYPES.read]: read,
  [TYPES.write]: write,
  [TYPES.lstat]: async (request) => [ANSWER.attributes, ...attributesOf(await fs.lstat(path(request)))],
  [TYPES.stat]: async (request) => [ANSWER.attributes, ...attributesOf(await fs.stat(path(request)))],
  [TYPES.fstat]: async (request, handles) => [
    ANSWER.attributes,
    ...attributesOf(await handles.file(request).stat()),
  ],
  [TYPES.setstat]: (request) => applyAttributes(changeable(path(request)), readAttributes(request)),
  [TYPES.fsetstat]: (request, handles) => applyAttributes(handles.file(request), readAttributes(request)),
  [TYPES.opendir]: (request, handles) =>
    handles.add(async () => {
      const folder = path(request);
      return {
        path: folder,
        names: [Buffer.from('.'), Buffer.from('..'), ...(await fs.readdir(folder, 'buffer'))],
      };
    }),
  [TYPES.readdir]: readFolder,
  [TYPES.remove]: (request) => fs.unlink(path(request)),
  [TYPES.mkdir]: (request) => fs.mkdir(path(request), readAttributes(request).mode),
  [TYPES.rmdir]: (request) => fs.rmdir(path(request)),
  [TYPES.realpath]: (request) => realPath(path(request)),
  [TYPES.rename]: renameToNew,
  [TYPES.readlink]: async (request) => named(await fs.readlink(path(request), 'buffer')),
  // The target comes first, as OpenSSH sends it and every client has learned to.
  [TYPES.symlink]: (request) => fs.symlink(request.bytes(), path(request)),
};

/** OpenSSH's, each with its version. */
export const EXTENSIONS: Record<string, [version: string, Serve]> = {
  'posix-rename@openssh.com': ['1', (request) => fs.rename(path(request), path(request))],
  'hardlink@openssh.com': ['1', (request) => fs.link(path(request), path(request))],
  'fsync@openssh.com': ['1', (request, handles) => handles.file(request).sync()],
  'statvfs@openssh.com': ['2', describeDisk],
  'expand-path@openssh.com': [
    '1',
    (request) =>
      realPath(
        inHome(
          request
            .bytes()
            .toString('latin1')
            .replace(/^~(\/+|$)/, ''),
        ),
      ),
  ],
  'limits@openssh.com': [
    '1',
    async () => [
      ANSWER.extended,
      ...[MAX_PACKET_BYTES, MAX_DATA_BYTES, MAX_DATA_BYTES, MAX_HANDLES].map(BigInt),
    ],
  ],
};

function path(request: WireReader): Buffer {
  return inHome(request.bytes().toString('latin1'));
}

function inHome(latin1: string): Buffer {
  return Buffer.from(latin1.startsWith('/') ? latin1 : `${INSIDE.home}/${latin1}`, 'latin1');
}

/** Opening a pipe must not hold one of the supervisor's few threads. */
function flagsOf(asked: number): number {
  const access = [O_RDONLY, O_RDONLY, O_WRONLY, O_RDWR][asked & 3] as number;
  const others = [O_APPEND, O_CREAT, O_TRUNC, O_EXCL].filter((_, bit) => asked & (4 << bit));
  return others.reduce((flags, flag) => flags | flag, access | O_NONBLOCK | O_NOCTTY);
}

async function read(request: WireReader, handles: Handles): Promise<Answer> {
  const [file, position] = [handles.file(request), request.uint64()];
  const buffer = Buffer.allocUnsafe(Math.min(request.uint32(), MAX_DATA_BYTES));
  const { bytesRead } = await file.read(buffer, 0, buffer.length, position);
  return bytesRead === 0 && buffer.length > 0 ? END : [ANSWER.data, buffer.subarray(0, bytesRead)];
}

async function write(request: WireReader, handles: Handles): Promise<void> {
  const [file, position, bytes] = [handles.file(request), request.uint64(), request.bytes()];
  for (let done = 0; done < bytes.length; )
    done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten;
}

function changeable(file: Buffer): Changeable {
  return {
    async truncate(size): Promise<void> {
      const opened = await fs.open(file, O_WRONLY | O_NONBLOCK | O_NOCTTY);
      await opened.truncate(size).finally(() => opened.close());
    },
    chmod: (mode) => fs.chmod(file, mode),
    chown: (uid, gid) => fs.chown(file, uid, gid),
    utimes: (accessed, modified) => fs.utimes(file, accessed, modified),
  };
}

/** A file that has gone since the folder was opened is left out. */
async function readFolder(request: WireReader, handles: Handles): Promise<Answer> {
  const folder = handles.folder(request);
  const entryOf = async (name: Buffer): Promise<WireValue[]> => {
    const stats = await fs.lstat(Buffer.concat([folder.path, Buffer.from('/'), name]));
    return [name, Buffer.concat([Buffer.from(listingOf(stats)), name]), ...attributesOf(stats)];
  };
  while (folder.names.length > 0) {
    const outcomes = await Promise.allSettled(folder.names.splice(-NAMES_AT_ONCE).map(entryOf));
    const entries = outcomes.filter((outcome) => outcome.status === 'fulfilled').map(({ value }) => value);
    if (entries.length > 0) return [ANSWER.name, entries.length, ...entries.flat()];
  }
  return END;
}

/** The last part need not exist: a client asks about a folder that it is about to make. */
async function realPath(file: Buffer): Promise<Answer> {
  const real = async (latin1: string): Promise<string> =>
    fs.realpath(Buffer.from(latin1, 'latin1'), 'latin1');
  const given = file.toString('latin1');
  const found = await real(given).catch(async (error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
    return posix.join(await real(posix.dirname(given)), posix.basename(given));
  });
  return named(Buffer.from(found, 'latin1'));
}

function named(name: Buffer): Answer {
  return [ANSWER.name, 1, name, name, 0];
}

/** The protocol's own rename replaces nothing. */
async function renameToNew(request: WireReader): Promise<void> {
  const [from, to] = [path(request), path(request)];
  const [existing] = await Promise.allSettled([fs.lstat(to)]);
  if (existing.status === 'fulfilled') throw new Error('The new name is taken.');
  await fs.rename(from, to);
}

async function describeDisk(request: WireReader): Promise<Answer> {
  const { bsize, blocks, bfree, bavail, files, ffree } = await fs.statfs(path(request), { bigint: true });
  const [id, flags, longestName] = [0n, 0n, 255n];
  return [ANSWER.extended, bsize, bsize, blocks, bfree, bavail, files, ffree, ffree, id, flags, longestName];
}
