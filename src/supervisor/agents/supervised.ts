// An agent's program in its terminal, with whatever tells how the agent stands.

import type { Answers, Launch, Requests, SessionLaunch } from '../../common/supervisor/protocol.ts';
import { setSecrets } from '../secrets.ts';
import { Agent } from '../terminal/agent.ts';
import type { Process } from '../terminal/program.ts';
import { Pty, type PtyOptions } from '../terminal/pty.ts';
import { Attention } from './attention.ts';
import type { Enhanced } from './enhanced.ts';
import { watchHooks } from './hooks.ts';
import { startJournal } from './journal.ts';
import { Session } from './session.ts';

const ENTER = 0x0d;
/** A program redraws for a new size, which is no sign of work. */
const REDRAW_MS = 1000;

export class SupervisedAgent {
  readonly terminal: Agent;
  readonly #attention: Attention;
  #session: Session | undefined;
  #enhanced: Enhanced | undefined;

  constructor(launch: Launch) {
    setSecrets(launch.secrets ?? []);
    startJournal();
    this.#attention = new Attention(launch.silenceMs);
    const takeReports = launch.hooks && watchHooks(launch.hooks, this.#attention);
    this.terminal = new Agent(launch, (options) =>
      launch.session ? this.#startSession(options, launch.session) : this.#startOnPty(options, takeReports),
    );
  }

  /** False if the agent exited first. */
  async message({ id, text }: Requests['message']): Promise<boolean> {
    return this.#session ? this.#session.ask(id, text) : this.terminal.message(text);
  }

  permit(request: Requests['permit']): Answers['permit'] {
    return this.#enhanced?.permit(request) ?? { outcome: 'closed' };
  }

  async interrupt(): Promise<void> {
    await this.#enhanced?.interrupt();
  }

  #startOnPty(options: PtyOptions, takeReports: (() => void) | undefined): Process {
    const attention = this.#attention;
    let redrawsUntil = 0;
    const pty = new Pty({
      ...options,
      onOutput(bytes) {
        if (performance.now() > redrawsUntil) attention.heardOutput();
        options.onOutput(bytes);
      },
      onExit(exitCode) {
        takeReports?.();
        options.onExit(exitCode);
      },
    });
    // Not every agent says that it works again, but one that has been answered does.
    const answered = (): void => {
      takeReports?.();
      attention.work();
    };
    return {
      signal: (name) => pty.signal(name),
      resize(size) {
        redrawsUntil = performance.now() + REDRAW_MS;
        pty.resize(size);
      },
      write(bytes) {
        if (bytes.includes(ENTER)) answered();
        return pty.write(bytes);
      },
      inTurn(work) {
        answered();
        return pty.inTurn(work);
      },
    };
  }

  #startSession(options: PtyOptions, launch: SessionLaunch): Process {
    const session = new Session(options, launch, this.#attention);
    this.#session = session;
    // The terminal is not ready for output until this has returned.
    Promise.resolve()
      .then(() => this.#run(session))
      .then(
        (exitCode) => session.end(exitCode),
        (error: unknown) => {
          session.showAside(String(error));
          session.end(1);
        },
      );
    return session;
  }

  /** Each mode's code is loaded only for a run that needs it. */
  async #run(session: Session): Promise<number> {
    const { prompt, protocol } = session.launch;
    session.ask(prompt.id, prompt.text);
    if (protocol !== 'acp') return (await import('./headless.ts')).runHeadless(session, protocol);
    this.#enhanced = new (await import('./enhanced.ts')).Enhanced(session);
    return this.#enhanced.run();
  }
}
