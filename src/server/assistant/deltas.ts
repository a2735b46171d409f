import { setTimeout as delay } from 'node:timers/promises';
import type { EventOf } from '../../common/chats/events.ts';
import type { Platform } from '../platform/index.ts';
import { tryAppend, type Writer } from './log.ts';

/** Under load, commits are this far apart. A token that finds the writer idle does not wait. */
const GROUP_MS = 4;

/** Stores the streamed text of all this server's turns, in shared commits, so that none is shown before it is safe. */
export class Deltas {
  readonly #platform: Platform;
  #waiting = new Map<Writer, EventOf<'delta'>[]>();
  #writing: Promise<void> | undefined;
  #committing: Promise<void> = Promise.resolve();

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  add(writer: Writer, delta: EventOf<'delta'>): void {
    const waiting = this.#waiting.get(writer) ?? [];
    const last = waiting.at(-1);
    if (last?.kind === delta.kind) last.text += delta.text;
    else this.#waiting.set(writer, [...waiting, delta]);
    this.#writing ??= this.#writeAll();
  }

  /** Await this before storing the reply, so that no delta comes after it. */
  async forget(writer: Writer): Promise<void> {
    this.#waiting.delete(writer);
    await this.#committing;
  }

  async #writeAll(): Promise<void> {
    while (this.#waiting.size > 0) {
      const startedAt = performance.now();
      this.#committing = this.#commit();
      await this.#committing;
      await delay(Math.max(0, startedAt + GROUP_MS - performance.now()));
    }
    this.#writing = undefined;
  }

  /** Text that cannot be stored is not shown meanwhile. The reply still holds it. */
  async #commit(): Promise<void> {
    const { store, log } = this.#platform;
    // In one order on every server, since each append locks its chat.
    const batch = [...this.#waiting].sort(([a], [b]) => (a.chatId < b.chatId ? -1 : 1));
    this.#waiting = new Map();
    await store
      .transact(async (tx) => {
        for (const [writer, deltas] of batch) await tryAppend(this.#platform, tx, writer, deltas);
      })
      .catch((err: unknown) => log.warn({ err }, 'could not store streamed text'));
  }
}
