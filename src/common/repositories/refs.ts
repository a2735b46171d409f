/** Branches under this name belong to runs. Only their run moves them, and nobody can push to them. */
export const RUN_BRANCH_PREFIX = 'aether/';

/** Every branch and tag of a repository, but for the branches that only runs may have. */
export const OWN_REFSPECS = [
  'refs/heads/*:refs/heads/*',
  'refs/tags/*:refs/tags/*',
  `^refs/heads/${RUN_BRANCH_PREFIX}*`,
  `^refs/heads/${RUN_BRANCH_PREFIX.slice(0, -1)}`,
];

export const PROPOSAL_PREFIX = 'aether-proposals/';

export const DEFAULT_BRANCH = 'main';

export const COMMIT_PATTERN = /^[0-9a-f]{40}$/;

/** Whether a name is in the runs' namespace, or is the one name that git cannot keep beside it. */
export function isReservedBranch(branch: string): boolean {
  return `${branch}/`.startsWith(RUN_BRANCH_PREFIX);
}

/** The rules of `git check-ref-format --branch`. */
export function isBranchName(name: string): boolean {
  const forbidden = /[\p{Cc} ~^:?*[\\]|\.\.|@\{|^-|\.$|^(HEAD|@)$/u;
  const isPart = (part: string): boolean => part !== '' && !part.startsWith('.') && !part.endsWith('.lock');
  return !forbidden.test(name) && name.split('/').every(isPart);
}

/** Where a workspace's repository is served, for `git clone` and `git push`. */
export function gitPathOf(workspaceId: string): string {
  return `/git/${workspaceId}.git`;
}

/** Where a commit goes that was meant for a mirrored base, which only its remote moves. */
export function proposalBranchOf(base: string, commit: string): string {
  return `${PROPOSAL_PREFIX}${base}-${commit.slice(0, 10)}`;
}

/** Where a mirrored base's history is kept when a rewrite replaces it. */
export function replacedBranchOf(base: string, commit: string): string {
  return `aether-replaced/${base}-${commit.slice(0, 10)}`;
}

/** Whether a path leads from the top of a repository to something inside it. */
export function isFilePath(path: string): boolean {
  return !path.includes('\0') && path.split('/').every((part) => !/^(|\.|\.\.|\.git)$/i.test(part));
}
