// The ways in which the server itself moves a branch that people share.
import { AetherError, hasCode } from '../../common/errors.ts';
import { isReservedBranch, proposalBranchOf } from '../../common/repositories/refs.ts';
import { type NewCommit, writeCommit } from './commits.ts';
import { entryAt, treeWith, writeBlob } from './files.ts';
import type { Repositories } from './repositories.ts';

export interface Advance {
  branch: string;
  from: string;
  to: string;
}

export interface Advanced {
  /** The branch that now points at `commit`: the one asked for, or a proposal branch. */
  branch: string;
  commit: string;
  /** The branch asked for is a mirrored base, and has not moved. */
  proposed: boolean;
}

export interface FileCommit extends Pick<NewCommit, 'message' | 'author'> {
  branch: string;
  path: string;
  content: string | Uint8Array;
  /** The blob that the file had when it was read, or null if it must not exist yet. */
  expectedBlob: string | null;
}

const MAX_ATTEMPTS = 20;

/**
 * Moves a branch by compare-and-swap, and throws `conflict` if it is no longer at `from`. A mirrored base
 * stays, and `to` gets a proposal branch. Doing it again after a crash is harmless. Checks no permission.
 */
export async function advanceBranch(
  repositories: Repositories,
  workspaceId: string,
  { branch, from, to }: Advance,
): Promise<Advanced> {
  if (isReservedBranch(branch)) {
    throw new AetherError('invalid_input', `${branch} belongs to a run, and only that run moves it.`);
  }
  const repository = repositories.of(workspaceId);
  const proposed = branch === (await repositories.mirroredBase(workspaceId));
  const target = proposed ? proposalBranchOf(branch, to) : branch;
  const moved = proposed
    ? (await repository.resolveBranch(branch)) === from && (await repository.swapBranch(target, null, to))
    : await repository.swapBranch(branch, from, to);
  if (!moved) {
    throw new AetherError('conflict', `The branch ${branch} has moved meanwhile.`, { remedy: 'Try again.' });
  }
  await repositories.followRefs(workspaceId);
  return { branch: target, commit: to, proposed };
}

/** Runs `attempt` again for as long as it loses the branch to another writer, within reason. `seen` is its tip, if known. */
export async function untilAdvanced<Result>(
  repositories: Repositories,
  where: { workspaceId: string; branch: string; seen?: string },
  attempt: (tip: string) => Promise<Result>,
): Promise<Result> {
  const tipNow = (): Promise<string | null> => repositories.of(where.workspaceId).resolveBranch(where.branch);
  let tip = where.seen ?? (await tipNow());
  for (let attempts = 1; ; attempts++) {
    if (!tip) throw new AetherError('not_found', `The workspace has no branch named "${where.branch}".`);
    try {
      return await attempt(tip);
    } catch (error) {
      if (!hasCode(error, 'conflict') || attempts === MAX_ATTEMPTS) throw error;
      const tried: string = tip;
      tip = await tipNow();
      if (tip === tried) throw error;
    }
  }
}

/**
 * Commits one file's new content on top of a branch, and throws `conflict` if its blob has changed. Content
 * that the branch already has makes no commit. If the answer is `proposed`, the branch asked for still has
 * `expectedBlob`. Checks no permission.
 */
export async function commitFile(
  repositories: Repositories,
  workspaceId: string,
  file: FileCommit,
): Promise<Advanced & { blob: string }> {
  const repository = repositories.of(workspaceId);
  const { branch, path, message, author } = file;
  return untilAdvanced(repositories, { workspaceId, branch }, async (tip) => {
    const [entry, blob] = await Promise.all([
      entryAt(repository, tip, path),
      writeBlob(repository, file.content),
    ]);
    if (entry && entry.kind !== 'file') throw new AetherError('conflict', `${path} is a ${entry.kind}.`);
    if (entry?.id === blob) return { branch, commit: tip, proposed: false, blob };
    if ((entry?.id ?? null) !== file.expectedBlob) {
      const what = file.expectedBlob === null ? 'already exists' : entry ? 'has changed' : 'has been removed';
      throw new AetherError('conflict', `${path} ${what} on ${branch}, so nothing was committed.`, {
        remedy: 'Look at what the branch has now, and bring the two together.',
      });
    }
    const tree = await treeWith(repository, tip, { path, id: blob, executable: entry?.executable ?? false });
    const to = await writeCommit(repository, { tree, parents: [tip], message, author });
    return { ...(await advanceBranch(repositories, workspaceId, { branch, from: tip, to })), blob };
  });
}
