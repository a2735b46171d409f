// Carrying a change from one history to another, with no checkout.
import { writeCommit } from './commits.ts';
import { git } from './git.ts';
import { mergeTrees } from './merges.ts';
import type { Repository } from './repository.ts';

const NOBODY = { name: 'Aether', email: 'aether@localhost' };

/** The tree `onto`, with what changed between two other trees. Conflicts are left in it, with markers. */
export async function applyChange(
  repository: Repository,
  onto: string,
  change: { from: string; to: string },
): Promise<{ tree: string; conflicts: string[] }> {
  if (onto === change.from || onto === change.to) return { tree: change.to, conflicts: [] };
  // Before git 2.40 a merge's base cannot be given, so the two sides are made children of it.
  const commitOf = (tree: string, parents: string[]): Promise<string> =>
    writeCommit(repository, { tree, parents, message: 'Side of a merge', author: NOBODY });
  const base = await commitOf(change.from, []);
  const [ours, theirs] = await Promise.all([commitOf(onto, [base]), commitOf(change.to, [base])]);
  return mergeTrees(repository, ours, theirs);
}

interface Narrowing {
  /** Files, folders or globs to leave out. */
  except?: string[];
  /** Leave out files that `from` does not have. */
  onlyExisting?: boolean;
}

export async function filesChanged(
  repository: Repository,
  from: string,
  to: string,
  narrowing: Narrowing,
): Promise<string[]> {
  const { except = [], onlyExisting } = narrowing;
  const options = ['--name-only', '-z', '--no-renames', ...(onlyExisting ? ['--diff-filter=a'] : [])];
  const excluded = except.map((path) => `:(exclude,glob)${path}`);
  const listing = await git(repository.dir, ['diff', ...options, from, to, '--', ...excluded], {
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  return listing.split('\0').slice(0, -1);
}
