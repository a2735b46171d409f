// What follows an `exec`, `connect` or `sftp` request, the same at both ends: two lanes of bytes, and
// messages. Each lane has a window, so neither end ever stops reading the connection. A lane that is
// not read therefore holds up nothing else, and a disconnect is noticed at once.
import { Duplex } from 'node:stream';
import { bytesFrame, type Frame, jsonFrame } from './frames.ts';

const WINDOW = 2 * 1024 * 1024;
const MAX_PIECE_BYTES = 256 * 1024;
/** What keeping a piece costs beside its bytes, so that a window does not hold a million tiny ones. */
const PIECE_COST = 256;
export const MAX_CONDUIT_FRAME_BYTES = MAX_PIECE_BYTES + 1;

export class Conduit {
  /** A program's input and output, or a connection's bytes. */
  readonly data: Lane;
  /** A program's standard error. */
  readonly errors: Lane;
  readonly #socket: Duplex;

  constructor(socket: Duplex) {
    this.#socket = socket;
    this.data = new Lane(0, socket);
    this.errors = new Lane(1, socket);
  }

  send(message: object): void {
    this.#socket.write(jsonFrame(message));
  }

  /** Feeds the lanes, and gives every other message. Throws if the other end breaks the rules. */
  async *messages(frames: AsyncIterable<Frame>): AsyncGenerator<unknown> {
    for await (const frame of frames) {
      if (frame.kind === 'bytes') {
        this.#lane(frame.bytes[0]).receive(frame.bytes.subarray(1));
        continue;
      }
      const { type, lane, amount } = Object(frame.value);
      if (type === 'taken') this.#lane(lane).widen(Number(amount));
      else if (type === 'end') this.#lane(lane).receiveEnd();
      else yield frame.value;
    }
  }

  #lane(number: unknown): Lane {
    if (number !== 0 && number !== 1) throw new Error('There is no such lane.');
    return number === 0 ? this.data : this.errors;
  }
}

/** Each direction ends by itself. If the connection is lost, what is written goes nowhere. */
class Lane extends Duplex {
  readonly #number: number;
  readonly #socket: Duplex;
  #room = WINDOW;
  #onRoom: (() => void) | undefined;
  #unreported = 0;
  #hasEnded = false;

  constructor(number: number, socket: Duplex) {
    super({ highWaterMark: MAX_PIECE_BYTES });
    this.#number = number;
    this.#socket = socket;
    socket.once('close', () => this.widen(Number.POSITIVE_INFINITY));
  }

  receive(bytes: Buffer): void {
    if (this.#hasEnded || this.#unreported >= WINDOW) throw new Error('More was sent than was asked for.');
    this.#unreported += bytes.length + PIECE_COST;
    this.push(bytes);
  }

  receiveEnd(): void {
    this.#hasEnded = true;
    this.push(null);
  }

  widen(amount: number): void {
    this.#room += amount;
    this.#onRoom?.();
  }

  override _read(): void {
    if (this.#unreported < WINDOW / 4) return;
    this.#socket.write(jsonFrame({ type: 'taken', lane: this.#number, amount: this.#unreported }));
    this.#unreported = 0;
  }

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const buffers = chunks.map(({ chunk }) => chunk);
    void this.#send(buffers.length === 1 ? (buffers[0] as Buffer) : Buffer.concat(buffers)).then(done);
  }

  override _final(done: () => void): void {
    this.#socket.write(jsonFrame({ type: 'end', lane: this.#number }), () => done());
  }

  async #send(bytes: Buffer): Promise<void> {
    for (let start = 0; start < bytes.length; start += MAX_PIECE_BYTES) {
      while (this.#room <= 0) {
        await new Promise<void>((resolve) => {
          this.#onRoom = resolve;
        });
      }
      const piece = bytes.subarray(start, start + MAX_PIECE_BYTES);
      this.#room -= piece.length + PIECE_COST;
      const frame = bytesFrame(Uint8Array.of(this.#number), piece);
      await new Promise((written) => this.#socket.write(frame, written));
    }
  }
}
