// A run's terminal socket: its agent or a shell while it lives, and its last screen afterwards.
import { AetherError } from '../../common/errors.ts';
import { MAX_INPUT_BYTES } from '../../common/runs/terminal-socket.ts';
import type { Channel, Connection, Session } from '../platform/index.ts';
import { Supervisor, TerminalRelay } from '../sandboxes/index.ts';
import { within } from './deadlines.ts';
import { refuseIfElsewhere } from './inspection.ts';
import type { Parts } from './parts.ts';
import { storedScreen } from './recordings.ts';
import { isOver, nextStep, type RunRow, readRun, untilRun, untilStep } from './records.ts';
import { addSteerer } from './steerers.ts';
import { noSuchShell } from './terminal-handlers.ts';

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
  readonly #relay: TerminalRelay;
  #hasTyped = false;
  #isCheck = false;

  constructor(parts: Parts, connection: Connection) {
    this.#parts = parts;
    this.#connection = connection;
    this.#relay = new TerminalRelay(connection, () => this.#maySteer());
    const shell = connection.query.get('shell');
    this.#shell = shell === null ? undefined : Number(shell);
    this.#refuseShellUnlessSteering();
  }

  /** Resolves when the viewer has been sent the exit, or has left. */
  async show(): Promise<void> {
    const { signal } = this.#relay;
    const id = this.#connection.resourceId;
    let run = await readRun(this.#parts.platform.store.db, id);
    this.#isCheck = run?.role === 'check';
    if (this.#isCheck) this.recheck();
    if (this.#shell !== undefined) return this.#showShell(run, this.#shell);
    if (nextStep(run) === 'provision') {
      this.#relay.send({ type: 'waiting' });
      run = await untilStep(this.#parts, id, ['attend', 'publish', 'none'], signal);
    }
    if (run && nextStep(run) === 'attend' && (await this.#relayUnlessEnding(run))) return;

    if (nextStep(run) !== 'none') this.#relay.send({ type: 'waiting' });
    const ending = run;
    run = ending && (await untilRun(this.#parts, id, (now) => isOver(ending, now), signal));
    if (!run || signal.aborted) return;
    this.#relay.send({ type: 'snapshot', ...(await storedScreen(this.#parts, run)) });
    this.#relay.send({ type: 'exit', exitCode: run.exit_code });
  }

  async receive(frame: Buffer, isBinary: boolean): Promise<void> {
    this.#relay.receive(frame, isBinary);
    if (isBinary) await this.#countAsSteerer();
  }

  recheck(): void {
    this.#refuseShellUnlessSteering();
    this.#relay.recheck();
  }

  closed(): void {
    this.#relay.closed();
  }

  /** Nobody types into a verification. */
  #maySteer(): boolean {
    return !this.#isCheck && this.#connection.may('steer');
  }

  /** Whoever types is a co-author of what the run publishes. */
  async #countAsSteerer(): Promise<void> {
    if (this.#hasTyped || !this.#relay.isHeard) return;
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
    const { signal } = this.#relay;
    if (!run || nextStep(run) !== 'attend') throw noSuchShell();
    refuseIfElsewhere(this.#parts, run);
    if (!(await new Supervisor(runtime, run.id).ask('shells', {}, signal)).includes(shell))
      throw noSuchShell();
    if (!(await this.#relayUnlessEnding(run))) this.#relay.send({ type: 'exit', exitCode: null });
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
      const exitCode = await this.#relay.show(new Supervisor(this.#parts.runtime, run.id), this.#shell);
      // An agent that was told to stop has no exit code of its own.
      const ending = (await readRun(this.#parts.platform.store.db, run.id))?.ending;
      this.#relay.send({ type: 'exit', exitCode: ending === 'closed' ? null : exitCode });
      return true;
    } catch (error) {
      const { signal } = this.#relay;
      if (signal.aborted) return true;
      const later = await within(NOTICE_MS, signal, (limit) =>
        untilStep(this.#parts, run.id, ['publish', 'none'], limit),
      );
      if (nextStep(later) === 'attend') throw error;
      return false;
    }
  }
}
