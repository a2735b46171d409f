// The server's end of a command or a connection inside a sandbox.
import type { Duplex, Readable } from 'node:stream';
import { AetherError } from '../../common/errors.ts';
import { Conduit } from '../../common/supervisor/conduit.ts';
import { type Command, type Control, conduitEvent } from '../../common/supervisor/conduit-protocol.ts';
import type { Frame } from '../../common/supervisor/frames.ts';

const MAX_OUTPUT_BYTES = 1024 * 1024;

export interface Execution {
  /** Takes its input, which `end()` closes, and gives its output. It never fails: `exited` does. */
  stdio: Duplex;
  /** Read it or `resume()` it, or a program that writes much here will wait. */
  stderr: Readable;
  /** 128 and its number for a signal. Output may still be unread. Rejects if the sandbox is lost, or on abort. */
  exited: Promise<number>;
  control(message: Control): void;
}

export interface ShortCommand extends Command {
  stdin?: string | Buffer;
  /** Then it is killed, with all that it started. */
  limitMs: number;
  /** The most that is kept of each output, from its start: 1 MiB unless given. */
  maxBytes?: number;
}

export interface CommandOutcome {
  /** Null if the time ran out. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Whether there was more output than was kept. */
  cut: boolean;
}

/** Resolves when the supervisor has started the program or made the connection. */
export async function openConduit(socket: Duplex, frames: AsyncIterable<Frame>): Promise<Execution> {
  const conduit = new Conduit(socket);
  const messages = conduit.messages(frames);
  const finish = (): void => {
    socket.destroy();
    for (const lane of [conduit.data, conduit.errors]) lane.receiveEnd();
  };
  const next = async (): Promise<number | 'opened'> => meaningOf((await messages.next()).value);
  try {
    if ((await next()) !== 'opened') throw lost();
  } catch (error) {
    finish();
    throw error;
  }
  const exited = next().then((said) => (said === 'opened' ? Promise.reject(lost()) : said));
  exited.then(finish, finish);
  return { stdio: conduit.data, stderr: conduit.errors, exited, control: (message) => conduit.send(message) };
}

function meaningOf(message: unknown): number | 'opened' {
  const event = conduitEvent.safeParse(message).data;
  if (!event) throw lost();
  if (event.type === 'opened') return 'opened';
  if (event.type === 'failed')
    throw new AetherError('connection_failed', event.message.replace(/\p{Cc}/gu, ' '));
  if (event.answer) return event.answer.exitCode;
  throw new AetherError('unavailable', 'This sandbox was started by an earlier version of Aether.', {
    remedy: 'Stop it, and start it again.',
  });
}

function lost(): AetherError {
  return new AetherError('unavailable', 'The sandbox ended the connection.');
}

/** Feeds a command, and collects what it prints. `leave` ends its connection. */
export async function collect(
  execution: Execution,
  { stdin, limitMs, maxBytes = MAX_OUTPUT_BYTES }: ShortCommand,
  leave: () => void,
): Promise<CommandOutcome> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<null>((resolve) => {
    timer = setTimeout(resolve, limitMs, null);
  });
  execution.stdio.end(stdin);
  const outputs = Promise.all([startOf(execution.stdio, maxBytes), startOf(execution.stderr, maxBytes)]);
  const exitCode = await Promise.race([execution.exited, late]).finally(() => clearTimeout(timer));
  if (exitCode === null) {
    execution.control({ type: 'signal', name: 'SIGKILL' });
    leave();
  }
  const [stdout, stderr] = await outputs;
  return { exitCode, stdout: stdout.text, stderr: stderr.text, cut: stdout.cut || stderr.cut };
}

async function startOf(output: Readable, maxBytes: number): Promise<{ text: string; cut: boolean }> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of output) {
    if (size < maxBytes) chunks.push(chunk);
    size += chunk.length;
  }
  return { text: Buffer.concat(chunks).toString('utf8', 0, maxBytes), cut: size > maxBytes };
}
