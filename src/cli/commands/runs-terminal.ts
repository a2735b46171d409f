// Joins this terminal to one in a run or an environment.
import { WebSocket } from 'ws';
import { AetherError } from '../../common/errors.ts';
import type { ClientMessage, ServerMessage } from '../../common/runs/terminal.ts';
import { MAX_INPUT_BYTES, MAX_SIZE } from '../../common/runs/terminal-socket.ts';
import { serverOf } from '../connection.ts';
import { printable, say } from '../output.ts';
import type { Login } from '../saved-login.ts';

interface AttachOptions {
  /** Of its socket. */
  path: string;
  memberId: string;
  watch?: true;
  take?: true;
}

type Outcome = 'detached' | 'ended';
type Control = ServerMessage & { type: 'control' };

/** Ctrl-], plainly and as the two extended keyboard protocols that an agent may turn on would send it. */
const DETACH_KEYS = ['\x1d', '\x1b[93;5u', '\x1b[27;5;93~'];
const CTRL_C = '\x03';
const RETRY_MS = 500;

/** Undoes what a full-screen program turns on: mouse, focus, paste and keyboard modes, margins and colours. */
const PLAIN_MODES =
  '\x1b[?1047l\x1b[?1;1000;1002;1003;1004;1006;2004;2026l\x1b[<u\x1b[>4m\x1b>\x1b7\x1b[r\x1b8\x1b[m\x1b[?7;25h';

/** Resolves when the terminal has ended, or the member has detached. Reconnects meanwhile. */
export async function attachTerminal(login: Login, options: AttachOptions): Promise<Outcome> {
  let attachment: Attachment | undefined;
  try {
    return await new Promise<Outcome>((resolve, reject) => {
      attachment = new Attachment(login, options, { resolve, reject });
    });
  } finally {
    attachment?.leave();
  }
}

interface Settle {
  resolve(outcome: Outcome): void;
  reject(error: Error): void;
}

class Attachment {
  readonly #login: Login;
  readonly #options: AttachOptions;
  readonly #settle: Settle;
  #socket: WebSocket;
  #retry: NodeJS.Timeout | undefined;
  #control: Control | undefined;
  #status = '';
  #drawnWidth = 0;
  #hasArrived = false;
  #hasPiped = false;
  #isOver = false;

  constructor(login: Login, options: AttachOptions, settle: Settle) {
    this.#login = login;
    this.#options = options;
    this.#settle = settle;
    this.#socket = this.#connect();
    process.stdout.on('resize', () => this.#sendSize());
    process.once('SIGTERM', () => settle.resolve('detached'));
    process.stdin.on('data', (bytes: Buffer) => this.#type(bytes));
    // A person must be able to detach at once. Piped input waits until it would count.
    if (process.stdin.isTTY) process.stdin.setRawMode(true);
    else process.stdin.pause();
  }

  leave(): void {
    this.#isOver = true;
    clearTimeout(this.#retry);
    this.#socket.terminate();
    if (process.stdin.isTTY) process.stdin.setRawMode(false);
    process.stdin.destroy();
    if (process.stdout.isTTY) process.stdout.write(`${PLAIN_MODES}\r\n\x1b[J`);
  }

  #connect(): WebSocket {
    const { url, ...options } = serverOf(this.#login);
    const socket = new WebSocket(url.replace(/^http/, 'ws') + this.#options.path, options);
    socket.on('open', () => this.#sendSize());
    socket.on('message', (data: Buffer, isBinary) => {
      if (this.#isOver) return;
      if (!isBinary) this.#receive(JSON.parse(data.toString()));
      else if (!process.stdout.write(data) && !socket.isPaused) {
        socket.pause();
        process.stdout.once('drain', () => socket.resume());
      }
    });
    socket.on('error', () => socket.terminate());
    socket.on('close', (code, reason) => this.#closed(code, reason.toString()));
    return socket;
  }

  #closed(code: number, reason: string): void {
    if (this.#isOver) return;
    if (code >= 4400 && code < 4500) {
      this.#settle.reject(new AetherError('forbidden', `The server closed the terminal: ${reason}`));
      return;
    }
    this.#control = undefined;
    this.#allowPiping(false);
    this.#show('Reconnecting; the work goes on');
    this.#retry = setTimeout(() => {
      this.#socket = this.#connect();
    }, RETRY_MS);
  }

  #receive(message: ServerMessage): void {
    if (message.type === 'waiting') this.#show('Waiting for the sandbox');
    else if (message.type === 'control') this.#follow(message);
    else if (message.type === 'exit') this.#settle.resolve('ended');
    else if (message.type === 'snapshot') {
      // Scrolling the screen away, unlike clearing it, keeps what the member had there.
      const { isTTY, rows } = process.stdout;
      process.stdout.write((isTTY ? `${PLAIN_MODES}${'\n'.repeat(rows)}\x1b[H\x1b[J` : '') + message.data);
      this.#drawnWidth = 0;
      if (isTTY && this.#control) this.#draw();
    }
  }

  #follow(control: Control): void {
    const { watch, memberId } = this.#options;
    // Coming back after a cut must not take control a second time.
    const take = this.#options.take && !this.#hasArrived;
    this.#hasArrived = true;
    const isArrival = this.#control === undefined;
    this.#control = control;
    this.#allowPiping(control.controllerId === control.you);
    const controller = control.viewers.find((viewer) => viewer.id === control.controllerId);
    const isFree = !controller || controller.memberId === memberId;
    if (isArrival && control.canSteer && !watch && (take || isFree)) this.#send({ type: 'take-control' });
    else if (control.controllerId === control.you) this.#show('You have control');
    else this.#show(controller ? `Watching; ${printable(controller.name)} has control` : 'Watching');
  }

  /** To go on after a break would leave a hole in the input, of unknown size. */
  #allowPiping(isAllowed: boolean): void {
    if (process.stdin.isTTY) return;
    if (isAllowed) return void process.stdin.resume();
    process.stdin.pause();
    if (!this.#hasPiped || process.stdin.readableEnded) return;
    const remedy = 'The agent has received only its start. See how much with `aether logs`.';
    const cause = 'The connection or control was lost, so the rest of the input was not sent.';
    this.#settle.reject(new AetherError('unavailable', cause, { remedy }));
  }

  #type(bytes: Buffer): void {
    const onlyWatches = this.#options.watch || this.#control?.canSteer === false;
    const keys = onlyWatches ? [...DETACH_KEYS, CTRL_C] : DETACH_KEYS;
    const detaches = process.stdin.isTTY && keys.some((key) => bytes.includes(key));
    if (detaches) this.#settle.resolve('detached');
    this.#hasPiped = !process.stdin.isTTY;
    if (detaches || onlyWatches || this.#socket.readyState !== WebSocket.OPEN) return;
    for (let start = 0; start < bytes.length; start += MAX_INPUT_BYTES) {
      this.#socket.send(bytes.subarray(start, start + MAX_INPUT_BYTES));
    }
  }

  #sendSize(): void {
    const { columns, rows } = process.stdout;
    if (!(columns >= 2 && rows >= 1)) return;
    this.#send({
      type: 'resize',
      cols: Math.min(columns, MAX_SIZE.cols),
      rows: Math.min(rows, MAX_SIZE.rows),
    });
  }

  #send(message: ClientMessage): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #show(status: string): void {
    if (status === this.#status) return;
    this.#status = status;
    if (process.stdout.isTTY) this.#draw();
    else say(`${status}.`);
  }

  /** In the top right corner, until the program draws over it. */
  #draw(): void {
    const label = ` ${this.#status} · Ctrl-] detaches `.padStart(this.#drawnWidth);
    this.#drawnWidth = label.length;
    const column = Math.max(1, process.stdout.columns - label.length + 1);
    process.stdout.write(`\x1b7\x1b[1;${column}H\x1b[0;2m${label}\x1b8`);
  }
}
