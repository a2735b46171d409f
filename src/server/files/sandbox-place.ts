// A home or a run's checkout, through its supervisor. Credential files are kept from it here.
import { Readable } from 'node:stream';
import { AetherError } from '../../common/errors.ts';
import {
  hasCredentialName,
  isCredentialInHome,
  sheltersCredentials,
} from '../../common/files/credentials.ts';
import { MAX_FILE_BYTES } from '../../common/files/limits.ts';
import type { Changed, FileDetails, FileEntry } from '../../common/operations/files.ts';
import { type FileTarget, type FileWrite, openedFile } from '../../common/supervisor/files.ts';
import { bytesFrame, jsonFrame } from '../../common/supervisor/frames.ts';
import type { Supervisor } from '../sandboxes/index.ts';
import type { IncomingFile, OutgoingFile, Place, Written } from './place.ts';

const MAX_HEADER_BYTES = 1024;
const UNCOMMITTED: Changed = { commit: null };

interface Opening {
  root: FileTarget['root'];
  /** For someone who may see a run's work, but not steer it. */
  forViewer: boolean;
  signal: AbortSignal;
}

export class SandboxPlace implements Place {
  readonly #supervisor: Supervisor;
  readonly #root: Opening['root'];
  readonly #forViewer: boolean;
  readonly #signal: AbortSignal;

  constructor(supervisor: Supervisor, { root, forViewer, signal }: Opening) {
    this.#supervisor = supervisor;
    this.#root = root;
    this.#forViewer = forViewer;
    this.#signal = signal;
  }

  async list(path: string, range: { skip: number; limit: number }): ReturnType<Place['list']> {
    const request = { root: this.#root, path, ...range, forViewer: this.#forViewer };
    const { entries, more } = await this.#supervisor.ask('listFiles', request, this.#signal);
    return { entries: entries.map((entry) => this.#withLock(entry)), more };
  }

  stat(path: string): Promise<FileDetails> {
    return this.#stat(path, !this.#isCredential(path));
  }

  async read(path: string): Promise<OutgoingFile> {
    if (this.#isCredential(path)) throw locked(path);
    const request = { root: this.#root, path, forViewer: this.#forViewer };
    const chunks = this.#supervisor.stream(
      'readFile',
      request,
      MAX_HEADER_BYTES + MAX_FILE_BYTES,
      this.#signal,
    );
    const { value: header } = await chunks.next();
    const body = Readable.from(chunks, { objectMode: false });
    try {
      return { ...openedFile.parse(JSON.parse(String(header))), body };
    } catch (cause) {
      body.destroy();
      throw new AetherError('unavailable', 'The sandbox answered with something that is not a file.', {
        cause,
      });
    }
  }

  async write(files: AsyncIterable<IncomingFile> | IncomingFile[]): Promise<Written> {
    const writes: FileWrite[] = [];
    const frames = this.#framesOf(files, writes);
    const results = await this.#supervisor.send('writeFiles', { root: this.#root }, frames, this.#signal);
    if (results.length !== writes.length)
      throw new AetherError('unavailable', 'The sandbox did not answer for every file.');
    return {
      ...UNCOMMITTED,
      results: results.map((result, index) => {
        const { path, replaces } = writes[index] as FileWrite;
        // That it is unchanged would confirm a guess at what it holds.
        if (result.outcome !== 'unchanged' || !this.#isCredential(path)) return { ...result, path };
        return { ...result, path, outcome: replaces === 'nothing' ? 'kept' : 'replaced' };
      }),
    };
  }

  async createFolder(path: string): Promise<Changed> {
    await this.#supervisor.ask('createFolder', { root: this.#root, path }, this.#signal);
    return UNCOMMITTED;
  }

  async move(path: string, to: string, overwrite: boolean): Promise<Changed> {
    const mayShelter = this.#root === 'home' && sheltersCredentials(path);
    if (mayShelter || this.#isCredential(path)) {
      const entry = await this.#stat(path, false);
      if (entry.kind === 'folder' && mayShelter) throw sheltering(path);
      if (entry.kind !== 'folder' && this.#isCredential(path)) throw locked(path);
    }
    await this.#supervisor.ask('moveFile', { root: this.#root, path, to, overwrite }, this.#signal);
    return UNCOMMITTED;
  }

  async remove(path: string, recursive: boolean): Promise<Changed> {
    await this.#supervisor.ask('removeFile', { root: this.#root, path, recursive }, this.#signal);
    return UNCOMMITTED;
  }

  async #stat(path: string, withRevision: boolean): Promise<FileDetails> {
    const request = { root: this.#root, path, withRevision, forViewer: this.#forViewer };
    return this.#withLock({ ...(await this.#supervisor.ask('statFile', request, this.#signal)), path });
  }

  async *#framesOf(
    files: AsyncIterable<IncomingFile> | IncomingFile[],
    writes: FileWrite[],
  ): AsyncGenerator<Buffer> {
    for await (const { path, replaces, mode, bytes } of files) {
      const isSecret = this.#isCredential(path);
      if (isSecret && typeof replaces === 'object') throw locked(path);
      const write = { path, replaces, mode: isSecret ? 0o600 : (mode ?? 0o644) };
      writes.push(write);
      yield jsonFrame(write);
      for await (const chunk of bytes) yield bytesFrame(chunk);
    }
    yield jsonFrame(null);
  }

  #isCredential(path: string): boolean {
    return this.#root === 'home' ? isCredentialInHome(path) : hasCredentialName(path);
  }

  #withLock<Entry extends FileEntry>(entry: Entry): Entry {
    return { ...entry, locked: entry.locked || (entry.kind === 'file' && this.#isCredential(entry.path)) };
  }
}

function locked(path: string): AetherError {
  return new AetherError(
    'forbidden',
    `${path} is a credential file, which can only be replaced or deleted.`,
    {
      remedy: 'Do anything else with it in a terminal.',
    },
  );
}

function sheltering(path: string): AetherError {
  return new AetherError('forbidden', `Credential files are kept in ${path}, so it cannot be moved.`, {
    remedy: 'Move the other things in it, or move it in a terminal.',
  });
}
