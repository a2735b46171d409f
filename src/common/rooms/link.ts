import type { ErrorBody } from '../errors.ts';
import { type ClientFrame, decodeServerFrame, encodeClientFrame, type ServerFrame } from './frames.ts';

/** The part of WebSocket that browsers and the `ws` package share. */
export interface Socket {
  binaryType: string;
  send(data: Uint8Array<ArrayBuffer>): void;
  close(): void;
  addEventListener(type: 'open' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void;
  addEventListener(type: 'close', listener: (event: { code: number; reason: string }) => void): void;
}

export interface LinkEvents {
  opened(): void;
  received(frame: ServerFrame): void;
  /** `final` is set when trying again cannot help, and then the link does not. Else `cause` is what the server said, if anything. */
  lost(final: ErrorBody | undefined, cause?: string): void;
}

const FINAL_CLOSES: Record<number, Omit<ErrorBody, 'message'>> = {
  4401: { code: 'unauthenticated', remedy: 'Sign in again.' },
  4403: { code: 'forbidden' },
  4404: { code: 'not_found' },
  4409: { code: 'outdated_client', remedy: 'Reload the page.' },
};

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 3000;

/** A socket to a room that comes back by itself. */
export class Link {
  readonly #connect: () => Socket;
  readonly #events: LinkEvents;
  #socket: Socket | undefined;
  #retryMs = FIRST_RETRY_MS;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(connect: () => Socket, events: LinkEvents) {
    this.#connect = connect;
    this.#events = events;
  }

  open(): void {
    const socket = this.#connect();
    const isCurrent = (): boolean => this.#socket === socket;
    this.#socket = socket;
    socket.binaryType = 'arraybuffer';
    socket.addEventListener('open', () => isCurrent() && this.#events.opened());
    socket.addEventListener('message', ({ data }) => {
      if (!isCurrent()) return;
      const frame = decodeServerFrame(new Uint8Array(data as ArrayBuffer));
      if (frame.type === 'welcome') this.#retryMs = FIRST_RETRY_MS;
      this.#events.received(frame);
    });
    socket.addEventListener('error', () => isCurrent() && this.reopen());
    socket.addEventListener('close', ({ code, reason }) => {
      if (!isCurrent()) return;
      const final = FINAL_CLOSES[code];
      if (!final) return this.reopen(reason || undefined);
      this.close();
      this.#events.lost({ ...final, message: reason });
    });
  }

  send(frame: ClientFrame): void {
    this.#socket?.send(encodeClientFrame(frame));
  }

  /** Drops the socket and, after a pause that grows with each failure, opens another. */
  reopen(cause?: string): void {
    this.close();
    this.#timer = setTimeout(() => this.open(), this.#retryMs * (0.5 + Math.random()));
    this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    this.#events.lost(undefined, cause);
  }

  close(): void {
    const socket = this.#socket;
    clearTimeout(this.#timer);
    this.#socket = undefined;
    socket?.close();
  }
}
