import { DEFAULT_SIZE, MAX_SHELLS, SCROLLBACK_LINES } from '../../common/runs/terminal-socket.ts';
import { noteActivity } from '../activity.ts';
import { SHELL } from './environment.ts';
import { Program } from './program.ts';

const GRACE_MS = 1000;

/** The shells that people open beside the agent. None is recorded, and its number is never used again. */
export class Shells {
  readonly #open = new Map<number, Program>();
  #lastNumber = 0;
  /** The agent's own. */
  env: Record<string, string> = {};

  numbers(): number[] {
    return [...this.#open.keys()];
  }

  get(number: number): Program | undefined {
    return this.#open.get(number);
  }

  /** Null if there are too many. */
  open(typed?: string): number | null {
    if (this.#open.size >= MAX_SHELLS) return null;
    const number = ++this.#lastNumber;
    const shell = new Program({
      file: SHELL,
      args: [],
      env: { ...this.env, TERM: 'xterm-256color' },
      size: DEFAULT_SIZE,
      scrollback: SCROLLBACK_LINES,
      onOutput: noteActivity,
      onExit: () => this.#open.delete(number),
    });
    this.#open.set(number, shell);
    if (typed) void shell.paste(typed);
    return number;
  }

  /** False if there is no such shell. */
  async close(number: number): Promise<boolean> {
    const shell = this.#open.get(number);
    await shell?.stop(GRACE_MS);
    await shell?.kill();
    return shell !== undefined;
  }
}
