// Making commits and comparing histories, with no checkout.
import { git } from './git.ts';
import type { Repository } from './repository.ts';

interface Person {
  name: string;
  email: string;
}

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  author: Person;
  /** The author, unless given. */
  committer?: Person;
}

/** Nothing points at the commit yet. */
export async function writeCommit(repository: Repository, commit: NewCommit): Promise<string> {
  const [author, committer] = [signatureOf(commit.author), signatureOf(commit.committer ?? commit.author)];
  const env = {
    GIT_AUTHOR_NAME: author.name,
    GIT_AUTHOR_EMAIL: author.email,
    GIT_COMMITTER_NAME: committer.name,
    GIT_COMMITTER_EMAIL: committer.email,
  };
  const args = ['commit-tree', commit.tree, ...commit.parents.flatMap((parent) => ['-p', parent])];
  return (await git(repository.dir, args, { env, input: `${commit.message.trim()}\n` })).trim();
}

/** A person as git can name them. It refuses a name that is all punctuation. */
export function signatureOf({ name, email }: Person): Person {
  return { name: /[^\s.,:;<>"\\']/.test(name) ? name.replace(/[<>\p{Cc}]/gu, '') : email, email };
}

/** The newest commit that `one` shares with the others taken together, or null if there is none. */
export async function mergeBaseOf(
  repository: Repository,
  one: string,
  ...others: string[]
): Promise<string | null> {
  return (await git(repository.dir, ['merge-base', one, ...others], { alsoFine: 1 })).trim() || null;
}

/** Whether the history of `tip` holds `commit`. */
export async function reaches(repository: Repository, tip: string, commit: string): Promise<boolean> {
  return tip === commit || (await mergeBaseOf(repository, tip, commit)) === commit;
}

export async function treeOf(repository: Repository, commit: string): Promise<string> {
  return (await git(repository.dir, ['rev-parse', `${commit}^{tree}`])).trim();
}
