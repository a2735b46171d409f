import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { type Blobs, keysUnder } from './blobs.ts';
import { type Clock, MINUTE } from './time.ts';

/** A worker opens a file some time after its path was given out, and may open it again. */
const IN_USE_MS = 10 * MINUTE;

interface Options {
  files: Blobs;
  root: string;
  maxBytes: number;
  now: Clock;
}

/** Copies of blobs on this server's disk. Past its size, those that have gone unused the longest are removed. */
export class BlobCache {
  readonly #options: Options;
  /** In the order of their last use. */
  readonly #held = new Map<string, { bytes: number; usedAt: number }>();
  readonly #changing = new Map<string, Promise<unknown>>();
  #bytes = 0;

  readonly scratchPath = (): string => this.#options.files.scratchPath();

  constructor(options: Options) {
    this.#options = options;
  }

  /** Takes stock of what an earlier start left. */
  async open(): Promise<this> {
    for (const key of await keysUnder(this.#options.root)) await this.#note(key, 0);
    await this.trim();
    return this;
  }

  async adopt(key: string, scratchPath: string): Promise<void> {
    await this.#inTurn(key, async () => {
      await this.#options.files.adopt(key, scratchPath);
      await this.#note(key, this.#options.now());
    });
    await this.trim();
  }

  async pathOf(key: string, fetch: () => Promise<Readable>): Promise<string> {
    const { files, now } = this.#options;
    const path = await this.#inTurn(key, async () => {
      if (!this.#held.has(key)) await files.write(key, await fetch());
      return this.#note(key, now());
    });
    await this.trim();
    return path;
  }

  remove(key: string, unusedSince = Number.POSITIVE_INFINITY): Promise<void> {
    return this.#inTurn(key, async () => {
      if ((this.#held.get(key)?.usedAt ?? 0) > unusedSince) return;
      this.#forget(key);
      await this.#options.files.remove(key);
    });
  }

  async trim(): Promise<void> {
    const unusedSince = this.#options.now() - IN_USE_MS;
    for (const [key, { usedAt }] of this.#held) {
      if (this.#bytes <= this.#options.maxBytes || usedAt > unusedSince) return;
      await this.remove(key, unusedSince);
    }
  }

  async #note(key: string, usedAt: number): Promise<string> {
    this.#forget(key);
    const path = await this.#options.files.localPath(key);
    const { size } = await stat(path);
    this.#held.set(key, { bytes: size, usedAt });
    this.#bytes += size;
    return path;
  }

  #forget(key: string): void {
    this.#bytes -= this.#held.get(key)?.bytes ?? 0;
    this.#held.delete(key);
  }

  /** So that many readers cause one download, and none is given a file that is being removed. */
  #inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    const turn = (this.#changing.get(key) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#changing.get(key) === turn) this.#changing.delete(key);
    });
    this.#changing.set(key, turn);
    return turn;
  }
}
