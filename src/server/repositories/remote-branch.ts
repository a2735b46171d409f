// One branch of a remote, which a member has asked to have written in their name.
import { AetherError, hasCode } from '../../common/errors.ts';
import { isReservedBranch } from '../../common/repositories/refs.ts';
import { git } from './git.ts';
import { refsOf } from './history.ts';
import { THEIR_BRANCHES } from './mirror-refs.ts';
import { gitAtRemote } from './remote-copy.ts';
import type { Route } from './remote-discovery.ts';
import type { Repository } from './repository.ts';

export class RemoteBranch {
  readonly #repository: Repository;
  readonly #route: Route;
  readonly #branch: string;

  constructor(repository: Repository, route: Route, branch: string) {
    this.#repository = repository;
    this.#route = route;
    this.#branch = branch;
  }

  /** Its commit, and whether the mirror has each of the remote's other branches as it now stands. */
  async look(signal: AbortSignal): Promise<{ tip: string | null; isMirrorCurrent: boolean }> {
    const args = ['ls-remote', '--heads', '--', this.#route.location];
    const [listing, ours] = await Promise.all([
      gitAtRemote(this.#repository, this.#route, args, signal),
      refsOf(this.#repository),
    ]);
    const theirs = new Map(
      [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, commit, name = '']) => [name, commit]),
    );
    return {
      tip: theirs.get(this.#branch) ?? null,
      isMirrorCurrent: [...theirs].every(
        ([name, commit]) => isReservedBranch(name) || ours.get(`${THEIR_BRANCHES}/${name}`) === commit,
      ),
    };
  }

  /** Points it at `to` if it is still at `from`, or if null does not exist. */
  async swap(from: string | null, to: string, signal: AbortSignal): Promise<void> {
    const { location, config } = this.#route;
    const ref = `refs/heads/${this.#branch}`;
    const lease = `--force-with-lease=${ref}:${from ?? ''}`;
    try {
      await git(this.#repository.dir, ['push', '--quiet', lease, '--', location, `${to}:${ref}`], {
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
