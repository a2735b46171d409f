// Merging two commits in the bare repository. Nothing here moves a ref.
import type { DiffStats } from '../../common/runs/diff.ts';
import { git } from './git.ts';
import type { Repository } from './repository.ts';

const MAX_MARKED_FILES = 200;

/** The merged tree, which is fit to commit only if no file conflicts. */
export async function mergeTrees(
  repository: Repository,
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const options = ['--write-tree', '--name-only', '-z', '--allow-unrelated-histories'];
  const listing = await git(repository.dir, ['merge-tree', ...options, ours, theirs], { alsoFine: 1 });
  // Git explains itself, in a second section, exactly if there is a conflict. It may then name no one file.
  const [files = '', explanation] = listing.split('\0\0');
  const [tree = '', ...conflicts] = files.split('\0').filter(Boolean);
  return { tree, conflicts: explanation !== undefined && conflicts.length === 0 ? ['.'] : conflicts };
}

/** The files of `from` in which `to` has more conflict markers than it had. */
export async function filesWithMarkers(repository: Repository, from: string, to: string): Promise<string[]> {
  const marker = '^(<{7}|>{7}) ';
  const changed = await git(repository.dir, [
    'diff',
    '--name-only',
    '-z',
    '--diff-filter=M',
    `-G${marker}`,
    from,
    to,
    '--',
  ]);
  const paths = changed.split('\0').slice(0, -1).slice(0, MAX_MARKED_FILES);
  if (paths.length === 0) return [];
  const countsIn = async (commit: string): Promise<Map<string, number>> => {
    const args = ['--literal-pathspecs', 'grep', '--count', '-z', '-E', marker, commit, '--', ...paths];
    const rows = (await git(repository.dir, args, { alsoFine: 1 })).matchAll(/\w+:([^\0]+)\0(\d+)\n/g);
    return new Map([...rows].map(([, path = '', count]) => [path, Number(count)]));
  };
  const [before, after] = await Promise.all([countsIn(from), countsIn(to)]);
  return paths.filter((path) => (after.get(path) ?? 0) > (before.get(path) ?? 0));
}

export async function statsBetween(repository: Repository, from: string, to: string): Promise<DiffStats> {
  const summary = await git(repository.dir, ['diff', '--shortstat', '--find-renames', from, to, '--']);
  const count = (what: string): number => Number(RegExp(`(\\d+) ${what}`).exec(summary)?.[1] ?? 0);
  return { files: count('file'), additions: count('insertion'), deletions: count('deletion') };
}

/** How many commits `tip` has that `other` lacks. */
export async function countBeyond(repository: Repository, tip: string, other: string): Promise<number> {
  return Number(await git(repository.dir, ['rev-list', '--count', tip, `^${other}`, '--']));
}

/** Which of these commits a branch holds. It holds none that the repository has dropped, and none if it is gone. */
export async function heldBy(
  repository: Repository,
  branch: string,
  commits: string[],
): Promise<Set<string>> {
  const lines = (items: string[]): { input: string } => ({ input: `${items.join('\n')}\n` });
  const lookUp = await git(
    repository.dir,
    ['cat-file', '--batch-check'],
    lines([`refs/heads/${branch}`, ...commits]),
  );
  const [tip, ...others] = lookUp.split('\n').map((line) => /^(\w+) commit /.exec(line)?.[1]);
  const present = others.filter((commit) => commit !== undefined);
  if (!tip || present.length === 0) return new Set();
  const outside = await git(repository.dir, ['rev-list', '--stdin'], lines([...present, `^${tip}`]));
  const unheld = new Set(outside.split('\n'));
  return new Set(present.filter((commit) => !unheld.has(commit)));
}
