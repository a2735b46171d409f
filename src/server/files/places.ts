// Which place a call means, and what it needs there.
import { AetherError } from '../../common/errors.ts';
import type { FilePlace } from '../../common/operations/files.ts';
import { isFilePath } from '../../common/repositories/refs.ts';
import { gitIdentityOf } from '../access/index.ts';
import type { Environments } from '../homes/index.ts';
import { type Call, type Gate, MEMBER, may, type Need, type Platform } from '../platform/index.ts';
import type { Repositories } from '../repositories/index.ts';
import type { ManagedRuns } from '../runs/index.ts';
import { BranchPlace } from './branch-place.ts';
import type { Place } from './place.ts';
import { SandboxPlace } from './sandbox-place.ts';

export interface Parts {
  platform: Platform;
  gate: Gate;
  repositories: Repositories;
  environments: Environments;
  runs: ManagedRuns;
}

export type Purpose = 'read' | 'write';
export type PlaceCall = Call<FilePlace & { path?: string; to?: string; message?: string | undefined }>;

/** No input names a home, so nobody can ask for another's. */
export function needOf(purpose: Purpose, { workspaceId, runId, branch }: FilePlace): Need {
  if (workspaceId && runId) throw new AetherError('invalid_input', 'Give a workspace or a run, not both.');
  if (branch && !workspaceId) throw new AetherError('invalid_input', 'branch: needs a workspace.');
  if (workspaceId) return may(purpose === 'read' ? 'view' : 'push', 'workspace', workspaceId);
  return runId ? may(purpose === 'read' ? 'view' : 'steer', 'run', runId) : MEMBER;
}

/** A repository's own folder is no part of its files. */
export function refuseGitFolder({ workspaceId, runId }: FilePlace, path: string | undefined): void {
  if (!(workspaceId || runId) || !path || isFilePath(path)) return;
  throw new AetherError('invalid_input', `${path} is in git's own folder.`, {
    remedy: 'Use git in a terminal.',
  });
}

export async function openPlace(parts: Parts, call: PlaceCall, purpose: Purpose): Promise<Place> {
  const { input, caller, signal } = call;
  const { workspaceId, runId, path, to } = input;
  refuseGitFolder(input, path);
  refuseGitFolder(input, to);
  // Admins read the audit log, and the names in a home are none of their business.
  if (purpose === 'write' && (workspaceId || runId)) call.audit({ path, to });

  if (workspaceId) return openBranch(parts, call, workspaceId);
  if (!runId) {
    const supervisor = await parts.environments.open(caller);
    return new SandboxPlace(supervisor, { root: 'home', forViewer: false, signal });
  }
  const supervisor = await parts.runs.enter(runId, purpose === 'write' ? caller : null, signal);
  const { actions } = await parts.gate.standing(caller, 'run', runId);
  return new SandboxPlace(supervisor, {
    root: 'checkout',
    forViewer: !actions.includes('steer'),
    signal,
  });
}

async function openBranch(
  { platform, repositories }: Parts,
  call: PlaceCall,
  workspaceId: string,
): Promise<Place> {
  const { input, caller, signal } = call;
  const branch = input.branch ?? (await repositories.get(workspaceId)).baseBranch;
  const tip = await repositories.tipFor(caller, workspaceId, branch);
  if (!tip) {
    throw new AetherError('not_found', `The workspace has no branch named "${branch}".`, {
      remedy: 'Check the name, or push the branch first.',
    });
  }
  return new BranchPlace(repositories, {
    workspaceId,
    branch,
    tip,
    author: await gitIdentityOf(platform.store.db, caller),
    message: input.message,
    signal,
  });
}
