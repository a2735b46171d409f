import { FitAddon } from '@xterm/addon-fit';
import { SearchAddon } from '@xterm/addon-search';
import { WebLinksAddon } from '@xterm/addon-web-links';
import { type ITheme, Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import type { TerminalSize } from '../../common/runs/terminal.ts';
import { DEFAULT_SIZE, MAX_SIZE, SCROLLBACK_LINES } from '../../common/runs/terminal-socket.ts';
import { readColor } from '../ui/index.ts';
import { inApplicationMode } from './terminal-keys.ts';

const FONT_SIZE = 13;
const SMALLEST_FONT_SIZE = 9;
/** The width of a cell, for each pixel of the font's size. */
const CELL_WIDTH = 0.6;
const SCROLLBAR_WIDTH = 16;
const COLORS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'] as const;
const FOCUS_REPORTS = ['\x1b[I', '\x1b[O'];

function fontFamily(): string {
  return getComputedStyle(document.body).getPropertyValue('--font-mono');
}

/** xterm.js measures its cells once, so the font must be there first. */
export function loadTerminalFont(): Promise<unknown> {
  return Promise.allSettled([document.fonts.load(`${FONT_SIZE}px ${fontFamily()}`)]);
}

function openLink(_: MouseEvent, address: string): void {
  window.open(address, '_blank', 'noopener,noreferrer');
}

interface ScreenHandlers {
  type(keys: string): void;
  /** For the mouse reports that are not text. */
  typeBytes(bytes: Uint8Array<ArrayBuffer>): void;
  leave(): void;
  find(): void;
}

/** A copy of a run's screen. Its size is the run's, which only the viewer in control can change. */
export class TerminalScreen {
  readonly #host: HTMLElement;
  readonly #terminal: Terminal;
  readonly #fit = new FitAddon();
  readonly #search = new SearchAddon();
  /** Output that has arrived and is not drawn yet. */
  backlogBytes = 0;

  constructor(host: HTMLElement, handlers: ScreenHandlers) {
    this.#host = host;
    this.#terminal = new Terminal({
      ...DEFAULT_SIZE,
      fontFamily: fontFamily(),
      fontSize: FONT_SIZE,
      scrollback: SCROLLBACK_LINES,
      cursorInactiveStyle: 'none',
      disableStdin: true,
      linkHandler: { activate: openLink },
    });
    for (const addon of [this.#fit, this.#search, new WebLinksAddon(openLink)])
      this.#terminal.loadAddon(addon);
    this.#terminal.open(host);
    this.#scrollByTouch();
    this.#terminal.attachCustomKeyEventHandler((event) => {
      const leaves = event.key === 'Escape' && event.shiftKey;
      if (leaves) handlers.leave();
      // Ctrl-F is the program's, unless this viewer only watches.
      const isOurs = event.shiftKey || this.#terminal.options.disableStdin;
      const finds = event.key.toLowerCase() === 'f' && (event.metaKey || (event.ctrlKey && isOurs));
      if (finds) {
        event.preventDefault();
        handlers.find();
      }
      return !leaves && !finds && this.#takesKey(event);
    });
    // The supervisor answers the program's queries. A focus report is the one thing left that xterm.js sends
    // by itself, and it would make attaching type.
    this.#terminal.onData((text) => FOCUS_REPORTS.includes(text) || handlers.type(text));
    this.#terminal.onBinary((text) =>
      handlers.typeBytes(Uint8Array.from(text, (byte) => byte.charCodeAt(0))),
    );
  }

  /** The browser keeps copy and paste, and every key of someone who only watches. */
  #takesKey(event: KeyboardEvent): boolean {
    if (this.#terminal.options.disableStdin) return false;
    const copies = event.key === 'c' && this.#terminal.hasSelection();
    return !(event.ctrlKey && (copies || event.key === 'v'));
  }

  /** xterm.js scrolls only by wheel and scrollbar. Past either end, the page scrolls. */
  #scrollByTouch(): void {
    const element = this.#terminal.element as HTMLElement;
    let lastY = 0;
    element.addEventListener('touchstart', ({ touches }) => {
      lastY = touches[0]?.clientY ?? 0;
    });
    element.addEventListener('touchmove', (event) => {
      const { viewportY, baseY } = this.#terminal.buffer.active;
      const distance = lastY - (event.touches[0]?.clientY ?? lastY);
      if (event.touches.length > 1 || viewportY === (distance < 0 ? 0 : baseY)) return;
      event.preventDefault();
      const rowHeight = element.clientHeight / this.#terminal.rows;
      const lines = Math.trunc(distance / rowHeight);
      lastY -= lines * rowHeight;
      this.#terminal.scrollLines(lines);
    });
  }

  press(keys: string): void {
    this.#terminal.input(this.#terminal.modes.applicationCursorKeysMode ? inApplicationMode(keys) : keys);
  }

  paste(text: string): void {
    this.#terminal.paste(text);
    this.focus();
  }

  /** Selects the next match and scrolls to it. */
  find(text: string, towards: 'older' | 'newer'): boolean {
    return towards === 'older' ? this.#search.findPrevious(text) : this.#search.findNext(text);
  }

  allowTyping(allowed: boolean): void {
    this.#terminal.options.disableStdin = !allowed;
  }

  write(bytes: Uint8Array): void {
    this.backlogBytes += bytes.length;
    this.#terminal.write(bytes, () => {
      this.backlogBytes -= bytes.length;
    });
  }

  /** Like `resize`, this waits behind the output that came before. */
  restore(size: TerminalSize, data: string): void {
    this.#terminal.write('', () => this.#terminal.reset());
    this.resize(size);
    this.#terminal.write(data);
  }

  resize({ cols, rows }: TerminalSize): void {
    this.#terminal.write('', () => this.#terminal.resize(cols, rows));
  }

  /** The size that fills the page at the usual font size; none while the terminal is hidden. */
  fittingSize(): TerminalSize | undefined {
    if (this.#host.clientWidth === 0) return undefined;
    this.#terminal.options.fontSize = FONT_SIZE;
    const size = this.#fit.proposeDimensions();
    return size && { cols: Math.min(size.cols, MAX_SIZE.cols), rows: Math.min(size.rows, MAX_SIZE.rows) };
  }

  /** Makes the font small enough to show a screen that someone else has sized. What still does not fit scrolls. */
  shrinkToShow({ cols, rows }: TerminalSize): void {
    const fitting = this.fittingSize();
    if (!fitting) return;
    const byWidth = (this.#host.clientWidth - SCROLLBAR_WIDTH) / cols / CELL_WIDTH;
    const largest = Math.floor(2 * Math.min(byWidth, (FONT_SIZE * fitting.rows) / rows)) / 2;
    if (fitting.cols >= cols && fitting.rows >= rows) return;
    this.#terminal.options.fontSize = Math.max(SMALLEST_FONT_SIZE, largest);
  }

  /** Once no program is drawing, lines can be wrapped again to fit. A full-screen program's last screen cannot. */
  showRecord(last: TerminalSize): void {
    this.#terminal.write('', () => {
      const fitting = this.#terminal.buffer.active.type === 'normal' && this.fittingSize();
      this.#terminal.options.reflowCursorLine = true;
      if (fitting) this.#terminal.resize(fitting.cols, fitting.rows);
      else this.shrinkToShow(last);
    });
  }

  paint(): void {
    const ansi = COLORS.flatMap((color) => [
      [color, readColor(`--ansi-${color}`)],
      [`bright${color.charAt(0).toUpperCase()}${color.slice(1)}`, readColor(`--ansi-bright-${color}`)],
    ]);
    this.#terminal.options.theme = {
      background: readColor('--terminal-bg'),
      foreground: readColor('--terminal-text'),
      cursor: readColor('--terminal-cursor'),
      selectionBackground: readColor('--terminal-selection'),
      ...(Object.fromEntries(ansi) as ITheme),
    };
  }

  focus(): void {
    this.#terminal.focus();
  }

  dispose(): void {
    this.#terminal.dispose();
  }
}
