// Making commits and comparing histories, with no checkout.
import { git } from './git.ts';
import type { Repository } from './repository.ts';

export interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  author: { name: string; email: string };
}

/** Nothing points at the commit yet. */
export async function writeCommit(repository: Repository, commit: NewCommit): Promise<string> {
  const { name, email } = signatureOf(commit.author);
  const env = {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
  const args = ['commit-tree', commit.tree, ...commit.parents.flatMap((parent) => ['-p', parent])];
  return (await git(repository.dir, args, { env, input: `${commit.message.trim()}\n` })).trim();
}

/** A person as git can name them. It refuses a name that is all punctuation. */
function signatureOf({ name, email }: NewCommit['author']): NewCommit['author'] {
  return { name: /[^\s.,:;<>"\\']/.test(name) ? name.replace(/[<>\p{Cc}]/gu, '') : email, email };
}

/** The newest commit that both histories hold, or null if they share none. */
export async function mergeBaseOf(
  repository: Repository,
  one: string,
  other: string,
): Promise<string | null> {
  return (await git(repository.dir, ['merge-base', one, other], { alsoFine: 1 })).trim() || null;
}

/** Whether the history of `tip` holds `commit`. */
export async function reaches(repository: Repository, tip: string, commit: string): Promise<boolean> {
  return tip === commit || (await mergeBaseOf(repository, tip, commit)) === commit;
}
