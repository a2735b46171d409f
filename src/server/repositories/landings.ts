// A remote says only where a merge left the base. A rebase's commits are known by what it keeps of each.
import { reaches } from './commits.ts';
import { git } from './git.ts';
import type { PublishedCommit } from './published-commits.ts';
import type { Repository } from './repository.ts';

const MOST_COMMITS = 1000;

/** The id and the tree, and then what a rebase keeps: the author, their date and the subject. */
const FORMAT = '%H %T %an <%ae> %at %s';

/** What each commit of `work` became on the way to `landed`. Of the `count` that landed, some may be others'. */
export async function commitsLanded(
  repository: Repository,
  { work, landed, count }: { work: string; landed: string; count: number },
): Promise<Pick<PublishedCommit, 'commit_id' | 'original_id' | 'kind'>[]> {
  const [originals, made] = await Promise.all([
    describe(repository, MOST_COMMITS, [work, '--not', `${landed}^`]),
    describe(repository, Math.min(count, MOST_COMMITS), ['--first-parent', landed]),
  ]);
  if (await reaches(repository, landed, work))
    return originals.map(({ id }) => ({ commit_id: id, original_id: id, kind: 'copy' }));
  return made.flatMap(({ id, tree, kept }) => {
    const index = originals.findIndex((original) => original.kept === kept);
    const [original] = index < 0 ? [] : originals.splice(index, 1);
    if (!original) return [];
    return { commit_id: id, original_id: original.id, kind: tree === original.tree ? 'copy' : 'merge' };
  });
}

async function describe(
  repository: Repository,
  most: number,
  range: string[],
): Promise<{ id: string; tree: string; kept: string }[]> {
  const log = await git(repository.dir, ['log', `--format=${FORMAT}`, `--max-count=${most}`, ...range, '--']);
  return [...log.matchAll(/(\w+) (\w+) ([^\n]*)\n/g)].map(([, id = '', tree = '', kept = '']) => ({
    id,
    tree,
    kept,
  }));
}
