import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { AetherError } from '../common/errors.ts';
import { caFileOf, type Login } from './saved-login.ts';

/** The caller's own git, with their own configuration, in one of their folders. */
export class LocalGit {
  readonly #dir: string;

  constructor(dir: string) {
    this.#dir = dir;
  }

  /** Throws, naming the cause, unless git can use the folder as a repository. */
  async check(remedy: string): Promise<void> {
    const { ok, complaint } = await this.#run(['rev-parse', '--git-dir']);
    if (ok) return;
    const isPlainFolder = complaint.includes('not a git repository');
    const message = isPlainFolder
      ? `${this.#dir} is not a git repository.`
      : complaint.replace(/^fatal: /, '');
    throw new AetherError('git_failed', message, { remedy });
  }

  /** What git prints, or undefined if it fails, which is how it says no. */
  async ask(...args: string[]): Promise<string | undefined> {
    const { ok, output } = await this.#run(args);
    return ok ? output : undefined;
  }

  /**
   * Pushes to or fetches from the server. The token goes in git's environment, which other users cannot read,
   * as a header for that server alone. At a terminal git shows its own progress and complaints.
   */
  async transfer(login: Login, args: string[], failure: AetherError, signal?: AbortSignal): Promise<void> {
    const caFile = caFileOf(login.url);
    const config = [
      [`http.${login.url}/.extraHeader`, `Authorization: Bearer ${login.token}`],
      [`http.${login.url}/.followRedirects`, 'false'],
      // Over HTTP/2, some releases of curl now and then hang at the end of a large push.
      [`http.${login.url}/.version`, 'HTTP/1.1'],
      ['credential.helper', ''],
      ...(caFile ? [[`http.${login.url}/.sslCAInfo`, caFile]] : []),
    ];
    const inherited = Number(process.env.GIT_CONFIG_COUNT) || 0;
    const settings = config.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${inherited + index}`, key],
      [`GIT_CONFIG_VALUE_${inherited + index}`, value],
    ]);
    const env = {
      ...process.env,
      ...Object.fromEntries(settings),
      GIT_CONFIG_COUNT: String(inherited + config.length),
      GIT_TERMINAL_PROMPT: '0',
    };
    const progress = process.stderr.isTTY ? ['--progress'] : [];
    const [verb = '', ...rest] = args;
    const child = spawn('git', ['-C', this.#dir, verb, '--quiet', ...progress, ...rest], {
      env,
      signal,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    const [status] = await once(child, 'close');
    if (status !== 0) throw failure;
  }

  async #run(args: string[]): Promise<{ ok: boolean; output: string; complaint: string }> {
    const child = spawn('git', ['-C', this.#dir, ...args], { env: { ...process.env, LC_ALL: 'C' } });
    const ended = once(child, 'close').catch((cause: unknown) => {
      throw new AetherError('unavailable', 'Could not start git.', { remedy: 'Install git.', cause });
    });
    const [[status], output, complaint] = await Promise.all([ended, text(child.stdout), text(child.stderr)]);
    return { ok: status === 0, output: output.trim(), complaint: complaint.trim() };
  }
}
