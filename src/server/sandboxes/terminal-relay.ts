// A viewer's socket, relayed to its own connection to the supervisor. The supervisor keeps the screen and
// knows who controls; the server decides who may steer.
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { type ClientMessage, clientMessage, type ServerMessage } from '../../common/runs/terminal.ts';
import type { TerminalEvent } from '../../common/supervisor/protocol.ts';
import type { Connection, Session } from '../platform/index.ts';
import type { Attachment, Supervisor } from './supervisor.ts';

/** Past this the server stops reading for the viewer, and the supervisor comes to see it as behind. */
const MAX_BUFFERED_BYTES = 256 * 1024;
const MAX_UNREAD_INPUT_BYTES = 8 * 1024 * 1024;

export class TerminalRelay implements Session {
  readonly #connection: Connection;
  readonly #maySteer: () => boolean;
  readonly #viewerId = newId();
  readonly #leaving = new AbortController();
  /** Aborts when the viewer has left. */
  readonly signal = this.#leaving.signal;
  #attachment: Attachment | undefined;
  /** What was sent before there was a terminal. */
  #early: (Buffer | ClientMessage)[] = [];
  #earlyBytes = 0;
  #control: Extract<TerminalEvent, { type: 'control' }> | undefined;
  #couldSteer: boolean;

  constructor(connection: Connection, maySteer: () => boolean) {
    this.#connection = connection;
    this.#maySteer = maySteer;
    this.#couldSteer = maySteer();
  }

  /** Whether what the viewer types reaches the program. */
  get isHeard(): boolean {
    return this.#maySteer() && (this.#control?.controllerId ?? this.#viewerId) === this.#viewerId;
  }

  /** Shows the agent's terminal, or a shell's, and gives its exit code. Throws if the viewer leaves first. */
  async show(supervisor: Supervisor, shell: number | undefined): Promise<number> {
    const { caller } = this.#connection;
    const viewer = { id: this.#viewerId, memberId: caller.userId, name: caller.name };
    const attachment = await supervisor.attach(viewer, this.signal, shell);
    for (const message of this.#early.splice(0)) attachment.send(message);
    this.#attachment = attachment;

    for await (const event of attachment.events) {
      if (Buffer.isBuffer(event)) {
        await this.#sendPaced(event);
      } else if (event.type === 'control') {
        this.#control = event;
        await this.#sendControl();
      } else if (event.type === 'exit') {
        return event.exitCode;
      } else {
        await this.#sendPaced(JSON.stringify(event));
      }
    }
    throw new AetherError('unavailable', 'The connection to the sandbox was cut.');
  }

  send(message: ServerMessage): void {
    this.#connection.send(JSON.stringify(message));
  }

  receive(frame: Buffer, isBinary: boolean): void {
    const message = isBinary ? frame : parseMessage(frame);
    // A size is only a wish until its viewer has control, which may be granted later.
    const isWish = !Buffer.isBuffer(message) && message.type === 'resize';
    if (!isWish && !this.#maySteer()) return;
    if (this.#attachment) {
      this.#attachment.send(message);
    } else {
      this.#early.push(message);
      this.#earlyBytes += frame.length;
    }
    if ((this.#attachment?.unsentBytes() ?? this.#earlyBytes) > MAX_UNREAD_INPUT_BYTES) {
      throw new AetherError('too_large', 'The program is not reading what has been typed.');
    }
  }

  recheck(): void {
    const canSteer = this.#maySteer();
    if (canSteer === this.#couldSteer) return;
    this.#couldSteer = canSteer;
    // By the time that there is a terminal, it may be in a new owner's home.
    if (!canSteer) this.#early = [];
    if (!canSteer) this.#attachment?.send({ type: 'release-control' });
    void this.#sendControl();
  }

  closed(): void {
    this.#leaving.abort();
  }

  async #sendControl(): Promise<void> {
    if (!this.#control) return;
    const message: ServerMessage = { ...this.#control, you: this.#viewerId, canSteer: this.#couldSteer };
    await this.#sendPaced(JSON.stringify(message));
  }

  async #sendPaced(frame: Buffer | string): Promise<void> {
    const sent = new Promise<void>((resolve) => this.#connection.send(frame, () => resolve()));
    if (this.#connection.bufferedBytes > MAX_BUFFERED_BYTES) await sent;
  }
}

function parseMessage(frame: Buffer): ClientMessage {
  try {
    return clientMessage.parse(JSON.parse(frame.toString()));
  } catch (cause) {
    throw new AetherError(
      'invalid_input',
      'A text frame must be resize, take-control or release-control, as JSON.',
      { cause },
    );
  }
}
