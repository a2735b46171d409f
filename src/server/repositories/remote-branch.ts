// One branch of a remote, which a member has asked to have written in their name.
import { AetherError, hasCode } from '../../common/errors.ts';
import { git } from './git.ts';
import { gitAtRemote } from './remote-copy.ts';
import type { Route } from './remote-discovery.ts';
import type { Repository } from './repository.ts';

export class RemoteBranch {
  readonly #repository: Repository;
  readonly #route: Route;
  readonly #ref: string;

  constructor(repository: Repository, route: Route, branch: string) {
    this.#repository = repository;
    this.#route = route;
    this.#ref = `refs/heads/${branch}`;
  }

  async tip(signal: AbortSignal): Promise<string | null> {
    const args = ['ls-remote', '--', this.#route.location, this.#ref];
    const lines = (await gitAtRemote(this.#repository, this.#route, args, signal)).split('\n');
    return lines.find((line) => line.endsWith(`\t${this.#ref}`))?.slice(0, 40) ?? null;
  }

  /** Points it at `to` if it is still at `from`, or if null does not exist. */
  async swap(from: string | null, to: string, signal: AbortSignal): Promise<void> {
    const { location, config } = this.#route;
    const lease = `--force-with-lease=${this.#ref}:${from ?? ''}`;
    try {
      await git(this.#repository.dir, ['push', '--quiet', lease, '--', location, `${to}:${this.#ref}`], {
        config,
        signal,
      });
    } catch (error) {
      if (!hasCode(error, 'git_failed')) throw error;
      const said = /rejected\].*?\((.+)\)|^(?:remote|fatal): (.+)/m.exec(error.message);
      const reason = (said?.[1] ?? said?.[2] ?? error.message).replace(/\p{Cc}/gu, ' ').replace(/[. ]+$/, '');
      throw new AetherError('git_failed', `${location} refused the push: ${reason}.`, {
        remedy: "Check the repository's rules for branches, and that your account may push there.",
      });
    }
  }
}
