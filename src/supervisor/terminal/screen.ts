import { SerializeAddon } from '@xterm/addon-serialize';
import headless from '@xterm/headless';
import type { TerminalSize } from '../../common/runs/terminal.ts';
import type { Screen } from '../../common/supervisor/protocol.ts';

/** Beyond this a snapshot gives up its scrollback, so that it always fits in a frame. */
const MAX_SNAPSHOT_LENGTH = 3 * 1024 * 1024;

/** The cursor's visibility and the mouse's encoding: modes that the serializer leaves out. */
const EXTRA_MODES = [25, 1006];

/** A terminal that nobody looks at. It keeps what a viewer who joins late must be shown. */
export class KeptScreen {
  readonly #terminal: headless.Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #modes = new Map<number, 'h' | 'l'>();
  /** The scrolling region of each buffer, which the serializer leaves out too. */
  readonly #regions = new Map<string, string>();

  constructor(size: TerminalSize, scrollback: number) {
    this.#terminal = new headless.Terminal({ ...size, scrollback, allowProposedApi: true, logLevel: 'off' });
    this.#terminal.loadAddon(this.#serializer);
    this.#watchWhatIsLeftOut();
  }

  get size(): TerminalSize {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows };
  }

  get takesBracketedPaste(): boolean {
    return this.#terminal.modes.bracketedPasteMode;
  }

  /** `onShown` is called at the very moment when snapshots begin to include the text. */
  write(text: string, onShown: () => void): void {
    this.#terminal.write(text, onShown);
  }

  /** Hears the terminal's answers to the program's queries. */
  onAnswer(listener: (answer: string) => void): void {
    this.#terminal.onData(listener);
  }

  resize({ cols, rows }: TerminalSize): void {
    this.#terminal.resize(cols, rows);
    this.#regions.clear();
  }

  snapshot(): Screen {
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
