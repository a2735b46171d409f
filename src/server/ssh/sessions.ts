// A session: a shell, a command or SFTP in a sandbox, or git.
import type { ServerChannel, Session } from 'ssh2';
import { AetherError } from '../../common/errors.ts';
import type { TerminalSize } from '../../common/runs/terminal.ts';
import { DEFAULT_SIZE, MAX_SIZE } from '../../common/runs/terminal-socket.ts';
import type { ConduitRequest, Control } from '../../common/supervisor/conduit-protocol.ts';
import type { Execution } from '../sandboxes/index.ts';
import type { MemberConnection } from './connection.ts';
import type { Destination } from './destinations.ts';
import { serveGit } from './git.ts';
import { Line } from './line.ts';

const MAX_VARIABLES = 100;
/** The client's locale is seldom installed in a sandbox, and every program would complain of that. */
const TAKEN_VARIABLE = /^(?!LANG$|LANGUAGE$|LC_)[A-Za-z_]\w*$/;
const SIGNALS = ['HUP', 'INT', 'QUIT', 'KILL', 'TERM', 'USR1', 'USR2'];
const REFUSED = 1;

type Wish = { kind: 'shell' | 'sftp' } | { kind: 'command'; command: string };

export function serveSession(connection: MemberConnection, session: Session): void {
  const served = new ServedSession(connection);
  session.on('close', () => served.leave());
  session.on('env', (accept, reject, { key, val }) => (served.setVariable(key, val) ? accept : reject)?.());
  session.on('pty', (accept, _, info) => {
    served.setVariable('TERM', (info as { term?: string }).term || 'xterm-256color');
    served.resize(info);
    accept?.();
  });
  session.on('window-change', (_accept, _reject, size) => served.hasTerminal && served.resize(size));
  session.on('signal', (_accept, _reject, { name }) => {
    if (SIGNALS.includes(name)) served.control({ type: 'signal', name: `SIG${name}` as NodeJS.Signals });
  });
  // Each is accepted at once, since ssh2 drops whatever comes before that.
  session.on('shell', (accept) => void served.start(accept(), { kind: 'shell' }));
  session.on('exec', (accept, _, { command }) => void served.start(accept(), { kind: 'command', command }));
  session.on('subsystem', (accept, reject, { name }) =>
    name === 'sftp' ? void served.start(accept() as ServerChannel, { kind: 'sftp' }) : reject?.(),
  );
}

class ServedSession {
  readonly #connection: MemberConnection;
  readonly #leaving: AbortController;
  readonly #env = new Map<string, string>();
  #terminal: TerminalSize | undefined;
  #execution: Execution | undefined;

  constructor(connection: MemberConnection) {
    this.#connection = connection;
    this.#leaving = connection.openChannel();
  }

  get hasTerminal(): boolean {
    return this.#terminal !== undefined;
  }

  setVariable(name: string, value: string): boolean {
    const isTaken = TAKEN_VARIABLE.test(name) && this.#env.size < MAX_VARIABLES;
    if (isTaken) this.#env.set(name, value);
    return isTaken;
  }

  /** A client that is not itself on a terminal says zero. */
  resize({ cols, rows }: TerminalSize): void {
    this.#terminal = {
      cols: Math.min(cols || DEFAULT_SIZE.cols, MAX_SIZE.cols),
      rows: Math.min(rows || DEFAULT_SIZE.rows, MAX_SIZE.rows),
    };
    this.control({ type: 'resize', ...this.#terminal });
  }

  control(message: Control): void {
    this.#execution?.control(message);
  }

  leave(): void {
    this.#leaving.abort();
  }

  /** There is no channel if the session has been started before. */
  async start(channel: ServerChannel | undefined, wish: Wish): Promise<void> {
    if (!channel) return;
    const connection = this.#connection;
    const { signal } = this.#leaving;
    const line = new Line(channel, connection.socket, signal);
    const wordsFor = (error: unknown): Buffer =>
      Buffer.from(connection.wordsFor(error) + (this.hasTerminal ? '\r\n' : '\n'));
    const tell = (error: unknown): void => void channel.stderr.write(wordsFor(error));
    connection.listeners.add(tell);
    try {
      line.close(await this.#run(line, wish));
    } catch (error) {
      if (signal.aborted) return;
      await line.send([wordsFor(error)], 'errors');
      line.close(REFUSED);
    } finally {
      connection.listeners.delete(tell);
      this.leave();
    }
  }

  async #run(line: Line, wish: Wish): Promise<number> {
    const connection = this.#connection;
    const { signal } = this.#leaving;
    const { caller, destination } = await connection.admission;
    if (!destination) {
      if (wish.kind !== 'command')
        throw new AetherError('forbidden', `Your key works, ${caller.name}, but the user git has no shell.`);
      await serveGit(connection, line, {
        command: wish.command,
        protocol: this.#env.get('GIT_PROTOCOL'),
        signal,
      });
      return 0;
    }
    const supervisor = await destination.supervisor('session');
    // The command's text may hold a secret, and admins read the log.
    await connection.audit(caller, 'ssh.session', destination.runId, { kind: wish.kind });
    const execution = await supervisor.conduit(this.#requestFor(wish, destination), signal);
    this.#execution = execution;
    // It may have changed meanwhile.
    if (this.#terminal) this.resize(this.#terminal);
    line.input.pipe(execution.stdio);
    await Promise.all([
      line.send(execution.stdio.iterator({ destroyOnReturn: false })),
      line.send(execution.stderr, 'errors'),
    ]);
    return execution.exited;
  }

  /** Editors and scp take a relative path to be in the home, so only a person's shell starts elsewhere. */
  #requestFor(wish: Wish, { folder }: Destination): ConduitRequest {
    if (wish.kind === 'sftp') return { type: 'sftp' };
    const { remoteAddress, remotePort, localAddress, localPort } = this.#connection.socket;
    const SSH_CONNECTION = [remoteAddress, remotePort, localAddress, localPort].join(' ');
    // It is by this one that bash knows to read ~/.bashrc before a command.
    const SSH_CLIENT = [remoteAddress, remotePort, localPort].join(' ');
    return {
      type: 'exec',
      command: [
        '/bin/sh',
        '-c',
        'exec "$SHELL" "$@"',
        'sh',
        ...(wish.kind === 'command' ? ['-c', wish.command] : []),
      ],
      cwd: wish.kind === 'shell' && this.hasTerminal ? folder : undefined,
      env: { ...Object.fromEntries(this.#env), SSH_CONNECTION, SSH_CLIENT },
      terminal: this.#terminal,
    };
  }
}
