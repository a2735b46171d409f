import { spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { AetherError } from '../../common/errors.ts';

export type Bytes = AsyncIterable<Uint8Array>;
export type GitConfig = [key: string, value: string][];

export interface GitOptions {
  input?: string | Uint8Array | Bytes;
  /** Passed in the environment, which other users of the host cannot read, so it may hold a secret. */
  config?: GitConfig;
  env?: Record<string, string>;
  signal?: AbortSignal;
  /** An exit status that is an answer, as 1 often is, and no failure. */
  alsoFine?: number;
}

export interface GitProcess {
  output: Readable;
  /** Rejects if git fails, with its own words, or if reading the input does, with that error. */
  finished: Promise<void>;
  stop(): void;
}

/** Faults that old tools left in many real histories. They harm nobody, and cannot be repaired. */
const HARMLESS_FAULTS = [
  'badDate',
  'badEmail',
  'badName',
  'badTimezone',
  'missingEmail',
  'missingNameBeforeEmail',
  'missingSpaceBeforeDate',
  'missingSpaceBeforeEmail',
  'missingTaggerEntry',
  'zeroPaddedDate',
  'zeroPaddedFilemode',
];

const HOST_CONFIG: GitConfig = [
  ['core.fsync', 'all'],
  ['core.hooksPath', '/dev/null'],
  // A sandbox reads objects as another user, so the server's umask must not decide their mode.
  ['core.sharedRepository', '0644'],
  // What a forced push replaces stays in the reflog.
  ['core.logAllRefUpdates', 'true'],
  // Two writers of one ref take turns, and the second then finds it moved.
  ['core.filesRefLockTimeout', '5000'],
  ['core.quotePath', 'false'],
  ['gc.autoDetach', 'false'],
  ['protocol.allow', 'never'],
  ['transfer.fsckObjects', 'true'],
  ['user.name', 'Aether'],
  ['user.email', 'aether@localhost'],
  ...HARMLESS_FAULTS.flatMap(
    (fault): GitConfig => [
      [`receive.fsck.${fault}`, 'ignore'],
      [`fetch.fsck.${fault}`, 'ignore'],
    ],
  ),
];

const MAX_COMPLAINT_LENGTH = 2000;

/** Starts git on a bare repository, with none of the host's environment or configuration. */
export function startGit(repository: string, args: string[], options: GitOptions = {}): GitProcess {
  const { signal } = options;
  signal?.throwIfAborted();
  const child = spawn('git', args, { cwd: '/', env: environmentOf(repository, options), detached: true });
  // Git works through children of its own, so the whole group is stopped.
  const stop = (): void => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid);
  };
  signal?.addEventListener('abort', stop);

  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-MAX_COMPLAINT_LENGTH);
  });

  const finished = new Promise<void>((resolve, reject) => {
    let inputError: unknown;
    pipeline(bytesOf(options.input), child.stdin).catch((error: NodeJS.ErrnoException) => {
      // Git may stop reading, and then its own answer says why.
      if (error.code !== 'EPIPE' && error.code !== 'ERR_STREAM_PREMATURE_CLOSE') inputError = error;
    });
    child.on('error', (cause) => reject(gitMissing(cause)));
    child.on('close', (status) => {
      signal?.removeEventListener('abort', stop);
      if (inputError) reject(inputError);
      else if (status === 0 || status === options.alsoFine) resolve();
      else if (signal?.aborted) reject(signal.reason);
      else reject(new AetherError('git_failed', complaint.trim() || 'git was stopped.'));
    });
  });
  return { output: child.stdout, finished, stop };
}

/** Runs git to its end, and gives what it printed. */
export async function git(repository: string, args: string[], options: GitOptions = {}): Promise<string> {
  return (await gitBytes(repository, args, options)).toString();
}

export async function gitBytes(
  repository: string,
  args: string[],
  options: GitOptions = {},
): Promise<Buffer> {
  const { output, finished } = startGit(repository, args, options);
  const [chunks] = await Promise.all([output.toArray(), finished]);
  return Buffer.concat(chunks);
}

function bytesOf(input: GitOptions['input'] = ''): Readable {
  const whole = typeof input === 'string' || input instanceof Uint8Array;
  return Readable.from(whole ? [input] : input, { objectMode: false });
}

function environmentOf(repository: string, options: GitOptions): NodeJS.ProcessEnv {
  const config = [...HOST_CONFIG, ...(options.config ?? [])];
  const settings = config.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return {
    PATH: process.env.PATH,
    LC_ALL: 'C',
    GIT_DIR: repository,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_ATTR_NOSYSTEM: '1',
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_CONFIG_COUNT: String(config.length),
    ...Object.fromEntries(settings),
    ...options.env,
  };
}

function gitMissing(cause: Error): AetherError {
  return new AetherError('unavailable', `The server could not start git: ${cause.message}.`, {
    remedy: 'Install git 2.38 or newer on the server.',
    cause,
  });
}
