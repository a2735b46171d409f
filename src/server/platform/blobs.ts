import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { access, mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** Files that never change once stored. A key is a path of plain names, such as `results/<id>.parquet`. */
export interface Blobs {
  /** A fresh path to write a file to before `adopt`. What is left there is removed at the next start. */
  scratchPath(): string;
  /** Moves a finished scratch file in. It is on disk, whole, when this resolves. */
  adopt(key: string, scratchPath: string): Promise<void>;
  /** Stores a stream; nothing is stored if it fails. */
  write(key: string, bytes: AsyncIterable<Uint8Array>): Promise<void>;
  /** A file on this machine that holds the blob. Rejects if there is no such blob. */
  localPath(key: string): Promise<string>;
  /** Succeeds if the blob is already gone. */
  remove(key: string): Promise<void>;
}

const KEY_PATTERN = /^[\w-][\w.-]*(\/[\w-][\w.-]*)*$/;

const SCRATCH_NAME = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/;

/** Removes only what `scratchPath` named: the data directory may be one that had a `scratch` of its own. */
export async function clearScratch(scratchDir: string): Promise<void> {
  for (const name of await readdir(scratchDir)) {
    if (SCRATCH_NAME.test(name)) await rm(join(scratchDir, name), { recursive: true, force: true });
  }
}

export function checkedKey(key: string): string {
  if (!KEY_PATTERN.test(key)) throw new Error(`Not a blob key: ${key}`);
  return key;
}

export async function keysUnder(root: string): Promise<string[]> {
  const entries = existsSync(root) ? await readdir(root, { recursive: true, withFileTypes: true }) : [];
  const keys = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(root, join(parentPath, name)));
  return keys.filter((key) => KEY_PATTERN.test(key));
}

export async function writeThrough(
  blobs: Pick<Blobs, 'scratchPath' | 'adopt'>,
  key: string,
  bytes: AsyncIterable<Uint8Array>,
): Promise<void> {
  const scratch = blobs.scratchPath();
  try {
    await pipeline(bytes, createWriteStream('', { fd: await open(scratch, 'wx') }));
    await blobs.adopt(key, scratch);
  } finally {
    await rm(scratch, { force: true });
  }
}

export async function openLocalBlobs(root: string, scratchDir: string): Promise<Blobs> {
  await mkdir(root, { recursive: true, mode: 0o700 });
  await mkdir(scratchDir, { recursive: true, mode: 0o700 });

  const pathOf = (key: string): string => join(root, checkedKey(key));
  const scratchPath = (): string => join(scratchDir, randomUUID());

  async function adopt(key: string, scratch: string): Promise<void> {
    const path = pathOf(key);
    await sync(scratch);
    if (await mkdir(dirname(path), { recursive: true })) await sync(root);
    await rename(scratch, path);
    await sync(dirname(path));
  }

  return {
    scratchPath,
    adopt,
    write: (key, bytes) => writeThrough({ scratchPath, adopt }, key, bytes),
    async localPath(key): Promise<string> {
      await access(pathOf(key));
      return pathOf(key);
    },
    remove: async (key) => rm(pathOf(key), { force: true }),
  };
}

async function sync(path: string): Promise<void> {
  const file = await open(path, 'r');
  await file.sync().finally(() => file.close());
}
