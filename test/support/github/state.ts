// What the stand-in for GitHub knows: accounts, tokens, repositories and pull requests.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { GIT_ENV } from '../../repositories/clones.ts';

/** A reserved name, which never resolves. */
export const HOST = 'github.test';

export interface Account {
  id: number;
  login: string;
  emails: { email: string; verified: boolean; primary: boolean }[];
  /** The organisations that have approved the app, and that it is an active member of. */
  orgs?: string[];
  keys: { id: number; key: string; title: string }[];
  /** How many more requests the API takes, and the epoch second at which that is renewed. */
  rate: { remaining: number; reset: number };
}

export interface Grant {
  account: Account;
  scopes: string[];
}

export interface Pull {
  number: number;
  title: string;
  body: string;
  head: string;
  base: string;
  draft: boolean;
  author: string;
  /** Its last head, once it has ended. */
  ended?: { head: string; commits: string[]; mergeCommit: string | null };
}

export class Repository {
  description: string | null = null;
  private = true;
  archived = false;
  /** As for a token with permissions that leave checks out. */
  hidesChecks = false;
  /** Logins, beside the owner's. */
  readers: string[] = [];
  writers: string[] = [];
  pulls: Pull[] = [];
  checkRuns: { sha: string; name: string; conclusion: string | null; title?: string; url?: string }[] = [];
  statuses: { sha: string; context: string; state: string; description?: string; url?: string }[] = [];
  fullName: string;
  dir: string;

  constructor(fullName: string, root: string) {
    this.fullName = fullName;
    this.dir = join(root, `${fullName}.git`);
  }

  get owner() {
    return this.fullName.split('/')[0];
  }

  mayWrite(login?: string) {
    return login !== undefined && [this.owner, ...this.writers].includes(login);
  }

  isMember(login?: string) {
    return this.mayWrite(login) || this.readers.includes(login);
  }

  mayRead(login?: string) {
    return !this.private || this.isMember(login);
  }

  git(...args: string[]) {
    return execFileSync('git', ['--git-dir', this.dir, ...args], {
      env: GIT_ENV,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  tip(branch: string) {
    return this.git('for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`) || undefined;
  }

  headOf(pull: Pull) {
    return pull.ended?.head ?? this.tip(pull.head);
  }

  commitsOf(pull: Pull) {
    const listing = () => this.git('rev-list', '--topo-order', '--reverse', `${pull.base}..${pull.head}`);
    return pull.ended?.commits ?? listing().split('\n');
  }

  /** Gives GitHub's complaint, or the new pull request. */
  open(fields: Omit<Pull, 'number'>): string | Pull {
    const { head, base } = fields;
    if (!this.tip(head) || !this.tip(base)) return 'Head or base is not a branch';
    if (this.pulls.some((pull) => !pull.ended && pull.head === head))
      return `A pull request already exists for ${this.owner}:${head}.`;
    if (this.git('rev-list', '--count', `${base}..${head}`) === '0')
      return `No commits between ${base} and ${head}`;
    const pull = { ...fields, number: this.pulls.length + 1 };
    this.pulls.push(pull);
    return pull;
  }

  /** As the merge button does, with the title alone as the message. Then it deletes the branch. */
  merge(number: number, method: 'merge' | 'squash' | 'rebase') {
    const pull = this.pulls[number - 1];
    const [head, commits] = [this.headOf(pull), this.commitsOf(pull)];
    const parents = ['-p', pull.base, ...(method === 'merge' ? ['-p', head] : [])];
    const tree = this.git('merge-tree', '--write-tree', pull.base, head);
    const mergeCommit =
      method === 'rebase'
        ? this.#rebase(head, pull.base)
        : this.git('commit-tree', tree, ...parents, '-m', `${pull.title} (#${number})`);
    this.git('update-ref', `refs/heads/${pull.base}`, mergeCommit);
    this.git('update-ref', '-d', `refs/heads/${pull.head}`);
    pull.ended = { head, commits, mergeCommit };
    return mergeCommit;
  }

  /** GitHub makes every commit anew, even if the base has not moved. Gives the last. */
  #rebase(head: string, base: string) {
    const tree = `${this.dir}.rebasing`;
    this.git('worktree', 'add', '--detach', tree, head);
    const inTree = (...args: string[]) =>
      execFileSync('git', args, { cwd: tree, env: GIT_ENV, encoding: 'utf8', stdio: 'pipe' }).trim();
    inTree('rebase', '--force-rebase', base);
    const last = inTree('rev-parse', 'HEAD');
    this.git('worktree', 'remove', tree);
    return last;
  }

  close(number: number) {
    const pull = this.pulls[number - 1];
    pull.ended = { head: this.headOf(pull), commits: this.commitsOf(pull), mergeCommit: null };
  }
}

export class State {
  accounts: Account[] = [];
  tokens = new Map<string, Grant>();
  repositories = new Map<string, Repository>();
  /** Device logins, by the code that a person types. */
  devices = new Map<string, { deviceCode: string; scopes: string[]; token?: string; error?: string }>();
  /** OAuth apps, by client id. */
  apps = new Map<string, { secret: string; callback: string }>();
  /** Whom a browser is signed in as. With nobody, the consent page is cancelled. */
  browsing: Account | undefined;
  codes = new Map<string, Grant & { clientId: string; challenge: string }>();
  requests: { method: string; path: string; login?: string; status: number }[] = [];

  issueToken(account: Account, scopes: string[]) {
    const token = `gho_${randomBytes(18).toString('hex')}`;
    this.tokens.set(token, { account, scopes });
    return token;
  }

  /** From `Bearer`, `token` or `Basic`. Null for credentials that are not good. */
  grantOf(header: string | undefined): Grant | null | undefined {
    if (!header) return undefined;
    const [scheme, value] = header.split(' ');
    const token = scheme === 'Basic' ? Buffer.from(value, 'base64').toString().split(':')[1] : value;
    return this.tokens.get(token) ?? null;
  }
}
