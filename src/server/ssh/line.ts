import type { Socket } from 'node:net';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import type { ServerChannel } from 'ssh2';

/** What ssh2 keeps of a write that had to wait for the window. It sends that again at the next wait. */
const NOTHING_WAITING = {
  _chunk: undefined,
  _chunkcb: undefined,
  _chunkErr: undefined,
  _chunkcbErr: undefined,
};

/**
 * One channel, made safe to stream through. In ssh2, a channel's two outputs must not wait for the window
 * together, no write waits for the socket, and ending either direction closes both.
 */
export class Line {
  readonly input: Readable;
  readonly #channel: ServerChannel;
  readonly #socket: Socket;
  readonly #signal: AbortSignal;
  #turn = Promise.resolve();
  #stopWaiting: (() => void) | undefined;

  /** Once `signal` aborts, what is written goes nowhere. */
  constructor(channel: ServerChannel, socket: Socket, signal: AbortSignal) {
    this.#channel = channel;
    this.#socket = socket;
    this.#signal = signal;
    this.input = channel.pipe(new PassThrough());
    for (const stream of [channel, channel.stderr]) stream.on('error', () => channel.close());
    signal.addEventListener('abort', () => this.#stopWaiting?.());
  }

  /** Resolves when the client has been sent all of it. */
  async send(
    output: AsyncIterable<Uint8Array> | Uint8Array[],
    as: 'output' | 'errors' = 'output',
  ): Promise<void> {
    const stream = as === 'output' ? this.#channel : this.#channel.stderr;
    for await (const bytes of output) {
      this.#turn = this.#turn.then(() => this.#write(stream, bytes));
      await this.#turn;
    }
  }

  /** Says that no more will be sent. Input goes on. */
  endOutput(): void {
    this.#channel.eof();
  }

  close(exitCode?: number): void {
    if (exitCode !== undefined) this.#channel.exit(exitCode);
    this.#channel.eof();
    this.#channel.close();
  }

  async #write(stream: Writable, bytes: Uint8Array): Promise<void> {
    if (this.#signal.aborted || bytes.length === 0) return;
    const socket = this.#socket;
    await new Promise<void>((resolve) => {
      this.#stopWaiting = resolve;
      socket.cork();
      stream.write(bytes, () => (socket.writableNeedDrain ? socket.once('drain', resolve) : resolve()));
      socket.uncork();
    });
    Object.assign(this.#channel, NOTHING_WAITING);
  }
}
