import type { Socket } from 'node:net';
import type { ClientMessage, TerminalSize, Viewer } from '../../common/runs/terminal.ts';
import { bytesFrame, type Frame, jsonFrame } from '../../common/supervisor/frames.ts';
import type { Screen, TerminalEvent } from '../../common/supervisor/protocol.ts';

/** A viewer with more than this waiting for it is sent no more output, and a snapshot once it has caught up. */
const MAX_WAITING_BYTES = 4 * 1024 * 1024;

const MAX_LISTED_VIEWERS = 100;

interface Terminal {
  snapshot(): Screen;
  type(bytes: Buffer): Promise<unknown>;
  resize(size: TerminalSize): void;
}

interface Seat {
  viewer: Viewer;
  socket: Socket;
  wantedSize?: TerminalSize;
  isBehind: boolean;
}

/** Many watch, and one controls. The server passes on input only from those who may steer. */
export class Viewers {
  readonly #terminal: Terminal;
  readonly #seats = new Set<Seat>();
  #controller: Seat | undefined;
  #exitCode: number | undefined;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  /** Serves one viewer until its connection ends. */
  async attach(viewer: Viewer, socket: Socket, frames: AsyncIterable<Frame>): Promise<void> {
    const seat: Seat = { viewer, socket, isBehind: true };
    this.#seats.add(seat);
    this.#catchUp(seat);
    socket.on('drain', () => this.#catchUp(seat));
    try {
      for await (const frame of frames) {
        if (frame.kind === 'json') this.#obey(seat, frame.value as ClientMessage);
        else await this.#type(seat, frame.bytes);
      }
    } finally {
      this.#seats.delete(seat);
      this.#giveControl(this.#controller === seat ? undefined : this.#controller);
    }
  }

  sendOutput(bytes: Buffer): void {
    if (this.#seats.size > 0) this.#send(bytesFrame(bytes));
  }

  sendEvent(event: TerminalEvent): void {
    this.#send(jsonFrame(event));
  }

  end(exitCode: number): void {
    this.#exitCode = exitCode;
    this.sendEvent({ type: 'exit', exitCode });
  }

  #send(frame: Buffer): void {
    for (const seat of this.#seats) {
      seat.isBehind ||= seat.socket.writableLength > MAX_WAITING_BYTES;
      if (!seat.isBehind) seat.socket.write(frame);
    }
  }

  #catchUp(seat: Seat): void {
    if (!seat.isBehind) return;
    seat.isBehind = false;
    seat.socket.write(jsonFrame({ type: 'snapshot', ...this.#terminal.snapshot() }));
    this.#giveControl(this.#controller);
    if (this.#exitCode !== undefined)
      seat.socket.write(jsonFrame({ type: 'exit', exitCode: this.#exitCode }));
  }

  async #type(seat: Seat, bytes: Buffer): Promise<void> {
    if (!this.#controller) this.#giveControl(seat);
    if (this.#controller === seat) await this.#terminal.type(bytes);
  }

  #obey(seat: Seat, message: ClientMessage): void {
    if (message.type === 'take-control') this.#giveControl(seat);
    if (message.type === 'release-control' && this.#controller === seat) this.#giveControl(undefined);
    if (message.type === 'resize') {
      seat.wantedSize = { cols: message.cols, rows: message.rows };
      if (this.#controller === seat) this.#terminal.resize(seat.wantedSize);
    }
  }

  #giveControl(seat: Seat | undefined): void {
    this.#controller = seat;
    const viewers = [...this.#seats].slice(0, MAX_LISTED_VIEWERS).map(({ viewer }) => viewer);
    this.sendEvent({ type: 'control', controllerId: seat?.viewer.id ?? null, viewers });
    if (seat?.wantedSize) this.#terminal.resize(seat.wantedSize);
  }
}
