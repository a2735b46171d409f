// What connecting does inside a member's environment. It uses only commands that Debian 12's gh 2.23 has too.
import { AetherError } from '../../common/errors.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Author } from '../../common/supervisor/protocol.ts';
import type { Caller } from '../platform/index.ts';
import type { Supervisor } from '../sandboxes/index.ts';
import type { Parts } from './parts.ts';
import { KEY_FILE, unusableKey } from './signing-key.ts';

/** Beyond gh's own: to register the key, to see which addresses are verified, and to push changes to workflows. */
const SCOPES = 'admin:ssh_signing_key,user:email,workflow';
const LIMIT_MS = 30_000;
const MAX_BYTES = 64 * 1024;
const NOT_FOUND = 127;
const ENV = { GH_NO_UPDATE_NOTIFIER: '1', GH_PROMPT_DISABLED: '1', NO_COLOR: '1' };

/** Leaves `gh` waiting, so that a login outlives the request and the server. Deleting its log ends it. */
const LOG_IN = `
log=$1; shift
umask 077; : >"$log"
(
  "$@" >>"$log" 2>&1 & gh=$!
  (while test -e "$log"; do sleep 1; done; kill $gh) & watcher=$!
  wait $gh; status=$?
  kill $watcher
  test -e "$log" && printf '\\nexit %s\\n' $status >>"$log"
) </dev/null >/dev/null 2>&1 &`;

/** The public half is written anew, so that it always belongs to the key that signs. */
const ENSURE_KEY = `
umask 077; mkdir -p "\${1%/*}" || exit
test -e "$1" || ssh-keygen -q -t ed25519 -N '' -C Aether -f "$1" >&2 || exit
chmod 600 "$1" && public=$(ssh-keygen -y -P '' -f "$1") || exit 3
echo "$public" >"$1.pub" && cat "$1"`;
const UNREADABLE_KEY = 3;

type Outcome = Awaited<ReturnType<Supervisor['run']>>;

export interface LoginProgress {
  code: string | undefined;
  url: string | undefined;
  /** Undefined while it waits. */
  succeeded: boolean | undefined;
  /** Its last line. */
  said: string;
}

export async function openHome(
  { environments, site }: Parts,
  caller: Caller,
  signal: AbortSignal,
): Promise<Home> {
  return new Home(await environments.open(caller), site.host, signal);
}

export class Home {
  readonly #supervisor: Supervisor;
  readonly #host: string;
  readonly #signal: AbortSignal;

  constructor(supervisor: Supervisor, host: string, signal: AbortSignal) {
    this.#supervisor = supervisor;
    this.#host = host;
    this.#signal = signal;
  }

  async requirePrograms(): Promise<void> {
    const gh = await this.#run('gh', 'auth', 'token', '--help');
    if (gh.exitCode === NOT_FOUND) throw lacking('has no gh', 'gh');
    if (gh.exitCode !== 0 || !gh.stdout.includes('gh auth token'))
      throw lacking(`has a gh that is broken or too old (${lastLineOf(gh.stderr)})`, 'a newer gh');
    if ((await this.#run('sh', '-c', 'command -v ssh-keygen')).exitCode !== 0)
      throw lacking('has no ssh-keygen, which git signs with', 'openssh-client');
  }

  /** Undefined unless gh is logged in. */
  async token(): Promise<string | undefined> {
    const { exitCode, stdout } = await this.#run('gh', 'auth', 'token', '--hostname', this.#host);
    return exitCode === 0 ? /^[!-~]{1,4000}(?=\n?$)/.exec(stdout)?.[0] : undefined;
  }

  async beginLogin(id: string): Promise<void> {
    const options = ['--hostname', this.#host, '--git-protocol', 'https', '--web', '--scopes', SCOPES];
    await this.#must('start gh', 'sh', '-c', LOG_IN, 'sh', logOf(id), 'gh', 'auth', 'login', ...options);
  }

  async progressOf(id: string): Promise<LoginProgress> {
    const { exitCode, stdout } = await this.#run('cat', logOf(id));
    const [, log = stdout, status] = /^(.*)\nexit (\d+)\n$/s.exec(stdout) ?? [];
    return {
      code: /code\b.*?\b([A-Z\d]{4}-[A-Z\d]{4})\b/.exec(log)?.[1],
      url: /browser: (\S+)\n/.exec(log)?.[1],
      succeeded: exitCode === 0 ? (status === undefined ? undefined : status === '0') : false,
      said: exitCode === 0 ? lastLineOf(log) : 'your environment was stopped',
    };
  }

  async endLogin(id: string): Promise<void> {
    await this.#run('rm', '-f', logOf(id));
  }

  async logOut(): Promise<void> {
    if (!(await this.token())) return;
    await this.#must('log gh out', 'gh', 'auth', 'logout', '--hostname', this.#host);
  }

  /** Gives the private key, which is made unless there is one. */
  async ensureKey(): Promise<string> {
    const outcome = await this.#run('sh', '-c', ENSURE_KEY, 'sh', `${INSIDE.home}/${KEY_FILE}`);
    if (outcome.exitCode === UNREADABLE_KEY) throw unusableKey();
    return checked(outcome, 'make a signing key');
  }

  async setUpGit(identity: Author): Promise<void> {
    // `gh auth setup-git` would name gh by its path, which may be another in a run's image.
    const helper = `credential.https://${this.#host}.helper`;
    await this.#configure('--replace-all', helper, '');
    await this.#configure('--add', helper, '!gh auth git-credential');
    await this.#configure('--replace-all', 'gpg.format', 'ssh');
    await this.#configure('--replace-all', 'user.signingkey', `${INSIDE.home}/${KEY_FILE}`);
    await this.#configure('--replace-all', 'commit.gpgsign', 'true');
    await this.setIdentity(identity);
  }

  async setIdentity({ name, email }: Author): Promise<void> {
    await this.#configure('--replace-all', 'user.name', name);
    await this.#configure('--replace-all', 'user.email', email);
  }

  #configure(how: string, key: string, value: string): Promise<string> {
    return this.#must('write ~/.gitconfig', 'git', 'config', '--global', how, '--', key, value);
  }

  async #must(what: string, ...command: string[]): Promise<string> {
    return checked(await this.#run(...command), what);
  }

  #run(...command: string[]): Promise<Outcome> {
    return this.#supervisor.run({ command, env: ENV, limitMs: LIMIT_MS, maxBytes: MAX_BYTES }, this.#signal);
  }
}

/** In memory, so that it is gone if the sandbox has stopped. */
function logOf(id: string): string {
  return `/dev/shm/aether-github-${id}`;
}

/** Only the standard error is ever quoted: the output may be a token or a key. */
function checked({ exitCode, stdout, stderr }: Outcome, what: string): string {
  if (exitCode === 0) return stdout;
  const why = exitCode === null ? 'it took too long' : lastLineOf(stderr);
  throw new AetherError('conflict', `Could not ${what} in your environment: ${why}.`, {
    remedy: 'Put that right with `aether terminal`, and try again.',
  });
}

function lastLineOf(text: string): string {
  const line = text.trim().split('\n').at(-1) as string;
  return (
    line
      .slice(0, 300)
      .replace(/\p{Cc}/gu, ' ')
      .replace(/\.$/, '') || 'it gave no reason'
  );
}

function lacking(what: string, install: string): AetherError {
  return new AetherError('conflict', `Your environment ${what}.`, {
    remedy: `On Docker, \`aether env reset\` returns to the standard image. On bubblewrap, ask whoever runs this server to install ${install}. A program in ~/.local/bin comes before either.`,
  });
}
