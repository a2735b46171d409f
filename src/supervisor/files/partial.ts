import { createHash, randomUUID } from 'node:crypto';
import { closeSync, fchmodSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { PARTIAL_PREFIX } from '../../common/files/limits.ts';
import { errnoOf, type Folder, flush } from './folder.ts';

/** A small file touches the disk only if it turns out to be needed. */
const MAX_HELD_BYTES = 256 * 1024;

/** A file that is arriving, under a name of its own in the folder that it is meant for. */
export class PartialFile {
  readonly location: Buffer;
  readonly #hash = createHash('sha256');
  readonly #held: Buffer[] = [];
  #size = 0;
  #fd: number | undefined;

  constructor(folder: Folder) {
    this.location = folder.at(PARTIAL_PREFIX + randomUUID());
  }

  add(chunk: Buffer): void {
    this.#hash.update(chunk);
    this.#held.push(chunk);
    this.#size += chunk.length;
    if (this.#size > MAX_HELD_BYTES) this.#spill();
  }

  /** Once all of it has been added. */
  revision(): string {
    return this.#hash.digest('hex');
  }

  async store(mode: number): Promise<void> {
    const fd = this.#spill();
    fchmodSync(fd, mode & 0o777);
    await flush(fd);
  }

  /** Gives up its own name, if it still has that. */
  close(): void {
    if (this.#fd === undefined) return;
    closeSync(this.#fd);
    try {
      unlinkSync(this.location);
    } catch (error) {
      if (errnoOf(error) !== 'ENOENT') throw error;
    }
  }

  #spill(): number {
    this.#fd ??= openSync(this.location, 'wx', 0o600);
    for (const chunk of this.#held.splice(0)) writeFileSync(this.#fd, chunk);
    return this.#fd;
  }
}
