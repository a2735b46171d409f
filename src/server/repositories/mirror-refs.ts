// The git side of a mirror. The remote's refs are first copied where no client sees them, and only then
// compared with ours, so the remote can never force a branch.
import { AetherError } from '../../common/errors.ts';
import type { Mirror } from '../../common/operations/mirrors.ts';
import { RUN_BRANCH_PREFIX, replacedBranchOf } from '../../common/repositories/refs.ts';
import { reaches } from './commits.ts';
import { readTree } from './files.ts';
import { git } from './git.ts';
import { commitsOf } from './history.ts';
import { FETCH_OPTIONS, gitAtRemote } from './remote-copy.ts';
import type { Route } from './remote-discovery.ts';
import { HIDDEN_REFS, type Repository } from './repository.ts';

export const THEIR_BRANCHES = `${HIDDEN_REFS}/mirror/heads`;
const THEIR_TAGS = `${HIDDEN_REFS}/mirror/tags`;
const MAX_LOST_SHOWN = 50;
const REVISION_SHOWN = { commits: 5, entries: 60 };

export async function downloadRefs(repository: Repository, route: Route, signal: AbortSignal): Promise<void> {
  const refspecs = [`+refs/heads/*:${THEIR_BRANCHES}/*`, `+refs/tags/*:${THEIR_TAGS}/*`];
  const args = ['fetch', ...FETCH_OPTIONS, '--prune', '--', route.location, ...refspecs];
  await gitAtRemote(repository, route, args, signal);
}

/** Takes new branches, new tags and fast-forwards. Gives the remote's base if that is a rewrite of ours. */
export async function applyRefs(repository: Repository, base: string): Promise<string | null> {
  await applyAllButBase(repository, base);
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

async function applyAllButBase(repository: Repository, base: string): Promise<void> {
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
}

/** The remote's base as it was downloaded, for an import that nobody has reviewed. */
export async function fetchedRevision(repository: Repository, base: string): Promise<string> {
  const { theirs } = await tipsOf(repository, base);
  if (theirs) return theirs;
  throw new AetherError('not_found', `The remote has no commits on "${base}".`, {
    remedy: 'Push one there, and fetch again.',
  });
}

export async function describeRevision(repository: Repository, commit: string): Promise<Mirror['revision']> {
  const [commits, count, top] = await Promise.all([
    commitsOf(repository, commit, { skip: 0, count: REVISION_SHOWN.commits }),
    git(repository.dir, ['rev-list', '--count', commit]),
    readTree(repository, commit, ''),
  ]);
  const entries = top
    .slice(0, REVISION_SHOWN.entries)
    .map(({ path, kind }) => (kind === 'folder' ? `${path}/` : path));
  return { commit, commits, commitCount: Number(count), entries };
}

/** Starts the base at the revision that was reviewed. There is no old history to keep, hence null. */
export async function takeRevision(
  repository: Repository,
  { base, fetched }: { base: string; fetched: string | null },
  commit: string,
): Promise<null> {
  if (commit !== fetched) {
    throw new AetherError('conflict', 'That commit is not the revision that was fetched.', {
      remedy: 'The remote may have gone on. Look at what waits now.',
    });
  }
  if (!(await repository.swapBranch(base, null, commit))) throw movedMeanwhile(base);
  await applyAllButBase(repository, base);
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
