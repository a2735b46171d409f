import { AetherError } from '../../common/errors.ts';
import type { Parts } from './parts.ts';

export interface Target {
  branch: string;
  commit: string;
}

/** Where a branch, or else the workspace's base, stands once a mirror has asked its remote. */
export async function targetOf(
  { repositories, mirrors }: Parts,
  workspaceId: string,
  wanted: string | null,
): Promise<Target> {
  await mirrors.freshen(workspaceId);
  const { baseBranch, empty } = await repositories.get(workspaceId);
  const branch = wanted ?? baseBranch;
  const commit = empty ? null : await repositories.of(workspaceId).resolveBranch(branch);
  if (commit) return { branch, commit };
  throw new AetherError('conflict', `The workspace has no branch ${branch} to deliver to.`, {
    remedy: 'Push one, or choose another target.',
  });
}
