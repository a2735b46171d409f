// GitHub cannot call a server on a private network, so open pull requests are asked about, less often as they age.
import { AetherError } from '../../common/errors.ts';
import type { Check } from '../../common/operations/github.ts';
import { isLive } from '../../common/runs/states.ts';
import { homeIdOf } from '../access/index.ts';
import { DAY, HOUR, type Job, MINUTE, publicError } from '../platform/index.ts';
import {
  commitStarting,
  commitsLanded,
  type PublishedCommit,
  recordPublished,
  treeOf,
} from '../repositories/index.ts';
import { absentAccount } from './accounts.ts';
import { type GitHubApi, isRefusal } from './api.ts';
import type { Parts } from './parts.ts';
import { columnsOf, isOpen, readPull, savePull } from './pull-records.ts';
import { checksOf, findPull, getPull, type Pull } from './pulls.ts';
import type { PullRow } from './tables.ts';
import { markMerged, repositoryOf } from './work.ts';

const BRISK_MS = 15_000;
const AFTER_FAILURE_MS = 2 * MINUTE;
const FETCH_WAIT_MS = 10_000;
const MOST_AT_ONCE = 100;

export function followPulls(parts: Parts): Job[] {
  const { platform, runs } = parts;
  const discovery: Job<string> = {
    kind: 'github.find-pull',
    run: (id, signal) => discover(parts, id, signal),
  };
  runs.onTransition(async (tx, { before, after: run }) => {
    if (run.role || !isLive(before.state) || isLive(run.state)) return;
    const homeId = await homeIdOf(tx, { userId: run.owner_id, orgId: run.org_id });
    const account = tx.selectFrom('github_accounts').select('home_id').where('home_id', '=', homeId);
    if (await account.executeTakeFirst()) await platform.jobs.enqueue(tx, discovery, run.id);
  });
  return [
    discovery,
    { kind: 'github.follow-pulls', everyMs: BRISK_MS, run: (_, signal) => askAboutDue(parts, signal) },
  ];
}

/** Stores what GitHub says now. If that is a merge, the work is merged, and the merge commit leads back to it. */
export async function refresh(parts: Parts, api: GitHubApi, row: PullRow): Promise<void> {
  const { platform, resources } = parts;
  const { work_id, source_commit, published_at } = row;
  const pull = await getPull(api, row.repository, row.number);
  let problem: string | null = null;
  // A token may be allowed the pull request and not its checks, and a merge must be noticed all the same.
  const checks = await checksOf(api, row.repository, pull.head.sha).catch((error: unknown): Check[] => {
    if (!isRefusal(error, 403, 404)) throw error;
    problem = JSON.stringify({
      message: `The checks cannot be read. ${error.message}`,
      remedy: error.remedy,
    });
    return [];
  });
  const columns = { ...columnsOf(pull), checks: JSON.stringify(checks), problem };
  const isMerged = columns.state === 'merged';
  const landed = isMerged ? await landingOf(parts, row, pull) : undefined;
  const now = platform.now();
  const lastLook = landed?.isFetched === false && row.state !== 'merged' ? now + AFTER_FAILURE_MS : null;
  const due_at = isOpen(columns) ? now + pauseAfter(now - published_at, checks) : lastLook;
  await platform.store.transact(async (tx) => {
    const current = await tx
      .updateTable('github_pulls')
      .set({ ...columns, checked_at: now, due_at })
      .where((where) => where.and({ work_id, published_at }))
      // An answer from before the merge may arrive after one from after it.
      .$if(!isMerged, (query) => query.where('state', '!=', 'merged'))
      .returning('work_id')
      .executeTakeFirst();
    if (!current) return;
    await resources.signal(tx, work_id);
    if (!landed) return;
    await recordPublished(tx, landed.commits);
    await markMerged(parts, tx, work_id, source_commit);
  });
}

/** What the merge put on the base. Only its last commit is known until the mirror has it. */
async function landingOf(
  { mirrors, repositories }: Parts,
  { workspace_id, work_id, source_commit: work }: PullRow,
  { merge_commit_sha: landed, commits: count }: Pull,
): Promise<{ commits: PublishedCommit[]; isFetched: boolean }> {
  await mirrors.fetchWithin(workspace_id, FETCH_WAIT_MS);
  if (!landed) return { commits: [], isFetched: false };
  const repository = repositories.of(workspace_id);
  const found = await Promise.all([work, landed].map((commit) => commitStarting(repository, commit)));
  const isFetched = !found.includes(null);
  const each = isFetched ? await commitsLanded(repository, { work, landed, count }) : [];
  // A squash that is given one commit's subject, author and date still holds them all.
  const others = each.filter(({ commit_id, original_id }) => commit_id !== landed || original_id === work);
  const commits = [...others, { commit_id: landed, original_id: work, kind: 'merge' } as const];
  return { commits: commits.map((commit) => ({ ...commit, workspace_id, work_id })), isFetched };
}

function pauseAfter(ageMs: number, checks: Check[]): number {
  const isBusy = ageMs < 10 * MINUTE || (ageMs < 2 * HOUR && checks.some(({ state }) => state === 'pending'));
  if (isBusy) return BRISK_MS;
  return ageMs < 7 * DAY ? MINUTE : 10 * MINUTE;
}

/** One at a time, as GitHub asks. */
async function askAboutDue(parts: Parts, signal: AbortSignal): Promise<void> {
  const { store, now } = parts.platform;
  const due = await store.db
    .selectFrom('github_pulls')
    .innerJoin('resources', 'resources.id', 'work_id')
    .selectAll('github_pulls')
    .where('due_at', '<=', now())
    .where('trashed_at', 'is', null)
    .orderBy('due_at')
    .limit(MOST_AT_ONCE)
    .execute();
  for (const row of due) await askAsPublisher(parts, row, signal);
}

/** A failure is stored, for the page to show. */
export async function askAsPublisher(parts: Parts, row: PullRow, signal: AbortSignal): Promise<void> {
  const { store, log, now } = parts.platform;
  const { work_id, published_at } = row;
  try {
    const account = await absentAccount(
      parts,
      { userId: row.publisher_id, workspaceId: row.workspace_id },
      signal,
    );
    if (!account) {
      throw new AetherError('conflict', 'Whoever published this is no longer connected to GitHub.', {
        remedy: 'They can connect again, or you can refresh it with your own account.',
      });
    }
    await refresh(parts, account.api, row);
  } catch (thrown) {
    signal.throwIfAborted();
    const { message, remedy } = publicError(thrown, log);
    await store.transact(async (tx) => {
      await tx
        .updateTable('github_pulls')
        .set({ problem: JSON.stringify({ message, remedy }), due_at: now() + AFTER_FAILURE_MS })
        .where((where) => where.and({ work_id, published_at }))
        .execute();
      await parts.resources.signal(tx, work_id);
    });
  }
}

/** Finds the pull request that a run's agent opened from its branch, or has pushed more to. */
async function discover(parts: Parts, id: string, signal: AbortSignal): Promise<void> {
  const { platform, mirrors, repositories } = parts;
  const { db } = platform.store;
  const run = await db
    .selectFrom('runs')
    .innerJoin('resources', 'resources.id', 'runs.id')
    .select(['workspace_id', 'branch', 'published_commit', 'owner_id'])
    .where('runs.id', '=', id)
    .executeTakeFirst();
  if (!run?.published_commit) return;
  const { workspace_id, branch, published_commit: commit, owner_id: userId } = run;
  const known = await readPull(db, id);
  // It may have been merged while the run was at work again.
  if (known?.state === 'merged')
    await platform.store.transact((tx) => markMerged(parts, tx, id, known.source_commit));
  const repository = await repositoryOf(parts, workspace_id);
  const account = await absentAccount(parts, { userId, workspaceId: workspace_id }, signal);
  if (!repository || !account) return;
  const pull = await findPull(account.api, repository, { branch, state: 'all' }).catch((error: unknown) => {
    // The job is tried again for what may pass, but a refusal would stand.
    if (!isRefusal(error, 401, 403, 404)) throw error;
  });
  if (!pull || (known?.number === pull.number && known.head_commit === pull.head.sha)) return;

  // It stands for the run only if it has all the run's files as they are.
  await mirrors.fetchWithin(workspace_id, FETCH_WAIT_MS);
  const files = repositories.of(workspace_id);
  const head = await commitStarting(files, pull.head.sha);
  const isWhole = head !== null && (await treeOf(files, head)) === (await treeOf(files, commit));
  if (!isWhole && known?.number === pull.number) return;
  const origin = {
    ...{ work_id: id, workspace_id, repository, branch, publisher_id: userId },
    source_commit: isWhole ? commit : pull.head.sha,
    head_commit: pull.head.sha,
  };
  await platform.store.transact((tx) => savePull(parts, tx, origin, pull));
}
