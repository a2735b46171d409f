import type { Terminal } from '@xterm/headless';
import type { TerminalSize } from '../../common/runs/terminal.ts';
import type { Screen } from '../../common/supervisor/protocol.ts';
import { Backlog, isPlain } from './backlog.ts';
import { loadXterm } from './xterm.ts';

/** Beyond this a snapshot gives up its scrollback, so that it always fits in a frame. */
const MAX_SNAPSHOT_LENGTH = 3 * 1024 * 1024;

/** The cursor's visibility and the mouse's encoding: modes that the serializer leaves out. */
const EXTRA_MODES = [25, 1006];

const MAX_BACKLOG_LENGTH = 2 * 1024 * 1024;
/** Margins that were left out. */
const WHOLE_SCREEN = /^[0;]*$/;

/** xterm.js's public `write` waits for a timer, which every echo and every snapshot would have to wait for too. */
interface Synchronous {
  _core: { writeSync(text: string): void };
}

/** A terminal that nobody looks at. It keeps what a viewer who joins late must be shown. */
export class KeptScreen {
  readonly #terminal: Terminal;
  readonly #serializer = new (loadXterm().SerializeAddon)();
  readonly #backlog = new Backlog();
  readonly #modes = new Map<number, 'h' | 'l'>();
  /** The scrolling region of each buffer, which the serializer leaves out too. */
  readonly #regions = new Map<string, string>();

  constructor(size: TerminalSize, scrollback: number) {
    this.#terminal = new (loadXterm().Terminal)({
      ...size,
      scrollback,
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.#terminal.loadAddon(this.#serializer);
    this.#watchWhatIsLeftOut();
  }

  get size(): TerminalSize {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows };
  }

  get takesBracketedPaste(): boolean {
    return this.#terminal.modes.bracketedPasteMode;
  }

  /** Every snapshot from now on includes the text, and its queries have been answered. */
  write(text: string): void {
    const { rows, options, buffer } = this.#terminal;
    const region = this.#regions.get(buffer.active.type);
    if ((region === undefined || WHOLE_SCREEN.test(region)) && isPlain(text)) {
      // Enough to bring the cursor from anywhere to the last row, and then to replace every row that is kept.
      this.#draw(this.#backlog.add(text, 2 * rows + (options.scrollback ?? 0) + 1));
      if (this.#backlog.length > MAX_BACKLOG_LENGTH) this.#draw(this.#backlog.take());
    } else {
      this.#draw(this.#backlog.take() + text);
    }
  }

  #draw(text: string): void {
    if (text !== '') (this.#terminal as unknown as Synchronous)._core.writeSync(text);
  }

  /** Hears the terminal's answers to the program's queries. */
  onAnswer(listener: (answer: string) => void): void {
    this.#terminal.onData(listener);
  }

  resize({ cols, rows }: TerminalSize): void {
    this.#draw(this.#backlog.take());
    this.#terminal.resize(cols, rows);
    this.#regions.clear();
  }

  snapshot(): Screen {
    this.#draw(this.#backlog.take());
    const whole = this.#serializer.serialize();
    const text = whole.length > MAX_SNAPSHOT_LENGTH ? this.#serializer.serialize({ scrollback: 0 }) : whole;
    const modes = [...this.#modes].map(([mode, setting]) => `\x1b[?${mode}${setting}`).join('');
    const { type, cursorX, cursorY } = this.#terminal.buffer.active;
    const region = this.#regions.get(type);
    // Setting a region moves the cursor home.
    const scrolling = region ? `\x1b[${region}r\x1b[${cursorY + 1};${cursorX + 1}H` : '';
    return { ...this.size, data: text + modes + scrolling };
  }

  #watchWhatIsLeftOut(): void {
    const { parser, buffer } = this.#terminal;
    for (const final of ['h', 'l'] as const) {
      parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of EXTRA_MODES) if (modes.includes(mode)) this.#modes.set(mode, final);
        return false;
      });
    }
    parser.registerCsiHandler({ final: 'r' }, (margins) => {
      this.#regions.set(buffer.active.type, margins.join(';'));
      return false;
    });
    buffer.onBufferChange(() => this.#regions.delete('alternate'));
    parser.registerEscHandler({ final: 'c' }, () => {
      this.#modes.clear();
      this.#regions.clear();
      return false;
    });
  }
}
