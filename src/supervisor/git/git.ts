import { spawn } from 'node:child_process';
import { INSIDE } from '../../common/supervisor/layout.ts';

/** Hands bytes to the server, and resolves when it is ready for more. */
export type Send = (bytes: Uint8Array) => Promise<void>;

export type Env = Record<string, string>;

export interface GitOptions {
  env?: Env;
  input?: string | Buffer;
}

interface Ending {
  ok: boolean;
  complaint: string;
}

export const AGENT_GIT_DIR = `${INSIDE.checkout}/.git`;

const MAX_COMPLAINT_LENGTH = 1500;

/** The home is the agent's to write, so git is not told where it is. */
const PLAIN_ENV = {
  PATH: process.env.PATH,
  LC_ALL: 'C',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_NO_REPLACE_OBJECTS: '1',
};

export function startGit(
  args: readonly string[],
  options: GitOptions = {},
): { output: AsyncIterable<Buffer>; ended: Promise<Ending> } {
  const child = spawn('git', args, { cwd: INSIDE.checkout, env: { ...PLAIN_ENV, ...options.env } });
  // Git may stop reading, and then its own words say why.
  child.stdin.on('error', () => child.stdin.destroy()).end(options.input);
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    complaint = (complaint + text).slice(-MAX_COMPLAINT_LENGTH);
  });
  const ended = new Promise<Ending>((resolve) => {
    child.on('error', (error) => resolve({ ok: false, complaint: `git did not start: ${error.message}` }));
    child.on('close', (status) => resolve({ ok: status === 0, complaint: complaint.trim() }));
  });
  return { output: child.stdout, ended };
}

/** Output is read as Latin-1, a character for each byte, since a file's name need not be UTF-8. */
export async function tryGit(
  args: readonly string[],
  options?: GitOptions,
): Promise<Ending & { output: string }> {
  const { output, ended } = startGit(args, options);
  let text = '';
  for await (const chunk of output) text += chunk.toString('latin1');
  return { ...(await ended), output: text.replace(/\n$/, '') };
}

export async function git(args: readonly string[], options?: GitOptions): Promise<string> {
  const result = await tryGit(args, options);
  check(result);
  return result.output;
}

export function check({ ok, complaint }: Ending): void {
  if (!ok) throw new Error(complaint || 'git was stopped.');
}

/** The entries of output that was asked for with `-z`. */
export function entriesOf(output: string): string[] {
  return output.split('\0').slice(0, -1);
}

export function inputOf(entries: string[]): Buffer {
  return Buffer.from(entries.map((entry) => `${entry}\0`).join(''), 'latin1');
}

/** A few of git's paths, for a person to read. */
export function describePaths(paths: string[]): string {
  const shown = paths.slice(0, 3).map((path) => Buffer.from(path, 'latin1').toString().slice(0, 200));
  return shown.join(', ') + (paths.length > shown.length ? ` and ${paths.length - shown.length} more` : '');
}

/** The submodules in the output of `ls-files --stage -z`. */
export function submodulesOf(listing: string): string[] {
  return entriesOf(listing)
    .filter((entry) => entry.startsWith('160000 '))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1));
}
