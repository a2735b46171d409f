import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { access, mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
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

export async function openLocalBlobs(root: string, scratchDir: string): Promise<Blobs> {
  await mkdir(root, { recursive: true, mode: 0o700 });
  await mkdir(scratchDir, { recursive: true, mode: 0o700 });

  function pathOf(key: string): string {
    if (!KEY_PATTERN.test(key)) throw new Error(`Not a blob key: ${key}`);
    return join(root, key);
  }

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
    async write(key, bytes): Promise<void> {
      const scratch = scratchPath();
      try {
        await pipeline(bytes, createWriteStream('', { fd: await open(scratch, 'wx') }));
        await adopt(key, scratch);
      } finally {
        await rm(scratch, { force: true });
      }
    },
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
