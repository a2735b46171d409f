// Reads an upload of several files as it arrives, holding one chunk at a time.
import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import type { BatchHeader } from '../../common/files/batch.ts';
import { BATCH_LIMITS, MAX_FILE_BYTES } from '../../common/files/limits.ts';
import { tooLarge } from '../../common/files/refusals.ts';
import { filePath } from '../../common/operations/files.ts';
import { parseInput } from '../platform/index.ts';

const MAX_HEADER_BYTES = 32 * 1024;
const NEWLINE = 0x0a;

const header = z.strictObject({
  path: filePath,
  size: z.int().min(0),
  mode: z.int().min(0).max(0o777).optional(),
});

export async function* readBatch(
  upload: AsyncIterable<Buffer>,
): AsyncGenerator<BatchHeader & { bytes: AsyncIterable<Buffer> }> {
  const reader = new Reader(upload);
  const paths = new Set<string>();
  for (let line = await reader.line(); line !== null; line = await reader.line()) {
    const file = parseInput(header, jsonOf(line));
    if (file.size > MAX_FILE_BYTES) throw tooLarge(file.path);
    if (paths.has(file.path)) throw malformed(`it holds ${file.path} twice`);
    if (paths.add(file.path).size > BATCH_LIMITS.files)
      throw new AetherError('too_large', `One upload holds at most ${BATCH_LIMITS.files} files.`);
    yield { ...file, bytes: reader.bytes(file.size) };
  }
}

class Reader {
  readonly #chunks: AsyncIterator<Buffer>;
  #rest: Buffer = Buffer.alloc(0);

  constructor(stream: AsyncIterable<Buffer>) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  /** Null at the end. */
  async line(): Promise<string | null> {
    while (!this.#rest.includes(NEWLINE)) {
      if (this.#rest.length > MAX_HEADER_BYTES) throw malformed('a line of JSON is too long');
      if (await this.#readMore()) continue;
      if (this.#rest.length > 0) throw malformed('it ends inside a line');
      return null;
    }
    return this.#take(this.#rest.indexOf(NEWLINE) + 1).toString();
  }

  async *bytes(size: number): AsyncGenerator<Buffer> {
    for (let left = size; left > 0; ) {
      if (this.#rest.length === 0 && !(await this.#readMore())) throw malformed('it ends inside a file');
      const chunk = this.#take(left);
      left -= chunk.length;
      yield chunk;
    }
  }

  #take(atMost: number): Buffer {
    const taken = this.#rest.subarray(0, atMost);
    this.#rest = this.#rest.subarray(taken.length);
    return taken;
  }

  async #readMore(): Promise<boolean> {
    const { value, done } = await this.#chunks.next();
    if (!done) this.#rest = this.#rest.length === 0 ? value : Buffer.concat([this.#rest, value]);
    return !done;
  }
}

function jsonOf(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    throw malformed('a line that should describe a file is not JSON');
  }
}

function malformed(why: string): AetherError {
  return new AetherError('invalid_input', `The upload cannot be read: ${why}.`, {
    remedy: 'For each file, send a line such as {"path":"a.txt","size":3} and then exactly that many bytes.',
  });
}
