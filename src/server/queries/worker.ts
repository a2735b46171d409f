import { type ChildProcess, fork } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError, type ErrorBody } from '../../common/errors.ts';
import type {
  FromWorker,
  Page,
  TaskInput,
  TaskName,
  TaskOutput,
  ToWorker,
  WorkerSettings,
} from '../../common/results/tasks.ts';

/** How long a worker has to stop a task by itself, which keeps it warm and lets it tell the database. */
const CANCEL_GRACE_MS = 1000;

export interface TaskOptions {
  signal: AbortSignal;
  timeoutSeconds: number;
  onPage?(page: Page): void;
}

interface Running {
  onPage: TaskOptions['onPage'];
  /** Why the server is stopping it. This, not whatever the interrupted worker says, is what the caller hears. */
  stoppedBy?: AetherError;
  resolve(output: unknown): void;
  reject(error: Error): void;
}

export function cancelled(): AetherError {
  return new AetherError('cancelled', 'The query was cancelled.');
}

/** One worker process. */
export class Worker {
  /** Resolves when the process has ended and its files are gone. */
  readonly ended: Promise<void>;
  isAlive = true;
  readonly #child: ChildProcess;
  readonly #memoryBytes: number;
  #running: Running | undefined;

  constructor(program: string, settings: WorkerSettings) {
    mkdirSync(settings.directory);
    this.#memoryBytes = settings.memoryBytes;
    // It gets none of the server's environment, which holds keys, and works in UTC wherever the server is.
    this.#child = fork(program, [JSON.stringify(settings)], {
      cwd: settings.directory,
      env: { TZ: 'UTC', HOME: settings.directory, MALLOC_ARENA_MAX: '2' },
      execArgv: [],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#child.on('message', (message: FromWorker) => this.#receive(message));
    this.ended = new Promise<void>((resolve) => {
      this.#child.on('exit', () => resolve());
      this.#child.on('error', () => resolve());
    }).then(() => this.#clearAway(settings.directory));
  }

  run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    options: TaskOptions,
  ): Promise<TaskOutput<Name>> {
    const { signal, timeoutSeconds, onPage } = options;
    if (signal.aborted) return Promise.reject(cancelled());
    let killer: NodeJS.Timeout | undefined;
    const stop = (reason: AetherError): void => {
      if (!this.#running || this.#running.stoppedBy) return;
      this.#running.stoppedBy = reason;
      this.#send({ type: 'cancel' });
      killer = setTimeout(() => this.kill(), CANCEL_GRACE_MS);
    };
    const onAbort = (): void => stop(cancelled());
    const timer = setTimeout(() => stop(timedOut(timeoutSeconds)), timeoutSeconds * 1000);
    signal.addEventListener('abort', onAbort);

    return new Promise<unknown>((resolve, reject) => {
      this.#running = { onPage, resolve, reject };
      this.#send({ type: 'task', name, input });
    }).finally(() => {
      this.#running = undefined;
      signal.removeEventListener('abort', onAbort);
      clearTimeout(timer);
      clearTimeout(killer);
    }) as Promise<TaskOutput<Name>>;
  }

  /** Ends the process, giving it time to cancel a query that it has on a database. */
  async stop(reason: AetherError): Promise<void> {
    if (this.#running) {
      this.#running.stoppedBy ??= reason;
      this.isAlive = false;
      if (this.#child.connected) this.#child.disconnect();
    } else {
      this.kill();
    }
    const killer = setTimeout(() => this.kill(), CANCEL_GRACE_MS);
    await this.ended;
    clearTimeout(killer);
  }

  kill(): void {
    this.isAlive = false;
    this.#child.kill('SIGKILL');
  }

  #send(message: ToWorker): void {
    this.#child.send(message, (error) => error && this.kill());
  }

  #receive(message: FromWorker): void {
    const running = this.#running;
    if (!running) return;
    // A task that finished although it was being stopped has had its effects, so its answer stands.
    if (message.type === 'done') running.resolve(message.output);
    if (message.type === 'failed') running.reject(running.stoppedBy ?? errorOf(message.error));
    if (message.type === 'page' && !running.stoppedBy) running.onPage?.(message.page);
    if (message.type === 'out_of_memory') {
      running.stoppedBy ??= outOfMemory(this.#memoryBytes);
      this.kill();
    }
  }

  async #clearAway(directory: string): Promise<void> {
    this.isAlive = false;
    this.#running?.reject(this.#running.stoppedBy ?? crashed());
    // What cannot be removed now is removed at the next start.
    await Promise.allSettled([rm(directory, { recursive: true, force: true })]);
  }
}

/** A fault becomes a plain error, which is logged and not shown. */
function errorOf(body: ErrorBody): Error {
  return body.code === 'internal' ? new Error(`In a worker: ${body.message}`) : AetherError.fromBody(body);
}

function timedOut(seconds: number): AetherError {
  return new AetherError('timed_out', `The query was stopped at its time limit of ${seconds} s.`, {
    remedy: 'Narrow it, or have the limit raised.',
  });
}

function outOfMemory(bytes: number): AetherError {
  return new AetherError(
    'query_failed',
    `The query was stopped at its memory limit of ${formatBytes(bytes)}.`,
    {
      remedy: 'Narrow it, or ask an admin to raise AETHER_WORKER_MEMORY_BYTES.',
    },
  );
}

function crashed(): AetherError {
  return new AetherError('query_failed', 'The process that ran the query ended unexpectedly.', {
    remedy: "Try again. If it recurs, the server's log may say why.",
  });
}
