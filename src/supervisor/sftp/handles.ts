import type { FileHandle } from 'node:fs/promises';
import type { WireReader } from '../../common/ssh/wire.ts';
import { ANSWER, type Answer } from './packets.ts';

/** The supervisor needs descriptors of its own. */
export const MAX_HANDLES = 256;

export interface Folder {
  path: Buffer;
  /** The names that have yet to be sent. */
  names: Buffer[];
}

/** What one SFTP session has open. Methods that take a request read a handle from it. */
export class Handles {
  readonly #open = new Map<string, FileHandle | Folder>();
  #last = 0;

  async add(open: () => Promise<FileHandle | Folder>): Promise<Answer> {
    if (this.#open.size >= MAX_HANDLES) throw new Error('Too many files are open.');
    const handle = String(++this.#last);
    this.#open.set(handle, await open());
    return [ANSWER.handle, handle];
  }

  file(request: WireReader): FileHandle {
    const found = this.#open.get(request.text());
    if (!found || 'names' in found) throw new Error('No such file is open.');
    return found;
  }

  folder(request: WireReader): Folder {
    const found = this.#open.get(request.text());
    if (!found || !('names' in found)) throw new Error('No such folder is open.');
    return found;
  }

  async close(handle: string): Promise<void> {
    const found = this.#open.get(handle);
    if (!found) throw new Error('No such file is open.');
    this.#open.delete(handle);
    if (!('names' in found)) await found.close();
  }

  async closeAll(): Promise<void> {
    await Promise.allSettled([...this.#open.keys()].map((handle) => this.close(handle)));
  }
}
