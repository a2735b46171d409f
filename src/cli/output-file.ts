import { createWriteStream, existsSync } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { AetherError, hasCode, messageOf } from '../common/errors.ts';

/** Streams a file answer to a path, or without one or with `-` to stdout. */
export async function deliverFile(response: Response, path = '-'): Promise<void> {
  const bytes = Readable.from(bodyOf(response));
  try {
    await (path === '-' ? pipeline(bytes, process.stdout, { end: false }) : save(bytes, path));
  } catch (cause) {
    if (hasCode(cause, 'connection_failed')) throw cause;
    const reason = messageOf(cause).replace(`.${process.pid}.partial`, '');
    const what = path === '-' ? 'the output' : path;
    throw new AetherError('unavailable', `Could not write ${what} whole: ${reason}.`, { cause });
  }
}

async function* bodyOf({ body }: Response): AsyncIterable<Uint8Array> {
  const reader = body?.getReader();
  const read = (): Promise<{ value?: Uint8Array }> | undefined =>
    reader?.read().catch((cause: unknown) => {
      throw new AetherError('connection_failed', 'The connection broke before the whole answer had come.', {
        remedy: 'Try again.',
        cause,
      });
    });
  try {
    for (let next = await read(); next?.value; next = await read()) yield next.value;
  } finally {
    await Promise.allSettled([reader?.cancel()]);
  }
}

/** A file is replaced only once the whole has arrived, and keeps its mode. A pipe or device is written to. */
async function save(bytes: Readable, path: string): Promise<void> {
  const old = existsSync(path) ? await stat(path) : undefined;
  if (old && !old.isFile()) return pipeline(bytes, createWriteStream(path));
  const file = old ? await realpath(path) : path;
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(bytes, createWriteStream(partial, { mode: old?.mode }));
    await rename(partial, file);
  } finally {
    await rm(partial, { force: true });
  }
}
