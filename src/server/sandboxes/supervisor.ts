// The server's side of the supervisor protocol. Nothing that a supervisor says is believed unparsed.
import { addAbortSignal, type Duplex } from 'node:stream';
import { AetherError, messageOf } from '../../common/errors.ts';
import type { ClientMessage, Viewer } from '../../common/runs/terminal.ts';
import type { Command, ConduitRequest } from '../../common/supervisor/conduit-protocol.ts';
import { bytesFrame, type Frame, jsonFrame, readFrames } from '../../common/supervisor/frames.ts';
import {
  type Answers,
  answers,
  type Requests,
  reply,
  type TerminalEvent,
  terminalEvent,
} from '../../common/supervisor/protocol.ts';
import { type CommandOutcome, collect, type Execution, openConduit, type ShortCommand } from './conduits.ts';
import type { Runtime } from './runtime.ts';

/** Above a whole recording, and above the largest snapshot as JSON. */
const MAX_FRAME_BYTES = 24 * 1024 * 1024;
/** A busy sandbox gets this long to start a command, beyond the command's own limit. */
const OPENING_MS = 10_000;

export interface Attachment {
  /** Output and events, read only as fast as they are taken. */
  events: AsyncIterable<Buffer | TerminalEvent>;
  send(message: Uint8Array | ClientMessage): void;
  /** How much of what was sent the supervisor has not taken yet. */
  unsentBytes(): number;
}

export class Supervisor {
  readonly #runtime: Runtime;
  readonly #id: string;

  constructor(runtime: Runtime, sandboxId: string) {
    this.#runtime = runtime;
    this.#id = sandboxId;
  }

  async ask<Type extends keyof Answers>(
    type: Type,
    request: Requests[Type],
    signal: AbortSignal,
  ): Promise<Answers[Type]> {
    return (await this.read(type, request, 0, signal)).answer;
  }

  /** Asks for something that comes as bytes, and refuses more than `maxBytes` of them. */
  async read<Type extends keyof Answers>(
    type: Type,
    request: Requests[Type],
    maxBytes: number,
    signal: AbortSignal,
  ): Promise<{ bytes: Buffer; answer: Answers[Type] }> {
    const stream = this.stream(type, request, maxBytes, signal);
    const chunks: Buffer[] = [];
    for (;;) {
      const next = await stream.next();
      if (next.done) return { bytes: Buffer.concat(chunks), answer: next.value };
      chunks.push(next.value);
    }
  }

  async *stream<Type extends keyof Answers>(
    type: Type,
    request: Requests[Type],
    maxBytes: number,
    signal: AbortSignal,
  ): AsyncGenerator<Buffer, Answers[Type]> {
    let room = maxBytes;
    for await (const frame of framesOf(await this.#open({ type, ...request }, signal), signal)) {
      if (frame.kind === 'json') return answerOf(type, frame.value);
      room -= frame.bytes.length;
      if (room < 0) throw new AetherError('too_large', `The sandbox sent more than ${maxBytes} bytes.`);
      yield frame.bytes;
    }
    throw unanswered('it closed the connection');
  }

  /** Asks with more frames after the request, which are read only as fast as the supervisor takes them. */
  async send<Type extends keyof Answers>(
    type: Type,
    request: Requests[Type],
    frames: AsyncIterable<Buffer>,
    signal: AbortSignal,
  ): Promise<Answers[Type]> {
    const socket = await this.#open({ type, ...request }, signal);
    try {
      for await (const frame of frames) {
        if (socket.destroyed) break;
        if (socket.writableLength + frame.length < socket.writableHighWaterMark) socket.write(frame);
        else await new Promise((resolve) => socket.write(frame, resolve));
      }
      for await (const frame of framesOf(socket, signal))
        return frame.kind === 'json' ? answerOf(type, frame.value) : nonsense();
      throw unanswered('it closed the connection');
    } finally {
      socket.destroy();
    }
  }

  /** Joins the agent's terminal, or a shell's, until `signal` aborts. */
  async attach(viewer: Viewer, signal: AbortSignal, shell?: number): Promise<Attachment> {
    const socket = await this.#open({ type: 'attach', viewer, shell }, signal);
    async function* events(): AsyncGenerator<Buffer | TerminalEvent> {
      for await (const frame of framesOf(socket, signal)) {
        yield frame.kind === 'bytes'
          ? frame.bytes
          : (terminalEvent.safeParse(frame.value).data ?? nonsense());
      }
    }
    return {
      events: events(),
      send: (message) =>
        socket.write(message instanceof Uint8Array ? bytesFrame(message) : jsonFrame(message)),
      unsentBytes: () => socket.writableLength,
    };
  }

  /** Starts a command. When `signal` aborts, it is hung up on. A missing program exits with 127. */
  exec(command: Command, signal: AbortSignal): Promise<Execution> {
    return this.conduit({ type: 'exec', ...command }, signal);
  }

  /** Runs a command to its end or its time limit. Only a lost sandbox, or `signal`, makes this throw. */
  async run(short: ShortCommand, signal?: AbortSignal): Promise<CommandOutcome> {
    const { stdin: _, ...command } = short;
    const leaving = new AbortController();
    const leave = (): void => leaving.abort();
    const unopened = setTimeout(leave, short.limitMs + OPENING_MS);
    const either = signal ? AbortSignal.any([signal, leaving.signal]) : leaving.signal;
    const execution = await this.exec(command, either).finally(() => clearTimeout(unopened));
    return collect(execution, short, leave);
  }

  /** Opens a command, or a connection to a port inside, until it ends or `signal` aborts. */
  async conduit(request: ConduitRequest, signal: AbortSignal): Promise<Execution> {
    const socket = await this.#open(request, signal);
    return openConduit(socket, framesOf(socket, signal));
  }

  async #open(request: object, signal: AbortSignal): Promise<Duplex> {
    const socket = await this.#runtime.connect(this.#id);
    if (!socket) throw unanswered('it is not running');
    // Whoever reads the frames is given the error.
    socket.on('error', () => socket.destroy()).write(jsonFrame(request));
    return addAbortSignal(signal, socket);
  }
}

async function* framesOf(socket: Duplex, signal: AbortSignal): AsyncGenerator<Frame> {
  try {
    for await (const frame of readFrames(socket, MAX_FRAME_BYTES)) {
      if (frame.kind === 'bytes' && frame.bytes.length === 0) continue;
      yield frame;
    }
  } catch (error) {
    throw unanswered(signal.aborted ? 'it took too long' : messageOf(error), error);
  }
}

function answerOf<Type extends keyof Answers>(type: Type, value: unknown): Answers[Type] {
  const said = reply.safeParse(value).data ?? nonsense();
  if (said.type === 'failed') {
    const { code, remedy } = said.refusal ?? { code: 'git_failed' as const };
    throw new AetherError(code, said.message.replace(/[^\P{Cc}\n]/gu, ' '), { remedy });
  }
  const parsed = answers[type].safeParse(said.answer);
  return parsed.success ? (parsed.data as Answers[Type]) : nonsense();
}

function nonsense(): never {
  throw unanswered('what it said makes no sense');
}

function unanswered(why: string, cause?: unknown): AetherError {
  return new AetherError('unavailable', `The sandbox did not answer: ${why.replace(/\.$/, '')}.`, { cause });
}
