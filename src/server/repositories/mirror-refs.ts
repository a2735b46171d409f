// The git side of a mirror. The remote's refs are first copied where no client sees them, and only then
// compared with ours, so the remote can never force a branch.
import { AetherError } from '../../common/errors.ts';
import type { Mirror } from '../../common/operations/mirrors.ts';
import { RUN_BRANCH_PREFIX, replacedBranchOf } from '../../common/repositories/refs.ts';
import { reaches } from './commits.ts';
import { git } from './git.ts';
import { commitsOf } from './history.ts';
import { FETCH_OPTIONS, gitAtRemote } from './remote-copy.ts';
import type { Route } from './remote-discovery.ts';
import { HIDDEN_REFS, type Repository } from './repository.ts';

const THEIR_BRANCHES = `${HIDDEN_REFS}/mirror/heads`;
const THEIR_TAGS = `${HIDDEN_REFS}/mirror/tags`;
const MAX_LOST_SHOWN = 50;

export async function downloadRefs(repository: Repository, route: Route, signal: AbortSignal): Promise<void> {
  const refspecs = [`+refs/heads/*:${THEIR_BRANCHES}/*`, `+refs/tags/*:${THEIR_TAGS}/*`];
  const args = ['fetch', ...FETCH_OPTIONS, '--prune', '--', route.location, ...refspecs];
  await gitAtRemote(repository, route, args, signal);
}

/** Takes new branches, new tags and fast-forwards. Gives the remote's base if that is a rewrite of ours. */
export async function applyRefs(repository: Repository, base: string): Promise<string | null> {
  const refspecs = [
    `${THEIR_BRANCHES}/*:refs/heads/*`,
    `${THEIR_TAGS}/*:refs/tags/*`,
    `^${THEIR_BRANCHES}/${RUN_BRANCH_PREFIX}*`,
    `^${THEIR_BRANCHES}/${RUN_BRANCH_PREFIX.slice(0, -1)}`,
    `^${THEIR_BRANCHES}/${base}`,
  ];
  // Git leaves alone each ref that it would have to force, and then exits with 1.
  await git(repository.dir, ['fetch', ...FETCH_OPTIONS, '--', repository.dir, ...refspecs], {
    config: [['protocol.file.allow', 'always']],
    alsoFine: 1,
  });

  const { ours, theirs } = await tipsOf(repository, base);
  if (ours === theirs) return null;
  if (!theirs) {
    throw new AetherError('not_found', `The remote has no branch named "${base}".`, {
      remedy: 'Make one of its branches the base, or stop mirroring.',
    });
  }
  if (ours && !(await reaches(repository, theirs, ours))) return theirs;
  if (!(await repository.swapBranch(base, ours, theirs))) throw movedMeanwhile(base);
  return null;
}

/** What taking `commit` would do to the base. Null if the remote has gone on, or the base has taken it. */
export async function describeRewrite(
  repository: Repository,
  base: string,
  commit: string,
): Promise<Mirror['rewrite']> {
  const { ours, theirs } = await tipsOf(repository, base);
  if (!ours || theirs !== commit || ours === commit) return null;
  const [counts, lost] = await Promise.all([
    git(repository.dir, ['rev-list', '--left-right', '--count', `${ours}...${commit}`]),
    commitsOf(repository, `${commit}..${ours}`, { skip: 0, count: MAX_LOST_SHOWN }),
  ]);
  const [lostCount = 0, gainedCount = 0] = counts.split('\t').map(Number);
  return { commit, lost, lostCount, gainedCount };
}

/** Gives the branch on which the old history is kept. */
export async function takeRewrite(repository: Repository, base: string, commit: string): Promise<string> {
  const { ours, theirs } = await tipsOf(repository, base);
  if (!ours || theirs !== commit || ours === commit) {
    throw new AetherError('conflict', `That commit is not what waits to replace ${base}.`, {
      remedy: 'The remote may have changed again. Look at what waits now.',
    });
  }
  const keptOn = replacedBranchOf(base, ours);
  const taken =
    (await repository.swapBranch(keptOn, null, ours)) && (await repository.swapBranch(base, ours, commit));
  if (!taken) throw movedMeanwhile(base);
  return keptOn;
}

async function tipsOf(
  repository: Repository,
  base: string,
): Promise<Record<'ours' | 'theirs', string | null>> {
  const [ours, theirs] = await Promise.all([
    repository.resolveBranch(base),
    repository.resolveRef(`${THEIR_BRANCHES}/${base}`),
  ]);
  return { ours, theirs };
}

function movedMeanwhile(base: string): AetherError {
  return new AetherError('conflict', `The branch ${base} has moved meanwhile.`, { remedy: 'Fetch again.' });
}
