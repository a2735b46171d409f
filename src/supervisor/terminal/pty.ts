// A program on a pseudo-terminal. This uses node-pty's native half alone, at a pinned version: its
// JavaScript half drops the last output of a program that exits after a burst, and blocks the whole
// process when a program does not read its input.
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { SocketConstructorOpts } from 'node:net';
import { ReadStream } from 'node:tty';
import type { TerminalSize } from '../../common/runs/terminal.ts';

interface NativePty {
  fork(
    file: string,
    args: string[],
    env: string[],
    cwd: string,
    cols: number,
    rows: number,
    uid: -1,
    gid: -1,
    utf8: true,
    macHelper: '',
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, cols: number, rows: number): void;
}

export interface PtyOptions {
  file: string;
  args: string[];
  env: Record<string, string | undefined>;
  cwd: string;
  size: TerminalSize;
  /** The bytes are valid only during the call. */
  onOutput(bytes: Buffer): void;
  /** Follows all that the program wrote. A signal counts as 128 and its number, as in a shell. */
  onExit(exitCode: number): void;
}

const READ_BYTES = 64 * 1024;
/** The kernel holds far less. Whatever follows is from processes that outlived the program. */
const MAX_DRAIN_BYTES = 1024 * 1024;
const INPUT_RETRY_MS = 5;

export class Pty {
  readonly #native: NativePty;
  readonly #options: PtyOptions;
  readonly #fd: number;
  readonly #pid: number;
  readonly #slaveFd: number;
  readonly #reader: ReadStream;
  readonly #buffer = Buffer.alloc(READ_BYTES);
  #input = Promise.resolve(true);
  #hasExited = false;

  constructor(options: PtyOptions) {
    const { file, args, cwd, size } = options;
    const env = Object.entries(options.env).map(([name, value]) => `${name}=${value}`);
    this.#options = options;
    this.#native = createRequire(import.meta.url)(`@lydell/node-pty-linux-${process.arch}/pty.node`);
    const onExit = (code: number, signal: number): void => this.#finish(signal ? 128 + signal : code);
    const child = this.#native.fork(file, args, env, cwd, size.cols, size.rows, -1, -1, true, '', onExit);
    this.#fd = child.fd;
    this.#pid = child.pid;
    // Held open so that the terminal never hangs up: libuv takes that for the end, with output unread.
    this.#slaveFd = openSync(child.pty, constants.O_RDWR | constants.O_NOCTTY);
    const callback = (length: number): void => options.onOutput(this.#buffer.subarray(0, length));
    const reading = { onread: { buffer: this.#buffer, callback } };
    this.#reader = new ReadStream(child.fd, reading as SocketConstructorOpts).resume();
  }

  /** Resolves when the terminal has taken all of it, after whatever was written before. */
  write(bytes: Buffer): Promise<boolean> {
    return this.inTurn((write) => write(bytes));
  }

  /** Nothing else is written until `work` is done. A write gives false if the program exited first. */
  inTurn(work: (write: (bytes: Buffer) => Promise<boolean>) => Promise<boolean>): Promise<boolean> {
    this.#input = this.#input.then(() => work((bytes) => this.#writeAll(bytes)));
    return this.#input;
  }

  async #writeAll(bytes: Buffer): Promise<boolean> {
    let offset = 0;
    while (offset < bytes.length && !this.#hasExited) {
      const written = unlessBlocked(() => writeSync(this.#fd, bytes, offset));
      if (written === 0) await new Promise((resolve) => setTimeout(resolve, INPUT_RETRY_MS));
      offset += written;
    }
    return offset === bytes.length;
  }

  /** While its output is held, a program that writes must wait. */
  holdOutput(isHeld: boolean): void {
    if (isHeld) this.#reader.pause();
    else this.#reader.resume();
  }

  resize({ cols, rows }: TerminalSize): void {
    if (!this.#hasExited) this.#native.resize(this.#fd, cols, rows);
  }

  /** Signals the program's whole process group. */
  signal(name: NodeJS.Signals): void {
    try {
      if (!this.#hasExited) process.kill(-this.#pid, name);
    } catch (error) {
      // It has just exited, and we are about to hear so.
      if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
    }
  }

  #finish(exitCode: number): void {
    for (let drained = 0, length = 1; length > 0 && drained < MAX_DRAIN_BYTES; drained += length) {
      length = unlessBlocked(() => readSync(this.#fd, this.#buffer));
      this.#options.onOutput(this.#buffer.subarray(0, length));
    }
    this.#hasExited = true;
    this.#reader.destroy();
    closeSync(this.#slaveFd);
    this.#options.onExit(exitCode);
  }
}

/** How many bytes a read or write moved: none, if it would have had to wait. */
function unlessBlocked(transfer: () => number): number {
  try {
    return transfer();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return 0;
    throw error;
  }
}
