// A viewer's socket, relayed to its own connection to the supervisor. The supervisor keeps the screen and
// knows who controls; the server decides who may steer.
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { type ClientMessage, clientMessage, type ServerMessage } from '../../common/runs/terminal.ts';
import { MAX_INPUT_BYTES } from '../../common/runs/terminal-socket.ts';
import type { TerminalEvent } from '../../common/supervisor/protocol.ts';
import type { Channel, Connection, Session } from '../platform/index.ts';
import { type Attachment, Supervisor } from '../sandboxes/index.ts';
import { within } from './deadlines.ts';
import { refuseIfElsewhere } from './inspection.ts';
import type { Parts } from './parts.ts';
import { storedScreen } from './recordings.ts';
import { isOver, nextStep, type RunRow, readRun, untilRun, untilStep } from './records.ts';
import { addSteerer } from './steerers.ts';
import { noSuchShell } from './terminal-handlers.ts';

/** Past this the server stops reading for the viewer, and the supervisor comes to see it as behind. */
const MAX_BUFFERED_BYTES = 256 * 1024;
const MAX_UNREAD_INPUT_BYTES = 8 * 1024 * 1024;
const NOTICE_MS = 2000;

export function terminalChannel(parts: Parts): Channel {
  return {
    path: '/runs/{id}/terminal',
    type: 'run',
    maxFrameBytes: MAX_INPUT_BYTES,
    open(connection) {
      const session = new TerminalSession(parts, connection);
      session.show().then(
        () => connection.close(),
        (error: unknown) => connection.close(error),
      );
      return session;
    },
  };
}

class TerminalSession implements Session {
  readonly #parts: Parts;
  readonly #connection: Connection;
  /** Undefined for the agent's own terminal. */
  readonly #shell: number | undefined;
  readonly #viewerId = newId();
  readonly #leaving = new AbortController();
  #attachment: Attachment | undefined;
  /** What was sent before there was a terminal. */
  #early: (Buffer | ClientMessage)[] = [];
  #earlyBytes = 0;
  #control: Extract<TerminalEvent, { type: 'control' }> | undefined;
  #couldSteer: boolean;
  #hasTyped = false;
  #isCheck = false;

  constructor(parts: Parts, connection: Connection) {
    this.#parts = parts;
    this.#connection = connection;
    this.#couldSteer = connection.may('steer');
    const shell = connection.query.get('shell');
    this.#shell = shell === null ? undefined : Number(shell);
    this.#refuseShellUnlessSteering();
  }

  /** Resolves when the viewer has been sent the exit, or has left. */
  async show(): Promise<void> {
    const { signal } = this.#leaving;
    const id = this.#connection.resourceId;
    let run = await readRun(this.#parts.platform.store.db, id);
    this.#isCheck = run?.role === 'check';
    if (this.#isCheck) this.recheck();
    if (this.#shell !== undefined) return this.#showShell(run, this.#shell);
    if (nextStep(run) === 'provision') {
      this.#send({ type: 'waiting' });
      run = await untilStep(this.#parts, id, ['attend', 'publish', 'none'], signal);
    }
    if (run && nextStep(run) === 'attend' && (await this.#relayUnlessEnding(run))) return;

    if (nextStep(run) !== 'none') this.#send({ type: 'waiting' });
    const ending = run;
    run = ending && (await untilRun(this.#parts, id, (now) => isOver(ending, now), signal));
    if (!run || signal.aborted) return;
    this.#send({ type: 'snapshot', ...(await storedScreen(this.#parts, run)) });
    this.#send({ type: 'exit', exitCode: run.exit_code });
  }

  async receive(frame: Buffer, isBinary: boolean): Promise<void> {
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
      throw new AetherError('too_large', 'The agent is not reading what has been typed.');
    }
    if (isBinary) await this.#countAsSteerer();
  }

  recheck(): void {
    this.#refuseShellUnlessSteering();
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

  /** Nobody types into a verification. */
  #maySteer(): boolean {
    return !this.#isCheck && this.#connection.may('steer');
  }

  /** Whoever types is a co-author of what the run publishes. */
  async #countAsSteerer(): Promise<void> {
    const controllerId = this.#control?.controllerId ?? this.#viewerId;
    if (this.#hasTyped || controllerId !== this.#viewerId) return;
    this.#hasTyped = true;
    const { resourceId, caller } = this.#connection;
    await this.#parts.platform.store.transact((tx) => addSteerer(tx, resourceId, caller.userId));
  }

  /** A shell can show anything in the owner's home, so even watching one takes `steer`. */
  #refuseShellUnlessSteering(): void {
    if (this.#shell === undefined || this.#connection.may('steer')) return;
    throw new AetherError('forbidden', 'Only those who may steer a run see its shells.');
  }

  async #showShell(run: RunRow | undefined, shell: number): Promise<void> {
    const { platform, resources, runtime } = this.#parts;
    const { signal } = this.#leaving;
    if (!run || nextStep(run) !== 'attend') throw noSuchShell();
    refuseIfElsewhere(this.#parts, run);
    if (!(await new Supervisor(runtime, run.id).ask('shells', {}, signal)).includes(shell))
      throw noSuchShell();
    if (!(await this.#relayUnlessEnding(run))) this.#send({ type: 'exit', exitCode: null });
    // The shell has exited, and its tab should go from everyone's page.
    else if (!signal.aborted) await platform.store.transact((tx) => resources.signal(tx, run.id));
  }

  /**
   * False if the terminal broke off because the run is ending. Otherwise a break closes the socket: to
   * reattach quietly would leave a gap in what was typed.
   */
  async #relayUnlessEnding(run: RunRow): Promise<boolean> {
    refuseIfElsewhere(this.#parts, run);
    try {
      await this.#relay(run);
      return true;
    } catch (error) {
      const { signal } = this.#leaving;
      if (signal.aborted) return true;
      const later = await within(NOTICE_MS, signal, (limit) =>
        untilStep(this.#parts, run.id, ['publish', 'none'], limit),
      );
      if (nextStep(later) === 'attend') throw error;
      return false;
    }
  }

  async #relay(run: RunRow): Promise<void> {
    const { caller } = this.#connection;
    const viewer = { id: this.#viewerId, memberId: caller.userId, name: caller.name };
    const attachment = await new Supervisor(this.#parts.runtime, run.id).attach(
      viewer,
      this.#leaving.signal,
      this.#shell,
    );
    for (const message of this.#early.splice(0)) attachment.send(message);
    this.#attachment = attachment;

    for await (const event of attachment.events) {
      if (Buffer.isBuffer(event)) {
        await this.#sendPaced(event);
      } else if (event.type === 'control') {
        this.#control = event;
        await this.#sendControl();
      } else if (event.type === 'exit') {
        // An agent that was told to stop has no exit code of its own.
        const ending = (await readRun(this.#parts.platform.store.db, run.id))?.ending;
        return this.#send({ type: 'exit', exitCode: ending === 'closed' ? null : event.exitCode });
      } else {
        await this.#sendPaced(JSON.stringify(event));
      }
    }
    throw new AetherError('unavailable', 'The connection to the sandbox was cut.');
  }

  async #sendControl(): Promise<void> {
    if (!this.#control) return;
    const message: ServerMessage = { ...this.#control, you: this.#viewerId, canSteer: this.#couldSteer };
    await this.#sendPaced(JSON.stringify(message));
  }

  #send(message: ServerMessage): void {
    this.#connection.send(JSON.stringify(message));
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
