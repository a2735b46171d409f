import type { ServerMessage, TerminalSize, Viewer } from '../../common/runs/terminal.ts';
import { DEFAULT_SIZE } from '../../common/runs/terminal-socket.ts';
import { type Modifier, withModifier } from './terminal-keys.ts';
import { TerminalLink } from './terminal-link.ts';
import { TerminalScreen } from './terminal-screen.ts';

export interface TerminalStatus {
  phase: 'connecting' | 'waiting' | 'live' | 'reconnecting' | 'ended' | 'refused';
  refusal?: string;
  canSteer: boolean;
  inControl: boolean;
  controller: Viewer | undefined;
  viewers: Viewer[];
  isPaused?: boolean;
  /** A modifier of the key bar, which applies to the next key. */
  held?: Modifier;
}

export const CONNECTING: TerminalStatus = {
  phase: 'connecting',
  canSteer: false,
  inControl: false,
  controller: undefined,
  viewers: [],
};

export function mayType({ phase, canSteer, inControl, controller, isPaused }: TerminalStatus): boolean {
  return phase === 'live' && canSteer && !isPaused && (inControl || !controller);
}

/** Past this much undrawn output, a fresh snapshot is quicker than catching up. */
const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

interface SessionOptions {
  path: string;
  /** Take control on arrival, if nobody has it. */
  claimsControl: boolean;
  onStatus(status: TerminalStatus): void;
  /** The viewer pressed the keys that move the focus out of the terminal. */
  onLeave(): void;
  onFind(): void;
  onTakenOver(by: Viewer): void;
}

/** Joins a terminal's socket to a screen, and keeps track of who is in control. */
export class TerminalSession {
  readonly screen: TerminalScreen;
  readonly #link: TerminalLink;
  readonly #observer = new ResizeObserver(() => this.#layOut());
  readonly #options: SessionOptions;
  #status = CONNECTING;
  #size: TerminalSize = DEFAULT_SIZE;
  #askedSize: TerminalSize | undefined;
  #claimsControl: boolean;

  constructor(host: HTMLElement, options: SessionOptions) {
    this.#options = options;
    this.#claimsControl = options.claimsControl;
    this.screen = new TerminalScreen(host, {
      type: (keys) => this.#type(keys),
      typeBytes: (bytes) => this.#link.type(bytes),
      leave: options.onLeave,
      find: options.onFind,
    });
    this.#link = new TerminalLink(options.path, {
      output: (bytes) => {
        this.screen.write(bytes);
        if (this.screen.backlogBytes > MAX_BACKLOG_BYTES) this.#link.resynchronise();
      },
      message: (message) => this.#receive(message),
      disconnected: (refusal) => {
        this.#askedSize = undefined;
        this.#claimsControl ||= this.#status.inControl;
        this.#update({ ...CONNECTING, phase: refusal === undefined ? 'reconnecting' : 'refused', refusal });
      },
    });
    this.#observer.observe(host);
  }

  takeControl(): void {
    this.#link.send({ type: 'take-control' });
    this.screen.focus();
  }

  releaseControl(): void {
    this.#link.send({ type: 'release-control' });
  }

  hold(modifier: Modifier | undefined): void {
    this.#update({ held: modifier });
    this.screen.focus();
  }

  /** False if this viewer may not type now. */
  paste(text: string): boolean {
    if (mayType(this.#status)) this.screen.paste(text);
    return mayType(this.#status);
  }

  setPaused(isPaused: boolean): void {
    this.#update({ isPaused });
  }

  dispose(): void {
    this.#status = CONNECTING;
    this.#observer.disconnect();
    this.#link.close();
    this.screen.dispose();
  }

  #type(keys: string): void {
    const { held } = this.#status;
    this.#link.type(new TextEncoder().encode(held ? withModifier(keys, held) : keys));
    if (held) this.#update({ held: undefined });
  }

  #receive(message: ServerMessage): void {
    if (message.type === 'waiting') this.#update({ phase: 'waiting' });
    else if (message.type === 'exit') this.#update({ ...CONNECTING, phase: 'ended' });
    else if (message.type === 'control') this.#followControl(message);
    else {
      this.#size = message;
      if (message.type === 'snapshot') this.screen.restore(message, message.data);
      else this.screen.resize(message);
      this.#update({ phase: 'live' });
    }
  }

  #followControl({ you, canSteer, controllerId, viewers }: ServerMessage & { type: 'control' }): void {
    if (this.#claimsControl && canSteer && controllerId === null) this.#link.send({ type: 'take-control' });
    this.#claimsControl = false;
    const controller = viewers.find((viewer) => viewer.id === controllerId);
    const inControl = controllerId === you;
    if (this.#status.inControl && !inControl && controller) this.#options.onTakenOver(controller);
    if (inControl && document.activeElement === document.body) this.screen.focus();
    this.#update({ canSteer, inControl, controller, viewers });
  }

  #update(changes: Partial<TerminalStatus>): void {
    this.#status = { ...this.#status, ...changes };
    this.screen.allowTyping(mayType(this.#status));
    this.#options.onStatus(this.#status);
    this.#layOut();
  }

  #layOut(): void {
    if (this.#status.phase === 'ended') this.screen.showRecord(this.#size);
    else if (this.#status.inControl) this.#askForFittingSize();
    else this.screen.shrinkToShow(this.#size);
  }

  #askForFittingSize(): void {
    const size = this.screen.fittingSize();
    if (size && (size.cols !== this.#askedSize?.cols || size.rows !== this.#askedSize.rows)) {
      this.#link.send({ type: 'resize', ...size });
      this.#askedSize = size;
    }
  }
}
