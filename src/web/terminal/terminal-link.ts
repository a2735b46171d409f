import type { ClientMessage, ServerMessage } from '../../common/runs/terminal.ts';
import { MAX_INPUT_BYTES } from '../../common/runs/terminal-socket.ts';

export interface TerminalListener {
  output(bytes: Uint8Array): void;
  message(message: ServerMessage): void;
  /** With a `refusal`, the server has said why trying again would not help. */
  disconnected(refusal: string | undefined): void;
}

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

/** A terminal's socket, opened again whenever it drops, until its program has ended. */
export class TerminalLink {
  readonly #url: string;
  readonly #listener: TerminalListener;
  #socket: WebSocket;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  #over = false;

  constructor(path: string, listener: TerminalListener) {
    this.#url = `${location.origin.replace(/^http/, 'ws')}${path}`;
    this.#listener = listener;
    this.#socket = this.#open();
  }

  /** Keys pressed while disconnected are dropped: sent later, they would land on a screen nobody saw. */
  type(bytes: Uint8Array<ArrayBuffer>): void {
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    for (let start = 0; start < bytes.length; start += MAX_INPUT_BYTES) {
      this.#socket.send(bytes.subarray(start, start + MAX_INPUT_BYTES));
    }
  }

  send(message: ClientMessage): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** Starts over, from a fresh snapshot. */
  resynchronise(): void {
    this.#socket.close();
  }

  close(): void {
    this.#over = true;
    clearTimeout(this.#retry);
    this.#socket.close();
  }

  #open(): WebSocket {
    const socket = new WebSocket(this.#url);
    socket.binaryType = 'arraybuffer';
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      if (typeof data !== 'string') return this.#listener.output(new Uint8Array(data));
      const message = JSON.parse(data) as ServerMessage;
      if (message.type === 'snapshot') this.#failures = 0;
      if (message.type === 'exit') this.#over = true;
      this.#listener.message(message);
    };
    socket.onclose = ({ code, reason }) => {
      if (this.#over) return;
      this.#over = code >= 4400 && code < 4500;
      this.#listener.disconnected(this.#over ? reason : undefined);
      if (this.#over) return;
      const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
      this.#retry = setTimeout(() => {
        this.#socket = this.#open();
      }, delay);
    };
    return socket;
  }
}
