import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AetherError, hasCode } from '../../common/errors.ts';
import { DEFAULT_BRANCH, OWN_REFSPECS } from '../../common/repositories/refs.ts';
import { git } from './git.ts';
import type { Route } from './remote-discovery.ts';
import type { Repository } from './repository.ts';

/** Copies a remote's branches and tags into a new repository. Gives the branch that the remote's HEAD names. */
export async function copyRemote(repository: Repository, route: Route, signal: AbortSignal): Promise<string> {
  const run = (args: string[]): Promise<string> =>
    git(repository.dir, args, { config: [...route.config, ['fetch.unpackLimit', '1']], signal }).catch(
      (error: unknown) => {
        throw hasCode(error, 'git_failed') ? copyFailed(route, error) : error;
      },
    );
  const head = await run(['ls-remote', '--symref', '--', route.location, 'HEAD']);
  const options = ['--quiet', '--no-tags', '--no-auto-gc', '--no-write-fetch-head', '--update-shallow'];
  await run(['fetch', ...options, '--', route.location, ...OWN_REFSPECS]);
  if (existsSync(join(repository.dir, 'shallow'))) {
    throw new AetherError(
      'git_failed',
      `${route.location} is a shallow clone, which lacks its older history.`,
      {
        remedy: 'Run `git fetch --unshallow` in it, or give the address of the whole repository.',
      },
    );
  }
  return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(head)?.[1] ?? DEFAULT_BRANCH;
}

function copyFailed({ location }: Route, error: AetherError): AetherError {
  const reason = /^(?:fatal|error): (.+?)\.?$/m.exec(error.message)?.[1] ?? error.message;
  return new AetherError(
    'git_failed',
    `Git could not copy ${location}: ${reason.replace(/\p{Cc}/gu, ' ')}.`,
    {
      remedy: 'Check that git clone works on that address, then try again.',
    },
  );
}
