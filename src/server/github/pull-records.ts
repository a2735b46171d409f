// Pull requests in the store.
import { AetherError } from '../../common/errors.ts';
import type { Publication, PullRequest } from '../../common/operations/github.ts';
import { peopleOf } from '../access/index.ts';
import { type Db, iso, type Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { type Pull, stateOf } from './pulls.ts';
import type { PullRow } from './tables.ts';
import { existingWork, readyOf, repositoryOf } from './work.ts';

type Origin = Pick<
  PullRow,
  'work_id' | 'workspace_id' | 'repository' | 'branch' | 'source_commit' | 'head_commit' | 'publisher_id'
>;

export function readPull(db: Db, workId: string): Promise<PullRow | undefined> {
  return db.selectFrom('github_pulls').selectAll().where('work_id', '=', workId).executeTakeFirst();
}

export function columnsOf(
  pull: Pull,
): Pick<PullRow, 'number' | 'url' | 'title' | 'state' | 'base' | 'head_commit'> {
  const { number, html_url: url, title, base, head } = pull;
  return { number, url, title, state: stateOf(pull), base: base.ref, head_commit: head.sha };
}

export function isOpen({ state }: Pick<PullRow, 'state'>): boolean {
  return state === 'open' || state === 'draft';
}

/** In place of any earlier one. It is due at once, which brings its checks. */
export async function savePull(
  { platform, resources }: Parts,
  tx: Tx,
  origin: Origin,
  pull: Pull,
): Promise<void> {
  const now = platform.now();
  const row = {
    ...columnsOf(pull),
    // GitHub takes a moment to move a pull request's head after a push, so ours counts.
    ...origin,
    ...{ checks: '[]', problem: null, published_at: now, checked_at: now, due_at: now },
  };
  await tx
    .insertInto('github_pulls')
    .values(row)
    .onConflict((conflict) => conflict.column('work_id').doUpdateSet(row))
    .execute();
  await resources.signal(tx, origin.work_id);
}

export async function showPublication(parts: Parts, id: string): Promise<Publication> {
  const { db } = parts.platform.store;
  const work = await existingWork(db, id);
  const [row, repository = null] = await Promise.all([
    readPull(db, id),
    repositoryOf(parts, work.workspaceId),
  ]);
  const found = repository && (await readyOf(parts, work));
  const waiting = !found || found instanceof AetherError ? null : found;
  const isSent = row && row.state !== 'closed' && row.source_commit === waiting?.commit;
  const ready =
    waiting && !isSent
      ? { commit: waiting.commit, base: waiting.base, title: waiting.title, body: waiting.body }
      : null;
  return { repository, ready, pullRequest: row ? await shown(db, row, isOpen(row) && ready !== null) : null };
}

async function shown(db: Db, row: PullRow, outdated: boolean): Promise<PullRequest> {
  const { number, url, title, state, branch, base, publisher_id: publisher } = row;
  return {
    ...{ number, url, title, state, branch, base, outdated },
    commit: row.head_commit,
    checks: JSON.parse(row.checks),
    publishedBy: (await peopleOf(db, [publisher]))(publisher),
    checkedAt: iso(row.checked_at),
    problem: JSON.parse(row.problem ?? 'null'),
  };
}
