import type { Commit } from '../../common/operations/workspaces.ts';
import { checkedPath } from './files.ts';
import { git } from './git.ts';
import type { Repository } from './repository.ts';

const MAX_TEXT_LENGTH = 300;
const LATEST_SECOND = Date.UTC(9999, 11, 31) / 1000;

export interface BranchTip {
  name: string;
  commit: Commit;
}

/** Every branch, the most recently changed first. */
export async function branchesOf(repository: Repository): Promise<BranchTip[]> {
  const format = '%(refname:lstrip=2)%00%(objectname)%00%(committerdate:unix)%00%(authorname)%00%(subject)';
  const args = ['for-each-ref', '--sort=-committerdate', `--format=${format}`, 'refs/heads/'];
  const rows = rowsOf(await git(repository.dir, args));
  return rows.map(([name = '', ...fields]) => ({ name, commit: commitOf(fields) }));
}

export async function commitsOf(
  repository: Repository,
  tip: string,
  page: { skip: number; count: number; path?: string | undefined; signal?: AbortSignal },
): Promise<Commit[]> {
  const range = [`--skip=${page.skip}`, `--max-count=${page.count}`, '--end-of-options', tip, '--'];
  const paths = page.path ? [checkedPath(page.path.replace(/\/$/, ''))] : [];
  const args = ['--literal-pathspecs', 'log', '--format=%H%x00%ct%x00%an%x00%s', ...range, ...paths];
  const listing = await git(repository.dir, args, { signal: page.signal });
  return rowsOf(listing).map(commitOf);
}

/** What every ref points at, hidden ones too. */
export async function refsOf(repository: Repository): Promise<Map<string, string>> {
  const listing = await git(repository.dir, ['for-each-ref', '--format=%(refname)%00%(objectname)']);
  return new Map(rowsOf(listing).map(([ref = '', id = '']) => [ref, id]));
}

function rowsOf(listing: string): string[][] {
  const lines = listing.split('\n').slice(0, -1);
  return lines.map((line) => line.split('\0'));
}

function commitOf([id = '', seconds, author = '', subject = '']: string[]): Commit {
  return {
    id,
    subject: subject.slice(0, MAX_TEXT_LENGTH),
    author: author.slice(0, MAX_TEXT_LENGTH),
    // A commit can claim any date, or none.
    committedAt: new Date(Math.min(Number(seconds) || 0, LATEST_SECOND) * 1000).toISOString(),
  };
}
