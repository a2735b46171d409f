// The few calls of Docker's Engine API that sandboxes need. Podman answers them too.
import { existsSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Duplex, Transform } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { AetherError, hasCode, messageOf } from '../../../common/errors.ts';

export interface EngineCall {
  query?: Record<string, string> | string[][];
  /** A buffer is a tar archive; anything else goes as JSON. */
  body?: object;
  /** How long the engine may say nothing. */
  patienceMs?: number;
}

interface ContainerState {
  Running: boolean;
  OOMKilled: boolean;
}

const PATIENCE_MS = 60_000;
const PING_MS = 3000;
const FRAME_HEADER_BYTES = 8;
const STDOUT = 1;

/** The socket that `DOCKER_HOST` names, or else the first of the usual places that has one. */
export function findEngineSocket(env: NodeJS.ProcessEnv): string {
  if (env.DOCKER_HOST?.startsWith('unix://')) return env.DOCKER_HOST.slice('unix://'.length);
  const usual = '/var/run/docker.sock';
  const own = env.XDG_RUNTIME_DIR ?? '/run';
  const others = [
    join(homedir(), '.docker/run/docker.sock'),
    join(homedir(), '.colima/default/docker.sock'),
    join(own, 'docker.sock'),
    join(own, 'podman/podman.sock'),
  ];
  return [usual, ...others].find(existsSync) ?? usual;
}

/** Paths carry no version, so each engine answers in its own: new ones refuse what old ones need. */
export class Engine {
  readonly #socket: () => string;

  constructor(socket: () => string) {
    this.#socket = socket;
  }

  async ping(): Promise<void> {
    await this.bytes('GET /_ping', { patienceMs: PING_MS });
  }

  async json<Answer>(route: string, call?: EngineCall): Promise<Answer> {
    return JSON.parse((await this.bytes(route, call)).toString());
  }

  /** Undefined if there is no such container or image. */
  find<Answer>(path: string): Promise<Answer | undefined> {
    return unlessMissing(this.json<Answer>(`GET ${path}`));
  }

  async stateOf(container: string): Promise<ContainerState | undefined> {
    return (await this.find<{ State: ContainerState }>(`/containers/${container}/json`))?.State;
  }

  async isRunning(container: string): Promise<boolean> {
    return (await this.stateOf(container))?.Running ?? false;
  }

  async bytes(route: string, call?: EngineCall): Promise<Buffer> {
    return buffer(await this.#send(route, call));
  }

  /** The lines of JSON with which a build or a pull reports. */
  async *reports<Report>(route: string, call: EngineCall): AsyncGenerator<Report> {
    const response = await this.#send(route, call);
    const lines = createInterface({ input: response });
    for await (const line of lines) if (line.trim()) yield JSON.parse(line);
  }

  /** Runs a program in a container. Gives its standard input and output. */
  async exec(container: string, command: string[]): Promise<Duplex> {
    const body = { Cmd: command, AttachStdin: true, AttachStdout: true, AttachStderr: true };
    const { Id } = await this.json<{ Id: string }>(`POST /containers/${container}/exec`, { body });
    const response = await this.#send(`POST /exec/${Id}/start`, { body: { Tty: false } }, true);
    const socket = response.socket.setTimeout(0);
    const output = socket.pipe(unframed((stream) => stream === STDOUT));
    const both = Duplex.from({ readable: output, writable: socket });
    // Unlike a socket, it takes being destroyed for an error.
    return both.on('close', () => socket.destroy()).on('error', () => socket.destroy());
  }

  /** The last of what a container printed. */
  async logs(container: string): Promise<string> {
    const query = { stdout: '1', stderr: '1', tail: '20' };
    const frames = await unlessMissing(this.bytes(`GET /containers/${container}/logs`, { query }));
    return frames ? text(unframed(() => true).end(frames)) : '';
  }

  async #send(route: string, call: EngineCall = {}, upgrades = false): Promise<IncomingMessage> {
    const [method, path] = route.split(' ');
    const { query, body, patienceMs = PATIENCE_MS } = call;
    const isArchive = Buffer.isBuffer(body);
    const socketPath = this.#socket();
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const sent = request({
        socketPath,
        method,
        path: query ? `${path}?${new URLSearchParams(query)}` : path,
        agent: false,
        timeout: patienceMs,
        headers: {
          'content-type': isArchive ? 'application/x-tar' : 'application/json',
          ...(upgrades && { connection: 'Upgrade', upgrade: 'tcp' }),
        },
      });
      sent.on('timeout', () => sent.destroy(new Error('it took too long')));
      sent.on('error', (error) => reject(unreachable(socketPath, error)));
      sent.on('response', resolve).on('upgrade', (upgraded, socket, head) => {
        socket.unshift(head);
        resolve(upgraded);
      });
      sent.end(isArchive ? body : body && JSON.stringify(body));
    });
    if ((response.statusCode ?? 0) >= 400) throw await refusal(response);
    return response;
  }
}

export async function unlessMissing<Answer>(asking: Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await asking;
  } catch (error) {
    if (hasCode(error, 'not_found')) return undefined;
    throw error;
  }
}

/** Output comes in frames, each with a header that names its stream and its length. */
function unframed(isWanted: (stream: number) => boolean): Transform {
  let header = Buffer.alloc(0);
  let remaining = 0;
  let keeps = false;
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      for (let rest = chunk; rest.length > 0; ) {
        const part = rest.subarray(0, remaining || FRAME_HEADER_BYTES - header.length);
        rest = rest.subarray(part.length);
        if (remaining > 0) {
          remaining -= part.length;
          if (keeps) this.push(part);
          continue;
        }
        header = Buffer.concat([header, part]);
        if (header.length < FRAME_HEADER_BYTES) continue;
        keeps = isWanted(header.readUInt8(0));
        remaining = header.readUInt32BE(4);
        header = Buffer.alloc(0);
      }
      done();
    },
  });
}

async function refusal(response: IncomingMessage): Promise<AetherError> {
  const said = await text(response);
  const isJson = response.headers['content-type']?.includes('json');
  const message = String((isJson && JSON.parse(said).message) || said).trim();
  return new AetherError(
    response.statusCode === 404 ? 'not_found' : 'conflict',
    `Docker refused: ${message.replace(/\.$/, '')}.`,
  );
}

function unreachable(socket: string, cause: NodeJS.ErrnoException): AetherError {
  const isForbidden = cause.code === 'EACCES';
  const why = isForbidden ? 'this user may not open it' : (cause.code ?? messageOf(cause));
  return new AetherError('unavailable', `Docker does not answer at ${socket}: ${why}.`, {
    cause,
    remedy: isForbidden
      ? "Add the server's user to the docker group, with `sudo usermod -aG docker $USER`, and sign in again."
      : 'Start Docker (or `podman system service`), or name its socket in AETHER_DOCKER_SOCKET.',
  });
}
