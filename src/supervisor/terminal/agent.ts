import { existsSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { TerminalSize } from '../../common/runs/terminal.ts';
import { INSIDE, TASK_FILE } from '../../common/supervisor/layout.ts';
import type { Launch } from '../../common/supervisor/protocol.ts';
import { relayProxy } from '../proxy-relay.ts';
import { saveOutcome } from './outcome.ts';
import { pasteOf } from './paste.ts';
import { Pty } from './pty.ts';
import { Recording } from './recording.ts';
import { KeptScreen } from './screen.ts';
import { WholeSequences, withoutQueries } from './sequences.ts';
import { Viewers } from './viewers.ts';

/** How far the program may be ahead of the screen before it has to wait. */
const MAX_UNSHOWN_LENGTH = 256 * 1024;
/** A program that asks without ever reading gets no more answers than this. */
const MAX_UNREAD_ANSWERS = 1000;
/** A program asks for bracketed paste once its prompt is up. One that has not by now never will. */
const START_UP_MS = 3000;
const START_UP_CHECK_MS = 25;
/** Agents take an Enter that comes on the heels of a paste for a part of it. */
const PAUSE_BEFORE_ENTER_MS = 200;

const PROGRAM_ENV = {
  SHELL: existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh',
  // The system's folders are read-only, so what an agent installs goes to its home, and lasts.
  PATH: `${INSIDE.home}/.local/bin:${process.env.PATH}`,
  NPM_CONFIG_PREFIX: `${INSIDE.home}/.local`,
};

/** The agent's program, and the way from its terminal to the screen, the recording and the viewers. */
export class Agent {
  readonly viewers: Viewers;
  /** Its exit code, once all its output has been recorded and sent on. */
  readonly exited: Promise<number>;
  readonly #pty: Pty;
  readonly #screen: KeptScreen;
  readonly #recording = new Recording();
  readonly #sequences = new WholeSequences();
  readonly #startedAt = performance.now();
  #unshownLength = 0;
  #unsent = '';
  #unreadAnswers = 0;

  constructor(launch: Launch) {
    writeFileSync(TASK_FILE, launch.task);
    let onExit: (exitCode: number) => void;
    this.exited = new Promise<number>((resolve) => {
      onExit = resolve;
    }).then((exitCode) => this.#finish(exitCode));
    // The shell finds the program on the PATH, and says so in the terminal if it cannot.
    const script = launch.stdin === null ? 'exec "$@"' : `exec "$@" <'${launch.stdin}'`;
    this.#pty = new Pty({
      file: '/bin/sh',
      args: ['-c', script, 'aether', ...launch.command],
      env: { ...process.env, ...PROGRAM_ENV, ...(existsSync(INSIDE.proxy) && relayProxy()), ...launch.env },
      cwd: INSIDE.checkout,
      size: launch.size,
      onOutput: (bytes) => this.#show(bytes),
      onExit: (exitCode) => onExit(exitCode),
    });
    this.#screen = new KeptScreen(launch.size, launch.scrollback);
    this.#screen.onAnswer((answer) => void this.#answer(answer));
    this.viewers = new Viewers({
      snapshot: () => this.#screen.snapshot(),
      type: (bytes) => this.#pty.write(bytes),
      resize: (size) => this.#resize(size),
    });
  }

  /** Hangs up, as closing a terminal window does. That ends shells too, which ignore SIGTERM. */
  async stop(graceMs: number): Promise<void> {
    this.#pty.signal('SIGHUP');
    await Promise.race([this.exited, delay(graceMs)]);
  }

  /** One paste and then Enter, with nobody's keys between. False if the program exited first. */
  async message(text: string): Promise<boolean> {
    while (!this.#screen.takesBracketedPaste && performance.now() - this.#startedAt < START_UP_MS) {
      await delay(START_UP_CHECK_MS);
    }
    return this.#pty.inTurn(async (write) => {
      await write(pasteOf(text, this.#screen.takesBracketedPaste));
      await delay(PAUSE_BEFORE_ENTER_MS);
      return write(Buffer.from('\r'));
    });
  }

  #show(bytes: Buffer): void {
    const text = this.#sequences.take(bytes);
    if (text === '') return;
    this.#unshownLength += text.length;
    if (this.#unshownLength > MAX_UNSHOWN_LENGTH) this.#pty.pause();
    this.#screen.write(text, () => {
      this.#unshownLength -= text.length;
      // The screen works through many pieces in one go. They are sent as one, before anything else happens.
      if (this.#unsent === '') queueMicrotask(() => this.#send());
      this.#unsent += text;
    });
  }

  #send(): void {
    const bytes = Buffer.from(withoutQueries(this.#unsent));
    this.#unsent = '';
    if (bytes.length > 0) {
      this.viewers.sendOutput(bytes);
      this.#recording.append(bytes);
    }
    if (this.#unshownLength <= MAX_UNSHOWN_LENGTH) this.#pty.resume();
  }

  async #answer(answer: string): Promise<void> {
    if (this.#unreadAnswers >= MAX_UNREAD_ANSWERS) return;
    this.#unreadAnswers++;
    await this.#pty.write(Buffer.from(answer));
    this.#unreadAnswers--;
  }

  #resize(size: TerminalSize): void {
    const { cols, rows } = this.#screen.size;
    if (size.cols === cols && size.rows === rows) return;
    this.#screen.resize(size);
    this.#pty.resize(size);
    this.viewers.sendEvent({ type: 'size', ...size });
  }

  async #finish(exitCode: number): Promise<number> {
    await new Promise<void>((resolve) => this.#screen.write('', resolve));
    saveOutcome({ exitCode, screen: this.#screen.snapshot() });
    this.viewers.end(exitCode);
    return exitCode;
  }
}
