import type { WebSocket } from 'ws';
import type { Action } from '../../../common/access/actions.ts';
import { AetherError } from '../../../common/errors.ts';
import { publicError } from '../failures.ts';
import type { Log } from '../log.ts';
import type { Caller, Standing } from '../operations/gate.ts';
import type { Channel, Connection, Session } from './channel.ts';

export interface Admission {
  caller: Caller;
  standing: Standing;
}

export interface ConnectionParts {
  socket: WebSocket;
  resourceId: string;
  query: URLSearchParams;
  admission: Admission;
  /** Checks the credential and the permission afresh. */
  readmit(): Promise<Admission>;
  log: Log;
}

const RECHECK_MS = 2000;
/** A recheck that has not finished by then counts as failed. */
const RECHECK_PATIENCE_MS = 10_000;
const PING_MS = 30_000;
const MAX_REASON_BYTES = 123;

export function closeWithError(socket: WebSocket, thrown: unknown, log: Log): void {
  const error = publicError(thrown, log);
  const reason = new Uint8Array(MAX_REASON_BYTES);
  const { written } = new TextEncoder().encodeInto(error.message, reason);
  socket.close(4000 + error.status, Buffer.from(reason.subarray(0, written)));
}

/** An admitted socket, which keeps checking that it still would be. */
export class LiveConnection implements Connection {
  readonly #parts: ConnectionParts;
  #admission: Admission;
  #session: Session | undefined;
  #startedRechecks = 0;
  #appliedRecheck = 0;

  constructor(parts: ConnectionParts) {
    this.#parts = parts;
    this.#admission = parts.admission;
  }

  get resourceId(): string {
    return this.#parts.resourceId;
  }

  get query(): URLSearchParams {
    return this.#parts.query;
  }

  get caller(): Caller {
    return this.#admission.caller;
  }

  get standing(): Standing {
    return this.#admission.standing;
  }

  get bufferedBytes(): number {
    return this.#parts.socket.bufferedAmount;
  }

  get #isOpen(): boolean {
    return this.#parts.socket.readyState === this.#parts.socket.OPEN;
  }

  may(action: Action): boolean {
    return this.standing.actions.includes(action);
  }

  send(frame: Uint8Array | string, sent?: () => void): void {
    if (this.#isOpen) this.#parts.socket.send(frame, sent);
    else sent?.();
  }

  close(error?: unknown): void {
    const { socket, log } = this.#parts;
    if (error === undefined) socket.close(1000);
    else closeWithError(socket, error, log);
  }

  /** Runs the channel on this socket, and resolves when it has closed. */
  async serve(channel: Channel): Promise<void> {
    const { socket } = this.#parts;
    const closed = new Promise((resolve) => socket.once('close', resolve));
    socket.pause();
    await this.#closingOnError(async () => {
      this.#session = await channel.open(this);
    });
    socket.on('message', (frame: Buffer, isBinary) => {
      if (this.#isOpen) void this.#closingOnError(() => this.#session?.receive?.(frame, isBinary));
    });
    socket.resume();

    const timers = [setInterval(() => void this.recheck(), RECHECK_MS), this.#startPinging()];
    await closed;
    for (const timer of timers) clearInterval(timer);
    this.#session?.closed?.();
  }

  async recheck(): Promise<void> {
    if (!this.#isOpen) return;
    const turn = ++this.#startedRechecks;
    const patience = setTimeout(
      () => this.close(new AetherError('unavailable', 'The server could not confirm your access.')),
      RECHECK_PATIENCE_MS,
    );
    await this.#closingOnError(async () => {
      const admission = await this.#parts.readmit();
      // An older answer that arrives late must not bring back what a newer one took away.
      if (turn < this.#appliedRecheck || !this.#isOpen) return;
      this.#appliedRecheck = turn;
      this.#admission = admission;
      await this.#session?.recheck?.();
    });
    clearTimeout(patience);
  }

  #startPinging(): NodeJS.Timeout {
    const { socket } = this.#parts;
    let answered = true;
    socket.on('pong', () => {
      answered = true;
    });
    return setInterval(() => {
      if (!answered) return socket.terminate();
      answered = false;
      socket.ping();
    }, PING_MS);
  }

  async #closingOnError(work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (this.#isOpen) this.close(error);
    }
  }
}
