// From a line or an id to a commit, and what that says of itself.
import { AetherError, hasCode } from '../../common/errors.ts';
import { entryAt } from './files.ts';
import { git } from './git.ts';
import type { Repository } from './repository.ts';

export async function blameLine(
  repository: Repository,
  tip: string,
  { path, number }: { path: string; number: number },
  signal: AbortSignal,
): Promise<{ commit: string; text: string }> {
  if ((await entryAt(repository, tip, path))?.kind !== 'file')
    throw new AetherError('not_found', `There is no file ${path}.`, {
      remedy: "Give its path from the repository's top.",
    });
  const args = ['blame', '--porcelain', `-L${number},${number}`, tip, '--', path];
  const listing = await git(repository.dir, args, { signal }).catch((error: unknown) => {
    const isPastEnd = hasCode(error, 'git_failed') && error.message.includes('has only');
    throw isPastEnd ? new AetherError('not_found', `${path} has no line ${number}.`) : error;
  });
  return { commit: listing.slice(0, 40), text: /\n\t(.*)/.exec(listing)?.[1] ?? '' };
}

/** Null unless exactly one commit's id begins so. */
export async function commitStarting(repository: Repository, start: string): Promise<string | null> {
  if (!/^[0-9a-f]{4,40}$/i.test(start)) return null;
  const found = await git(repository.dir, ['cat-file', '--batch-check'], { input: `${start}^{commit}\n` });
  return /^[0-9a-f]{40}(?= commit )/.exec(found)?.[0] ?? null;
}

export function messageOfCommit(repository: Repository, commit: string): Promise<string> {
  return git(repository.dir, ['log', '-1', '--format=%B', '--end-of-options', commit, '--']);
}
