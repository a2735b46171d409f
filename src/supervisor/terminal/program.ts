import { setTimeout as delay } from 'node:timers/promises';
import type { TerminalSize } from '../../common/runs/terminal.ts';
import type { Screen } from '../../common/supervisor/protocol.ts';
import { MaskedStream } from '../secrets.ts';
import { environmentWith, WORKING_DIR } from './environment.ts';
import { pasteOf } from './paste.ts';
import { Pty, type PtyOptions } from './pty.ts';
import { KeptScreen } from './screen.ts';
import { WholeSequences, withoutQueries } from './sequences.ts';
import { Viewers } from './viewers.ts';

/** Output after a pause goes out at once. A stream of it is gathered for this long at a time. */
const GATHER_MS = 4;
/** What may be the start of a secret waits this long for the rest. */
const HOLD_MS = 200;
/** A program that asks without ever reading gets no more answers than this. */
const MAX_UNREAD_ANSWERS = 1000;
/** A program asks for bracketed paste once its prompt is up. One that has not by now never will. */
const START_UP_MS = 3000;
const START_UP_CHECK_MS = 25;
/** Agents take an Enter that comes on the heels of a paste for a part of it. */
const PAUSE_BEFORE_ENTER_MS = 200;

/** What a terminal needs of whatever runs in it. */
export type Process = Pick<Pty, 'write' | 'inTurn' | 'resize' | 'signal'>;

export interface ProgramOptions {
  /** Takes the place of starting the program on a pseudo-terminal. */
  start?(options: PtyOptions): Process;
  file: string;
  args: string[];
  env: Record<string, string>;
  size: TerminalSize;
  scrollback: number;
  hidesSecrets?: boolean;
  /** Hears what viewers are sent. */
  onOutput?(bytes: Buffer): void;
  /** Called after the last output, and before anyone is told of the exit. */
  onExit?(exitCode: number, screen: Screen): void;
}

/** A program in the checkout, and the way from its terminal to the kept screen and the viewers. */
export class Program {
  readonly viewers: Viewers;
  /** Its exit code, once all its output has been sent on. */
  readonly exited: Promise<number>;
  readonly #options: ProgramOptions;
  readonly #pty: Process;
  readonly #screen: KeptScreen;
  readonly #sequences = new WholeSequences();
  readonly #startedAt = performance.now();
  readonly #masking = new MaskedStream();
  #holding: NodeJS.Timeout | undefined;
  #gathered = '';
  #isGathering = false;
  #unreadAnswers = 0;

  constructor(options: ProgramOptions) {
    const { file, args, size } = options;
    this.#options = options;
    let onExit: (exitCode: number) => void;
    this.exited = new Promise<number>((resolve) => {
      onExit = resolve;
    }).then((exitCode) => this.#finish(exitCode));
    const start = options.start ?? ((given: PtyOptions): Process => new Pty(given));
    this.#pty = start({
      file,
      args,
      env: environmentWith(options.env),
      cwd: WORKING_DIR,
      size,
      onOutput: (bytes) => this.#gather(bytes),
      onExit: (exitCode) => onExit(exitCode),
    });
    this.#screen = new KeptScreen(size, options.scrollback);
    this.#screen.onAnswer((answer) => void this.#answer(answer));
    this.viewers = new Viewers({
      snapshot: () => this.#screen.snapshot(),
      type: (bytes) => this.#pty.write(bytes),
      resize: (wanted) => this.#resize(wanted),
    });
  }

  /** Hangs up, as closing a terminal window does. That ends shells too, which ignore SIGTERM. */
  async stop(graceMs: number): Promise<void> {
    this.#pty.signal('SIGHUP');
    await Promise.race([this.exited, delay(graceMs)]);
  }

  async kill(): Promise<void> {
    this.#pty.signal('SIGKILL');
    await this.exited;
  }

  /** One paste and then Enter, with nobody's keys between. False if the program exited first. */
  async message(text: string): Promise<boolean> {
    await this.#untilPrompt();
    return this.#pty.inTurn(async (write) => {
      await write(pasteOf(text, this.#screen.takesBracketedPaste));
      await delay(PAUSE_BEFORE_ENTER_MS);
      return write(Buffer.from('\r'));
    });
  }

  async paste(text: string): Promise<void> {
    await this.#untilPrompt();
    await this.#pty.write(pasteOf(text, this.#screen.takesBracketedPaste));
  }

  async #untilPrompt(): Promise<void> {
    while (!this.#screen.takesBracketedPaste && performance.now() - this.#startedAt < START_UP_MS) {
      await delay(START_UP_CHECK_MS);
    }
  }

  #gather(bytes: Buffer): void {
    const text = this.#sequences.take(bytes);
    this.#add(this.#options.hidesSecrets ? this.#masking.take(text) : text);
    clearTimeout(this.#holding);
    if (this.#masking.isHolding)
      this.#holding = setTimeout(() => this.#add(this.#masking.release()), HOLD_MS);
  }

  #add(text: string): void {
    this.#gathered += text;
    if (!this.#isGathering) this.#showAndGather();
  }

  #showAndGather(): void {
    this.#isGathering = this.#gathered !== '';
    if (!this.#isGathering) return;
    this.#show();
    setTimeout(() => this.#showAndGather(), GATHER_MS);
  }

  /** The screen and the viewers get it in one turn, so a snapshot and the bytes after it always fit. */
  #show(): void {
    const text = this.#gathered;
    this.#gathered = '';
    const bytes = Buffer.from(withoutQueries(text));
    if (bytes.length > 0) {
      this.viewers.sendOutput(bytes);
      this.#options.onOutput?.(bytes);
    }
    this.#screen.write(text);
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
    this.#show();
    this.#screen.resize(size);
    this.#pty.resize(size);
    this.viewers.sendEvent({ type: 'size', ...size });
  }

  #finish(exitCode: number): number {
    this.#gathered += this.#masking.release();
    this.#show();
    this.#options.onExit?.(exitCode, this.#screen.snapshot());
    this.viewers.end(exitCode);
    return exitCode;
  }
}
