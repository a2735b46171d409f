import type { ServerMessage, TerminalSize, Viewer } from '../../common/runs/terminal.ts';
import { DEFAULT_SIZE } from '../../common/runs/terminal-socket.ts';
import { TerminalLink } from './terminal-link.ts';
import { TerminalScreen } from './terminal-screen.ts';

export interface TerminalStatus {
  phase: 'connecting' | 'waiting' | 'live' | 'reconnecting' | 'ended' | 'refused';
  refusal?: string;
  canSteer: boolean;
  inControl: boolean;
  controller: Viewer | undefined;
  viewers: Viewer[];
}

export const CONNECTING: TerminalStatus = {
  phase: 'connecting',
  canSteer: false,
  inControl: false,
  controller: undefined,
  viewers: [],
};

/** Past this much undrawn output, a fresh snapshot is quicker than catching up. */
const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

interface SessionOptions {
  runId: string;
  /** Take control on arrival, if nobody has it. */
  claimsControl: boolean;
  onStatus(status: TerminalStatus): void;
  /** The viewer pressed the keys that move the focus out of the terminal. */
  onLeave(): void;
}

/** Joins a run's terminal socket to a screen, and keeps track of who is in control. */
export class TerminalSession {
  readonly screen: TerminalScreen;
  readonly #link: TerminalLink;
  readonly #observer = new ResizeObserver(() => this.#layOut());
  readonly #onStatus: SessionOptions['onStatus'];
  #status = CONNECTING;
  #size: TerminalSize = DEFAULT_SIZE;
  #askedSize: TerminalSize | undefined;
  #claimsControl: boolean;

  constructor(host: HTMLElement, options: SessionOptions) {
    this.#onStatus = options.onStatus;
    this.#claimsControl = options.claimsControl;
    this.screen = new TerminalScreen(host, {
      type: (bytes) => this.#link.type(bytes),
      leave: options.onLeave,
    });
    this.#link = new TerminalLink(options.runId, {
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

  dispose(): void {
    this.#observer.disconnect();
    this.#link.close();
    this.screen.dispose();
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
    if (inControl && document.activeElement === document.body) this.screen.focus();
    this.#update({ canSteer, inControl, controller, viewers });
  }

  #update(changes: Partial<TerminalStatus>): void {
    this.#status = { ...this.#status, ...changes };
    const { phase, canSteer, inControl, controller } = this.#status;
    this.screen.allowTyping(phase === 'live' && canSteer && (inControl || !controller));
    this.#onStatus(this.#status);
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
